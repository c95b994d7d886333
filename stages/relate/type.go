package relate

import (
	"cmp"
	"errors"
	"fmt"

	"factmill/config"
	"factmill/document"
	"factmill/models/causalgf"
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
	reach    int
	model    *causalgf.Model
	sketches lazy[causalgf.Prototype]
	whole    lazy[encodedExamples]
}

// example is a tokenised config.Example.
type example struct {
	*document.Sentence
	head, tail document.Words
}

func newType(definition config.RelationType, starter bool, model *causalgf.Model, extractor Extractor) (*Type, error) {
	t := &Type{RelationType: definition, Starter: starter, model: model, reach: usualReach}
	examples, err := tokenise(definition.Examples)
	counterexamples, faulty := tokenise(definition.Counterexamples)
	if err = errors.Join(err, faulty); err != nil {
		return nil, err
	}
	// Starter types list their entity types, which saves that pass at every start.
	if !starter {
		if err := annotate(examples, extractor); err != nil {
			return nil, err
		}
		t.readSlots(examples, extractor.Schema())
	}
	if err := errors.Join(t.head.restrict(t.Head, extractor.Schema()), t.tail.restrict(t.Tail, extractor.Schema())); err != nil {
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
	t.whole.compute = func() (encodedExamples, error) {
		if !starter {
			return t.encode(examples, counterexamples)
		}
		// A starter type annotates copies, since the sketches may be reading its examples.
		examples, _ := tokenise(definition.Examples)
		if err := annotate(examples, extractor); err != nil {
			return encodedExamples{}, err
		}
		return t.encode(examples, counterexamples)
	}
	return t, nil
}

func annotate(examples []example, extractor Extractor) error {
	sentences := make([]*document.Sentence, len(examples))
	for i, e := range examples {
		sentences[i] = e.Sentence
	}
	return byexample.Annotate(extractor, sentences)
}

// tokenise splits examples as serving does. A mark takes in the whole of each word that it touches.
func tokenise(written config.Examples) ([]example, error) {
	examples := make([]example, len(written))
	for i, e := range written {
		text, head, tail, err := e.Parse()
		if err != nil {
			return nil, err
		}
		sentence := byexample.Sentence(text)
		examples[i] = example{sentence, sentence.WordsOf(head), sentence.WordsOf(tail)}
		if examples[i].head.Overlaps(examples[i].tail) {
			return nil, fmt.Errorf("in %q head and tail share a word: put a space between them", e)
		}
	}
	return examples, nil
}

// Threshold returns the lowest confidence that is reported.
func (t *Type) Threshold() float64 { return cmp.Or(t.RelationType.Threshold, DefaultThreshold) }
