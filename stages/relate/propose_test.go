package relate

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"factmill/config"
	"factmill/document"
)

// parsed reads words written as text/head/dep[/TYPE], with heads counted from 1. The type NOUN is no mention.
func parsed(text string) *document.Sentence {
	s := &document.Sentence{}
	for i, word := range strings.Fields(text) {
		parts := append(strings.Split(word, "/"), "")
		head, _ := strconv.Atoi(parts[1])
		s.Tokens = append(s.Tokens, document.Token{Text: parts[0], Head: head - 1, Dep: parts[2], POS: parts[3]})
		mention := document.Mention{Words: document.Words{First: i, End: i + 1}, Type: parts[3], Kind: document.Name, Confidence: 1}
		if parts[0] == "He" || parts[0] == "They" {
			mention.Kind = document.Pronoun
		}
		if !slices.Contains([]string{"", "NOUN", "PROPN", "ADJ"}, mention.Type) {
			s.Mentions = append(s.Mentions, mention)
		}
	}
	return s
}

func typeOf(name string, head, tail Slot) *Type {
	return &Type{RelationType: config.RelationType{Name: name}, head: head, tail: tail, reach: usualReach}
}

func proposed(s *document.Sentence, maxPairs int, types ...*Type) (pairs []string) {
	for _, p := range (&typeSet{types: types, maxPairs: maxPairs}).propose(s) {
		ends := [2]end{p.first, p.second}
		for d, fits := range p.directions {
			if fits {
				pairs = append(pairs, fmt.Sprint(s.Words()[ends[d].First:ends[d].End], p.Name, s.Words()[ends[1-d].First:ends[1-d].End]))
			}
		}
	}
	return pairs
}

var people, bodies = Slot{types: []string{"PER"}}, Slot{types: []string{"ORG"}}

func TestProposalsFollowTypesAndGrammar(t *testing.T) {
	for sentence, want := range map[string]string{
		"Orbis/2/nsubj/ORG hired/0/root Ana/2/obj/PER Paris/2/obl/GPE":                             "[Ana]x[Orbis]",
		"He/2/nsubj/PER founded/0/root Orbis/2/obj/ORG":                                            "[He]x[Orbis]",
		"They/2/nsubj/PER founded/0/root Orbis/2/obj/ORG":                                          "",
		"Ana/3/nsubj/PER never/3/advmod owned/0/root Orbis/3/obj/ORG":                              "",
		"Ana/4/nsubj/PER not/4/advmod only/4/advmod owns/0/root Orbis/4/obj/ORG":                   "[Ana]x[Orbis]",
		"Ana/3/nsubj/PER never/3/advmod studied/0/root but/5/cc founded/3/conj Orbis/5/obj/ORG":    "[Ana]x[Orbis]",
		"Ana/4/nsubj/PER and/3/cc Orbis/1/conj/ORG lost/0/root":                                    "",
		"Ana/2/nsubj/PER a/0/root b/2/ccomp c/3/ccomp d/4/ccomp Orbis/5/obj/ORG":                   "",
		"Ana/2/nsubj/PER takes/0/root cough/4/compound/NOUN syrup/2/obj/NOUN Orbis/2/obl/FACILITY": "[Ana]y[cough syrup]",
		"Ana/3/nsubj/PER is/3/cop heavyweight/0/root/ADJ":                                          "[Ana]y[heavyweight]",
	} {
		got := proposed(parsed(sentence), 9, typeOf("x", people, bodies), typeOf("y", people, Slot{nouns: true}))
		if strings.Join(got, " ") != want {
			t.Errorf("%s gave %q, want %q", sentence, got, want)
		}
	}
}

func TestANameInDoubtFitsAnyEndUnlessItsTypesAreListed(t *testing.T) {
	doubted := parsed("Ana/2/nsubj/PER founded/0/root Orbis/2/obj/GPE")
	doubted.Mentions[1].Confidence = 0.6
	listed := bodies
	listed.listed = true
	strict := people
	strict.listed = true
	for _, sentence := range []*document.Sentence{doubted, parsed("Ana/2/nsubj/PER founded/0/root Orbis/2/obj/PROPN")} {
		if got := proposed(sentence, 9, typeOf("loose", strict, bodies), typeOf("strict", strict, listed)); !slices.Equal(got, []string{"[Ana]loose[Orbis]"}) {
			t.Errorf("got %q", got)
		}
	}
}

func TestTheCapIsNotedOnceAndLeavesOtherTypesAlone(t *testing.T) {
	text := "Ana/2/nsubj/PER lists/0/root Paris/2/obl/GPE"
	for i := range 2000 {
		text += fmt.Sprintf(" Firm%d/2/obj/ORG", i)
	}
	s, types := parsed(text), []*Type{typeOf("many", bodies, bodies), typeOf("few", people, Slot{types: []string{"GPE"}})}
	proposed(s, 3, types...)
	got := proposed(s, 3, types...)
	if len(got) != 2*3+1 || !slices.Contains(got, "[Ana]few[Paris]") {
		t.Errorf("got %q", got)
	}
	if want := []string{"causalgf.max_pairs: only the 3 nearest pairs of a sentence were checked for many"}; !slices.Equal(s.Notes, want) {
		t.Errorf("the notes are %q", s.Notes)
	}
}

func TestABystanderLosesToABetterEndButAListDoesNot(t *testing.T) {
	s, bought := parsed("Orbis/2/nsubj bought/0/root Nimbus/2/obj and/5/cc Skyline/3/conj from/7/case Kestrel/2/obl"), &Type{}
	var verdicts []Verdict
	for _, tail := range []int{2, 4, 6} {
		verdicts = append(verdicts, Verdict{Sentence: s, Type: bought, Head: document.Words{End: 1}, Tail: document.Words{First: tail, End: tail + 1}, Confidence: 0.8})
	}
	verdicts[0].Confidence = 0.99
	if dropOutdone(verdicts); verdicts[0].Confidence != 0.99 || verdicts[1].Confidence != 0.8 || verdicts[2].Confidence != 0 {
		t.Errorf("got %+v", verdicts)
	}
}
