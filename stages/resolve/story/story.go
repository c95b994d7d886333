// Package story gives near-duplicate texts one id, from the text alone, so that
// replicas agree on it without sharing any state.
package story

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"math"
	"regexp"
	"strings"
	"unicode/utf8"

	"factmill/stages/resolve/spelling"
)

// These constants define every stored id: a change parts old documents from new ones.
const (
	// shortest is the fewest letters in a word that counts. Editors change the small words most.
	shortest = 4
	// A shingle is a run of so many words that count.
	shingle = 2
	// samples shingles make an id. More part strangers more surely, and copies more often.
	samples = 3
	// Copies are cut and extended at the end, so a shingle's weight fades with
	// its position: it is half at halfWeight words, and nothing after mostWords.
	halfWeight = 45
	mostWords  = 400
	// A text with fewer words that count must match in all its words.
	fewestWords = 12
)

// ID returns 16 hexadecimal digits, or "" for a text with no words. It is a
// weighted MinHash: two texts draw the same shingles as often as they share them.
func ID(text string) string {
	words := countingWords(text, true)
	if len(words) < fewestWords {
		words = countingWords(text, false)
	}
	basis := strings.Join(draw(words), "\n")
	if len(words) < fewestWords {
		basis = spelling.Key(text)
	}
	if basis == "" {
		return ""
	}
	sum := sha256.Sum256([]byte(basis))
	return hex.EncodeToString(sum[:8])
}

// dateline matches "LAGOS, March 3 (Newswire) - " and "LAGOS — ".
var dateline = regexp.MustCompile(`^(\p{Lu}{3}[^.]{0,40}?|[^.]{0,40}\)) ?(--|[-–—]) `)

// countingWords can leave out the lines that are no sentences, since each site
// adds its own headline, byline and links.
func countingWords(text string, proseOnly bool) []string {
	var words []string
	for line := range strings.Lines(text) {
		if proseOnly && !isProse(line) {
			continue
		}
		if len(words) == 0 {
			line = dateline.ReplaceAllString(line, "")
		}
		for field := range strings.FieldsSeq(line) {
			for word := range strings.FieldsSeq(spelling.Key(field)) {
				if utf8.RuneCountInString(word) >= shortest {
					words = append(words, word)
				}
			}
			if len(words) >= mostWords {
				return words
			}
		}
	}
	return words
}

func isProse(line string) bool {
	const longestHeadline = 160
	line = strings.TrimRight(line, " \t\r\n\"'”’)")
	return len(line) > longestHeadline || strings.HasSuffix(line, ".")
}

// draw runs a race per sample, in which each shingle's time is set by its hash and its weight.
func draw(words []string) []string {
	winners := make([]string, samples)
	var best [samples]float64
	for i := 0; i+shingle <= len(words); i++ {
		text := strings.Join(words[i:i+shingle], " ")
		hash, position := sha256.Sum256([]byte(text)), float64(i)/halfWeight
		for n := range samples {
			uniform := (float64(binary.BigEndian.Uint32(hash[4*n:])) + 1) / (1 << 32)
			if time := -math.Log(uniform) * (1 + position*position*position); i == 0 || time < best[n] {
				winners[n], best[n] = text, time
			}
		}
	}
	return winners
}
