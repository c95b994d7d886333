package scorer

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"strings"
)

// EncodeBundle stores a magic line, and then the caller's own data and each model, every one after its length in four bytes, little-endian.
func EncodeBundle(magic string, own []byte, models []*Model) []byte {
	data := []byte(magic)
	add := func(part []byte) { data = append(binary.LittleEndian.AppendUint32(data, uint32(len(part))), part...) }
	add(own)
	for _, model := range models {
		add(model.Encode())
	}
	return data
}

// DecodeBundle fills in as many models as EncodeBundle was given, and returns the caller's own data.
func DecodeBundle(magic string, data []byte, models []*Model) (own []byte, err error) {
	data, ok := bytes.CutPrefix(data, []byte(magic))
	var parts [][]byte
	for ok && len(data) >= 4 {
		end := 4 + int(binary.LittleEndian.Uint32(data))
		if ok = end <= len(data); ok {
			parts, data = append(parts, data[4:end]), data[end:]
		}
	}
	if !ok || len(parts) != 1+len(models) {
		return nil, fmt.Errorf("not a whole file of weights in the format %q", strings.TrimSpace(magic))
	}
	for i, part := range parts[1:] {
		if models[i], err = Decode(part); err != nil {
			return nil, err
		}
	}
	return parts[0], nil
}
