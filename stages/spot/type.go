package spot

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"factmill/config"
	"factmill/document"
	"factmill/models/sense"
	"factmill/stages/byexample"
)

// DefaultThreshold is the lowest confidence that is reported, unless a type sets its own.
const DefaultThreshold = 0.47

// Example is an event in a parsed sentence.
type Example struct {
	Sentence  *document.Sentence
	Trigger   document.Words
	Arguments []Argument
}

// Argument gives some words a role.
type Argument struct {
	Role string
	document.Words
}

// Type is an event type that is ready for use.
type Type struct {
	config.EventType
	// BuiltIn marks a type that the extractor knows too. Its examples add to what that finds.
	BuiltIn bool

	// written is the definition as the config has it.
	written           config.EventType
	finder            Finder
	lessons, counters []*lesson
	// named are the words of the name, and label is the reading of the name and the description.
	named []word
	label sense.Vector
	summary
}

// lesson is what one example teaches. Its use is the trigger's main word.
type lesson struct {
	use
	// index is its sentence's place among the examples, or among the counterexamples.
	index int
	// before and after are the stems of the trigger's other words, as the "off" of "laid off".
	before, after []string
	frame         []string
	fillers       []filler
}

// summary is what a type's lessons show together.
type summary struct {
	roles []string
	// novelty is the share of lessons with a stem of their own, and so the chance that the next event has a new one.
	novelty float64
	// usual is how like the nearest other lesson a lesson is, on average.
	usual [sense.Views]float64
}

// NewType reads examples. It takes only the name, the description and the threshold from the definition.
func (f Finder) NewType(definition config.EventType, examples []Example) (*Type, error) {
	lessons, err := f.lessons(examples)
	if err != nil {
		return nil, err
	}
	t := &Type{EventType: definition, finder: f, lessons: lessons}
	t.summarise()
	return t, t.readLabel()
}

func (f Finder) lessons(examples []Example) ([]*lesson, error) {
	lessons, uses := make([]*lesson, len(examples)), make([]*use, len(examples))
	for i, e := range examples {
		l := &lesson{index: i, use: use{in: newTree(e.Sentence), at: byexample.Top(e.Sentence.Tokens, e.Trigger)}}
		for at := e.Trigger.First; at < e.Trigger.End; at++ {
			if stem := stemOf(formOf(e.Sentence.Tokens[at])); at < l.at {
				l.before = append(l.before, stem)
			} else if at > l.at {
				l.after = append(l.after, stem)
			}
		}
		for _, argument := range e.Arguments {
			l.fillers = append(l.fillers, l.filler(l.in.mainWord(argument.Words), argument.Role))
		}
		if err := f.embed(l.in, l.fillers); err != nil {
			return nil, err
		}
		l.frame = l.in.frame(l.at)
		lessons[i], uses[i] = l, &l.use
	}
	return lessons, f.complete(uses)
}

// maxLabelWords keeps a long description within what the encoder takes.
const maxLabelWords = 40

func (t *Type) readLabel() (err error) {
	name, description := wordsOf(t.Name), wordsOf(t.Description)
	name, description = name[:min(len(name), maxLabelWords/4)], description[:min(len(description), maxLabelWords)]
	if t.named, err = t.finder.readWords(name); err != nil {
		return err
	}
	readings, err := t.finder.readings([]sense.Passage{{Words: slices.Concat(name, []string{":"}, description)}})
	if err == nil {
		t.label = readings[0][sense.Topic]
	}
	return err
}

// wordsOf splits "ProductRecall" and "product_recall" as it does "product recall".
func wordsOf(text string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range text {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) })
}

func (t *Type) summarise() {
	t.summary = summary{}
	each := 1 / float64(len(t.lessons))
	for _, l := range t.lessons {
		for _, filler := range l.fillers {
			if !slices.Contains(t.roles, filler.role) {
				t.roles = append(t.roles, filler.role)
			}
		}
		others := slices.DeleteFunc(slices.Clone(t.lessons), func(other *lesson) bool { return other == l })
		if !slices.ContainsFunc(others, func(other *lesson) bool { return other.stem == l.stem }) {
			t.novelty += each
		}
		for view := range sense.Views {
			t.usual[view] += each * likeness(others, func(other *lesson) float64 { return other.reading[view].Dot(l.reading[view]) }).best
		}
	}
}

// Threshold returns the lowest confidence that is reported.
func (t *Type) Threshold() float64 { return cmp.Or(t.EventType.Threshold, DefaultThreshold) }

// cosines sum up how like some items a thing is. Each is 0 at the least.
type cosines struct{ best, second, mean float64 }

func likeness[T any](items []T, cosine func(T) float64) (c cosines) {
	for _, item := range items {
		value := cosine(item)
		c.best, c.second, c.mean = max(c.best, value), max(c.second, min(c.best, value)), c.mean+value/float64(len(items))
	}
	return c
}

// share is the part of some items of which a thing holds.
func share[T any](items []T, holds func(T) bool) float64 {
	count := 0
	for _, item := range items {
		if holds(item) {
			count++
		}
	}
	return float64(count) / float64(max(len(items), 1))
}
