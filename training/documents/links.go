package documents

import (
	"slices"
	"strings"
	"unicode"

	"factmill/document"
	"factmill/stages/resolve/spelling"
	"factmill/training/corpus"
	"factmill/training/labels"
)

// bearer is the mention that spells a canonical name most fully, and the labelled entity that it is.
type bearer struct {
	key    string
	entity int
}

func keyOf(doc *document.Document, s *document.Sentence, w document.Words) string {
	return spelling.Key(doc.Slice(s.SpanOf(w)))
}

func bearersOf(l laid) map[string]bearer {
	bearers := map[string]bearer{}
	for i, s := range l.Document.Sentences {
		for _, m := range s.Mentions {
			found, known := bearer{keyOf(l.Document, s, m.Words), l.Truths[i].Entity(m.Words)}, bearers[m.Canonical]
			if m.Kind == document.Name && (known.entity <= 0 && found.entity > 0 || len(found.key) > len(known.key) && (found.entity > 0 || known.entity <= 0)) {
				bearers[m.Canonical] = found
			}
		}
	}
	return bearers
}

// addLinks counts a link for each mention that takes its name from other words. Recall is
// over all that the labels link, so a mention that the model missed counts against it.
func (s *scores) addLinks(l laid, bearers map[string]bearer) {
	precision := map[document.Kind]measure{document.Name: namePrecision, document.Pronoun: pronounPrecision, document.Nominal: nounPrecision}
	for i, sentence := range l.Document.Sentences {
		for _, m := range sentence.Mentions {
			b, named := bearers[m.Canonical]
			// The labels do not link "Kenyan" to Kenya.
			isAdjective := m.Kind == document.Nominal && m.Place != nil && m.Phrase == ""
			if m.Canonical == "" || !named || isAdjective || m.Kind == document.Name && keyOf(l.Document, sentence, m.Words) == b.key {
				continue
			}
			right := b.entity > 0 && l.Truths[i].Entity(m.Words) == b.entity
			if m.Type == "PER" {
				s.count(personPrecision, right)
			}
			if s.count(precision[m.Kind], right) {
				s.shares[precision[m.Kind]+1].hits++
			} else {
				s.mistake(l, sentence, m.Words, "link to %s", m.Canonical)
			}
		}
	}
	text := func(m labels.Mention) string { return l.labels.Text.Body[m.At[0]:m.At[1]] }
	fullest := map[int]string{}
	for _, m := range l.labels.Mentions {
		if key := spelling.Key(text(m)); isName(m) && len(key) > len(fullest[m.Entity]) {
			fullest[m.Entity] = key
		}
	}
	for _, m := range l.labels.Mentions {
		if m.Entity > 0 && (!isName(m) || spelling.Key(text(m)) != fullest[m.Entity]) {
			s.shares[precision[corpus.KindOf(m.Type, []string{text(m)})]+1].of++
		}
	}
}

func isName(m labels.Mention) bool {
	return !strings.ContainsFunc(m.Type, unicode.IsLower) && m.Type != "TIME" && m.Type != "MONEY"
}

func isSuspect(eventType, role string) bool {
	return eventType == "Attack" && role == "attacker" || role == "person" && slices.Contains([]string{"Arrest", "Charge", "Convict"}, eventType)
}

// isBlamed is wider, so that a killer who is called an attacker is not the wrong person.
func isBlamed(eventType, role string) bool {
	return isSuspect(eventType, role) || role == "agent" && (eventType == "Die" || eventType == "Injure") ||
		role == "person" && (eventType == "Trial" || eventType == "Sentence")
}

// addSuspects takes each person whom an event names as attacker, or as arrested, charged or convicted.
// It is the wrong person if the document's labels blame them for nothing.
func (s *scores) addSuspects(l laid, bearers map[string]bearer) {
	blamed, suspects, named := map[int]bool{}, map[int]bool{}, map[int]bool{}
	for _, e := range l.labels.Events {
		for role, mentions := range e.Roles {
			for _, i := range mentions {
				if m := l.labels.Mentions[i]; m.Entity > 0 && isBlamed(e.Type, role) {
					blamed[m.Entity] = true
					suspects[m.Entity] = suspects[m.Entity] || isSuspect(e.Type, role) && strings.EqualFold(m.Type, "PER")
				}
			}
		}
	}
	for i, sentence := range l.Document.Sentences {
		for _, e := range sentence.Events {
			for _, argument := range e.Arguments {
				m := sentence.Mentions[argument.Mention]
				if !isSuspect(e.Type, argument.Role) || m.Type != "PER" || m.Canonical == "" {
					continue
				}
				entity := bearers[m.Canonical].entity
				named[entity] = true
				if s.count(wrongPerson, !blamed[entity]) {
					s.mistake(l, sentence, e.Trigger, "%s as %s of %s", m.Canonical, argument.Role, e.Type)
				}
				s.count(wrongByLink, !blamed[entity] && l.Truths[i].Entity(m.Words) != entity)
			}
		}
	}
	for entity, is := range suspects {
		if is {
			s.count(suspectRecall, named[entity])
		}
	}
}
