package resolve

import (
	"slices"
	"testing"

	"factmill/config"
)

func TestTheNamesOfOneEntityGetOneType(t *testing.T) {
	doc := annotated(t, "[Ilona Varga/PER] left [Brno/GPE].", "[Varga/GPE] likes [Brno/ORG], and [Brno/GPE] likes [Norvik/ORG].")
	for _, s := range doc.Sentences {
		for m := range s.Mentions {
			s.Mentions[m].Confidence = 0.8
		}
	}
	newResolver(t, config.Resolve{}).Document(doc)
	var got []string
	for _, m := range doc.Sentences[1].Mentions {
		got = append(got, m.Type)
	}
	if want := []string{"PER", "GPE", "GPE", "ORG"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
