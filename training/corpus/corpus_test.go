package corpus

import (
	"bytes"
	"compress/gzip"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"factmill/document"
	"factmill/models/labelled"
)

type reader func(io.Reader, string) ([]labelled.Example, error)

func mustRead(t *testing.T, read reader, text string) []labelled.Example {
	t.Helper()
	examples, err := read(strings.NewReader(text), "file")
	if err != nil {
		t.Fatal(err)
	}
	return examples
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

// refuses checks that each text fails with a message that holds the given words.
func refuses(t *testing.T, read reader, messages map[string]string) {
	t.Helper()
	for text, message := range messages {
		if _, err := read(strings.NewReader(text), "file"); err == nil || !strings.Contains(err.Error(), message) {
			t.Errorf("%q: got error %v, want %q", text, err, message)
		}
	}
}

func span(first, end int) document.Words { return document.Words{First: first, End: end} }

// fuzz checks that whatever a reader accepts can be indexed without a panic.
func fuzz(f *testing.F, read reader, seeds ...string) {
	f.Helper()
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		examples, _ := read(strings.NewReader(text), "file")
		for _, example := range examples {
			checkSound(t, example)
		}
	})
}

func checkSound(t *testing.T, e labelled.Example) {
	t.Helper()
	sound := len(e.Words) > 0 && (e.Tree == nil || len(e.Tree) == len(e.Words))
	inSentence := func(w document.Words) bool { return 0 <= w.First && w.First < w.End && w.End <= len(e.Words) }
	isEntity := func(i int) bool { return 0 <= i && i < len(e.Entities) }
	for _, arc := range e.Tree {
		sound = sound && document.Root <= arc.Head && arc.Head < len(e.Words)
	}
	for _, entity := range e.Entities {
		sound = sound && inSentence(entity.Words)
	}
	for _, relation := range e.Relations {
		sound = sound && isEntity(relation.Head) && isEntity(relation.Tail)
	}
	for _, event := range e.Events {
		sound = sound && inSentence(event.Trigger) && !slices.ContainsFunc(event.Arguments, func(a labelled.Argument) bool { return !isEntity(a.Entity) })
	}
	if !sound {
		t.Fatalf("an index is out of range in %+v", e)
	}
}

func TestReadChoosesTheFormatByExtension(t *testing.T) {
	files := map[string]string{"a.conllu": treebank, "b.jsonl": aceLine, "c.oneie.json": aceLine, "D.TXT": arrestLine}
	for name, text := range files {
		path := filepath.Join(t.TempDir(), name)
		var zipped bytes.Buffer
		writer := gzip.NewWriter(&zipped)
		// Windows editors add a byte order mark and carriage returns.
		if _, err := writer.Write([]byte("\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"))); err != nil || writer.Close() != nil {
			t.Fatal(err)
		}
		var results [][]labelled.Example
		for file, content := range map[string][]byte{path: []byte(text), path + ".gz": zipped.Bytes()} {
			if err := os.WriteFile(file, content, 0o600); err != nil {
				t.Fatal(err)
			}
			examples, err := Read(file)
			if err != nil {
				t.Fatal(err)
			}
			for i := range examples {
				examples[i].Document = ""
			}
			results = append(results, examples)
		}
		equal(t, results[0], results[1])
	}
}

func TestReadNamesTheFileAndTheCause(t *testing.T) {
	for _, c := range []struct{ name, text, message string }{
		{"a.csv", "a,b", `extension ".csv"`},
		{"a.txt", "# only a comment\n", "no sentences"},
		{"a.txt", "fine\ncaf\xe9", "a.txt:2: the text is not UTF-8"},
		{"a.txt.gz", "this is not compressed", "gzip"},
	} {
		path := filepath.Join(t.TempDir(), c.name)
		if err := os.WriteFile(path, []byte(c.text), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := Read(path); err == nil || !strings.Contains(err.Error(), c.message) || !strings.Contains(err.Error(), path) {
			t.Errorf("%s: got error %v, want %q", c.name, err, c.message)
		}
	}
}

func TestSchemaOfAcceptsItsOwnExamplesOnly(t *testing.T) {
	examples := mustRead(t, ReadMarkup, arrestLine+"\nA {flood/Disaster}.")
	schema := labelled.SchemaOf(examples)
	equal(t, schema, document.Schema{
		Entities:  []string{"GPE", "ORG", "PER", "TIME"},
		Relations: []string{"Leads", "LocatedIn"},
		Events:    []document.EventType{{Name: "Arrest", Roles: []string{"agent", "person", "place"}}, {Name: "Disaster"}},
	})
	if err := examples[0].Check(schema); err != nil {
		t.Error(err)
	}
	other := mustRead(t, ReadMarkup, "[Rex/DOG 1] {bit/Bite} [me/per 2] in a {flood/Disaster place=1} | Owns 2 1")[0]
	err := other.Check(schema)
	for _, label := range []string{`"DOG"`, `"Bite"`, `Disaster role "place"`, `"Owns"`} {
		if err == nil || !strings.Contains(err.Error(), label) {
			t.Errorf("got error %v, want one about %s", err, label)
		}
	}
}

func TestSplitKeepsEveryWordAndMention(t *testing.T) {
	whole := mustRead(t, ReadMarkup, arrestLine)[0]
	mentions := func(examples ...labelled.Example) (texts []string) {
		for _, e := range examples {
			for _, entity := range e.Entities {
				texts = append(texts, strings.Join(e.Words[entity.First:entity.End], " "))
			}
		}
		return texts
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		starts := make([]int, random.IntN(6))
		for i := range starts {
			starts[i] = random.IntN(len(whole.Words) + 1)
		}
		slices.Sort(starts)
		sentences := whole.Split(starts)
		var words []string
		for _, sentence := range sentences {
			checkSound(t, sentence)
			words = append(words, sentence.Words...)
		}
		equal(t, words, whole.Words)
		equal(t, mentions(sentences...), mentions(whole))
	}
}
