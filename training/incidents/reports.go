package incidents

import (
	_ "embed"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"factmill/document"
	"factmill/stages/incident"
	"factmill/training/labels"
)

//go:embed reports.txt
var reportsFile string

var reportMarks = regexp.MustCompile(`<(\w+)(?: (\S+) (\S+))?> |\[([^\]]+)\]([kihdp])`)

// report is a line of reports.txt, which describes its notation.
type report struct {
	text  string
	marks []mark
}

// mark is a marked phrase, or with no kind the start of a stretch on one incident.
type mark struct {
	at    labels.Bytes
	kind  string
	truth *incident.Truth
}

func readReports() (reports []report) {
	for line := range strings.Lines(reportsFile) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			reports = append(reports, parseReport(strings.Replace(line, " || ", "\n\n", 1)))
		}
	}
	return reports
}

func parseReport(line string) (r report) {
	var truths []*incident.Truth
	var truth *incident.Truth
	for {
		at := reportMarks.FindStringIndex(line)
		if at == nil {
			r.text += line
			return r
		}
		match := reportMarks.FindStringSubmatch(line)
		r.text, line = r.text+line[:at[0]], line[at[1]:]
		if n, err := strconv.Atoi(match[1]); err == nil {
			truth = truths[n-1]
		} else if match[1] != "" {
			truth = &incident.Truth{Main: len(truths) == 0, Type: match[1], Killed: tollOf(match[2]), Injured: tollOf(match[3]), Sketchy: true}
			truths = append(truths, truth)
		}
		r.marks = append(r.marks, mark{labels.Bytes{len(r.text), len(r.text) + len(match[4])}, match[5], truth})
		r.text += match[4]
	}
}

func (r report) document() *document.Document {
	doc := &document.Document{Body: r.text, Published: time.Date(2026, time.March, 4, 9, 0, 0, 0, time.UTC)}
	if title, body, found := strings.Cut(r.text, "\n\n"); found {
		doc.Title, doc.Body = title, body
	}
	return doc
}

var (
	harmsByMark = map[string]string{"k": "Die", "i": "Injure", "h": "Attack"}
	harmTypes   = []string{"Attack", "Disaster", "Die", "Injure", "Destroy", "Claim"}
)

// lesson takes the extractor's own events as true, and gives each to the incident of its stretch.
func (r report) lesson(doc *document.Document) incident.Lesson {
	lesson, cleaned := incident.Lesson{Document: doc}, Alignment(r.text, doc)
	for _, s := range doc.Sentences {
		for _, e := range s.Events {
			event := incident.TrueEvent{Trigger: s.SpanOf(e.Trigger), Type: e.Type}
			for _, m := range r.marks {
				if m.kind == "" && cleaned(m.at).Start <= event.Trigger.Start {
					event.Incident = m.truth
				}
			}
			if e.Type != event.Incident.Type && (!slices.Contains(harmTypes, e.Type) || !slices.Contains(harmTypes, event.Incident.Type)) {
				event.Incident = &incident.Truth{Type: e.Type, Sketchy: true}
			}
			lesson.Events = append(lesson.Events, event)
		}
	}
	for _, m := range r.marks {
		switch span := cleaned(m.at); m.kind {
		case "d":
			m.truth.Time = span
		case "p":
			m.truth.Places = append(m.truth.Places, doc.Slice(span))
		case "k", "i", "h":
			// The count is none that a text has, so that only the marked words are taken as victims.
			lesson.Events = append(lesson.Events, incident.TrueEvent{
				Trigger: span, Type: harmsByMark[m.kind], Asserted: true, Count: &document.Toll{Count: -1}, Victims: []document.Span{span},
			})
		}
	}
	return lesson
}
