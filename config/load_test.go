package config

import (
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
)

// inFile saves text under a name in the working folder.
func inFile(t *testing.T, name, text string) string {
	t.Helper()
	if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return name
}

func loadText(t *testing.T, text string, overrides ...Override) (Config, error) {
	t.Helper()
	t.Chdir(t.TempDir())
	return Load(inFile(t, "c.yaml", text), overrides...)
}

func TestNoFileAndAFileThatSetsNothingGiveTheDefaults(t *testing.T) {
	if cfg, err := Load(""); err != nil || !reflect.DeepEqual(cfg, Default()) {
		t.Errorf("no file gave %+v, %v", cfg, err)
	}
	for _, text := range []string{"", "# nothing yet\n", "---\n", "batch:\n  # tokens: 5\nkafka:\n  brokers:\n"} {
		if cfg, err := loadText(t, text); err != nil || !reflect.DeepEqual(cfg, Default()) {
			t.Errorf("%q gave %+v, %v", text, cfg, err)
		}
	}
}

const cleanConfig = `kafka:
  brokers: [a:9092, b:9092]
  group: "007"
  tls:
    enabled: true
topics:
  - name: wire
    fields: {desk: meta.desk}
  - name: blogs
    fields: {desk: meta.desk}
batch:
  max_wait: 50ms
  queue_bytes: 2MiB
`

