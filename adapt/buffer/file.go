package buffer

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/google/renameio/v2"
)

// format is the version of the buffer file.
const format = 1

// ErrDamaged marks a file that is no buffer.
var ErrDamaged = errors.New("is damaged")

type file struct {
	Format int `json:"format"`
	// Offsets are the next records to read. They are saved with the documents, so that neither runs ahead of the other.
	Offsets   map[string]map[int]int64 `json:"offsets"`
	Documents []Entry                  `json:"documents"`
}

// Path names a domain's buffer file in the folder of the adaptation state.
func Path(dir, domain string) string { return filepath.Join(dir, domain, "buffer.json") }

// Load reads a buffer, and cuts it to the limits. A file that is not there is an empty buffer.
func Load(path string, limits Limits) (*Buffer, error) {
	b := New(limits)
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return b, nil
	} else if err != nil {
		return nil, err
	}
	var stored file
	if err := json.Unmarshal(data, &stored); stored.Format > format {
		return nil, fmt.Errorf("%s has format %d, and this factmill reads format %d: upgrade factmill", path, stored.Format, format)
	} else if err != nil || stored.Format != format {
		return nil, fmt.Errorf("%s %w", path, ErrDamaged)
	}
	for _, e := range stored.Documents {
		e.Sentences = slices.DeleteFunc(e.Sentences[:min(len(e.Sentences), limits.Document)], func(s string) bool { return s == "" })
		if b.byID[identity{e.Topic, e.ID}] == nil {
			b.add(&e)
		}
	}
	for topic, offsets := range stored.Offsets {
		for partition, next := range offsets {
			b.Advance(topic, partition, next)
		}
	}
	return b, nil
}

// Save replaces the file in one step. Only its owner may read it, since it holds users' text.
func (b *Buffer) Save(path string) error {
	b.mu.Lock()
	data, err := json.Marshal(file{format, b.offsets, b.copyEntries()})
	b.mu.Unlock()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return renameio.WriteFile(path, data, 0o600, renameio.WithTempDir(filepath.Dir(path)))
}

// Advance records the next offset to read in a partition.
func (b *Buffer) Advance(topic string, partition int, next int64) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.offsets[topic] == nil {
		b.offsets[topic] = map[int]int64{}
	}
	b.offsets[topic][partition] = next
}

// Offsets returns what Advance recorded for a topic.
func (b *Buffer) Offsets(topic string) map[int]int64 {
	b.mu.Lock()
	defer b.mu.Unlock()
	return maps.Clone(b.offsets[topic])
}
