package doubt

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"factmill/document"
	"factmill/models/da4jie"
	"factmill/models/weights"
)

// offer adds a sentence whose first word is a name with the given score.
func offer(p *pool[string], text string, score float64) {
	p.add(text, strings.Fields(text), da4jie.Facts{Mentions: []document.Mention{{Words: document.Words{End: 1}, Type: "PER", Confidence: score}}})
}

func textsOf(choices []Choice[string]) (texts []string) {
	for _, choice := range choices {
		texts = append(texts, choice.Item)
	}
	return texts
}

func TestDoubtComesFirstAndRepeatsLast(t *testing.T) {
	p := &pool[string]{count: 9, confidence: weights.Uncalibrated()}
	offer(p, "Ana is sure", 0.99)
	offer(p, "Jaguar is open", 0.5)
	offer(p, "JAGUAR is open !", 0.5)
	offer(p, "Jaguar is here again", 0.52)
	offer(p, "Apple is unreported", 0.35)
	want := []string{"Jaguar is open", "Apple is unreported", "Jaguar is here again", "Ana is sure"}
	if got := textsOf(p.best(9)); !slices.Equal(got, want) {
		t.Errorf("chose %q, want %q", got, want)
	}
}

func TestAFloodOfOneDoubtCrowdsOutNoOtherAndFillsNoMemory(t *testing.T) {
	p := &pool[string]{count: 3, confidence: weights.Uncalibrated()}
	offer(p, "Apple is early", 0.7)
	for i := range 1000 {
		if offer(p, fmt.Sprint("Jaguar posted ", i), 0.5); len(p.choices) > 12 {
			t.Fatalf("the pool holds %d sentences", len(p.choices))
		}
	}
	offer(p, "Orange is late", 0.75)
	if got, want := textsOf(p.best(3)), []string{"Jaguar posted 0", "Apple is early", "Orange is late"}; !slices.Equal(got, want) {
		t.Errorf("chose %q, want %q", got, want)
	}
}
