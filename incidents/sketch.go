package incidents

import (
	"cmp"
	"encoding/base64"
	"encoding/binary"
	"hash/fnv"
	"math"
	"slices"
	"strings"

	"factmill/document"
	"factmill/stages/resolve/spelling"
)

// Sketch is the wording of a report, or of several, as bags of hashed terms.
type Sketch struct {
	// Words and Names are those of the sentences that mention the incident.
	Words bag `json:"words,omitempty"`
	Names bag `json:"names,omitempty"`
	// The rest are those of the whole document.
	Text   bag `json:"text,omitempty"`
	People bag `json:"people,omitempty"`
	Places bag `json:"places,omitempty"`
	// Figures has its ages, hours, magnitudes and sums, each with the word after it, and Days its weekdays.
	Figures bag `json:"figures,omitempty"`
	Days    bag `json:"days,omitempty"`
}

// bagSizes has the most terms in each of a sketch's bags.
var bagSizes = [...]int{64, 24, 160, 24, 16, 16, 2}

func (s *Sketch) bags() [len(bagSizes)]*bag {
	return [...]*bag{&s.Words, &s.Names, &s.Text, &s.People, &s.Places, &s.Figures, &s.Days}
}

// bag is sorted by hash. Its heaviest term has a weight of 255.
type bag []term

type term struct {
	Hash   uint32
	Weight uint8
}

func (b bag) has(hash uint32) bool {
	return slices.ContainsFunc(b, func(t term) bool { return t.Hash == hash })
}

func (b bag) MarshalText() ([]byte, error) {
	return base64.StdEncoding.AppendEncode(nil, encodeTerms(b)), nil
}

func (b *bag) UnmarshalText(text []byte) error {
	data, err := base64.StdEncoding.AppendDecode(nil, text)
	*b = decodeTerms(data)
	return err
}

const termSize = 5

func encodeTerms(terms []term) []byte {
	data := make([]byte, 0, termSize*len(terms))
	for _, t := range terms {
		data = append(binary.LittleEndian.AppendUint32(data, t.Hash), t.Weight)
	}
	return data
}

func decodeTerms(data []byte) []term {
	terms := make([]term, 0, len(data)/termSize)
	for ; len(data) >= termSize; data = data[termSize:] {
		terms = append(terms, term{binary.LittleEndian.Uint32(data), data[4]})
	}
	return terms
}

// weights is a bag in the making.
type weights map[uint32]float64

func hashOf(text string) uint32 {
	hash := fnv.New32a()
	hash.Write([]byte(text))
	return hash.Sum32()
}

// bag keeps the heaviest terms, with their weights raised to a power.
func (w weights) bag(size int, power float64) bag {
	type weighted struct {
		hash   uint32
		weight float64
	}
	all := make([]weighted, 0, len(w))
	for hash, weight := range w {
		all = append(all, weighted{hash, weight})
	}
	slices.SortFunc(all, func(a, b weighted) int { return cmp.Or(cmp.Compare(b.weight, a.weight), cmp.Compare(a.hash, b.hash)) })
	var kept bag
	for _, t := range all[:min(size, len(all))] {
		kept = append(kept, term{t.hash, uint8(math.Ceil(255 * math.Pow(t.weight/all[0].weight, power)))})
	}
	slices.SortFunc(kept, func(a, b term) int { return cmp.Compare(a.Hash, b.Hash) })
	return kept
}

const (
	// A sketch reads so many sentences of a document, and of an incident's own.
	mostSentences, mostOwnSentences = 80, 8
	// damping makes a term's second use count for less than its first.
	damping = 0.6
)

// prominence fades down the text, as news puts what matters first.
func prominence(sentence int) float64 { return 1 / (1 + float64(sentence)/8) }