func TestSpellingsOfOneConfigMeanTheSame(t *testing.T) {
	want := Default()
	want.Kafka.Brokers, want.Kafka.Group, want.Kafka.TLS.Enabled = []string{"a:9092", "b:9092"}, "007", true
	fields := map[string]string{"desk": "meta.desk"}
	want.Topics = Topics{{Name: "wire", Fields: fields}, {Name: "blogs", Fields: fields}}
	want.Batch.MaxWait, want.Batch.QueueBytes = 50*time.Millisecond, 2*MiB

	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(cleanConfig)
	with := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(cleanConfig) }
	t.Setenv("BROKERS", "a:9092,b:9092")
	for name, text := range map[string]string{
		"clean":           cleanConfig,
		"Windows":         "\ufeff" + with("\n", "\r\n"),
		"UTF-16":          utf16,
		"document marks":  "%YAML 1.2\n---\n" + cleanConfig + "...\n",
		"letter case":     cleanConfig + "log: {level: INFO, format: Text}\nmodel: {device: Auto}\n",
		"comments":        with("\n", "  # why\n\n"),
		"unquoted digits": with(`"007"`, "007"),
		"loose values":    with("true", "Yes", "50ms", "50 ms", "2MiB", "2097152", "[a:9092, b:9092]", "a:9092, b:9092"),
		"a variable":      with("[a:9092, b:9092]", "${BROKERS}"),
		"anchors":         with("  - name: wire", "  - &wire\n    name: wire", "- name: blogs\n    fields: {desk: meta.desk}", "- <<: *wire\n    name: blogs"),
		"JSON": `{"kafka": {"brokers": ["a:9092", "b:9092"], "group": "007", "tls": {"enabled": true}},
 "topics": [{"name": "wire", "fields": {"desk": "meta.desk"}}, {"name": "blogs", "fields": {"desk": "meta.desk"}}],
 "batch": {"max_wait": "50ms", "queue_bytes": "2MiB"}}`,
	} {
		if got, err := loadText(t, text); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestAFaultIsReportedWithItsLineAndTheWayOut(t *testing.T) {
	for text, want := range map[string]string{
		"batch:\n  tokens: 64\n  max_wiat: 1s\n":     `c.yaml:3: batch: unknown key "max_wiat": did you mean "max_wait"?`,
		"Batch:\n  tokens: 64\n":                     `c.yaml:1: unknown key "Batch": did you mean "batch"?`,
		"kafka:\nbrokers: [a:1]\n":                   `c.yaml:2: unknown key "brokers": indent "brokers" under "kafka"`,
		"batch.tokens: 64\n":                         `indent "tokens" under "batch"`,
		"log:\n  verbosity: 3\n":                     `(keys here: level, format)`,
		"topics:\n  - name: a\n    maping: {}\n":     `c.yaml:3: topics[0]: unknown key "maping": did you mean "mapping"?`,
		"batch:\n  max_wait: 50\n":                   "c.yaml:2: batch.max_wait: expected a time with its unit",
		"batch:\n  tokens: 1,024\n":                  "c.yaml:2: batch.tokens: expected a whole number",
		"batch:\n  queue_bytes: plenty\n":            "c.yaml:2: batch.queue_bytes: expected a size",
		"batch:\n  queue_bytes: 1,5MB\n":             "c.yaml:2: batch.queue_bytes: expected a size",
		"batch:\n  tokens: [1]\n":                    "c.yaml:2: batch.tokens: expected no list here",
		"log:\n  level: info\n  format:\u00a0json\n": "line 3 has a no-break space",
		"batch: 5\n":                                 "c.yaml:1: batch: expected indented",
		"topics:\n  name: a\n":                       "c.yaml:2: topics: expected a list",
		"log: {level: info}\nlog: {level: warn}\n":   `c.yaml:2: "log" is given twice`,
		"batch:\n\ttokens: 64\n":                     "c.yaml:2: not valid YAML",
		"kafka:\n  group: ${NO_SUCH_VARIABLE}\n":     "c.yaml:2: kafka.group: the variable NO_SUCH_VARIABLE is not set",
		"\nmodel:\n  device: gpu\n":                  "c.yaml:3: model.device must be auto, cpu or cuda:N",
		"batch: {tokens: 1}\nlog: {format: xml}\n":   "or 0 for the device's default\nc.yaml:2: log.format must be text or json",
		"log: {lvl: 1}\nbatch: {tokens: x}\n":        "did you mean \"level\"?\nc.yaml:2: batch.tokens",
	} {
		if _, err := loadText(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %s", text, err, want)
		}
	}
	if _, err := Load("absent.yaml"); err == nil || !strings.Contains(err.Error(), "absent.yaml: no such file") {
		t.Errorf("a missing file gave %v", err)
	}
}

func TestFlagsBeatVariablesWhichBeatTheFile(t *testing.T) {
	t.Setenv("FACTMILL_MODEL_DEVICE", "cuda:0")
	t.Setenv("FACTMILL_BATCH_TOKENS", "512")
	t.Setenv("FACTMILL_BATCH_SENTENCES", "")
	t.Setenv("FACTMILL_TOPICS", "wire, blogs")
	t.Setenv("FACTMILL_SKIP_SITES", `["a,b.example"]`)
	t.Setenv("FACTMILL_SERVICE_HOST", "set by Kubernetes")
	got, err := loadText(t, "model: {device: auto}\nbatch: {tokens: 64, sentences: 9}\n", Override{"--device", "model.device", "cpu"})

	want := Default()
	want.Model.Device, want.Batch.Tokens, want.Batch.Sentences = "cpu", 512, 9
	want.Topics, want.Skip.Sites = Topics{{Name: "wire"}, {Name: "blogs"}}, []string{"a,b.example"}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestEverySettingHasAVariableOfItsOwn(t *testing.T) {
	for i, s := range new(Config).settings() {
		t.Run(s.key, func(t *testing.T) {
			value := map[reflect.Kind]string{reflect.Int64: "1s", reflect.Map: "{a: 1}"}[s.value.Kind()]
			if value == "" {
				value = "1"
			}
			t.Setenv(s.variable(), value)
			d := &decoder{origins: map[string]string{}}
			settings := new(Config).settings()
			d.variables(settings)
			for j, other := range settings {
				if other.value.IsZero() == (i == j) {
					t.Errorf("%s=%s left %s as %v (%v)", s.variable(), value, other.key, other.value, d.faults)
				}
			}
		})
	}
}

func TestAFaultyVariableIsNamed(t *testing.T) {
	for _, c := range []struct{ name, value, want string }{
		{"FACTMILL_KAFKA_BROKER", "a:1", "did you mean FACTMILL_KAFKA_BROKERS?"},
		{"FACTMILL_BATCH_MAX_WAIT", "soon", "FACTMILL_BATCH_MAX_WAIT: batch.max_wait: expected a time"},
		{"FACTMILL_MODEL_THREADS", "-1", "FACTMILL_MODEL_THREADS: model.threads must be"},
		{"FACTMILL_TOPICS", "[{nam: a}]", `FACTMILL_TOPICS: topics[0]: unknown key "nam"`},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Setenv(c.name, c.value)
			if _, err := Load(""); err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v, want %s", err, c.want)
			}
		})
	}
}

func FuzzDecode(f *testing.F) {
	for _, seed := range []string{cleanConfig, "log: &a {<<: *a}\n", "? [a]\n: !b |\n c\n"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if strings.Contains(text, "file") {
			t.Skip("would read whatever path the fuzzer made up")
		}
		var cfg Config
		d := &decoder{origins: map[string]string{}}
		d.file("c.yaml", text, reflect.ValueOf(&cfg).Elem())
		for _, fault := range d.faults {
			if !strings.HasPrefix(fault.Error(), "c.yaml") {
				t.Errorf("a fault does not name the file: %v", fault)
			}
		}
	})
}

func TestANameThatIsLeftEmptyIsNoDefault(t *testing.T) {
	for _, text := range []string{"kafka:\n  group:\n", "kafka: {group: ~}", `kafka: {group: ""}`, "kafka:\n  dead_letter_topic:\n", "search:\n  prefix: null\n"} {
		if _, err := loadText(t, text); err == nil || !strings.Contains(err.Error(), "c.yaml:") || !strings.Contains(err.Error(), "is empty") {
			t.Errorf("%q gave %v", text, err)
		}
	}
}
