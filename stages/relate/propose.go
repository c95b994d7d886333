package relate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"factmill/document"
	"factmill/stages/byexample"
)

const (
	// usualReach is the longest path that is proposed, unless a type's examples have longer ones.
	usualReach, longestReach = 4, 6
	// maxGap is the most words between the ends of a pair.
	maxGap = 30
	// maxNounWords bounds a compound such as "type 2 diabetes".
	maxNounWords = 3
	// sureName is the confidence from which a name is held to its entity type.
	sureName = 0.9
)

// end is a mention, or a noun if it has no Type.
type end struct {
	document.Mention
	top int
	// personal marks "he" and "she", which later get a name. common marks words in lower case.
	personal, common bool
	// unsure marks a name that the extractor missed, or whose type it doubts.
	unsure bool
}

func (e end) isValue() bool { return e.Type == "TIME" || e.Type == "MONEY" }

func newEnd(tokens []document.Token, mention document.Mention) end {
	top := byexample.Top(tokens, mention.Words)
	word := strings.ToLower(tokens[top].Text)
	unsure := mention.Kind == document.Name && mention.Confidence < sureName || mention.Type == "" && tokens[top].POS == "PROPN"
	return end{mention, top, word == "he" || word == "she", word == tokens[top].Text || tokens[top].POS == "NOUN", unsure}
}

// endAt returns what an example marks: the mention on its main word, else the longest one inside a marked name.
func endAt(sentence *document.Sentence, words document.Words) end {
	marked, best := newEnd(sentence.Tokens, document.Mention{Words: words}), 0
	for _, m := range sentence.Mentions {
		shared := min(m.End, words.End) - max(m.First, words.First)
		if m.First <= marked.top && marked.top < m.End {
			return newEnd(sentence.Tokens, m)
		} else if shared > best && !marked.common {
			marked.Type, marked.Kind, best = m.Type, m.Kind, shared
		}
	}
	return marked
}

// endsOf lists a sentence's mentions, the names that the extractor missed, and nouns and adjectives if wanted, in the order of the text.
func endsOf(sentence *document.Sentence, nouns bool) []end {
	var ends []end
	taken := make([]bool, len(sentence.Tokens))
	for _, m := range sentence.Mentions {
		ends = append(ends, newEnd(sentence.Tokens, m))
		for i := m.First; i < m.End; i++ {
			taken[i] = true
		}
	}
	isNoun := func(i int) bool {
		return i >= 0 && !taken[i] && (sentence.Tokens[i].POS == "NOUN" || sentence.Tokens[i].POS == "PROPN")
	}
	for i := len(taken) - 1; i >= 0; i-- {
		// An adjective can name a kind too: "a heavyweight boxer", "a Tamil film".
		adjective := !taken[i] && sentence.Tokens[i].POS == "ADJ"
		if !isNoun(i) && !adjective || !nouns && sentence.Tokens[i].POS != "PROPN" {
			continue
		}
		words := document.Words{First: i, End: i + 1}
		for ; !adjective && isNoun(i-1) && words.End-i < maxNounWords; i-- {
			words.First--
		}
		ends = append(ends, newEnd(sentence.Tokens, document.Mention{Words: words}))
	}
	slices.SortFunc(ends, func(a, b end) int { return a.First - b.First })
	return ends
}

// candidate is two ends in the order of the text.
type candidate struct {
	first, second end
	path
}

func (c candidate) gap() int { return c.second.First - c.first.End }

// candidatesOf returns the pairs that any type might take, nearest first.
func candidatesOf(sentence *document.Sentence, nouns bool) []candidate {
	ends, t := endsOf(sentence, nouns), newTree(sentence)
	sameText := func(a, b end) bool {
		return slices.EqualFunc(t.tokens[a.First:a.End], t.tokens[b.First:b.End], func(x, y document.Token) bool { return strings.EqualFold(x.Text, y.Text) })
	}
	var candidates []candidate
	for i, first := range ends {
		for _, second := range ends[i+1:] {
			c := candidate{first: first, second: second}
			if c.gap() > maxGap {
				break
			}
			var linked bool
			if c.path, linked = t.path(first.top, second.top); linked && c.gap() >= 0 && c.length <= longestReach && !sameText(first, second) {
				candidates = append(candidates, c)
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Or(a.length-b.length, a.gap()-b.gap()) })
	return candidates
}

// directions reports whether a type could hold from the first end to the second, and the other way round.
func (t *Type) directions(c candidate) [2]bool {
	if c.length > t.reach || c.negated && !t.negated || c.listed && !t.Symmetric && !t.listed {
		return [2]bool{}
	}
	return [2]bool{t.head.admits(c.first) && t.tail.admits(c.second), t.head.admits(c.second) && t.tail.admits(c.first)}
}

// proposal asks whether a candidate has a type.
type proposal struct {
	*Type
	candidate
	directions [2]bool
	// chances are the screen's, for each direction.
	chances [2]float64
}

// capNote starts the note about the cap.
const capNote = "causalgf.max_pairs: "

// propose caps each type on its own, so that adding one never takes pairs from another.
func (set *typeSet) propose(sentence *document.Sentence) []proposal {
	candidates := candidatesOf(sentence, slices.ContainsFunc(set.types, func(t *Type) bool { return t.head.nouns || t.tail.nouns }))
	var proposals []proposal
	var capped []string
	for _, t := range set.types {
		count := 0
		for _, c := range candidates {
			directions := t.directions(c)
			if directions == [2]bool{} {
				continue
			}
			if count++; count > set.maxPairs {
				capped = append(capped, t.Name)
				break
			}
			proposals = append(proposals, proposal{Type: t, candidate: c, directions: directions})
		}
	}
	sentence.Notes = slices.DeleteFunc(sentence.Notes, func(note string) bool { return strings.HasPrefix(note, capNote) })
	if len(capped) > 0 {
		sentence.Notes = append(sentence.Notes, fmt.Sprintf("%sonly the %d nearest pairs of a sentence were checked for %s", capNote, set.maxPairs, strings.Join(capped, ", ")))
	}
	return proposals
}
