package documents

import (
	"fmt"
	"io"

	"factmill/document"
	"factmill/training/incidents"
	"factmill/training/labels"
)

// Evaluate prints the scores of a split. resolve and group are the two stages that follow
// the model. Each mistake is described on mistakes.
func Evaluate(out, mistakes io.Writer, texts []labels.Document, annotate Annotate, resolve, group func(*document.Document)) error {
	docs := make([]*document.Document, len(texts))
	for i, d := range texts {
		docs[i] = incidents.Raw(d)
	}
	if err := annotate(docs); err != nil {
		return err
	}
	s := scores{mistakes: mistakes}
	for i, d := range texts {
		resolve(docs[i])
		s.addOwnDates(lay(d, docs[i]))
		group(docs[i])
		s.add(lay(d, docs[i]))
	}
	for m, name := range measureNames {
		share := s.shares[m]
		if _, err := fmt.Fprintf(out, "  %-52s %5.1f%%  %d of %d\n", name, 100*float64(share.hits)/float64(max(share.of, 1)), share.hits, share.of); err != nil {
			return err
		}
	}
	return nil
}

type measure int

const (
	namePrecision measure = iota
	nameRecall
	pronounPrecision
	pronounRecall
	nounPrecision
	nounRecall
	personPrecision
	wrongPerson
	wrongByLink
	suspectRecall
	factuality
	assertedOrNot
	ownDatePrecision
	datePrecision
	recordedDatePrecision
	dateRecall
	measures
)

var measureNames = [measures]string{
	"short names: precision", "short names: recall", "pronouns: precision", "pronouns: recall", "nouns: precision", "nouns: recall", "all links to people: precision",
	"people named as suspects: the wrong person", "  through a wrong link", "labelled suspects with a name: named",
	"factuality: right", "  as to asserted or not",
	"dates from the event's own sentence: right", "those and its incident's: right", "  of those that an incident's label can check", "labelled times that give a date: dated right",
}

type scores struct {
	shares   [measures]struct{ hits, of int }
	mistakes io.Writer
}

func (s *scores) count(m measure, hit bool) bool {
	s.shares[m].of++
	if hit {
		s.shares[m].hits++
	}
	return hit
}

func (s *scores) add(l laid) {
	bearers := bearersOf(l)
	s.addLinks(l, bearers)
	s.addSuspects(l, bearers)
	s.addEvents(l)
}

func (s *scores) mistake(l laid, sentence *document.Sentence, w document.Words, format string, args ...any) {
	doc, at := l.Document, sentence.SpanOf(w)
	fmt.Fprintf(s.mistakes, "%s: %s: %s[%s]%s\n", doc.ID, fmt.Sprintf(format, args...), doc.Text[sentence.Start:at.Start], doc.Slice(at), doc.Text[at.End:sentence.End])
}
