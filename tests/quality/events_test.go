package quality

import (
	"slices"
	"strings"
	"testing"

	"factmill/document"
)

const (
	sentencesPerType = 20
	wantedHits       = 14
	// wordsPerAlarm is how much everyday text may hold one false report of violence or justice.
	wordsPerAlarm = 2000
)

func TestEachEventTypeIsFoundInFreshSentences(t *testing.T) {
	var types, texts []string
	for _, line := range linesOf(t, "events.tsv") {
		name, text, _ := strings.Cut(line, "\t")
		types, texts = append(types, name), append(texts, text)
	}
	hits, missed := map[string]int{}, map[string][]string{}
	for i, doc := range analyse(t, texts) {
		if slices.ContainsFunc(eventsOf(doc), func(e event) bool { return e.Type == types[i] }) {
			hits[types[i]]++
		} else {
			missed[types[i]] = append(missed[types[i]], texts[i]+" "+describe(doc))
		}
	}
	if want := sentencesPerType * len(schema.Events); len(texts) != want {
		t.Errorf("events.tsv has %d sentences, want %d", len(texts), want)
	}
	for _, eventType := range schema.Events {
		name := eventType.Name
		t.Run(name, func(t *testing.T) {
			if total := hits[name] + len(missed[name]); total != sentencesPerType {
				t.Fatalf("events.tsv has %d sentences of this type, want %d", total, sentencesPerType)
			}
			t.Logf("%s is found in %d of %d", name, hits[name], sentencesPerType)
			for _, miss := range missed[name] {
				t.Log("missed:", miss)
			}
			if hits[name] < wantedHits {
				t.Errorf("want at least %d", wantedHits)
			}
		})
	}
}

func TestEverydayPostsRaiseFewAlarms(t *testing.T) {
	alarming := []string{"Attack", "Die", "Arrest", "Investigate", "Charge", "Trial", "Convict", "Sentence", "Ruling", "Release"}
	words, alarms := 0, 0
	for _, doc := range analyse(t, linesOf(t, "everyday.txt")) {
		if doc.Foreign {
			t.Errorf("not analysed: %s", doc.Text)
		}
		words += len(strings.Fields(doc.Text))
		for _, e := range eventsOf(doc) {
			if e.Factuality == document.Asserted && slices.Contains(alarming, e.Type) {
				alarms++
				t.Logf("%s (%.2f) in: %s", e.Type, e.Confidence, doc.Slice(e.sentence.Span))
			}
		}
	}
	t.Logf("%d asserted Attack, Die or justice events in %d words", alarms, words)
	if alarms*wordsPerAlarm >= words {
		t.Errorf("want under one in %d words", wordsPerAlarm)
	}
}
