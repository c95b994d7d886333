package incident

import (
	"bytes"
	_ "embed"
	"encoding/binary"
	"fmt"
	"strings"
	"sync"

	"factmill/models/scorer"
)

// magic starts a file of weights, and has its format. Then come the known event types and each
// decision's scorer, every one after its length in four bytes, little-endian.
const magic = "factmill incidents 1\n"

//go:embed weights.bin
var weights []byte

// Shipped returns the Finder with the weights that `factmill train incidents` makes.
var Shipped = sync.OnceValues(func() (*Finder, error) { return Decode(weights) })

// Encode returns the stored form.
func (f *Finder) Encode() []byte {
	data := []byte(magic)
	add := func(part []byte) { data = append(binary.LittleEndian.AppendUint32(data, uint32(len(part))), part...) }
	add([]byte(strings.Join(f.known, "\n")))
	for _, model := range f.models {
		add(model.Encode())
	}
	return data
}

// Decode reads what Encode wrote.
func Decode(data []byte) (f *Finder, err error) {
	data, ok := bytes.CutPrefix(data, []byte(magic))
	var parts [][]byte
	for ok && len(data) >= 4 {
		end := 4 + int(binary.LittleEndian.Uint32(data))
		if ok = end <= len(data); ok {
			parts, data = append(parts, data[4:end]), data[end:]
		}
	}
	if !ok || len(parts) != 1+int(decisions) {
		return nil, fmt.Errorf("not a whole file of weights in the format %q", strings.TrimSpace(magic))
	}
	f = &Finder{known: strings.Split(string(parts[0]), "\n")}
	for i, part := range parts[1:] {
		if f.models[i], err = scorer.Decode(part); err != nil {
			return nil, err
		}
	}
	return f, nil
}
