package incidents

import (
	"bytes"
	_ "embed" // for the weights
	"encoding/binary"
	"fmt"
	"maps"
	"slices"
	"strings"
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
	data := []byte(magic)
	add := func(part []byte) { data = append(binary.LittleEndian.AppendUint32(data, uint32(len(part))), part...) }
	var terms []term
	for _, hash := range slices.Sorted(maps.Keys(m.vocabulary)) {
		terms = append(terms, term{hash, m.vocabulary[hash]})
	}
	add(encodeTerms(terms))
	for _, model := range m.models {
		add(model.Encode())
	}
	return data
}

// Decode reads what Encode wrote.
func Decode(data []byte) (m *Matcher, err error) {
	data, ok := bytes.CutPrefix(data, []byte(magic))
	var parts [][]byte
	for ok && len(data) >= 4 {
		end := 4 + int(binary.LittleEndian.Uint32(data))
		if ok = end <= len(data); ok {
			parts, data = append(parts, data[4:end]), data[end:]
		}
	}
	if m = (&Matcher{vocabulary: vocabulary{}}); !ok || len(parts) != 1+len(m.models) {
		return nil, fmt.Errorf("not a whole file of weights in the format %q", strings.TrimSpace(magic))
	}
	for _, t := range decodeTerms(parts[0]) {
		m.vocabulary[t.Hash] = t.Weight
	}
	for i, part := range parts[1:] {
		if m.models[i], err = scorer.Decode(part); err != nil {
			return nil, err
		}
	}
	return m, nil
}
