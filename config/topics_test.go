package config

import (
	"strings"
	"testing"
)

func TestTopicsValidation(t *testing.T) {
	if err := defaultTopics().validate(); err != nil {
		t.Errorf("defaults: %v", err)
	}
	for cause, topics := range map[string]Topics{
		"empty":            {},
		"no Kafka topic":   {{Name: "my news"}},
		"twice":            {{Name: "news"}, {Name: "news"}},
		"cannot name":      {{Name: "news", Fields: map[string]string{"a.b": "c"}}},
		"has no path":      {{Name: "news", Fields: map[string]string{"board": ""}}},
		`"DD/MM/YYYY" has`: {{Name: "news", DateLayout: "DD/MM/YYYY"}},
	} {
		if err := topics.validate(); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
}
