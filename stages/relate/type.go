package relate

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"factmill/config"
	"factmill/document"
	"factmill/models/causalgf"
	"factmill/models/causalgf/pairs"
	"factmill/stages/segment"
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
	// reach is the longest path in the parse tree that is proposed.
	reach    int
	model    *causalgf.Model
	sketches lazy[encodedExamples]
	whole    lazy[encodedExamples]
}

type encodedExamples struct {
	examples, counterexamples []causalgf.Vector
	description               causalgf.Description
	prototype                 causalgf.Prototype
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
	if err := t.readSlots(examples, extractor); err != nil {
		return nil, err
	}
	marked := make([]pairs.Marked, len(examples)+len(counterexamples))
	for i, e := range slices.Concat(examples, counterexamples) {
		marked[i] = pairs.Marked{Words: e.Words(), Head: e.head, Tail: e.tail}
	}
	t.sketches.compute = func() (encodedExamples, error) { return t.encode(marked[:len(examples)], model.Sketch, nil) }
	t.whole.compute = func() (encodedExamples, error) {
		description, err := model.Describe(pairs.Label(t.Name, t.Description))
		if err != nil {
			return encodedExamples{}, err
		}
		return t.encode(marked, model.Encode, description)
	}
	return t, nil
}

func (t *Type) encode(marked []pairs.Marked, encode func([]pairs.Marked) ([]*causalgf.Encoded, error), description causalgf.Description) (encodedExamples, error) {
	encoded, err := encode(marked)
	if err != nil {
		return encodedExamples{}, err
	}
	vectors := make([]causalgf.Vector, len(encoded))
	for i, m := range marked {
		// A symmetric type reads every pair in the order of the text, however it is marked.
		if vectors[i] = encoded[i][0]; t.Symmetric && m.Tail.First < m.Head.First {
			vectors[i] = vectors[i].Reversed()
		}
	}
	n := len(t.Examples)
	return encodedExamples{vectors[:n], vectors[n:], description, causalgf.NewPrototype(vectors[:n], description)}, nil
}

// tokenise splits examples as serving does. A mark takes in the whole of each word that it touches.
func tokenise(written config.Examples) ([]example, error) {
	examples := make([]example, len(written))
	for i, e := range written {
		text, head, tail, err := e.Parse()
		if err != nil {
			return nil, err
		}
		sentence := &document.Sentence{Span: document.Span{End: len(text)}, Tokens: segment.Words(text)}
		examples[i] = example{sentence, sentence.WordsOf(head), sentence.WordsOf(tail)}
		if examples[i].head.Overlaps(examples[i].tail) {
			return nil, fmt.Errorf("in %q head and tail share a word: put a space between them", e)
		}
	}
	return examples, nil
}

// Threshold returns the lowest confidence that is reported.
func (t *Type) Threshold() float64 { return cmp.Or(t.RelationType.Threshold, DefaultThreshold) }

// judge returns zero for a pair that is more like a counterexample than like any example.
func (e encodedExamples) judge(model *causalgf.Model, query causalgf.Vector) (float64, document.Shares) {
	nearest := func(vectors []causalgf.Vector) float64 {
		best := math.Inf(-1)
		for _, vector := range vectors {
			best = max(best, model.Likeness(query, vector))
		}
		return best
	}
	if len(e.counterexamples) > 0 && nearest(e.counterexamples) >= nearest(e.examples) {
		return 0, document.Shares{}
	}
	odds, shares := model.Detect(query, e.prototype)
	return 1 / (1 + math.Exp(-odds)), document.Shares{
		Context: shares[causalgf.Context], Structure: shares[causalgf.Structure], Entities: shares[causalgf.Entities], Label: shares[causalgf.Label],
	}
}

// Check is the confidence that a type gives one of its own sentences while that one is left out.
type Check struct {
	Example config.Example
	Counter bool
	// Reversed is the confidence with head and tail swapped. It is set for the examples of a type that has a direction.
	Confidence, Reversed float64
}

// LeaveOneOut checks each example and counterexample. A single example cannot be checked.
func (t *Type) LeaveOneOut() ([]Check, error) {
	all, err := t.whole.get()
	if err != nil {
		return nil, err
	}
	var checks []Check
	for i, query := range all.examples {
		if len(all.examples) == 1 {
			break
		}
		rest, check := all, Check{Example: t.Examples[i]}
		rest.examples = slices.Delete(slices.Clone(all.examples), i, i+1)
		rest.prototype = causalgf.NewPrototype(rest.examples, all.description)
		check.Confidence, _ = rest.judge(t.model, query)
		if !t.Symmetric {
			check.Reversed, _ = rest.judge(t.model, query.Reversed())
		}
		checks = append(checks, check)
	}
	for i, query := range all.counterexamples {
		rest, check := all, Check{Example: t.Counterexamples[i], Counter: true}
		rest.counterexamples = slices.Delete(slices.Clone(all.counterexamples), i, i+1)
		check.Confidence, _ = rest.judge(t.model, query)
		checks = append(checks, check)
	}
	return checks, nil
}
