package resolve

import (
	"testing"

	"factmill/config"
)

func TestAPlaceBringsTheTownThatItLiesIn(t *testing.T) {
	const parse = "\tPRP/nsubj/2 VBD/root/0 IN/case/5 DT/det/5 NN/obl/2 IN/case/7 NNP/nmod/5"
	for sentence, want := range map[string]int{
		"He {died/Die place=1} in a [clinic/fac 1] in [Cairo/GPE]":     2,
		"He {died/Die place=1,2} in a [clinic/fac 1] in [Cairo/GPE 2]": 2,
		"He {died/Die place=1} on a [ship/veh 1] from [Cairo/GPE]":     1,
	} {
		doc := annotated(t, sentence, parse)
		newResolver(t, config.Resolve{}).Document(doc)
		if got := doc.Sentences[0].Events[0].Arguments; len(got) != want || got[want-1].Role != "place" || got[want-1].Mention != want-1 {
			t.Errorf("%s: got %+v, want %d places", sentence, got, want)
		}
	}
}
