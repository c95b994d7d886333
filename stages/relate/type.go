package relate

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"factmill/config"
	"factmill/document"
	"factmill/models/causalgf"
	"factmill/models/scorer"
	"factmill/stages/byexample"
)

// DefaultThreshold is the lowest confidence that is reported, unless a type sets its own.
const DefaultThreshold = 0.8

// Type is a relation type that is ready for use. Its examples are encoded when the first pair needs them.
type Type struct {
	config.RelationType
	// Starter marks a built-in type.
	Starter bool

	head, tail Slot
	// negated is set if an example is, as for "refused: X will not sell to Y".
	negated bool
	// listed is set if an example's ends are items of one list.
	listed bool
	// reach is the longest path in the parse tree that is proposed.
	reach int
	// wordings are those of the examples and then the counterexamples, as marked and reversed.
	wordings [][2]wording
	screen   *screen
	screener *scorer.Model
	model    *causalgf.Model
	sketches lazy[causalgf.Prototype]
	whole    lazy[encodedExamples]
}

// Example is an ordered pair in its sentence.
type Example struct {
	*document.Sentence
	Head, Tail document.Words
}

func newType(definition config.RelationType, starter bool, model *causalgf.Model, extractor Extractor) (*Type, error) {
	examples, err := tokenise(definition.Examples)
	counterexamples, faulty := tokenise(definition.Counterexamples)
	if err = errors.Join(err, faulty); err != nil {
		return nil, err
	}
	if err := annotate(slices.Concat(examples, counterexamples), extractor); err != nil {
		return nil, err
	}
	return prepareType(definition, starter, examples, counterexamples, model, extractor.Schema())
}

// prepareType takes examples that the extractor has annotated.
func prepareType(definition config.RelationType, starter bool, examples, counterexamples []Example, model *causalgf.Model, schema document.Schema) (t *Type, err error) {
	t = &Type{RelationType: definition, Starter: starter, model: model, reach: usualReach}
	// Starter types list their entity types, so that they are the same for every extractor.
	if !starter {
		t.readSlots(examples, schema)
	}
	if err := errors.Join(t.head.restrict(t.Head, schema), t.tail.restrict(t.Tail, schema)); err != nil {
		return nil, err
	}
	for _, e := range slices.Concat(examples, counterexamples) {
		t.wordings = append(t.wordings, t.wordingsOf(e))
	}
	if t.screener, err = shippedScreen(); err != nil {
		return nil, err
	}
	if t.screen, err = t.screenOf(t.wordings[:len(examples)]); err != nil {
		return nil, err
	}
	t.sketches.compute = func() (causalgf.Prototype, error) {
		sketches, err := t.vectors(examples, model.Sketch)
		support, failed := model.Support(sketches, nil)
		if err = cmp.Or(err, failed); err != nil {
			return causalgf.Prototype{}, err
		}
		return causalgf.NewPrototype(support), nil
	}
	t.whole.compute = func() (encodedExamples, error) { return t.encode(examples, counterexamples) }
	return t, nil
}

// wordingsOf returns an example's wording, and that with head and tail swapped. A symmetric type reads it in the order of the text.
func (t *Type) wordingsOf(e Example) [2]wording {
	tree, head, tail := newTree(e.Sentence), endAt(e.Sentence, e.Head), endAt(e.Sentence, e.Tail)
	if t.Symmetric && tail.First < head.First {
		head, tail = tail, head
	}
	return [2]wording{tree.wordingOf(head, tail), tree.wordingOf(tail, head)}
}

func (t *Type) screenOf(examples [][2]wording) (*screen, error) {
	wordings := make([]wording, len(examples))
	for i, both := range examples {
		wordings[i] = both[0]
	}
	return newScreen(t.model, causalgf.LabelText(t.Name, t.Description), wordings)
}

func annotate(examples []Example, extractor Extractor) error {
	sentences := make([]*document.Sentence, len(examples))
	for i, e := range examples {
		sentences[i] = e.Sentence
	}
	return byexample.Annotate(extractor, sentences)
}

// tokenise splits examples as serving does. A mark takes in the whole of each word that it touches.
func tokenise(written config.Examples) ([]Example, error) {
	examples := make([]Example, len(written))
	for i, e := range written {
		text, head, tail, err := e.Parse()
		if err != nil {
			return nil, err
		}
		sentence := byexample.Sentence(text)
		examples[i] = Example{sentence, sentence.WordsOf(head), sentence.WordsOf(tail)}
		if examples[i].Head.Overlaps(examples[i].Tail) {
			return nil, fmt.Errorf("in %q head and tail share a word: put a space between them", e)
		}
	}
	return examples, nil
}

// Threshold returns the lowest confidence that is reported.
func (t *Type) Threshold() float64 { return cmp.Or(t.RelationType.Threshold, DefaultThreshold) }
