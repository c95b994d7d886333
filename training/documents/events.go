package documents

import (
	"slices"
	"strings"

	"factmill/document"
	"factmill/models/labelled"
	"factmill/stages/resolve/calendar"
	"factmill/training/labels"
)

// match is an event whose trigger is labelled as one.
type match struct {
	document.Event
	sentence *document.Sentence
	truth    document.Event
	// date and recorded are what dateOf returns.
	date     string
	recorded bool
}

// isDatedRight accepts a date that is less precise than the label, but no date where the labels give none.
func (m match) isDatedRight() bool { return m.Date != "" && strings.HasPrefix(m.date, m.Date) }

func (l laid) matches() (all []match) {
	for i, s := range l.Document.Sentences {
		for k, truth := range l.Truths[i].Events {
			if at := slices.IndexFunc(s.Events, func(e document.Event) bool { return e.Trigger.Overlaps(truth.Trigger) }); at >= 0 {
				date, recorded := l.dateOf(s, truth, l.sources[i][k])
				all = append(all, match{s.Events[at], s, truth, date, recorded})
			}
		}
	}
	return all
}

// addOwnDates comes before incidents lend their dates to events.
func (s *scores) addOwnDates(l laid) {
	for _, m := range l.matches() {
		if m.Date != "" {
			s.count(ownDatePrecision, m.isDatedRight())
		}
	}
}

func (s *scores) addEvents(l laid) {
	for _, m := range l.matches() {
		if !s.count(factuality, m.Factuality == m.truth.Factuality) {
			s.mistake(l, m.sentence, m.Trigger, "%s for %s", m.Factuality, m.truth.Factuality)
		}
		s.count(assertedOrNot, (m.Factuality == document.Asserted) == (m.truth.Factuality == document.Asserted))
		if m.date != "" && m.truth.Time.End > 0 {
			s.count(dateRecall, m.isDatedRight())
		}
		if m.Date != "" && !s.count(datePrecision, m.isDatedRight()) {
			s.mistake(l, m.sentence, m.Trigger, "date %s for %q, in a text of %s", m.Date, m.date, l.Document.Published.Format("Mon 2006-01-02"))
		}
		if m.Date != "" && m.recorded {
			s.count(recordedDatePrecision, m.isDatedRight())
		}
	}
}

// dateOf returns an event's labelled date. That is its incident's, which owes nothing to our calendar,
// unless the incident's events have several times. Else the calendar reads the labelled time expression.
func (l laid) dateOf(s *document.Sentence, truth document.Event, source labels.Event) (date string, recorded bool) {
	var words []string
	for _, token := range s.Tokens[truth.Time.First:truth.Time.End] {
		words = append(words, strings.ToLower(token.Text))
	}
	at := slices.IndexFunc(l.labels.Incidents, func(i labels.Incident) bool { return i.ID == source.Incident && i.Date != "" })
	if at >= 0 && (words == nil || !slices.ContainsFunc(l.labels.Events, func(other labels.Event) bool {
		return other.Incident == source.Incident && l.timeOf(other) != "" && l.timeOf(other) != l.timeOf(source)
	})) {
		return l.labels.Incidents[at].Date, true
	}
	tense := map[document.Factuality]calendar.Tense{document.Asserted: calendar.Past, document.Future: calendar.Future}
	if side, known := tense[truth.Factuality]; known {
		return calendar.Resolve(words, l.Document.Published, side).Text, false
	}
	return calendar.Resolve(words, l.Document.Published, calendar.Recent).Text, false
}

func (l laid) timeOf(e labels.Event) string {
	for _, m := range e.Roles[labelled.TimeRole] {
		at := l.labels.Mentions[m].At
		return strings.ToLower(l.labels.Text.Body[at[0]:at[1]])
	}
	return ""
}
