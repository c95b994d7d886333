package spot

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"factmill/config"
	"factmill/document"
	"factmill/stages/byexample"
)

// define makes a type of what a user wrote. A name or a role that the extractor has too takes that spelling.
func (f Finder) define(written config.EventType, extractor Extractor) (*Type, error) {
	definition, roles := written, spellings{placeRole}
	known := extractor.Schema().Events
	builtIn := slices.IndexFunc(known, func(e document.EventType) bool { return strings.EqualFold(e.Name, written.Name) })
	if builtIn >= 0 {
		definition.Name, roles = known[builtIn].Name, slices.Concat(known[builtIn].Roles, roles)
	}
	examples, err := tokenise(written.Examples, &roles)
	counterexamples, faulty := tokenise(written.Counterexamples, &roles)
	if err = errors.Join(err, faulty); err != nil {
		return nil, err
	}
	var sentences []*document.Sentence
	for _, e := range slices.Concat(examples, counterexamples) {
		sentences = append(sentences, e.Sentence)
	}
	if err := byexample.Annotate(extractor, sentences); err != nil {
		return nil, err
	}
	t, err := f.NewType(definition, examples)
	if err != nil {
		return nil, err
	}
	t.written, t.BuiltIn = written, builtIn >= 0
	return t, t.exclude(counterexamples)
}

// spellings keep "Maker" and "maker" one role, in the spelling that came first.
type spellings []string

func (s *spellings) of(role string) string {
	if i := slices.IndexFunc(*s, func(known string) bool { return strings.EqualFold(known, role) }); i >= 0 {
		return (*s)[i]
	}
	*s = append(*s, role)
	return role
}

// tokenise splits examples as serving does. A mark takes in the whole of each word that it touches.
func tokenise[E config.EventExample | config.Counterexample](written []E, roles *spellings) ([]Example, error) {
	examples := make([]Example, len(written))
	for i, text := range written {
		parsed, err := config.ParseEvent(text)
		if err != nil {
			return nil, err
		}
		e := Example{Sentence: byexample.Sentence(parsed.Text)}
		if parsed.Trigger.End > 0 {
			e.Trigger = e.Sentence.WordsOf(parsed.Trigger)
			if e.Trigger.First >= e.Trigger.End || !slices.ContainsFunc(e.Sentence.Tokens[e.Trigger.First:e.Trigger.End], func(t document.Token) bool { return mayTrigger(t.Text) }) {
				return nil, fmt.Errorf("in %q the trigger is no word: mark the verb or noun that states the event", text)
			}
		}
		for _, mark := range parsed.Roles {
			words := e.Sentence.WordsOf(mark.Span)
			if words.First >= words.End || words.Overlaps(e.Trigger) {
				return nil, fmt.Errorf("in %q (%s) has no word of its own: put a space between it and the trigger", text, mark.Label)
			}
			e.Arguments = append(e.Arguments, Argument{roles.of(mark.Label), words})
		}
		examples[i] = e
	}
	return examples, nil
}

// exclude takes in counterexamples. One without a trigger stands against each of its words that might be one.
func (t *Type) exclude(counterexamples []Example) error {
	gate := t.finder.NewGate([]*Type{t})
	for i, counter := range counterexamples {
		marked := []Example{counter}
		if counter.Trigger.End == 0 {
			suspects, err := gate.Suspects([]*document.Sentence{counter.Sentence})
			if err != nil {
				return err
			}
			marked = nil
			for _, s := range suspects {
				marked = append(marked, Example{Sentence: s.sentence, Trigger: oneWord(s.at)})
			}
		}
		lessons, err := t.finder.lessons(marked)
		if err != nil {
			return err
		}
		for _, l := range lessons {
			l.index = i
		}
		t.counters = append(t.counters, lessons...)
	}
	return nil
}
