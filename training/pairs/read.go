package pairs

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"factmill/document"
	"factmill/models/causalgf"
	"factmill/training/corpus"
)

// Read loads a FewRel or a CrossRE file, gzipped or not, and tells them apart by their fields.
// FewRel's types are described by the pid2name.json beside the file, if there is one.
func Read(path string) (Corpus, error) {
	text, err := readAll(path)
	if err != nil {
		return Corpus{}, err
	}
	var c Corpus
	var first map[string]json.RawMessage
	if err = json.NewDecoder(bytes.NewReader(text)).Decode(&first); err == nil {
		if _, isCrossRE := first["sentence"]; isCrossRE {
			c, err = readCrossRE(text)
		} else if c, err = readFewRel(first); err == nil {
			c.Labels, err = readLabels(filepath.Join(filepath.Dir(path), labelFile))
		}
	}
	if err == nil && len(c.Pairs) == 0 {
		err = errors.New("it holds no pairs")
	}
	if err != nil {
		return c, fmt.Errorf("%s is neither FewRel's JSON nor CrossRE's JSON Lines: %w", path, err)
	}
	c.Name = filepath.Base(path)
	return c, nil
}

func readAll(path string) ([]byte, error) {
	file, err := corpus.Open(path)
	if err != nil {
		return nil, err
	}
	text, err := io.ReadAll(file)
	return bytes.TrimPrefix(text, []byte("\ufeff")), errors.Join(err, file.Close())
}

const labelFile = "pid2name.json"

func readLabels(path string) (map[string]string, error) {
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return map[string]string{}, nil
	}
	var entries map[string][2]string
	if err = errors.Join(err, json.Unmarshal(text, &entries)); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	labels := map[string]string{}
	for id, entry := range entries {
		labels[id] = causalgf.LabelText(entry[0], entry[1])
	}
	return labels, nil
}

// symmetricProperties are Wikidata's sibling, spouse, same as and twin town.
var symmetricProperties = []string{"P3373", "P26", "P460", "P190"}

// fewRelEntity is the list of word positions of each mention.
type fewRelEntity [][]int

func (e *fewRelEntity) UnmarshalJSON(text []byte) error {
	return json.Unmarshal(text, &[]any{new(string), new(string), (*[][]int)(e)})
}

func (e fewRelEntity) spans() []document.Words {
	var spans []document.Words
	for _, positions := range e {
		if len(positions) > 0 {
			spans = append(spans, document.Words{First: positions[0], End: positions[len(positions)-1] + 1})
		}
	}
	return spans
}

func readFewRel(byType map[string]json.RawMessage) (Corpus, error) {
	c := Corpus{Symmetric: slices.Clone(symmetricProperties)}
	for _, name := range slices.Sorted(maps.Keys(byType)) {
		var instances []struct {
			Tokens []string
			H, T   fewRelEntity
		}
		if err := json.Unmarshal(byType[name], &instances); err != nil {
			return c, fmt.Errorf("type %q: %w", name, err)
		}
		for i, instance := range instances {
			marked := closest(instance.Tokens, instance.H.spans(), instance.T.spans())
			if err := marked.Check(); err != nil {
				return c, fmt.Errorf("type %q, instance %d: %w", name, i+1, err)
			}
			c.Pairs = append(c.Pairs, causalgf.Pair{Marked: marked, Sentence: keyOf(marked.Words), Types: []string{name}})
		}
	}
	return c, nil
}

// closest picks the nearest of two entities' mentions, and overlapping ones only if there are no others.
func closest(words []string, heads, tails []document.Words) causalgf.Marked {
	best := causalgf.Marked{Words: words}
	for _, head := range heads {
		for _, tail := range tails {
			next := causalgf.Marked{Words: words, Head: head, Tail: tail}
			if best.Head.End == 0 || next.Gap() >= 0 && (best.Gap() < 0 || next.Gap() < best.Gap()) {
				best = next
			}
		}
	}
	return best
}

// crossREDescriptions are this project's own wording of the corpus's labels.
var crossREDescriptions = map[string]string{
	"artifact":            "the head is a work made by the tail",
	"cause-effect":        "the head brings about the tail",
	"compare":             "the head is compared with the tail",
	"general-affiliation": "the head has the genre, religion or nationality",
	"named":               "the head is another name for the tail",
	"opposite":            "the head is against or contrary to the tail",
	"origin":              "the head comes from or was invented by the tail",
	"part-of":             "the head is a component or member of the tail",
	"physical":            "the head is located in or near the tail",
	"related-to":          "the head is connected with the tail",
	"role":                "the head works for or has a function in the tail",
	"social":              "the head is family or a friend of the tail",
	"temporal":            "the head happened during the tail",
	"topic":               "the head is about the tail",
	"type-of":             "the head is a kind or instance of the tail",
	"usage":               "the head uses the tail",
	"win-defeat":          "the head won or lost the award or contest",
}

func readCrossRE(text []byte) (Corpus, error) {
	c := Corpus{Labels: map[string]string{}, Symmetric: []string{"compare", "opposite", "related-to", "social"}}
	for name, description := range crossREDescriptions {
		c.Labels[name] = causalgf.LabelText(name, description)
	}
	for number, line := range bytes.Split(text, []byte("\n")) {
		if len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		if err := c.addCrossRE(line); err != nil {
			return c, fmt.Errorf("line %d: %w", number+1, err)
		}
	}
	return c, nil
}

func (c *Corpus) addCrossRE(line []byte) error {
	var record struct {
		Sentence  []string
		Relations []json.RawMessage
	}
	if err := json.Unmarshal(line, &record); err != nil {
		return err
	}
	seen := map[[2]document.Words]int{}
	for _, relation := range record.Relations {
		marked, name := causalgf.Marked{Words: record.Sentence}, ""
		if err := json.Unmarshal(relation, &[]any{&marked.Head.First, &marked.Head.End, &marked.Tail.First, &marked.Tail.End, &name}); err != nil {
			return err
		}
		marked.Head.End++ // the file's ends are inclusive
		marked.Tail.End++
		if err := marked.Check(); err != nil {
			return err
		}
		spans := [2]document.Words{marked.Head, marked.Tail}
		if _, found := seen[spans]; !found {
			seen[spans] = len(c.Pairs)
			c.Pairs = append(c.Pairs, causalgf.Pair{Marked: marked, Sentence: keyOf(marked.Words)})
		}
		c.Pairs[seen[spans]].Types = append(c.Pairs[seen[spans]].Types, name)
	}
	return nil
}

// ReadAll joins files that name their types alike.
func ReadAll(paths []string) (Corpus, error) {
	var all Corpus
	var names []string
	for _, path := range paths {
		c, err := Read(path)
		if err != nil {
			return all, err
		}
		all.Add(c)
		names = append(names, c.Name)
	}
	all.Name = strings.Join(names, "+")
	return all, nil
}
