package config

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"
)

func TestAWatchIsReadAsPeopleTypeIt(t *testing.T) {
	cfg, err := loadText(t, "watches:\n  - {name: Our sites, types: flood, countries: [uk, PAK, no], url: 'https://hooks.example/hunter2', format: Slack}\n")
	if err != nil {
		t.Fatal(err)
	}
	shown, _ := yaml.Marshal(cfg)
	if w := cfg.Watches[0]; !slices.Equal(w.Countries, []Country{"GB", "PK", "NO"}) || !w.IsSlack() || strings.Contains(string(shown), "hunter2") {
		t.Errorf("got %+v, shown as %s", w, shown)
	}
}

func TestAFaultyWatchIsNamedAndItsURLIsNot(t *testing.T) {
	for list, want := range map[string]string{
		`[{name: a, url: hooks.example/hunter2}]`:                  "watches[0].url must",
		`[{name: a, url: "https://hooks.example/hunter2%"}]`:       "watches[0].url must",
		`["https://hooks.example/hunter2"]`:                        "watches[0].name must",
		`[{name: a, format: "https://hooks.example/hunter2"}]`:     "json or slack",
		`[{name: a, countries: Pakistan}]`:                         "such as PK",
		`[{name: a, url: "http://h"}, {name: a, url: "http://h"}]`: "watches[1].name is that of an earlier",
	} {
		if _, err := loadText(t, "watches: "+list); !strings.Contains(fmt.Sprint(err), want) || strings.Contains(fmt.Sprint(err), "hunter2") {
			t.Errorf("%s: %v", list, err)
		}
	}
}
