package incidents

import (
	_ "embed" // for the weights
	"maps"
	"slices"
	"sync"

	"factmill/models/scorer"
)

// Matcher tells which reports are of one incident. It is safe for concurrent use.
type Matcher struct {
	vocabulary vocabulary
	// models differ only in their seeds. Their mean is steadier than any one.
	models [3]*scorer.Model
	// teacher, in training, answers in the model's place.
	teacher func(p, q *Profile) float64
}

// chance is how likely two profiles are to be one incident's.
func (m *Matcher) chance(p, q *Profile) float64 {
	switch {
	case family(p.Outlines[0].Type) != family(q.Outlines[0].Type):
		return 0
	case m.teacher != nil:
		return m.teacher(p, q)
	case daysApart(p, q) || townsApart(p, q):
		return 0
	}
	features, sum := m.compare(p, q), 0.0
	for i, model := range m.models {
		chance := model.Probability(features)
		if i == 0 && chance < 0.01 { // as for most candidates
			return chance
		}
		sum += chance
	}
	if m.vocabulary.strangers(p, q) {
		return 0
	}
	return sum / float64(len(m.models))
}

// magic starts a file of weights, and has its format. Then come the vocabulary's
// terms and each scorer, every part after its length in four bytes, little-endian.
const magic = "factmill merging 1\n"

//go:embed weights.bin
var shipped []byte

// Shipped returns the Matcher with the weights that `factmill train merging` makes.
var Shipped = sync.OnceValues(func() (*Matcher, error) { return Decode(shipped) })

// Encode returns the stored form.
func (m *Matcher) Encode() []byte {
	var terms []term
	for _, hash := range slices.Sorted(maps.Keys(m.vocabulary)) {
		terms = append(terms, term{hash, m.vocabulary[hash]})
	}
	return scorer.EncodeBundle(magic, encodeTerms(terms), m.models[:])
}

// Decode reads what Encode wrote.
func Decode(data []byte) (*Matcher, error) {
	m := &Matcher{vocabulary: vocabulary{}}
	terms, err := scorer.DecodeBundle(magic, data, m.models[:])
	if err != nil {
		return nil, err
	}
	for _, t := range decodeTerms(terms) {
		m.vocabulary[t.Hash] = t.Weight
	}
	return m, nil
}
