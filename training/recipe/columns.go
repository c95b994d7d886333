package recipe

import (
	"io"
	"path/filepath"
	"slices"
	"strings"

	"factmill/document"
	"factmill/models/labelled"
	"factmill/training/corpus"
)

// parseBIO reads a word a line, with its B-, I- or O tag in the next column, and blank
// lines between sentences. Entities keep the corpus's label as their type.
func parseBIO(text, name string, wordColumn int) []labelled.Example {
	var examples []labelled.Example
	e := labelled.Example{Document: name}
	for line := range strings.SplitSeq(text+"\n", "\n") {
		columns := strings.Split(strings.TrimSpace(line), "\t")
		if id, found := strings.CutPrefix(line, "# newdoc id = "); found {
			e.Document = id
		}
		if strings.TrimSpace(line) == "" && len(e.Words) > 0 {
			examples = append(examples, e)
			e = labelled.Example{Document: e.Document}
		}
		if len(columns) < wordColumn+2 {
			continue
		}
		at, last := len(e.Words), len(e.Entities)-1
		e.Words = append(e.Words, columns[wordColumn])
		switch position, label, tagged := strings.Cut(columns[wordColumn+1], "-"); {
		case !tagged:
		case position == "I" && last >= 0 && e.Entities[last].End == at:
			e.Entities[last].End++
		default:
			e.Entities = append(e.Entities, labelled.Entity{Words: oneWord(at), Types: []string{label}})
		}
	}
	return examples
}

// readBIO reads every matching file.
func readBIO(folder, pattern string, wordColumn int) ([]labelled.Example, error) {
	paths, err := corpus.Matching(folder, pattern)
	if err != nil {
		return nil, err
	}
	var examples []labelled.Example
	for _, path := range paths {
		err := corpus.WithFile(path, func(file io.Reader) error {
			text, err := io.ReadAll(file)
			examples = append(examples, parseBIO(string(text), filepath.Base(path), wordColumn)...)
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return examples, nil
}

// nameTable gives our types for each label of a corpus that marks names only.
type nameTable map[string][]string

// translate makes each entity a name of our types. One with another label is Unsure.
func (t nameTable) translate(e *labelled.Example) {
	for i := range e.Entities {
		entity := &e.Entities[i]
		entity.Words, entity.Types, entity.Kind = trim(e.Words, entity.Words), t[entity.Types[0]], document.Name
		switch mention := wordsOf(e, entity.Words); {
		case isPeople(mention):
			entity.Types, entity.Kind = people, document.Nominal
		case isDemonym(mention):
			translateDemonym(e, entity)
		case entity.Types == nil:
			entity.Kind, entity.Unsure = "", true
		case slices.Equal(entity.Types, places) && slices.Contains(mention, ","):
			entity.Unsure = true // "Austin, Texas" is two names to us
		case slices.Equal(entity.Types, people) && len(mention) > 1 && titles.has(mention[0]):
			entity.Unsure = true
		}
	}
}

// translateDemonym is sure only of a state's adjective before another word: the same
// spelling also names a language ("in French") and a people ("the French").
func translateDemonym(e *labelled.Example, entity *labelled.Entity) {
	last, next := e.Words[entity.End-1], wordAt(e.Words, entity.End)
	entity.Types, entity.Kind = []string{"GPE"}, document.Nominal
	if regionals.has(last) {
		entity.Types = []string{"GPE", "LOC"}
	}
	entity.Unsure = regionals.has(last) || strings.EqualFold(last, "english") ||
		!isWord(next) || prepositions.has(next) || phraseEnds.has(next) || strings.HasPrefix(next, "language")
}
