package pairs

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func write(t testing.TB, dir, name, text string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func shown(c Corpus) []string {
	var lines []string
	for _, p := range c.Pairs {
		lines = append(lines, fmt.Sprint(p.Words[p.Head.First:p.Head.End], p.Types, p.Words[p.Tail.First:p.Tail.End], p.Gap()))
	}
	return lines
}

const (
	fewRel  = `{"P112": [{"tokens": ["Orbis", "grew", "after", "Ana", "Silva", "founded", "Orbis"], "h": ["orbis", "Q1", [[0], [6]]], "t": ["ana silva", "Q2", [[3, 4]]]}]}`
	crossRE = `{"sentence": ["Ana", "Silva", "leads", "Orbis"], "relations": [[0, 1, 3, 3, "role", "", false, false], [0, 1, 3, 3, "part-of", "", false, false]]}`
	labels  = `{"P112": ["founded by", "its founder"], "P26": ["spouse", "married"], "P22": ["father", "parent"], "P40": ["child", "offspring"]}`
)

func TestFewRelGivesTheNearestMentionsAndItsLabels(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, labelFile, labels)
	c, err := Read(write(t, dir, "train.json", fewRel))
	if want := []string{"[Orbis] [P112] [Ana Silva] 1"}; err != nil || !slices.Equal(shown(c), want) {
		t.Fatalf("got %q, %v", shown(c), err)
	}
	for name, want := range map[string]string{"P112": "founded by: its founder", "ingredient_of": "ingredient of", "BornIn": "Born In"} {
		if got := c.Label(name); got != want {
			t.Errorf("%s is described as %q", name, got)
		}
	}
}

func TestCrossREHasInclusiveEndsAndSeveralLabelsAPair(t *testing.T) {
	c, err := Read(write(t, t.TempDir(), "ai.json", crossRE+"\r\n\r\n"))
	if want := []string{"[Ana Silva] [role part-of] [Orbis] 1"}; err != nil || !slices.Equal(shown(c), want) {
		t.Errorf("got %q, %v", shown(c), err)
	}
}

func TestAFaultyFileNamesThePlace(t *testing.T) {
	for text, want := range map[string]string{
		strings.Replace(fewRel, "[3, 4]", "[3, 9]", 1):               `type "P112", instance 1`,
		crossRE + "\n" + strings.Replace(crossRE, "3, 3", "3, 4", 1): "line 2",
		"{}": "no pairs",
	} {
		if _, err := Read(write(t, t.TempDir(), "x.json", text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestWikipediaTeachesNothingAboutPairsOfHeldOutTypes(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "fewrel/"+labelFile, labels)
	write(t, dir, "fewrel/train_wiki.json", fewRel)
	write(t, dir, "redocred/dev_revised.json", `[{"sents": [["Bo", "and", "his", "son", "Cy", "run", "Dex"]],
		"vertexSet": [[{"type": "PER", "pos": [0, 1]}], [{"type": "PER", "pos": [4, 5]}], [{"type": "ORG", "pos": [6, 7]}]],
		"labels": [{"r": "P40", "h": 0, "t": 1, "evidence": [0]}, {"r": "P22", "h": 1, "t": 0, "evidence": [0]}, {"r": "P112", "h": 2, "t": 0, "evidence": [0]}]}]`)
	c, err := Wikipedia(dir)
	if want := []string{"[Orbis] [P112] [Ana Silva] 1", "[Cy] [] [Dex] 1", "[Dex] [P112] [Bo] 5"}; err != nil || !slices.Equal(shown(c), want) {
		t.Errorf("got %q, %v", shown(c), err)
	}
}

func TestEveryPatternTypeCanFillAnEpisode(t *testing.T) {
	fillers := map[byte][]string{}
	for _, letter := range []byte("POGFDM") {
		fillers[letter] = []string{"Some Name"}
	}
	c, err := Patterns(fillers)
	if err != nil {
		t.Fatal(err)
	}
	if members, types := c.ByType(6); len(types) != len(members) || len(types) < 40 {
		t.Errorf("%d of %d types have six patterns", len(types), len(members))
	}
	for _, pair := range c.Pairs {
		if pair.Check() != nil || pair.Gap() < 0 || pair.Lacks != "" && len(pair.Types) > 0 {
			t.Fatalf("faulty pair %v", pair)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(fewRel)
	f.Add(crossRE)
	f.Fuzz(func(t *testing.T, text string) {
		if c, err := Read(write(t, t.TempDir(), "x.json", text)); err == nil && len(shown(c)) == 0 {
			t.Error("no pairs and no error")
		}
	})
}
