package recipe

import (
	"maps"
	"math/rand/v2"
	"slices"

	"factmill/document"
	"factmill/stages/clean"
	"factmill/stages/segment"
	"factmill/training/corpus"
	"factmill/training/labels"
)

// teachingWords is how many words of each corpus of texts the teacher teaches on. The BBC's are for scoring only.
var teachingWords = map[string]int{"wikinews": 800_000, "us-outlets": 300_000, "reddit": 350_000, "shootings": 150_000, "casie": 80_000, "tdg": 70_000}

// openingSentences are taken of each text. Most events stand near the top, and many texts give more names than few.
const openingSentences = 8

// TeachingText returns unlabelled sentences, with none that anything is scored on.
func TeachingText(dir string) (sentences [][]string, err error) {
	known, err := heldOutTexts(dir)
	if err != nil {
		return nil, err
	}
	seen, random := maps.Clone(known), rand.New(rand.NewPCG(1, 1))
	for _, name := range slices.Sorted(maps.Keys(teachingWords)) {
		texts, err := labels.Texts(dir, name)
		if err != nil {
			return nil, err
		}
		random.Shuffle(len(texts), func(i, j int) { texts[i], texts[j] = texts[j], texts[i] })
		for words := 0; words < teachingWords[name] && len(texts) > 0; texts = texts[1:] {
			doc := &document.Document{Body: texts[0].Body}
			clean.Document(doc)
			segment.Document(doc)
			for _, sentence := range doc.Sentences[:min(len(doc.Sentences), openingSentences)] {
				if key := corpus.TextKey(sentence.Words()); key != "" && !seen[key] {
					seen[key], sentences, words = true, append(sentences, sentence.Words()), words+len(sentence.Tokens)
				}
			}
		}
	}
	return sentences, nil
}