func sketchOfDocument(doc *document.Document) Sketch {
	text, people, places, figures, days := weights{}, weights{}, weights{}, weights{}, weights{}
	for i, s := range doc.Sentences[:min(len(doc.Sentences), mostSentences)] {
		text.addWords(s, prominence(i))
		figures.addFigures(s, prominence(i))
		for _, token := range s.Tokens {
			if slices.Contains(weekdays, token.Text) {
				days[hashOf(token.Text)] += prominence(4 * i)
			}
		}
		for _, m := range s.Mentions {
			switch m.Type {
			case "PER":
				people.addName(s, m, prominence(i))
			case "GPE", "LOC", "FAC":
				places.addName(s, m, prominence(i))
			}
		}
	}
	return Sketch{
		Text: text.bag(bagSizes[2], damping), People: people.bag(bagSizes[3], damping), Places: places.bag(bagSizes[4], damping),
		Figures: figures.bag(bagSizes[5], damping), Days: days.bag(bagSizes[6], 1),
	}
}

var weekdays = strings.Fields("Monday Tuesday Wednesday Thursday Friday Saturday Sunday")

// addFigures adds the numbers that are written in digits. "17-year-old" and "Silva, 17," are one age.
func (w weights) addFigures(s *document.Sentence, weight float64) {
	for i, token := range s.Tokens {
		if token.Text == "" || token.Text[0] < '0' || token.Text[0] > '9' {
			continue
		}
		number, unit, _ := strings.Cut(token.Text, "-")
		for _, next := range s.Tokens[i+1 : min(i+3, len(s.Tokens))] {
			if unit == "" && next.Text != "-" {
				unit = next.Text
			}
		}
		switch unit = strings.ToLower(unit); {
		case strings.ContainsAny(number, ".:"):
			unit = ""
		case strings.HasPrefix(unit, "year"), i > 1 && s.Tokens[i-1].Text == "," && len(number) <= 2:
			unit = "year"
		}
		w[hashOf(number+" "+stem(unit))] += weight
	}
}

// about adds the wording of one incident to its document's sketch.
func (s Sketch) about(mentions []mention) Sketch {
	words, names := weights{}, weights{}
	mentions = slices.CompactFunc(slices.Clone(mentions), func(a, b mention) bool { return a.in == b.in })
	for i, m := range mentions[:min(len(mentions), mostOwnSentences)] {
		words.addWords(m.in, prominence(2*i))
		for _, entity := range m.in.Mentions {
			names.addName(m.in, entity, prominence(2*i))
		}
	}
	s.Words, s.Names = words.bag(bagSizes[0], damping), names.bag(bagSizes[1], damping)
	return s
}

func (w weights) addWords(s *document.Sentence, weight float64) {
	for _, token := range s.Tokens {
		switch token.POS {
		case "NOUN", "PROPN", "VERB", "ADJ", "NUM":
			if key := spelling.Key(token.Text); key != "" {
				w[hashOf(stem(key))] += weight
			}
		}
	}
}

// addName adds a name, and a person's surname too, as reports differ in the rest.
func (w weights) addName(s *document.Sentence, m document.Mention, weight float64) {
	name := m.Canonical
	if name == "" && m.Kind == document.Name {
		name = strings.Join(s.Words()[m.First:m.End], " ")
	}
	if name == "" {
		return
	}
	w[hashOf(NameKey(name))] += weight
	if space := strings.LastIndexByte(name, ' '); m.Type == "PER" && space > 0 {
		w[hashOf(NameKey(name[space+1:]))] += weight
	}
}

// termsOf returns those that a name gives to any bag.
func termsOf(name string) []uint32 {
	terms := []uint32{hashOf(NameKey(name))}
	for word := range strings.FieldsSeq(spelling.Key(name)) {
		terms = append(terms, hashOf(stem(word)))
	}
	return terms
}

// stem cuts a word to what its forms share.
func stem(word string) string {
	for _, ending := range []string{"ing", "ed", "es", "s", "e"} {
		if rest, ok := strings.CutSuffix(word, ending); ok && len(rest) >= 3 {
			return rest
		}
	}
	return word
}

// NameKey is the same for names that differ in spelling alone: in case, accents, punctuation,
// spaces or doubled letters. "Al Shabaab", "al-Shabaab" and "Al-Shabab" have one key.
func NameKey(name string) string {
	var key []rune
	for _, letter := range spelling.Key(name) {
		doubled := len(key) > 2 && key[len(key)-1] == letter && letter >= 'a' // "AAP" is not "AP", nor "G20" "G200"
		if letter != ' ' && !doubled {
			key = append(key, letter)
		}
	}
	return string(key)
}
