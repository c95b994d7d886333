package config

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"
)

const recall = `
  - name: Recall
    examples:
      - "[Kestrel](maker) [recalled](trigger) its [vans](product)."
`

func TestAnEventExampleGivesItsTriggerAndRoles(t *testing.T) {
	for example, want := range map[EventExample]string{
		"[Zoë](Side_1) [met] (TRIGGER) [Ana]( other side ).":  "Zoë met Ana. met Side_1=Zoë other_side=Ana",
		"It [fell](trigger) [sic], [see](https://a.example).": "It fell [sic], [see](https://a.example). fell",
	} {
		parsed, err := ParseEvent(example)
		got := parsed.Text + " " + parsed.Text[parsed.Trigger.Start:parsed.Trigger.End]
		for _, role := range parsed.Roles {
			got += " " + role.Label + "=" + parsed.Text[role.Start:role.End]
		}
		if err != nil || got != want {
			t.Errorf("%s gave %q, %v", example, got, err)
		}
	}
}

func TestAFaultyEventTypeIsReportedWithItsLineAndCause(t *testing.T) {
	for added, cause := range map[string]string{
		`      - "[A](maker) recalled B."`:                  "mark the word that states the event",
		`      - "A [recalled](triger) B."`:                 "is (triger) meant",
		`      - "A [called](trigger) B [back](trigger)."`:  "more than one (trigger)",
		`      - "A [ ](trigger) B."`:                       "marks no words",
		`      - "A [recalled](trigger) (vans)[product]."`:  "faulty mark",
		`      - "[A](a.b) [recalled](trigger) B."`:         "faulty mark",
		`      - "[a [van](product) recall](trigger) came"`: "faulty mark",
		`      - [A](maker) [recalled](trigger) B.`:         "quote values",
		`    threshold: 80`:                                 "between 0 and 1",
		`    symmetric: true`:                               `unknown key "symmetric"`,
		`  - name: recall`:                                  "taken by an earlier type",
		`  - name: Strike`:                                  "needs examples",
	} {
		err := new(typeFile).parse("types.yaml", "events:"+recall+added+"\n", "events")
		if err == nil || !strings.Contains(err.Error(), "types.yaml:5: ") || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s gave %v, want line 5 and %q", added, err, cause)
		}
	}
}

func TestAnEventsFileMayLackItsKeyOrHoldRelationsToo(t *testing.T) {
	var manyRoles strings.Builder
	for i := range maxRoles {
		fmt.Fprintf(&manyRoles, "      - \"[A](role%d) [fell](trigger).\"\n", i)
	}
	for text, fault := range map[string]string{
		"events:" + recall: "",
		recall + `    counterexamples: "She recalled it, later."`:     "",
		"\ufeff" + strings.ReplaceAll("events:"+recall, "\n", "\r\n"): "",
		"relations:" + sponsors + "events:" + recall:                  "",
		"relations:" + sponsors:                                       "name it with --relations",
		recall + manyRoles.String():                                   "the limit is 200",
	} {
		path := filepath.Join(t.TempDir(), "types.yaml")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		cfg, err := Load("", Override{"--events", "events_file", path})
		if fault == "" && (err != nil || len(cfg.Events) != 1 || len(cfg.Relations) != 0) || fault != "" && !strings.Contains(fmt.Sprint(err), fault) {
			t.Errorf("%.80q gave %v, %v", text, cfg.Events, err)
		}
	}
}

func FuzzParseEvent(f *testing.F) {
	f.Add("[Zoë](maker) [recalled] (trigger) [a [b]](c d)")
	f.Fuzz(func(t *testing.T, example string) {
		parsed, err := ParseEvent(EventExample(example))
		for _, mark := range append(parsed.Roles, Mark{Span: parsed.Trigger}) {
			if err == nil && utf8.ValidString(example) && !utf8.ValidString(parsed.Text[mark.Start:mark.End]) {
				t.Errorf("%q has a mark that splits a character", example)
			}
		}
	})
}
