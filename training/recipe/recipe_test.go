package recipe

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"factmill/document"
	"factmill/models/labelled"
	"factmill/training/corpus"
	"factmill/training/labels"
)

// files maps a path in a data folder to its text. A .tar.gz holds one file, whose name is the text's first line.
type files map[string]string

func (f files) write(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range f {
		content := []byte(text)
		var err error
		if strings.HasSuffix(name, ".tar.gz") {
			var buffer bytes.Buffer
			member, body, _ := strings.Cut(text, "\n")
			archive := tar.NewWriter(&buffer)
			err = archive.WriteHeader(&tar.Header{Name: member, Size: int64(len(body))})
			_, writeErr := archive.Write([]byte(body))
			err = errors.Join(err, writeErr, archive.Close())
			content = buffer.Bytes()
		}
		if strings.HasSuffix(name, ".gz") {
			var buffer bytes.Buffer
			zipper := gzip.NewWriter(&buffer)
			_, writeErr := zipper.Write(content)
			err = errors.Join(err, writeErr, zipper.Close())
			content = buffer.Bytes()
		}
		path := filepath.Join(dir, name)
		if err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, content, 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func (f files) load(t *testing.T, name string) (train, dev []labelled.Example) {
	t.Helper()
	train, dev, err := Load(f.write(t), name)
	if err != nil {
		t.Fatal(err)
	}
	for _, example := range slices.Concat(train, dev) {
		if err := example.Check(labels.Schema); err != nil {
			t.Error(err)
		}
	}
	return train, dev
}

// render writes an example much as the markup does, with ? for Unsure and words for ids.
func render(e labelled.Example) string {
	words := slices.Clone(e.Words)
	head := func(entity int) string { return e.Words[e.Entities[entity].End-1] }
	wrap := func(w document.Words, open, label string) {
		words[w.First] = open + words[w.First]
		words[w.End-1] += label
	}
	for _, entity := range e.Entities {
		label := "/" + strings.Join(entity.Types, "+")
		if entity.Kind == document.Nominal || entity.Kind == document.Pronoun {
			label = strings.ToLower(label)
		}
		if entity.Unsure {
			label = "?"
		}
		wrap(entity.Words, "[", strings.TrimSuffix(label, "/")+"]")
	}
	for _, event := range e.Events {
		if event.Unsure {
			wrap(event.Trigger, "", "?"+event.Type)
			continue
		}
		label := "/" + event.Type
		for _, argument := range event.Arguments {
			label += " " + argument.Role + "=" + head(argument.Entity)
		}
		wrap(event.Trigger, "{", label+"}")
	}
	for _, relation := range e.Relations {
		words = append(words, fmt.Sprintf("| %s %s %s", relation.Type, head(relation.Head), head(relation.Tail)))
	}
	return strings.Join(words, " ")
}

func expect(t *testing.T, examples []labelled.Example, want ...string) {
	t.Helper()
	var got []string
	for _, example := range examples {
		got = append(got, render(example))
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestBundledSentencesUseEveryMappedLabel(t *testing.T) {
	train, dev := files{}.load(t, "sentences")
	if share := float64(len(dev)) / float64(len(train)+len(dev)); share < 0.07 || share > 0.13 {
		t.Errorf("dev holds %.2f of the sentences, want about a tenth", share)
	}
	used := labelled.SchemaOf(train)
	got := []int{len(used.Entities), len(used.Relations), len(used.Events), len(used.Roles())}
	if want := []int{len(labels.Schema.Entities), len(labels.Schema.Relations), len(mappedEvents), 17}; !slices.Equal(got, want) {
		t.Errorf("training sentences use %v entity types, relations, events and roles, want %v", got, want)
	}
}

func TestTablesUseTheSchemasLabels(t *testing.T) {
	check := func(where string, known []string, labels ...string) {
		for _, label := range labels {
			if !slices.Contains(known, label) {
				t.Errorf("%s: the schema has no %q", where, label)
			}
		}
	}
	for _, table := range []eventTable{wikiEventTypes, m2e2Types, frameTypes} {
		for name, rule := range table {
			check(name, eventNames(), strings.Fields(rule.types)...)
			check(name, labels.Schema.Roles(), slices.Collect(maps.Values(rule.roles))...)
		}
	}
	for _, row := range rolesetRows {
		check(row.senses, append(slices.Clone(rolesOf(row.eventType)), "-", "addressee"), strings.Fields(row.roles+" "+row.proof)...)
	}
	check("doubtful senses", eventNames(), slices.Collect(maps.Keys(doubtfulSenses))...)
	check("usual triggers", slices.Collect(maps.Keys(usualTriggers)), mappedEvents...)
	check("precedence", corpus.Precedence, labels.Schema.Relations...)
	pairs := slices.Collect(maps.Values(re3dRelations))
	for _, property := range wikidataProperties {
		pairs = append(pairs, property.pairs)
	}
	for _, table := range pairs {
		check("relations", labels.Schema.Relations, slices.Collect(maps.Values(table))...)
	}
	if got := slices.Sorted(maps.Keys(sources)); !reflect.DeepEqual(got, slices.Sorted(slices.Values(Names))) {
		t.Errorf("sources are %v, but Names are %v", got, Names)
	}
}

func TestTrainingLeavesOutAnotherCorpussDevText(t *testing.T) {
	train, _ := files{
		"wnut17/wnut17train.conll":  "",
		"wnut17/emerging.dev.conll": "rain\tO\nfell\tO\n",
		"maven/v1-dev.json.gz":      `[{"tokens": ["Rain", "fell", "."]}, {"tokens": ["Snow", "fell", "."]}]`,
	}.load(t, "maven")
	expect(t, train, "Snow fell .")
}

func TestLoadNamesWhatIsMissing(t *testing.T) {
	dir := t.TempDir()
	for _, name := range append(without(Names, "sentences", "judged"), "ace") {
		if _, _, err := Load(dir, name); err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("%s: got error %v, want one that names the corpus", name, err)
		}
	}
}

func TestRetokenize(t *testing.T) {
	for text, want := range map[string]string{
		"the U . S . didn ’ t pay O ' Neil ' s 4 , 000 .":     "the U.S. did n’t pay O'Neil 's 4,000 .",
		"-LRB- `` co - operation '' -RRB- in 2001 , 300 left": `( " co-operation " ) in 2001 , 300 left`,
		"a rebel-held town , Mr . Li said at 3 : 30":          "a rebel - held town , Mr. Li said at 3:30",
	} {
		e := labelled.Example{Words: strings.Fields(text)}
		retokenize(&e)
		expect(t, []labelled.Example{e}, want)
	}
}

func TestHeadOf(t *testing.T) {
	for phrase, want := range map[string]string{
		"three Syrian soldiers in the town":   "soldiers",
		"to the Bank of England":              "Bank of England",
		"Prime Minister Ana Silva":            "Ana Silva",
		"the Minister of Justice":             "Minister",
		"hundreds of families who fled":       "families",
		"the men arrested in May":             "men",
		"Kenya 's capital":                    "capital",
		"al - Noor Hospital , which is small": "al - Noor Hospital",
		"in":                                  "",
	} {
		words := strings.Fields(phrase)
		head := headOf(words, document.Words{End: len(words)})
		if got := strings.Join(words[head.First:head.End], " "); got != want {
			t.Errorf("%q: got %q, want %q", phrase, got, want)
		}
	}
}

func TestKindOf(t *testing.T) {
	for mention, want := range map[string]document.Kind{
		"us": document.Pronoun, "I": document.Pronoun, "US": document.Name, "Sudan": document.Name, "South Korean": document.Nominal,
		"Russians": document.Nominal, "President": document.Nominal, "car": document.Nominal, "Logar province": "",
	} {
		words := strings.Fields("about " + mention)
		if got := kindOf(words, document.Words{First: 1, End: len(words)}); got != want {
			t.Errorf("%q: got %q, want %q", mention, got, want)
		}
	}
}
