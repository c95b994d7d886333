package spot

import (
	"slices"
	"strings"
	"unicode"

	"github.com/kljensen/snowball/english"

	"factmill/document"
	"factmill/models/sense"
)

// Reader is a sense.Reader.
type Reader interface {
	Words([]string) ([]sense.Vector, error)
	Read([]sense.Passage) ([]sense.Reading, error)
}

// Finder makes types of examples, and finds their events. It is safe for concurrent use if its Reader is.
type Finder struct {
	Reader
	*Weights
}

// word is a token apart from any sentence.
type word struct {
	form, stem string
	// vector is its embedding. alone is its reading by itself, which knows synonyms better and costs a pass of the encoder.
	vector, alone sense.Vector
}

func formOf(token document.Token) string { return strings.ToLower(token.Text) }

func stemOf(form string) string { return english.Stem(form, true) }

// maxFormBytes is more than any word has. What is longer, such as a link, triggers nothing.
const maxFormBytes = 40

func mayTrigger(form string) bool {
	return len(form) <= maxFormBytes && strings.ContainsFunc(form, unicode.IsLetter)
}

// words takes forms in lower case.
func (f Finder) words(forms []string) ([]word, error) {
	vectors, err := f.Words(forms)
	words := make([]word, len(vectors))
	for i, vector := range vectors {
		words[i] = word{form: forms[i], stem: stemOf(forms[i]), vector: f.Word.Apply(vector)}
	}
	return words, err
}

func byThemselves(forms []string) (passages []sense.Passage) {
	for _, form := range forms {
		passages = append(passages, sense.Passage{Words: []string{form}})
	}
	return passages
}

// readWords is words, with each one's reading.
func (f Finder) readWords(forms []string) ([]word, error) {
	words, err := f.words(forms)
	if err != nil {
		return nil, err
	}
	readings, err := f.Read(byThemselves(forms))
	for i, reading := range readings {
		words[i].alone = f.Alone.Apply(reading[sense.Topic])
	}
	return words, err
}

// reach is how many words on each side are read with a trigger. A whole sentence would cost twice as much.
const reach = 6

func passageAt(s *document.Sentence, at int) sense.Passage {
	first := max(0, at-reach)
	passage := sense.Passage{At: at - first}
	for _, token := range s.Tokens[first:min(len(s.Tokens), at+reach+1)] {
		passage.Words = append(passage.Words, token.Text)
	}
	return passage
}

func (f Finder) readings(passages []sense.Passage) ([]sense.Reading, error) {
	raw, err := f.Read(passages)
	readings := make([]sense.Reading, len(raw))
	for i, reading := range raw {
		for view, vector := range reading {
			readings[i][view] = f.Views[view].Apply(vector)
		}
	}
	return readings, err
}

// use is a word in a parsed sentence.
type use struct {
	word
	in      *tree
	at      int
	reading sense.Reading
}

func (u use) token() document.Token { return u.in.Tokens[u.at] }

// complete fills in the word and the reading of uses that have only their place.
func (f Finder) complete(uses []*use) error {
	forms := make([]string, len(uses))
	for i, u := range uses {
		forms[i] = formOf(u.token())
	}
	distinct := slices.Compact(slices.Sorted(slices.Values(forms)))
	words, err := f.readWords(distinct)
	if err != nil {
		return err
	}
	for i, u := range uses {
		at, _ := slices.BinarySearch(distinct, forms[i])
		u.word = words[at]
	}
	return f.readUses(uses)
}

// readUses fills in the reading of each.
func (f Finder) readUses(uses []*use) error {
	passages := make([]sense.Passage, len(uses))
	for i, u := range uses {
		passages[i] = passageAt(u.in.Sentence, u.at)
	}
	readings, err := f.readings(passages)
	for i, reading := range readings {
		uses[i].reading = reading
	}
	return err
}
