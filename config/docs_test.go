package config

import (
	"os"
	"reflect"
	"regexp"
	"testing"
)

func contentOf(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// documented returns the default of every setting, with the keys of a list's entries in place of the list.
func documented(settings []setting) map[string]reflect.Value {
	defaults := map[string]reflect.Value{}
	for _, s := range settings {
		if s.value.Kind() != reflect.Slice || !isSection(s.value.Type().Elem()) {
			defaults[s.key] = s.value
			continue
		}
		for _, field := range leaves(setting{s.key + "[]", reflect.New(s.value.Type().Elem()).Elem()}) {
			defaults[field.key] = field.value
		}
	}
	return defaults
}

func TestTheManualListsEverySettingWithItsDefault(t *testing.T) {
	defaults := documented(new(Default()).settings())
	rows := regexp.MustCompile("(?m)^\\| `([^`]+)` \\|(?: `([^`]+)`)? \\|")
	for _, row := range rows.FindAllStringSubmatch(contentOf(t, "../docs/configuration.md"), -1) {
		key, text := row[1], row[2]
		want, exists := defaults[key]
		if !exists {
			t.Errorf("docs/configuration.md lists %s twice, or it is no setting", key)
			continue
		}
		delete(defaults, key)
		got := reflect.New(want.Type()).Elem()
		if text != "" && setFromText(got, text) != nil || !reflect.DeepEqual(got.Interface(), want.Interface()) {
			t.Errorf("docs/configuration.md gives %s the default %q, but it is %v", key, text, want)
		}
	}
	for key := range defaults {
		t.Errorf("docs/configuration.md has no row for %s", key)
	}
}

func TestTheExampleHoldsTheDefaultsAndValidSuggestions(t *testing.T) {
	if cfg, err := Load("example.yaml"); err != nil || !reflect.DeepEqual(cfg, Default()) {
		t.Errorf("got %+v, %v", cfg, err)
	}

	t.Setenv("KAFKA_PASSWORD", "a")
	t.Setenv("SEARCH_API_KEY", "b")
	t.Setenv("SLACK_WEBHOOK", "https://hooks.example/c")
	switchedOn := regexp.MustCompile(`(?m)^( *)#(\S|  )`).ReplaceAllString(contentOf(t, "example.yaml"), "$1$2")
	t.Setenv("FACTMILL_RESOLVE_ALIASES", os.DevNull) // the example's file does not exist
	if cfg, err := loadText(t, switchedOn); err != nil || !cfg.Kafka.SASL.Password.IsSet() || cfg.Topics.Named("wire").DateLayout != "2/1/2006" {
		t.Errorf("with every suggestion switched on, got %+v, %v", cfg, err)
	}
}
