package relate

import (
	"math"
	"slices"

	"factmill/document"
	"factmill/models/causalgf"
)

// maxBystanders bounds the other pairs that a type takes from its examples' sentences, and maxEach those of one sentence.
const maxBystanders, maxEach = 200, 12

// lesson is what one example teaches.
type lesson struct {
	example causalgf.Vector
	support causalgf.Support
	// misses are the example reversed, and its sentence's other pairs.
	misses []causalgf.Vector
}

// encodedExamples decides a type.
type encodedExamples struct {
	lessons         []lesson
	counterexamples []causalgf.Vector
	detector        causalgf.Detector
}

func (e Example) marked() causalgf.Marked {
	return causalgf.Marked{Words: e.Words(), Head: e.Head, Tail: e.Tail}
}

// vectors reads a symmetric type's pairs in the order of the text, however they are marked.
func (t *Type) vectors(examples []Example, encode func([]causalgf.Marked) ([]*causalgf.Encoded, error)) ([]causalgf.Vector, error) {
	marked := make([]causalgf.Marked, len(examples))
	for i, e := range examples {
		marked[i] = e.marked()
	}
	encoded, err := encode(marked)
	vectors := make([]causalgf.Vector, len(encoded))
	for i, e := range examples {
		if vectors[i] = encoded[i][0]; t.Symmetric && e.Tail.First < e.Head.First {
			vectors[i] = vectors[i].Reversed()
		}
	}
	return vectors, err
}

// encode takes examples that the extractor has annotated.
func (t *Type) encode(examples, counterexamples []Example) (e encodedExamples, err error) {
	description, err := t.model.Describe(causalgf.LabelText(t.Name, t.Description))
	if err != nil {
		return e, err
	}
	if e.counterexamples, err = t.vectors(counterexamples, t.model.Encode); err != nil {
		return e, err
	}
	for _, own := range examples {
		others := t.bystanders(own, examples)
		vectors, err := t.vectors(append([]Example{own}, others[:min(len(others), maxEach, maxBystanders/len(examples))]...), t.model.Encode)
		if err != nil {
			return e, err
		}
		if !t.Symmetric {
			vectors = append(vectors, vectors[0].Reversed())
		}
		support, err := t.model.Support(vectors[:1], description)
		if err != nil {
			return e, err
		}
		e.lessons = append(e.lessons, lesson{vectors[0], support[0], vectors[1:]})
	}
	return e, e.fit()
}

// bystanders returns the pairs that have one end of an example and a rival of the other. The user
// marked "defender" and not "footballer" in the same sentence, and that says as much as the mark.
func (t *Type) bystanders(own Example, all []Example) (others []Example) {
	tree, marked := newTree(own.Sentence), &Verdict{Head: own.Head, Tail: own.Tail}
	for _, c := range candidatesOf(own.Sentence, t.head.nouns || t.tail.nouns) {
		ends := [2]document.Words{c.first.Words, c.second.Words}
		for direction, fits := range t.directions(c) {
			other := Example{own.Sentence, ends[direction], ends[1-direction]}
			isMarked := func(e Example) bool {
				same := e.Head.Overlaps(other.Head) && e.Tail.Overlaps(other.Tail)
				return (same || e.Head.Overlaps(other.Tail) && e.Tail.Overlaps(other.Head)) && slices.Equal(e.Words(), own.Words())
			}
			if fits && !other.Head.Overlaps(own.Tail) && !other.Tail.Overlaps(own.Head) && !slices.ContainsFunc(all, isMarked) &&
				tree.areRivals(marked, &Verdict{Head: other.Head, Tail: other.Tail}) {
				others = append(others, other)
			}
		}
	}
	return others
}

func (e *encodedExamples) fit() (err error) {
	var examples []causalgf.Support
	misses := slices.Clone(e.counterexamples)
	for _, l := range e.lessons {
		examples, misses = append(examples, l.support), append(misses, l.misses...)
	}
	e.detector, err = causalgf.NewDetector(examples, misses)
	return err
}

// judge weighs the encoder's view with the screen's chance. It returns zero for a pair that is more like a counterexample than like any example.
func (e encodedExamples) judge(model *causalgf.Model, query causalgf.Vector, chance float64) (float64, document.Shares) {
	against := math.Inf(-1)
	for _, counterexample := range e.counterexamples {
		against = max(against, causalgf.Likeness(query, counterexample))
	}
	if !slices.ContainsFunc(e.lessons, func(l lesson) bool { return causalgf.Likeness(query, l.example) > against }) {
		return 0, document.Shares{}
	}
	odds, shares := model.Detect(query, e.detector, math.Log(chance/(1-chance+1e-9)))
	return 1 / (1 + math.Exp(-odds)), document.Shares{
		Context: shares[causalgf.Context], Structure: shares[causalgf.Structure], Entities: shares[causalgf.Entities], Label: shares[causalgf.Label],
	}
}
