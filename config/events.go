package config

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"factmill/document"
)

// Events are the event types that users define by examples.
type Events []EventType

// EventType is one of them.
type EventType struct {
	Name            string          `yaml:"name"`
	Description     string          `yaml:"description"`
	Examples        EventExamples   `yaml:"examples"`
	Counterexamples Counterexamples `yaml:"counterexamples"`
	// Threshold is the lowest confidence that is reported; 0 means the default.
	Threshold float64 `yaml:"threshold"`
}

// Trigger labels the word that states an event. Any other label is a role.
const Trigger = "trigger"

const (
	sampleEvent = `"[Kestrel Motors](maker) [recalled](trigger) 40,000 [vans](product)."`
	// maxRoles bounds the roles of all types together, since each is a field of the index.
	maxRoles = 200
)

func (t EventType) definition() definition {
	return definition{t.Name, texts(t.Examples), texts(t.Counterexamples), t.Threshold}
}

func (e Events) validate() error {
	roles := map[string]bool{}
	for _, t := range e {
		for _, example := range t.Examples {
			parsed, _ := ParseEvent(example) // its faults are reported with their lines
			for _, role := range parsed.Roles {
				roles[role.Label] = true
			}
		}
	}
	return errors.Join(validateTypes("events", e, sampleEvent+"; five to ten work well"),
		brokenRules([]settingRule{{"events", len(roles) <= maxRoles, fmt.Sprintf("names %d roles, and the limit is %d: let types share names", len(roles), maxRoles)}}))
}

// EventExample is a sentence with [words](trigger), and any number of [words](role).
type EventExample string

// Counterexample is a sentence that states no event of a type. It need not mark a trigger.
type Counterexample string

// Either list may be written as one sentence.
type (
	EventExamples   []EventExample
	Counterexamples []Counterexample
)

// UnmarshalText refuses a faulty example while its line is still known.
func (e *EventExample) UnmarshalText(text []byte) error {
	*e = EventExample(oneLine(string(text)))
	parsed, err := ParseEvent(*e)
	if err != nil || parsed.Trigger.End > 0 {
		return err
	}
	for _, role := range parsed.Roles {
		if _, edits := nearest(role.Label, []string{Trigger}); edits <= typoEdits {
			return fmt.Errorf("the example has no [words](trigger): is (%s) meant to be that?", role.Label)
		}
	}
	return errors.New("the example has no [words](trigger): mark the word that states the event, as in " + sampleEvent)
}

// UnmarshalText refuses a faulty counterexample while its line is still known.
func (c *Counterexample) UnmarshalText(text []byte) error {
	*c = Counterexample(oneLine(string(text)))
	_, err := ParseEvent(*c)
	return err
}

// UnmarshalText keeps a single sentence from being split at its commas.
func (e *EventExamples) UnmarshalText(text []byte) error {
	*e = make(EventExamples, 1)
	return (*e)[0].UnmarshalText(text)
}

// UnmarshalText keeps a single sentence from being split at its commas.
func (c *Counterexamples) UnmarshalText(text []byte) error {
	*c = make(Counterexamples, 1)
	return (*c)[0].UnmarshalText(text)
}

// ParsedEvent is an example's plain sentence, and the bytes of it that are marked.
type ParsedEvent struct {
	Text string
	// Trigger is empty if there is none.
	Trigger document.Span
	// Roles have an underscore for each space in their labels, so that a query can name them.
	Roles []Mark
}

// faultyMark matches what is left of a mark that is nested, has an odd label, or has its brackets swapped.
var faultyMark = regexp.MustCompile(`\]\(\pL[^:)]*\)|\)\[\pL+\]`)

// ParseEvent reads the marks of an example or a counterexample.
func ParseEvent[E EventExample | Counterexample](example E) (ParsedEvent, error) {
	text, marks, err := readMarks(string(example), func(string) bool { return true })
	parsed := ParsedEvent{Text: text}
	for _, mark := range marks {
		switch {
		case utf8.RuneCountInString(mark.Label) > maxNameRunes:
			return parsed, fmt.Errorf("the name of a role is longer than %d characters", maxNameRunes)
		case !strings.EqualFold(mark.Label, Trigger):
			parsed.Roles = append(parsed.Roles, Mark{mark.Span, strings.Join(strings.Fields(mark.Label), "_")})
		case parsed.Trigger.End > 0:
			return parsed, errors.New(`the example has more than one (trigger): write an example for each event, and in "called the vans back" mark just the verb`)
		default:
			parsed.Trigger = mark.Span
		}
	}
	if faultyMark.MatchString(text) {
		return parsed, errors.New("the example has a faulty mark: write [words](role), with no mark inside another and a role of letters, digits, _ and -")
	}
	return parsed, err
}
