// Package weights reads and writes model folders: a manifest beside tensors in
// the safetensors format. It needs no libtorch.
package weights

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
)

// Array is a tensor as it is stored.
type Array struct {
	DType string
	Shape []int
	Data  []byte
}

// File is an open safetensors file, which reads tensors on demand.
type File struct {
	Metadata map[string]string
	entries  map[string]entry
	data     io.ReaderAt
}

type entry struct {
	DType   string   `json:"dtype"`
	Shape   []int    `json:"shape"`
	Offsets [2]int64 `json:"data_offsets"`
}

const (
	metadataKey = "__metadata__"
	prefixBytes = 8
)

// OpenFile reads the header of a safetensors file of the given size.
func OpenFile(r io.ReaderAt, size int64) (*File, error) {
	var headerBytes int64
	err := binary.Read(io.NewSectionReader(r, 0, size), binary.LittleEndian, &headerBytes)
	if err != nil || headerBytes < 0 || headerBytes > size-prefixBytes {
		return nil, errors.New("not a safetensors file, or cut short")
	}
	var header map[string]json.RawMessage
	if err := json.NewDecoder(io.NewSectionReader(r, prefixBytes, headerBytes)).Decode(&header); err != nil {
		return nil, fmt.Errorf("unreadable safetensors header: %w", err)
	}
	dataBytes := size - prefixBytes - headerBytes
	file := &File{entries: map[string]entry{}, data: io.NewSectionReader(r, size-dataBytes, dataBytes)}
	for name, raw := range header {
		var e entry
		if name == metadataKey {
			err = json.Unmarshal(raw, &file.Metadata)
		} else {
			err = json.Unmarshal(raw, &e)
			file.entries[name] = e
		}
		if err != nil {
			return nil, fmt.Errorf("unreadable safetensors entry %q: %w", name, err)
		}
		if e.Offsets[0] < 0 || e.Offsets[0] > e.Offsets[1] || e.Offsets[1] > dataBytes {
			return nil, fmt.Errorf("tensor %q lies outside the file, which may be cut short", name)
		}
	}
	return file, nil
}

// OpenPath opens a safetensors file on disk. The caller closes the second result.
func OpenPath(path string) (*File, *os.File, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, nil, err
	}
	handle, err := os.Open(path)
	if err != nil {
		return nil, nil, err
	}
	file, err := OpenFile(handle, info.Size())
	if err != nil {
		return nil, nil, errors.Join(fmt.Errorf("%s: %w", path, err), handle.Close())
	}
	return file, handle, nil
}

// Names lists the tensors, sorted.
func (f *File) Names() []string { return slices.Sorted(maps.Keys(f.entries)) }

// Read returns one of the tensors that Names lists.
func (f *File) Read(name string) (Array, error) {
	e, ok := f.entries[name]
	if !ok {
		return Array{}, fmt.Errorf("no tensor %q", name)
	}
	data := make([]byte, e.Offsets[1]-e.Offsets[0])
	if _, err := io.ReadFull(io.NewSectionReader(f.data, e.Offsets[0], int64(len(data))), data); err != nil {
		return Array{}, fmt.Errorf("reading tensor %q: %w", name, err)
	}
	return Array{e.DType, e.Shape, data}, nil
}

// Encode returns a safetensors file.
func Encode(arrays map[string]Array, metadata map[string]string) ([]byte, error) {
	names := slices.Sorted(maps.Keys(arrays))
	header := map[string]any{}
	if len(metadata) > 0 {
		header[metadataKey] = metadata
	}
	var offset int64
	for _, name := range names {
		array := arrays[name]
		end := offset + int64(len(array.Data))
		header[name] = entry{array.DType, array.Shape, [2]int64{offset, end}}
		offset = end
	}
	text, err := json.Marshal(header)
	if err != nil {
		return nil, err
	}
	file := make([]byte, 0, prefixBytes+int64(len(text))+offset)
	file = append(binary.LittleEndian.AppendUint64(file, uint64(len(text))), text...)
	for _, name := range names {
		file = append(file, arrays[name].Data...)
	}
	return file, nil
}
