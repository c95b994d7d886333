package review

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"unicode"

	"github.com/rivo/uniseg"

	"factmill/models/labelled"
	"factmill/training/corpus"
	"factmill/training/labels"
)

const (
	rightKey = "\x1b[C"
	downKey  = "\x1b[B"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func sentence(markup string) labelled.Example {
	example := must(corpus.ParseMarkup(markup))
	example.Document, example.Marked = "d1", labelled.CoverageOf(labels.Schema)
	return example
}

func start(t testing.TB, sentences ...labelled.Example) *Session {
	file := must(Open(filepath.Join(t.TempDir(), "labels.jsonl")))
	t.Cleanup(func() { _ = file.Close() })
	return NewSession(labels.Schema, sentences, file)
}

func (s *Session) typeIn(typed string) {
	for _, k := range keysOf([]byte(typed)) {
		must(s.press(k))
	}
}

func (s *Session) saved() []labelled.Example { return must(corpus.Read(s.file.file.Name())) }

func TestKeysMendASentence(t *testing.T) {
	for name, c := range map[string]struct{ given, keys, want string }{
		"a type":        {"[Jaguar/PER] grew.", "mor\r", "[Jaguar/ORG] grew."},
		"a missed name": {"so ana silva won", rightKey + "+mper\rn", "so [ana silva/PER] won"},
		"a pronoun":     {"She won.", "Mper\r", "[She/per] won."},
		"a title":       {"[Dr Ana Silva/PER] won.", ">", "Dr [Ana Silva/PER] won."},
		"a split name":  {"[Ana/PER] [Silva/PER 1] {died/Die victim=1}.", "+", "[Ana Silva/PER 1] {died/Die victim=1}."},
		"a false name":  {"[Lol/PER 1] [he/per 2] {died/Die agent=1 victim=2} | Family 1 2", "x", "Lol [he/per 2] {died/Die victim=2}"},
		"a false event": {"[He/per 1] {killed/Die agent=1} it", downKey + "x", "[He/per] killed it"},
		"a missed event": {
			"[Police/per] held [Ana/PER]", rightKey + "earr\rl" + downKey + "\rpers\r", "[Police/per] {held/Arrest person=1} [Ana/PER 1]",
		},
		"an event's type": {
			"{Hit/Attack target=1 place=2} [him/per 1] in [Porto/GPE 2]", "einj\r", "{Hit/Injure place=2} [him/per 1] in [Porto/GPE 2]",
		},
		"a direction":     {"[Ana/PER 1] of [Acme/ORG 2] | Leads 2 1", "l\t\raff\r", "[Ana/PER 1] of [Acme/ORG 2] | Affiliation 1 2"},
		"a false link":    {"[Ana/PER 1] of [Acme/ORG 2] | Leads 2 1", "l\t\rnone\r", "[Ana/PER] of [Acme/ORG]"},
		"undo and escape": {"[Ana/PER] won.", "xumor\x1bl\x1b", "[Ana/PER] won."},
	} {
		s := start(t, sentence(c.given))
		s.typeIn(c.keys + "\r")
		if got, want := s.saved(), sentence(c.want); !reflect.DeepEqual(got, []labelled.Example{want}) {
			t.Errorf("%s: saved %+v, want %+v", name, got, want)
		}
	}
}

func TestUndoTakesBackASavedSentence(t *testing.T) {
	s := start(t, sentence("[Ana/PER] won."), sentence("[Bo/PER] lost."))
	s.typeIn("x\rsuu")
	if size := must(os.Stat(s.file.file.Name())).Size(); size != 0 || s.file.Labelled != 0 || len(s.sheet.Entities) != 0 {
		t.Fatalf("the file has %d bytes, and the sentence %v", size, s.sheet.Entities)
	}
	s.typeIn("u\rs")
	if saved := s.saved(); len(saved) != 2 || len(saved[0].Entities) != 1 || saved[1].HasFacts() || s.file.Labelled != 1 {
		t.Errorf("saved %+v", saved)
	}
}

func TestAFileIsNeitherSharedNorSpoilt(t *testing.T) {
	dir := t.TempDir()
	posts, edited := filepath.Join(dir, "posts.jsonl"), filepath.Join(dir, "edited.jsonl")
	must(0, os.WriteFile(posts, []byte(`{"body": "not labels"}`), 0o600))
	must(0, os.WriteFile(edited, []byte(`{"tokens": ["no", "line", "end"]}`), 0o600))
	file := must(Open(edited))
	defer file.Close()
	for path, says := range map[string]string{posts: "no label file", edited: "another review", filepath.Join(dir, "labels.txt"): ".jsonl"} {
		if _, err := Open(path); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%s gave %v, want %q", path, err, says)
		}
	}
	must(0, file.add(sentence("More.")))
	if saved := must(corpus.Read(edited)); len(saved) != 2 {
		t.Errorf("the edited file now holds %+v", saved)
	}
}

var ownCodes = regexp.MustCompile("\x1b\\[[0-9;]+m")

// FuzzKeys holds for any keys and any screen: the lines fit and command nothing, and what is saved can be trained on.
func FuzzKeys(f *testing.F) {
	common := []string{rightKey, rightKey, downKey, "\x1b[D", "\x1b[A", "\r", "\r", "\x1b", "m", "e", "l", "l", "x", "n", "u", "+", "-", "<", ">", "?", "é", "\x7f"}
	random := rand.New(rand.NewPCG(1, 1))
	for range 12 {
		var typed string
		for range 80 {
			typed += common[random.IntN(len(common))]
		}
		f.Add(typed, uint8(random.IntN(100)), uint8(random.IntN(30)))
	}
	f.Fuzz(func(t *testing.T, typed string, width, height uint8) {
		given := sentence("[Police/per 1] {held/Arrest agent=1 person=2} [Ana Silva/PER 2] in [Porto/GPE 3] a b c d e | LocatedIn 2 3")
		copy(given.Words[6:], []string{"[{|}]", "\x1b]0;title\a", "\u009b2J\u202e", "東京👍🏽", strings.Repeat("long", 50)})
		given.Document = "\x1b[2J"
		s := start(t, given, given, given, given)
		for _, k := range keysOf([]byte(typed)) {
			must(s.press(k))
			lines := s.screen(int(width), 1+int(height))
			for _, l := range lines {
				shown := ownCodes.ReplaceAllString(l.paint(int(width), true), "")
				if strings.ContainsFunc(shown, unicode.IsControl) || uniseg.StringWidth(shown) > int(width) || len(lines) > 1+int(height) {
					t.Fatalf("%d lines, with %q", len(lines), shown)
				}
			}
		}
		s.typeIn("\x1b\x1b\r")
		for _, example := range s.saved() {
			settled := example.Clone()
			corpus.Settle(&settled)
			if err := example.Check(labels.Schema); err != nil || !reflect.DeepEqual(example.Words, given.Words) ||
				len(settled.Entities) != len(example.Entities) || len(settled.Events) != len(example.Events) || len(settled.Relations) != len(example.Relations) {
				t.Errorf("saved %+v: %v", example, err)
			}
		}
	})
}
