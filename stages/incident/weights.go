package incident

import (
	_ "embed"
	"strings"
	"sync"

	"factmill/models/scorer"
)

// magic starts a file of weights, and has its format. Then come the known event types and each
// decision's scorer, as a scorer bundle.
const magic = "factmill incidents 1\n"

//go:embed weights.bin
var weights []byte

// Shipped returns the Finder with the weights that `factmill train incidents` makes.
var Shipped = sync.OnceValues(func() (*Finder, error) { return Decode(weights) })

// Encode returns the stored form.
func (f *Finder) Encode() []byte {
	return scorer.EncodeBundle(magic, []byte(strings.Join(f.known, "\n")), f.models[:])
}

// Decode reads what Encode wrote.
func Decode(data []byte) (*Finder, error) {
	f := &Finder{}
	known, err := scorer.DecodeBundle(magic, data, f.models[:])
	if err != nil {
		return nil, err
	}
	f.known = strings.Split(string(known), "\n")
	return f, nil
}
