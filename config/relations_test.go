package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"
)

const sponsors = `
  - name: sponsors
    examples:
      - "[Norvik Bank](head) backs [Riga United](tail)."
`

func TestAnExampleGivesItsSentenceAndMarks(t *testing.T) {
	for example, want := range map[Example][3]string{
		"[Zoë](head) met [Ana](tail).":                   {"Zoë met Ana.", "Zoë", "Ana"},
		"The [Trust](TAIL) is backed by [Orbis] (Head).": {"The Trust is backed by Orbis.", "Orbis", "Trust"},
		"[A](head) said [sic] it [likes](url) [B](tail)": {"A said [sic] it [likes](url) B", "A", "B"},
	} {
		text, head, tail, err := example.Parse()
		if got := [3]string{text, text[head.Start:head.End], text[tail.Start:tail.End]}; err != nil || got != want {
			t.Errorf("%s gave %q, %v", example, got, err)
		}
	}
}

func TestAFaultyTypeIsReportedWithItsLineAndCause(t *testing.T) {
	for added, cause := range map[string]string{
		`      - "[A](head) backs B."`:                                    "no [words](tail)",
		`      - "[A](haed) backs [B](tail)."`:                            "(haed) is neither",
		`      - "[A](head) and [C](head) back [B](tail)."`:               "more than one (head)",
		`      - "[ ](head) backs [B](tail)."`:                            "marks no words",
		`      - [A](head) backs [B](tail).`:                              "quote values",
		`      - "[A](head) [B](tail) ` + strings.Repeat("x", 2000) + `"`: "give one sentence",
		`    threshold: 80`:                                               "between 0 and 1",
		`    counterexample: x`:                                           `did you mean "counterexamples"`,
		`    counterexamples: "[Norvik Bank](head) backs, [B]"`:           "no [words](tail)",
		`  - name: Sponsors`:                                              "taken by an earlier type",
		`  - name: owns`:                                                  "needs examples",
	} {
		_, err := ParseRelations("types.yaml", "relations:"+sponsors+added+"\n")
		if err == nil || !strings.Contains(err.Error(), "types.yaml:5: ") || !strings.Contains(err.Error(), cause) {
			t.Errorf("%.60s gave %v, want line 5 and %q", added, err, cause)
		}
	}
}

func TestARelationsFileAddsToTheConfigWithOrWithoutItsKey(t *testing.T) {
	for _, start := range []string{"relations:", "# my types\n---", "\ufeffrelations:\r"} {
		path := filepath.Join(t.TempDir(), "types.yaml")
		if err := os.WriteFile(path, []byte(start+sponsors), 0o600); err != nil {
			t.Fatal(err)
		}
		cfg, err := loadText(t, "causalgf: {file: "+path+`}
relations:
  - {name: owns, examples: "[A](head), a bank, owns [B](tail)."}
  - {name: sponsors, examples: "[Old](head) example [here](tail)."}
`)
		if err != nil || len(cfg.Relations) != 2 || len(cfg.Relations[0].Examples) != 1 || !strings.Contains(string(cfg.Relations[1].Examples[0]), "Norvik") {
			t.Errorf("%q gave %v, %v", start, cfg.Relations, err)
		}
	}
}

func FuzzExample(f *testing.F) {
	f.Add("The [Trust](tail) is backed by [Orbis] (head) [sic].")
	f.Fuzz(func(t *testing.T, written string) {
		text, head, tail, err := Example(written).Parse()
		if err != nil {
			return
		}
		if head.Start < tail.End && tail.Start < head.End || max(head.End, tail.End) > len(text) || utf8.ValidString(written) && !utf8.ValidString(text) {
			t.Fatalf("%q gave %q, %v and %v", written, text, head, tail)
		}
		if strings.TrimSpace(text[head.Start:head.End]) == "" || strings.TrimSpace(text[tail.Start:tail.End]) == "" {
			t.Fatalf("%q has an empty mark", written)
		}
	})
}
