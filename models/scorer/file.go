package scorer

import (
	"encoding/binary"
	"fmt"
	"maps"
	"math"
	"slices"
)

// format is the version of the stored form: itself and the output weights, and then each feature's ID and row, little-endian.
const format = 1

type header struct {
	Format uint32
	Output [hidden]float32
}

// storedRow counts in units of 1/storedScale, which halves the size.
type storedRow struct {
	ID      uint32
	Weights [hidden + 1]int16
}

const storedScale = 2048

// Encode returns the stored form.
func (m *Model) Encode() []byte {
	var rows []storedRow
	for _, id := range slices.Sorted(maps.Keys(m.rows)) {
		stored := storedRow{ID: id}
		for i, weight := range m.rows[id] {
			stored.Weights[i] = int16(max(math.MinInt16, min(math.Round(float64(weight)*storedScale), math.MaxInt16)))
		}
		rows = append(rows, stored)
	}
	// Values of a fixed size cannot fail.
	data, _ := binary.Append(nil, binary.LittleEndian, header{format, m.output})
	data, _ = binary.Append(data, binary.LittleEndian, rows)
	return data
}

// Decode reads what Encode wrote.
func Decode(data []byte) (*Model, error) {
	var head header
	read, err := binary.Decode(data, binary.LittleEndian, &head)
	size := binary.Size(storedRow{})
	if err != nil || head.Format != format || (len(data)-read)%size != 0 {
		return nil, fmt.Errorf("not the weights of a scorer in format %d", format)
	}
	rows := make([]storedRow, (len(data)-read)/size)
	_, err = binary.Decode(data[read:], binary.LittleEndian, rows)
	m := &Model{rows: make(map[uint32]*row, len(rows)), output: head.Output}
	for _, stored := range rows {
		weights := new(row)
		for i, weight := range stored.Weights {
			weights[i] = float32(weight) / storedScale
		}
		m.rows[stored.ID] = weights
	}
	return m, err
}
