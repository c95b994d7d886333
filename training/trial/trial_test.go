package trial

import (
	"strings"
	"testing"

	"factmill/config"
	"factmill/document"
	"factmill/models/causalgf"
	"factmill/stages/relate"
)

func word(i int) document.Words { return document.Words{First: i, End: i + 1} }

func TestTokensBecomeTextWithTheirSpans(t *testing.T) {
	words := strings.Fields(`" Blue Sky " ( 1994 ) is Ana 's well - known film .`)
	text, head, tail := rawText(causalgf.Marked{Words: words, Head: document.Words{First: 1, End: 3}, Tail: word(8)})
	if got := config.MarkExample(text, head, tail); got != `"[Blue Sky](head)" (1994) is [Ana](tail)'s well-known film.` {
		t.Errorf("got %s", got)
	}
}

func TestOnlyTheLabelledPairTypeAndDirectionCount(t *testing.T) {
	a, b, c, news := &document.Sentence{}, &document.Sentence{}, &document.Sentence{}, &document.Sentence{}
	owns, other := &relate.Type{RelationType: config.RelationType{Name: "owns"}}, &relate.Type{RelationType: config.RelationType{Name: "other"}}
	gold := fact{"owns", word(0), word(2)}
	result := Result{&Trial{gold: map[*document.Sentence]fact{a: gold, b: gold, c: gold, {}: gold}}, []relate.Verdict{
		{Sentence: a, Type: owns, Head: word(0), Tail: word(2), Confidence: 0.9},
		{Sentence: a, Type: other, Head: word(0), Tail: word(2), Confidence: 0.9},
		{Sentence: a, Type: owns, Head: word(0), Tail: word(4), Confidence: 0.9},
		{Sentence: b, Type: owns, Head: word(2), Tail: word(0), Confidence: 0.9},
		{Sentence: c, Type: owns, Head: word(0), Tail: word(2), Gated: true},
		{Sentence: news, Type: owns, Head: word(0), Tail: word(2), Confidence: 0.9},
		{Sentence: news, Type: owns, Head: word(0), Tail: word(4), Confidence: 0.1},
	}}
	if got := result.Score(0.5, ""); got != (Score{20, 25, 200.0 / 9, 1}) {
		t.Errorf("got %+v", got)
	}
	if proposed, passed := result.ProposalRecall(); proposed != 75 || passed != 50 {
		t.Errorf("proposed %v, passed %v", proposed, passed)
	}
}
