package resolve

import (
	"slices"
	"testing"

	"factmill/config"
	"factmill/document"
)

func TestFactsKeepTheirMentionsWhenOneIsInserted(t *testing.T) {
	word := func(i int) document.Mention { return document.Mention{Words: document.Words{First: i, End: i + 1}} }
	s := &document.Sentence{
		Mentions:  []document.Mention{word(0), word(5)},
		Relations: []document.Relation{{Head: 0, Tail: 1}},
		Events:    []document.Event{{Arguments: []document.Argument{{Mention: 1}}}},
	}
	insertMention(s, word(3))
	for m, first := range map[int]int{s.Relations[0].Head: 0, 1: 3, s.Events[0].Arguments[0].Mention: 5} {
		if s.Mentions[m].First != first || s.Relations[0].Tail != 2 {
			t.Errorf("got %+v", s)
		}
	}
}

func TestADegreeIsPartOfNothing(t *testing.T) {
	doc := annotated(t, "Nurse [Dana Whitt/PER], [RN/GPE], [PA/GPE], was arrested.")
	s := doc.Sentences[0]
	s.Relations = []document.Relation{{Type: "PartOf", Head: 1, Tail: 2, Confidence: 0.9}}
	newResolver(t, config.Resolve{}).Document(doc)
	if len(s.Relations) > 0 || s.Mentions[1].Type == "GPE" || s.Mentions[2].Type == "GPE" {
		t.Errorf("got %+v and %+v", s.Mentions, s.Relations)
	}
}

func TestThousandsOfPlacesInOneDocumentAreAllPlaced(t *testing.T) {
	lines := slices.Repeat([]string{"Police in [Dayton/GPE], [Ohio/GPE] called [Xenia/GPE] and [Quetta/GPE]."}, 1000)
	doc := annotated(t, lines...)
	newResolver(t, config.Resolve{}).Document(doc)
	for _, m := range doc.Sentences[len(lines)-1].Mentions {
		if m.Place == nil {
			t.Errorf("%s has no place", m.Canonical)
		}
	}
}
