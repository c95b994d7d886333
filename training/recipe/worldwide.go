package recipe

import (
	"path/filepath"
	"slices"
	"strings"

	"factmill/document"
	"factmill/models/labelled"
	"factmill/training/corpus"
	"factmill/training/labels"
)

// NORP is absent: nationalities are told by their spelling, and religions and parties are Unsure.
var worldwideTypes = nameTable{
	"Person": people, "Organization": bodies, "Location": places, "Facility": {"FAC", "LOC", "ORG", "VEH"},
	"Product": {"OTHER", "ORG", "VEH", "WEA"}, "Misc": {"OTHER"}, "Date": {"TIME"}, "Money": {"MONEY"},
}

// TIME is not covered, since "today" and "last week" go unmarked.
var worldwideMarked = labelled.Coverage{Names: without(labels.Schema.Entities, "TIME", "MONEY"), Others: labelled.Labels{"MONEY"}}

// readWorldwide keeps every tenth document for dev.
func readWorldwide(folder string) (splits, error) {
	var s splits
	count := 0
	err := corpus.EachInArchive(filepath.Join(folder, "processed_annotated.tar.gz"), func(name, text string) error {
		count++
		for _, paragraph := range parseBIO(text, name, 0) {
			if len(paragraph.Words) == 1 {
				continue // the article's address
			}
			paragraph.Marked = worldwideMarked
			retokenize(&paragraph)
			for _, e := range paragraph.Split(sentenceStarts(paragraph.Words)) {
				worldwideTypes.translate(&e)
				translateValues(&e)
				s.add(count%10 == 0, e)
			}
		}
		return nil
	})
	return s, err
}

var (
	beforeDates = wordSet("last next this early late mid")
	afterDates  = wordSet("morning afternoon evening night")
	durations   = wordSet("year years month months week weeks day days hour hours minutes seasons decade decades")
)

// translateValues fits dates and sums of money to our conventions, and doubts
// what will not fit, as it does a name without a capital.
func translateValues(e *labelled.Example) {
	for i := range e.Entities {
		entity := &e.Entities[i]
		mention := wordsOf(e, entity.Words)
		switch strings.Join(entity.Types, " ") {
		case "TIME":
			entity.Kind = document.Nominal
			entity.Words, entity.Unsure = wholeDate(e.Words, entity.Words), !isDate(mention)
		case "MONEY":
			entity.Kind, entity.Unsure = document.Nominal, !slices.ContainsFunc(mention, isNumber)
		case "OTHER":
			entity.Unsure = !slices.ContainsFunc(mention, hasCapital) || weekdays.has(mention[0]) || months.has(mention[0])
		default:
			entity.Unsure = entity.Unsure || !slices.ContainsFunc(mention, hasCapital)
		}
	}
}

func isDate(mention []string) bool {
	return !slices.ContainsFunc(mention, func(word string) bool { return durations.has(word) || word == "to" || word == "and" }) &&
		slices.ContainsFunc(mention, func(word string) bool {
			return months.has(word) || weekdays.has(word) || isNumber(word) && len(word) >= 4
		})
}

func wholeDate(words []string, w document.Words) document.Words {
	for w.End-w.First > 1 && prepositions.has(words[w.First]) {
		w.First++
	}
	if beforeDates.has(wordAt(words, w.First-1)) {
		w.First--
	}
	if afterDates.has(wordAt(words, w.End)) {
		w.End++
	}
	if wordAt(words, w.End) == "last" || wordAt(words, w.End) == "this" || wordAt(words, w.End) == "next" {
		if wordAt(words, w.End+1) == "year" {
			w.End += 2
		}
	}
	return w
}
