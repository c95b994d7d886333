package recipe

import (
	"slices"

	"factmill/models/labelled"
	"factmill/training/corpus"
	"factmill/training/labels"
)

// Most of GENEVA's frames have no role for the place.
var genevaMarked = labelled.Coverage{
	Events: labelled.Labels{"Attack", "Die", "Destroy", "Manufacture", "Transport", "Transaction", "Agreement", "Arrest"},
	Roles:  without(labels.Schema.Roles(), "place"),
}

// readGENEVA trains on every split, since they share documents.
func readGENEVA(folder string) (splits, error) {
	var s splits
	examples, err := genevaExamples(folder)
	for _, e := range examples {
		translateGENEVA(&e)
		s.add(false, e)
	}
	return s, err
}

func genevaExamples(folder string) (all []labelled.Example, err error) {
	paths, err := corpus.Matching(folder, "*.json.gz")
	if err != nil {
		return nil, err
	}
	seen := map[string]bool{}
	for _, path := range paths {
		examples, err := corpus.Read(path)
		if err != nil {
			return nil, err
		}
		for _, e := range examples {
			if key := corpus.TextKey(e.Words); !seen[key] {
				seen[key] = true
				e.Words = joinQuotes(e.Words)
				retokenize(&e)
				all = append(all, e)
			}
		}
	}
	return all, nil
}

func translateGENEVA(e *labelled.Example) {
	e.Marked = genevaMarked
	frameTypes.translateAndDoubt(e)
	for i, entity := range e.Entities {
		e.Entities[i] = labelled.Entity{Words: headOf(e.Words, entity.Words), Unsure: true}
	}
	keepEntities(e, func(i int) bool {
		head := e.Entities[i].Words
		// In FrameNet a trigger such as "victims" is its own argument.
		isTrigger := slices.ContainsFunc(e.Events, func(event labelled.Event) bool { return !event.Unsure && event.Trigger.Overlaps(head) })
		return !isEmpty(head) && !isTrigger && serves(e, i)
	})
}

// joinQuotes turns ` ` and ' ' into a quotation mark and an empty word, which keeps offsets.
func joinQuotes(words []string) []string {
	for i, word := range words {
		if (word == "`" || word == "'") && wordAt(words, i+1) == word {
			words[i], words[i+1] = `"`, ""
		}
	}
	return words
}
