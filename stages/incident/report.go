package incident

import (
	"slices"
	"strings"

	"factmill/document"
)

// report is a document, indexed for the decisions.
type report struct {
	*document.Document
	sentences []*sentence
	mentions  []*mention
	groups    []*group
	// opening has the stems of the title and the lead.
	opening []string
	// placeCounts and countryCounts say how often each is mentioned.
	placeCounts, countryCounts map[string]int
	// setting is "local" for a document that names places in one country at most, and else "world".
	setting string
}

// mention is an event in its sentence.
type mention struct {
	*document.Event
	in *sentence
	// at is the trigger's head, and word its text.
	at   int
	word string
	// label is Type, or unseenType.
	label string
	// fillers has the names, or else the head words, in each role.
	fillers []filler
	// counted is the surest count among its victims.
	counted *people
	group   *group
}

type filler struct {
	role, text string
	named      bool
}

// unseenType stands for every event type that the weights were not trained on.
const unseenType = "?"

const maxFillers = 8

// newReport indexes a document. Features name only the event types that are known.
func newReport(doc *document.Document, known []string) *report {
	r := &report{Document: doc, placeCounts: map[string]int{}, countryCounts: map[string]int{}}
	paragraph, end, body := 0, 0, 0
	for i, source := range doc.Sentences {
		s := newSentence(source)
		if strings.Contains(doc.Text[min(end, s.Start):s.Start], "\n") {
			paragraph++
		}
		s.index, s.paragraph, s.part, end = i, paragraph, "body", s.End
		switch {
		case s.Start < len(doc.Title) || i == 0 && opensWithHeadline(doc):
			s.part = "title"
		case body < 12: // a dateline or a byline does not use up the lead
			s.part, body = "lead", body+len(s.Tokens)
		}
		if s.part != "body" && len(r.opening) < 48 {
			r.opening = append(r.opening, s.content...)
		}
		for e := range s.Events {
			s.mentions = append(s.mentions, newMention(s, &s.Events[e], known))
		}
		s.findNearest()
		if !s.Quoted {
			s.findDates(doc.Published)
			s.findPeople()
			r.findPlaces(s)
		}
		r.sentences, r.mentions = append(r.sentences, s), append(r.mentions, s.mentions...)
	}
	r.setting = "local"
	if len(r.countryCounts)-min(r.countryCounts[""], 1) > 1 {
		r.setting = "world"
	}
	return r
}

// opensWithHeadline is true of a text with no title of its own, whose first line stands apart and has no full stop.
func opensWithHeadline(doc *document.Document) bool {
	if doc.Title != "" || len(doc.Sentences) < 2 {
		return false
	}
	first := doc.Sentences[0]
	return strings.Contains(doc.Text[first.End:doc.Sentences[1].Start], "\n") && !strings.ContainsAny(doc.Text[first.End-1:first.End], ".:,\"")
}

func newMention(s *sentence, event *document.Event, known []string) *mention {
	m := &mention{Event: event, in: s, at: s.top(event.Trigger), label: unseenType}
	m.word = s.words[m.at]
	if slices.Contains(known, event.Type) {
		m.label = event.Type
	}
	for _, a := range event.Arguments[:min(len(event.Arguments), maxFillers)] {
		switch entity := s.Mentions[a.Mention]; {
		case entity.Canonical != "":
			m.fillers = append(m.fillers, filler{side(a.Role), entity.Canonical, true})
		case entity.Kind != document.Pronoun:
			m.fillers = append(m.fillers, filler{side(a.Role), stem(s.words[s.top(entity.Words)]), false})
		}
	}
	return m
}

// side gives one name to the roles that one participant has in an attack and in its deaths.
func side(role string) string {
	switch role = strings.ToLower(role); role {
	case "target":
		return "victim"
	case "attacker":
		return "agent"
	}
	return role
}

// counts reports whether the mention can be part of an incident.
func (m *mention) counts() bool { return m.Factuality == document.Asserted && !m.in.Quoted }

// family says how an event type takes part in incidents.
type family string

const (
	// A consequence folds into the incident of its cause.
	cause       family = "cause"
	consequence family = "consequence"
	ordinary    family = "ordinary"
)

func familyOf(eventType string) family {
	switch eventType {
	case "Attack", "Disaster", "Outbreak", "Cyberattack", "Demonstrate":
		return cause
	case "Die", "Injure", "Destroy", "Claim":
		return consequence
	}
	return ordinary
}
