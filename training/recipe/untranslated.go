package recipe

import (
	"errors"
	"path/filepath"

	"factmill/models/labelled"
)

// Untranslated holds three corpora with their own event types and roles. Their arguments are whole phrases.
type Untranslated struct {
	MAVEN, GENEVA []labelled.Example
	// PropBank has a type for each sense of a predicate, such as "call.02".
	PropBank []labelled.Example
}

// LoadUntranslated reads them from their folders in dir.
func LoadUntranslated(dir string) (Untranslated, error) {
	maven, mavenErr := mavenExamples(filepath.Join(dir, sources["maven"].folder))
	geneva, genevaErr := genevaExamples(filepath.Join(dir, sources["geneva"].folder))
	propBank, err := readSkeletons(filepath.Join(dir, sources["propbank"].folder), everySense)
	return Untranslated{maven, geneva, propBank.train}, errors.Join(mavenErr, genevaErr, err)
}

// Teaches reports whether the extractor learns from a type of MAVEN or GENEVA.
func Teaches(frame string) bool {
	_, mapped := frameTypes[frame]
	return mapped
}

func everySense(e labelled.Example, rows [][]string) labelled.Example {
	e.Entities, e.Events = nil, nil
	column := skelArguments
	for i, row := range rows {
		if row[skelSense] == "-" || column >= len(row) {
			continue
		}
		event, phrases := labelled.Event{Trigger: oneWord(i), Type: row[skelSense]}, skeletonArguments(rows, column)
		for _, label := range propBankLabels {
			if phrase, found := phrases[label]; found {
				event.Arguments = append(event.Arguments, labelled.Argument{Role: label, Entity: len(e.Entities)})
				e.Entities = append(e.Entities, labelled.Entity{Words: phrase})
			}
		}
		e.Events = append(e.Events, event)
		column++
	}
	return e
}
