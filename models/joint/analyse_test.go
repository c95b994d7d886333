package joint

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"factmill/document"
	"factmill/models/encoder"
	"factmill/models/tensor"
)

var shipped = sync.OnceValues(func() (*Model, error) { return Load("", "", tensor.CPU) })

func analyse(t *testing.T, sentences ...string) []Analysis {
	t.Helper()
	model, err := shipped()
	if err != nil {
		t.Fatal(err)
	}
	words := make([][]string, len(sentences))
	for i, sentence := range sentences {
		words[i] = strings.Fields(sentence)
	}
	analyses, err := model.Analyse(words)
	if err != nil {
		t.Fatal(err)
	}
	return analyses
}

// split returns an analysis as text without its confidences, and those.
func split(a Analysis) (labels string, scores []float64) {
	labels = fmt.Sprint(a.Tree)
	add := func(confidence float64, parts ...any) {
		labels, scores = labels+fmt.Sprintln(parts...), append(scores, confidence)
	}
	for _, m := range a.Mentions {
		add(m.Confidence, m.Words, m.Type, m.Kind)
	}
	for _, r := range a.Relations {
		add(r.Confidence, r.Type, r.Head, r.Tail)
	}
	for _, e := range a.Events {
		add(e.Confidence, e.Trigger, e.Type)
		for _, argument := range e.Arguments {
			add(argument.Confidence, argument.Role, argument.Mention)
		}
	}
	return labels, scores
}

func TestScoresDoNotDependOnTheBatch(t *testing.T) {
	sentences := []string{
		"Hi",
		"Two Kenyan soldiers were wounded near Garissa on Friday .",
		"",
		"lol my boss got fired today 🚨",
		"The chairman of Halvik Steel , Tomas Berglund , flew from Oslo to Madrid , where he met union leaders and agreed to sell a plant for $ 40 million .",
		strings.Repeat("Police arrested a driver in Lyon , and ", 30),
	}
	compared := 0
	for i, batched := range analyse(t, sentences...) {
		gotLabels, gotScores := split(batched)
		wantLabels, wantScores := split(analyse(t, sentences[i])[0])
		if gotLabels != wantLabels || !slices.EqualFunc(gotScores, wantScores, func(a, b float64) bool { return math.Abs(a-b) <= 1e-4 }) {
			t.Errorf("%q in a batch:\n%s%v\nalone:\n%s%v", sentences[i], gotLabels, gotScores, wantLabels, wantScores)
		}
		compared += len(gotScores)
	}
	if compared < 50 {
		t.Errorf("only %d scores were compared", compared)
	}
}

func TestALongSentenceIsAnalysedToItsEnd(t *testing.T) {
	// The filler's length varies, so that windows end at every point of a clause.
	const clauses = 40
	filler := strings.Fields("the weather was mild for the season and the price of bread rose again as the long dry summer came to an end")
	names := []string{"Nadia Ferrand", "Omar Keita", "Lucy Brandt", "Paulo Neves", "Irene Sato"}
	var words []string
	for i := range clauses {
		words = slices.Concat(words, filler[:7+i%15], strings.Fields("; police arrested "+names[i%len(names)]+" ;"))
	}
	got := analyse(t, strings.Join(words, " "))[0]
	if len(got.Tree) != len(words) {
		t.Fatalf("%d arcs for %d words", len(got.Tree), len(words))
	}
	for word := range got.Tree {
		for steps := 0; got.Tree[word].Head != document.Root; word, steps = got.Tree[word].Head, steps+1 {
			if steps > len(words) {
				t.Fatal("the parse has a cycle")
			}
		}
	}
	arrests := map[int]bool{}
	for _, event := range got.Events {
		for _, argument := range event.Arguments {
			if mention := got.Mentions[argument.Mention]; event.Type == "Arrest" && mention.First == event.Trigger.End && mention.End == mention.First+2 {
				arrests[event.Trigger.First] = true
			}
		}
	}
	if len(got.Events) != clauses || len(arrests) < clauses*85/100 {
		t.Errorf("%d events, of which %d are arrests of the name that follows; want %d", len(got.Events), len(arrests), clauses)
	}
}

func TestWindowsCoverEachWordOnce(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 5))
	for range 300 {
		words := make([]encoder.Word, random.IntN(700))
		for i, most := 0, 1+random.IntN(encoder.MaxWordPieces); i < len(words); i++ {
			words[i].Pieces = make([]int64, 1+random.IntN(most))
		}
		next := 0
		for _, w := range windows(words) {
			if w.core.First != next || w.core.End <= next || w.First > w.core.First || w.End < w.core.End || encoder.Length(words[w.First:w.End]) > windowPieces {
				t.Fatalf("window %+v after word %d", w, next)
			}
			next = w.core.End
		}
		if next != len(words) {
			t.Fatalf("windows end at word %d of %d", next, len(words))
		}
	}
}
