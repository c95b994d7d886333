package documents

import (
	"slices"
	"strings"

	"factmill/document"
	"factmill/models/labelled"
	"factmill/stages/resolve/calendar"
	"factmill/training/labels"
)

// addEvents scores the events whose trigger is labelled as one.
func (s *scores) addEvents(l laid) {
	for i, sentence := range l.Document.Sentences {
		for k, truth := range l.Truths[i].Events {
			at := slices.IndexFunc(sentence.Events, func(e document.Event) bool { return e.Trigger.Overlaps(truth.Trigger) })
			if at < 0 {
				continue
			}
			e := sentence.Events[at]
			if !s.count(factuality, e.Factuality == truth.Factuality) {
				s.mistake(l, sentence, e.Trigger, "%s for %s", e.Factuality, truth.Factuality)
			}
			s.count(assertedOrNot, (e.Factuality == document.Asserted) == (truth.Factuality == document.Asserted))

			want, recorded := l.dateOf(sentence, truth, l.sources[i][k])
			right := e.Date != "" && strings.HasPrefix(want, e.Date)
			if want != "" && truth.Time.End > 0 {
				s.count(dateRecall, right)
			}
			if e.Date == "" {
				continue
			}
			if !s.count(datePrecision, right) {
				s.mistake(l, sentence, e.Trigger, "date %s for %q, in a text of %s", e.Date, want, l.Document.Published.Format("Mon 2006-01-02"))
			}
			if e.Time.End > 0 {
				s.count(ownDatePrecision, right)
			}
			if recorded {
				s.count(recordedDatePrecision, right)
			}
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
