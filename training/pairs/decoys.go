package pairs

import (
	"math/rand/v2"
	"regexp"
	"slices"

	"factmill/document"
	"factmill/models/causalgf"
)

// Untagged text has no nouns to choose from, so long words that do not end like a verb or an adverb stand in.
var (
	longWord  = regexp.MustCompile(`^\pL{4,}$`)
	unlikeOne = regexp.MustCompile(`(?i)(ed|ly|ing)$|^(with|from|that|which|were|also|been|have|this|their|when|after|where|into|over|born|known|such|then|they)$`)
)

// WithDecoys returns the corpus with a near miss for each related pair: one end is moved
// to another word. It teaches that the wording alone does not make a pair right.
func (c Corpus) WithDecoys() Corpus {
	random := rand.New(rand.NewPCG(1, 2))
	c.Pairs = slices.Clone(c.Pairs)
	for _, pair := range c.Pairs {
		if len(pair.Types) == 0 {
			continue
		}
		for _, at := range random.Perm(len(pair.Words)) {
			decoy, beside := pair.Marked, document.Words{First: at - 1, End: at + 2}
			*[]*document.Words{&decoy.Head, &decoy.Tail}[random.IntN(2)] = document.Words{First: at, End: at + 1}
			if word := pair.Words[at]; longWord.MatchString(word) && !unlikeOne.MatchString(word) &&
				!beside.Overlaps(pair.Head) && !beside.Overlaps(pair.Tail) && decoy.Gap() <= maxUnrelatedGap {
				c.Pairs = append(c.Pairs, causalgf.Pair{Marked: decoy, Sentence: pair.Sentence, Lacks: pair.Types[0]})
				break
			}
		}
	}
	return c
}
