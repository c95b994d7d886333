package resolve

import (
	"testing"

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
