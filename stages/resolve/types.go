package resolve

import (
	"maps"
	"slices"

	"factmill/document"
)

// unifyTypes gives the names of one entity one type, since the model sees each
// sentence alone and a bare "Varga" may be a town. A longer name has more say.
func unifyTypes(sentences []*sentence) {
	eachName := func(visit func(*document.Mention, *entity)) {
		for _, s := range sentences {
			for m, referent := range s.referents {
				if s.Mentions[m].Kind == document.Name && referent != nil {
					visit(&s.Mentions[m], referent)
				}
			}
		}
	}
	votes := map[*entity]map[string]float64{}
	eachName(func(mention *document.Mention, referent *entity) {
		if votes[referent] == nil {
			votes[referent] = map[string]float64{}
		}
		votes[referent][mention.Type] += mention.Confidence * float64(mention.End-mention.First)
	})
	eachName(func(mention *document.Mention, referent *entity) {
		tally := votes[referent]
		for _, other := range slices.Sorted(maps.Keys(tally)) {
			if tally[other] > tally[mention.Type] {
				mention.Type = other
			}
		}
		referent.label = mention.Type
	})
}
