package pairs

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"

	"factmill/document"
	"factmill/models/causalgf"
	"factmill/training/corpus"
)

// HeldOut are the types of FewRel's val_wiki, which the shipped model never learns.
var HeldOut = []string{"P25", "P26", "P40", "P59", "P155", "P177", "P206", "P361", "P364", "P410", "P412", "P413", "P463", "P641", "P921", "P2094"}

// How many words may part the ends of a fact, of one that lists no evidence, and of an unrelated pair.
const (
	maxFactGap       = 16
	maxUnattestedGap = 4
	maxUnrelatedGap  = 12
)

// Wikipedia joins FewRel's training file and Re-DocRED, from their folders in dir.
// Both name types by Wikidata property. Re-DocRED also gives pairs without a relation.
func Wikipedia(dir string) (Corpus, error) {
	fewRel, _ := filepath.Glob(filepath.Join(dir, "fewrel", "train_wiki*.json*"))
	docRED, _ := filepath.Glob(filepath.Join(dir, "redocred", "*_revised*.json*"))
	if len(fewRel) == 0 || len(docRED) == 0 {
		return Corpus{}, fmt.Errorf("%s needs fewrel/train_wiki.json, fewrel/%s and redocred/*_revised.json, gzipped or not", dir, labelFile)
	}
	c, err := Read(fewRel[0])
	if err != nil {
		return c, err
	}
	c.Name = "fewrel+redocred"
	for _, path := range docRED {
		text, err := readAll(path)
		if err != nil {
			return c, err
		}
		var articles []article
		if err := json.Unmarshal(text, &articles); err != nil {
			return c, fmt.Errorf("%s: %w", path, err)
		}
		for _, article := range articles {
			for number := range article.Sentences {
				c.Pairs = append(c.Pairs, article.pairsIn(number, c.Labels)...)
			}
		}
	}
	return c, nil
}

type article corpus.DocRED

// pairsIn leaves out pairs with a held-out type in either direction, and facts that the sentence may not state.
func (a article) pairsIn(number int, labels map[string]string) []causalgf.Pair {
	spans := make([][]document.Words, len(a.Entities))
	for i, mentions := range a.Entities {
		for _, mention := range mentions {
			if mention.Sentence == number && mention.Type != "NUM" && mention.Type != "TIME" {
				spans[i] = append(spans[i], document.Words{First: mention.Pos[0], End: mention.Pos[1]})
			}
		}
	}
	var found []causalgf.Pair
	for head := range spans {
		for tail := range spans {
			pair := causalgf.Pair{Marked: closest(a.Sentences[number], spans[head], spans[tail])}
			if head == tail || pair.Check() != nil || pair.Gap() < 0 || pair.Gap() > maxFactGap {
				continue
			}
			related, heldOut := false, false
			for _, fact := range a.Facts {
				forward := fact.Head == head && fact.Tail == tail
				if !forward && (fact.Head != tail || fact.Tail != head) {
					continue
				}
				related, heldOut = true, heldOut || slices.Contains(HeldOut, fact.Property)
				stated := slices.Contains(fact.Evidence, number) || len(fact.Evidence) == 0 && pair.Gap() <= maxUnattestedGap
				if forward && stated && labels[fact.Property] != "" {
					pair.Types = append(pair.Types, fact.Property)
				}
			}
			if !heldOut && len(pair.Types) > 0 || !related && head < tail && pair.Gap() <= maxUnrelatedGap {
				pair.Sentence = keyOf(pair.Words)
				found = append(found, pair)
			}
		}
	}
	return found
}
