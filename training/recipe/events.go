package recipe

import (
	"slices"
	"strings"

	"factmill/document"
	"factmill/models/labelled"
	"factmill/training/labels"
)

// eventRule translates one of a corpus's event types.
type eventRule struct {
	// types are ours that it may be, separated by spaces.
	types string
	// needs is how well the trigger must fit a type. One that fits none is Unsure.
	needs fit
	roles roleTable
}

// roleTable translates roles. One that it lacks, or that our event type lacks, is dropped.
type roleTable map[string]string

// never is a fit that no word has, for types that are only sometimes ours.
const never = clearWord + 1

type eventTable map[string]eventRule

// translate puts our types and roles in place of the corpus's, and drops the rest.
func (t eventTable) translate(e *labelled.Example) {
	var events []labelled.Event
	for _, event := range e.Events {
		events = append(events, t[event.Type].translate(e.Words, event)...)
	}
	e.Events = events
}

// translateAndDoubt also makes an Unsure event of each usual trigger that the corpus
// may have missed: any clear word, and a loose one to which it gives no other sense.
func (t eventTable) translateAndDoubt(e *labelled.Example) {
	hasSense := make([]bool, len(e.Words))
	for _, event := range e.Events {
		hasSense[event.Trigger.First] = true
	}
	t.translate(e)
	doubt(e, func(word int, f fit) bool { return f == clearWord || !hasSense[word] })
}

// doubt adds an Unsure event for each usual trigger that passes a test. Those on
// the words of a sure event go again when the example is settled.
func doubt(e *labelled.Example, test func(word int, f fit) bool) {
	for i, word := range e.Words {
		for _, found := range triggerFits[strings.ToLower(word)] {
			if e.Marked.Events.Has(found.eventType) && test(i, found.fit) {
				e.Events = append(e.Events, labelled.Event{Trigger: oneWord(i), Type: found.eventType, Unsure: true})
			}
		}
	}
}

func (r eventRule) translate(words []string, event labelled.Event) []labelled.Event {
	var unsure []labelled.Event
	for name := range strings.FieldsSeq(r.types) {
		trigger, fits := r.trigger(words, event.Trigger, name)
		if !fits {
			unsure = append(unsure, labelled.Event{Trigger: event.Trigger, Type: name, Unsure: true})
			continue
		}
		ours := labelled.Event{Trigger: trigger, Type: name}
		for _, argument := range event.Arguments {
			if argument.Role = r.roles[argument.Role]; slices.Contains(rolesOf(name), argument.Role) {
				ours.Arguments = append(ours.Arguments, argument)
			}
		}
		return []labelled.Event{ours}
	}
	return unsure
}

// trigger narrows a trigger to its last word that fits the type.
func (r eventRule) trigger(words []string, trigger document.Words, eventType string) (document.Words, bool) {
	if r.needs == anyWord {
		return trigger, true
	}
	for i := trigger.End - 1; i >= trigger.First; i-- {
		// A capital inside a sentence means a name, such as "World War".
		if fitOf(words[i], eventType) >= r.needs && (i == 0 || !isCapital(words[i])) {
			return oneWord(i), true
		}
	}
	return trigger, false
}

func oneWord(i int) document.Words { return document.Words{First: i, End: i + 1} }

func rolesOf(eventType string) []string {
	return labels.Schema.Events[slices.IndexFunc(labels.Schema.Events, func(t document.EventType) bool { return t.Name == eventType })].Roles
}

// mappedEvents are the types that the public corpora are mapped to. They say nothing about the others.
var mappedEvents = without(eventNames(), "Cyberattack", "Sue", "Sanction", "Bankruptcy", "Layoff", "Launch", "Claim")
