package incidents

import (
	"slices"
	"strconv"
	"strings"

	"factmill/document"
	"factmill/stages/incident"
	"factmill/training/labels"
)

// An invented report counts so many times, as it is the only example of its kind.
const reportWeight = 3

// Lessons analyses the labelled training documents, the shootings that supervise from a distance, and the invented reports.
func Lessons(dir string, analyse Analyse) ([]incident.Lesson, error) {
	labelled, err := labels.Load(dir, labels.Train)
	if err != nil {
		return nil, err
	}
	articles, err := DistantArticles(dir)
	if err != nil {
		return nil, err
	}
	var docs []*document.Document
	for _, d := range labelled {
		docs = append(docs, Raw(d))
	}
	for _, a := range articles {
		docs = append(docs, a.Document())
	}
	reports := readReports()
	for _, r := range reports {
		docs = append(docs, r.document())
	}
	if err := analyse(docs); err != nil {
		return nil, err
	}
	var lessons []incident.Lesson
	for i, d := range labelled {
		lessons = append(lessons, lessonOf(d, docs[i]))
	}
	for i, a := range articles {
		lessons = append(lessons, incident.Lesson{Document: docs[len(labelled)+i], Record: &incident.Truth{
			Date: a.Gold.Date, Places: a.Gold.Towns(), Killed: &document.Toll{Count: a.Gold.Killed}, Injured: &document.Toll{Count: a.Gold.Injured},
		}})
	}
	for i, r := range reports {
		lessons = append(lessons, slices.Repeat([]incident.Lesson{r.lesson(docs[len(labelled)+len(articles)+i])}, reportWeight)...)
	}
	return lessons, nil
}

// lessonOf lays a text's labels over its analysed document.
func lessonOf(d labels.Document, doc *document.Document) incident.Lesson {
	cleaned := Alignment(d.Text.Body, doc)
	truths := map[int]*incident.Truth{}
	for _, i := range d.Incidents {
		truths[i.ID] = &incident.Truth{
			Main: i.Main, Type: i.Type, Date: i.Date, Country: i.Country,
			Killed: tollOf(i.Killed), Injured: tollOf(i.Injured),
		}
		if i.Place[1] > 0 {
			truths[i.ID].Places = []string{d.Text.Body[i.Place[0]:i.Place[1]]}
		}
	}
	lesson := incident.Lesson{Document: doc}
	for _, e := range d.Events {
		event := incident.TrueEvent{Trigger: cleaned(e.At), Type: e.Type, Asserted: isAsserted(e), Count: tollOf(e.Count), Incident: truths[e.Incident]}
		for _, m := range slices.Concat(e.Roles["victim"], e.Roles["target"]) {
			event.Victims = append(event.Victims, cleaned(d.Mentions[m].At))
		}
		if event.Asserted && event.Incident == nil {
			event.Incident = &incident.Truth{Type: e.Type, Sketchy: true}
			for _, m := range e.Roles["time"] {
				event.Incident.Time = cleaned(d.Mentions[m].At)
			}
			for _, m := range e.Roles["place"] {
				if place := d.Mentions[m]; place.Type == "GPE" || place.Type == "LOC" {
					event.Incident.Places = append(event.Incident.Places, d.Text.Body[place.At[0]:place.At[1]])
				}
			}
		}
		lesson.Events = append(lesson.Events, event)
	}
	return lesson
}

func isAsserted(e labels.Event) bool { return e.Factuality == "" || e.Factuality == document.Asserted }

// Alignment returns a function that moves offsets from a source text to its cleaned document. What cleaning dropped becomes empty.
func Alignment(source string, doc *document.Document) func(labels.Bytes) document.Span {
	// Cleaning changes spaces and drops lines, so a token is sought only after the one before, and a sentence by its first words.
	starts, at := map[int]document.Span{}, 0
	for _, s := range doc.Sentences {
		opening := doc.Slice(s.SpanOf(document.Words{End: min(len(s.Tokens), 4)}))
		at += max(strings.Index(source[at:], opening), 0)
		for _, token := range s.Tokens {
			text := doc.Slice(token.Span)
			if skip := strings.Index(source[at:min(at+len(text)+40, len(source))], text); skip >= 0 {
				starts[at+skip], at = token.Span, at+skip+len(text)
			}
		}
	}
	return func(b labels.Bytes) document.Span {
		first, found := starts[b[0]]
		if !found {
			return document.Span{}
		}
		return document.Span{Start: first.Start, End: first.Start + b[1] - b[0]}
	}
}

var bounds = map[string]document.Bound{"+": document.AtLeast, "~": document.About, "-": document.AtMost}

// tollOf reads "40+", and gives nil for "".
func tollOf(label string) *document.Toll {
	digits := strings.TrimRight(label, "+~-")
	n, err := strconv.Atoi(digits)
	if err != nil {
		return nil
	}
	return &document.Toll{Count: n, Bound: bounds[label[len(digits):]]}
}
