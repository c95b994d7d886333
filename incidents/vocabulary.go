package incidents

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"factmill/stages/resolve/spelling"
)

// vocabulary says how common each term is in news, from 1 to 255. It is fixed, so that replicas agree
// without sharing counts, and so that an incident's own reports do not make its words look common.
type vocabulary map[uint32]uint8

// rarity is the inverse document frequency, from 0 for a term that every text has to 1 for an unknown one.
func (v vocabulary) rarity(hash uint32) float32 { return 1 - float32(v[hash])/255 }

// A term that is in fewer texts than fewestTexts counts as unknown. Only a text's first wordsRead words are counted.
const fewestTexts, wordsRead = 4, 300

// vocabularyOf takes every run of capitalised words as a name, and so needs no model.
func vocabularyOf(texts []string) vocabulary {
	counts := map[uint32]int{}
	for _, text := range texts {
		seen, name := map[uint32]bool{}, ""
		words := strings.Fields(text)
		for _, word := range words[:min(len(words), wordsRead)] {
			key := spelling.Key(strings.TrimSuffix(strings.TrimSuffix(word, "'s"), "’s"))
			for part := range strings.FieldsSeq(key) {
				seen[hashOf(stem(part))] = true
			}
			if first, _ := utf8.DecodeRuneInString(word); unicode.IsUpper(first) {
				name += " " + key
				seen[hashOf(NameKey(key))], seen[hashOf(NameKey(name))] = true, true
			}
			if first, _ := utf8.DecodeRuneInString(word); !unicode.IsUpper(first) || strings.ContainsAny(word, ",;:") {
				name = ""
			}
		}
		for hash := range seen {
			counts[hash]++
		}
	}
	v, least := vocabulary{}, float64(fewestTexts-1)
	for hash, count := range counts {
		if count >= fewestTexts {
			v[hash] = uint8(math.Ceil(255 * math.Log(float64(count)/least) / math.Log(float64(len(texts))/least)))
		}
	}
	return v
}

// overlap is what two bags have in common.
type overlap struct {
	cosine float64
	// covered is the share of the first bag's weight that the second has too.
	covered float64
	// rareShared counts the rare terms that both have, and rareApart those that only one has, on the side with fewer.
	rareShared, rareApart int
	// rareSurplus is how many more the other side has. A round-up has many more than a report of one of its incidents.
	rareSurplus int
}

// A term of this rarity is in about one text in 400.
const rare = 0.72

func (v vocabulary) overlap(a, b bag, ignored []uint32) (o overlap) {
	var product, covered float32
	var squares [2]float32
	var apart [2]int
	for len(a) > 0 || len(b) > 0 {
		var both [2]term
		switch {
		case len(b) == 0 || len(a) > 0 && a[0].Hash < b[0].Hash:
			both[0], a = a[0], a[1:]
		case len(a) == 0 || b[0].Hash < a[0].Hash:
			both[1], b = b[0], b[1:]
		default:
			both, a, b = [2]term{a[0], b[0]}, a[1:], b[1:]
		}
		hash := both[0].Hash | both[1].Hash
		if slices.Contains(ignored, hash) {
			continue
		}
		rarity := v.rarity(hash)
		x, y := float32(both[0].Weight)*rarity, float32(both[1].Weight)*rarity
		product, squares[0], squares[1] = product+x*y, squares[0]+x*x, squares[1]+y*y
		if y > 0 {
			covered += x * x
		}
		switch {
		case rarity < rare:
		case y == 0:
			apart[0]++
		case x == 0:
			apart[1]++
		default:
			o.rareShared++
		}
	}
	o.cosine = float64(product) / max(math.Sqrt(float64(squares[0])*float64(squares[1])), 1)
	o.covered, o.rareApart = float64(covered/max(squares[0], 1)), min(apart[0], apart[1])
	o.rareSurplus = max(apart[0], apart[1]) - o.rareApart
	return o
}
