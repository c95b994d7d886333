package spot

import (
	"bytes"
	_ "embed"
	"encoding/gob"
	"errors"
	"fmt"
	"strings"
	"sync"

	"factmill/models/scorer"
	"factmill/models/sense"
)

// magic starts a file of weights, and has its format. A gob of storedWeights follows.
const magic = "factmill events 1\n"

//go:embed weights.bin
var shipped []byte

// Shipped returns the weights that `factmill train events` makes.
var Shipped = sync.OnceValues(func() (*Weights, error) { return Decode(shipped) })

// Weights know how to compare a word with examples, and nothing of any one type.
type Weights struct {
	metrics
	gate, judge, roles *scorer.Model
}

type metrics struct {
	Word, Alone sense.Metric
	Views       [sense.Views]sense.Metric
}

type storedWeights struct {
	Metrics            metrics
	Gate, Judge, Roles []byte
}

// Encode returns the stored form.
func (w *Weights) Encode() ([]byte, error) {
	data := bytes.NewBufferString(magic)
	err := gob.NewEncoder(data).Encode(storedWeights{w.metrics, w.gate.Encode(), w.judge.Encode(), w.roles.Encode()})
	return data.Bytes(), err
}

// Decode reads what Encode wrote.
func Decode(data []byte) (*Weights, error) {
	var stored storedWeights
	data, ok := bytes.CutPrefix(data, []byte(magic))
	if !ok || gob.NewDecoder(bytes.NewReader(data)).Decode(&stored) != nil {
		return nil, fmt.Errorf("not a whole file of weights in the format %q", strings.TrimSpace(magic))
	}
	gate, gateErr := scorer.Decode(stored.Gate)
	judge, judgeErr := scorer.Decode(stored.Judge)
	roles, rolesErr := scorer.Decode(stored.Roles)
	return &Weights{stored.Metrics, gate, judge, roles}, errors.Join(gateErr, judgeErr, rolesErr)
}
