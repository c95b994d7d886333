package buffer

import (
	"cmp"
	"hash/fnv"
	"slices"
	"strings"
	"unicode"

	"factmill/document"
	"factmill/stages/clean"
)

// Shorter sentences have no context to learn from, and longer ones are mostly lists.
const minWords, maxTokens, maxBytes = 4, 80, 800

// fingerprint is the same for sentences that differ only in case, numbers, links and punctuation, as spam's variants do.
type fingerprint uint64

func fingerprintOf(sentence string) fingerprint {
	hash := fnv.New64a()
	for token := range strings.SplitSeq(sentence, " ") {
		if isWord(token) {
			hash.Write([]byte(strings.ToLower(token)))
		}
	}
	return fingerprint(hash.Sum64())
}

func isWord(token string) bool {
	return strings.ContainsFunc(token, unicode.IsLetter) && !strings.ContainsFunc(token, unicode.IsDigit) && !strings.ContainsAny(token, "/@#")
}

// choose returns the sentences that are running English, the author's own and new.
// Their fingerprints order them, so a long document gives a spread, and not only its opening.
func (b *Buffer) choose(sentences []*document.Sentence) []string {
	type candidate struct {
		fingerprint
		text string
	}
	var candidates []candidate
	for _, sentence := range sentences {
		if sentence.Quoted || len(sentence.Tokens) > maxTokens {
			continue
		}
		tokens := sentence.Words()
		text := strings.Join(tokens, " ")
		words := len(slices.DeleteFunc(tokens, func(token string) bool { return !isWord(token) }))
		if c := (candidate{fingerprintOf(text), text}); words >= max(minWords, len(sentence.Tokens)/2) && len(text) <= maxBytes && !b.seen[c.fingerprint] && clean.ShowsEnglish(text) {
			candidates = append(candidates, c)
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(a.fingerprint, b.fingerprint) })
	candidates = slices.CompactFunc(candidates, func(a, b candidate) bool { return a.fingerprint == b.fingerprint })
	chosen := make([]string, min(len(candidates), b.limits.Document))
	for i := range chosen {
		chosen[i] = candidates[i].text
	}
	return chosen
}
