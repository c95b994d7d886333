package proposals

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"factmill/config"
	"factmill/document"
	"factmill/models/causalgf"
	"factmill/stages/extract"
	"factmill/stages/relate"
	"factmill/training/pairs"
)

// thanks has one type, and a bystander in each sentence.
func thanks() Source {
	s := Source{Corpus: pairs.Corpus{Name: "thanks"}, PerType: 30, Rounds: 6}
	names := strings.Fields("Silva Okoro Tanabe Szabo Rahim Reyes")
	for i, thanker := range names {
		for k := 1; k < len(names)-1; k++ {
			text := fmt.Sprintf("%s thanked %s after talks with %s .", thanker, names[(i+k)%len(names)], names[(i+k+1)%len(names)])
			marked := causalgf.Marked{Words: strings.Fields(text), Head: document.Words{End: 1}, Tail: document.Words{First: 2, End: 3}}
			s.Pairs = append(s.Pairs, causalgf.Pair{Marked: marked, Sentence: text, Types: []string{"thanked"}})
		}
	}
	return s
}

func TestTheScreenLearnsFromProposalsAndItsMistakesBecomeNearMisses(t *testing.T) {
	extractor, err := extract.Open(extract.Options{Device: "cpu", Threads: 1})
	if err != nil {
		t.Fatal(err)
	}
	stage, err := relate.Open(extractor, config.Default())
	if err != nil {
		t.Fatal(err)
	}
	defer stage.Close()
	source := thanks()
	screen, err := Screen(t.Context(), stage, []Source{source})
	if err != nil {
		t.Fatal(err)
	}
	counts, wrong := map[bool]int{}, 0
	err = source.Each(t.Context(), stage, func(p Proposal) {
		if counts[p.Holds]++; p.Holds != (p.Head.First == 0 && p.Tail.First == 2) || p.Holds != (screen.Probability(p.Features) > 0.5) {
			wrong++
		}
	})
	if err != nil || counts[true] < 50 || counts[false] < 50 || wrong > 0 {
		t.Errorf("%d wrong answers to %v proposals, with error %v", wrong, counts, err)
	}

	mined, err := source.WithFalseHits(t.Context(), stage)
	misses := mined.Pairs[len(source.Pairs):]
	isLabelled := func(p causalgf.Pair) bool { return p.Head.First+p.Tail.First == 2 || p.Lacks != "thanked" }
	if err != nil || len(misses) == 0 || slices.ContainsFunc(misses, isLabelled) {
		t.Errorf("got the near misses %v, with error %v", misses, err)
	}
}
