// Package eventtypes trains and scores the stage that finds event types from examples.
package eventtypes

import (
	"maps"
	"slices"
	"strings"

	"factmill/config"
	"factmill/document"
	"factmill/models/labelled"
	"factmill/stages/spot"
	"factmill/training/recipe"
)

// HeldOut are the types that are scored, and that nothing learns from: in the order of their names,
// every fourth type with 40 events or more in MAVEN among those that the extractor's recipe does not use.
var HeldOut = strings.Fields(`Achieve Assistance Causation Cause_to_be_included Change_sentiment Coming_to_believe Confronting_problem
	Cost Defending Expansion Forming_relationships Hindering Know Participation Presence Process_start Recording Rescuing Scrutiny Surrendering Using`)

// Tuning are the types on which the threshold and the design were chosen: those that lie halfway between HeldOut's. Nothing learns from them either.
var Tuning = strings.Fields(`Aiming Being_in_operation Cause_change_of_strength Change Collaboration Committing_crime Control Creating
	Earnings_and_losses Expressing_publicly GiveUp Influence Name_conferral Perception_active Preventing_or_letting Quarreling Removing
	Response Statement Temporary_stay`)

// leastEvents is what a type needs to be learned from or scored.
const leastEvents = 20

// Parse runs the extractor on sentences.
type Parse func([]*document.Sentence) error

// Training returns MAVEN, GENEVA and PropBank without the types of HeldOut and Tuning, and without the senses of their usual words.
func Training(dir string, parse Parse) ([]spot.Corpus, error) {
	read, err := recipe.LoadUntranslated(dir)
	if err != nil {
		return nil, err
	}
	maven, geneva, propBank := newCorpus(read.MAVEN), newCorpus(read.GENEVA), newCorpus(read.PropBank)
	heldOut, uses := slices.Concat(HeldOut, Tuning), map[string]int{}
	for _, t := range only(maven, heldOut).Types {
		for _, e := range t.Events {
			uses[firstWord(e)]++
		}
	}
	isHeldOut := func(t spot.LabelledType) bool { return slices.Contains(heldOut, t.Name) }
	maven.Types, geneva.Types = slices.DeleteFunc(maven.Types, isHeldOut), slices.DeleteFunc(geneva.Types, isHeldOut)
	propBank.Types = slices.DeleteFunc(propBank.Types, func(t spot.LabelledType) bool {
		verb, _, _ := strings.Cut(t.Name, ".")
		return verb == "be" || verb == "have" || verb == "do" || slices.ContainsFunc(t.Events, func(e spot.Example) bool { return uses[firstWord(e)] > 2 })
	})
	maven.TriggerEpisodes = 5
	geneva.RoleEpisodes = 6
	propBank.TriggerEpisodes, propBank.RoleEpisodes, propBank.Senses = 1, 1, true
	return []spot.Corpus{maven, geneva, propBank}, parse(slices.Concat(maven.Sentences, geneva.Sentences, propBank.Sentences))
}

func firstWord(e spot.Example) string {
	return strings.ToLower(e.Sentence.Tokens[e.Trigger.First].Text)
}

func only(corpus spot.Corpus, names []string) spot.Corpus {
	corpus.Types = slices.DeleteFunc(slices.Clone(corpus.Types), func(t spot.LabelledType) bool { return !slices.Contains(names, t.Name) })
	return corpus
}

// newCorpus leaves the sentences unparsed.
func newCorpus(examples []labelled.Example) (corpus spot.Corpus) {
	events := map[string][]spot.Example{}
	for _, e := range examples {
		s := &document.Sentence{}
		for _, word := range e.Words {
			s.Tokens = append(s.Tokens, document.Token{Text: word})
		}
		corpus.Sentences = append(corpus.Sentences, s)
		for _, event := range e.Events {
			example := spot.Example{Sentence: s, Trigger: event.Trigger}
			for _, a := range event.Arguments {
				if words := e.Entities[a.Entity].Words; !words.Overlaps(event.Trigger) {
					example.Arguments = append(example.Arguments, spot.Argument{Role: a.Role, Words: words})
				}
			}
			events[event.Type] = append(events[event.Type], example)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(events)) {
		if len(events[name]) >= leastEvents {
			corpus.Types = append(corpus.Types, spot.LabelledType{EventType: config.EventType{Name: name}, Events: events[name]})
		}
	}
	return corpus
}
