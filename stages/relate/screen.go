package relate

import (
	_ "embed"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"

	"factmill/models/causalgf"
	"factmill/models/scorer"
)

// LeastChance is the chance, from the wording alone, that makes a pair worth a pass of the encoder.
const LeastChance = 0.03

//go:embed screen.bin
var screenFile []byte

// shippedScreen is what `factmill train screen` makes. It knows how to compare wordings, and nothing of any one type.
var shippedScreen = sync.OnceValues(func() (*scorer.Model, error) { return scorer.Decode(screenFile) })

// screen compares a pair's wording with those of a type's examples.
type screen struct {
	// cues are the distinct words of the examples and the label.
	cues     []string
	label    []int
	examples []shown
	// unity is how alike the examples' words are, and wordless the share of examples with none on their path.
	unity, wordless float64
}

// shown is an example's wording, with its words as indices of the cues.
type shown struct {
	wording
	cues [places][]int
}

// likeness gives some words' cosines with a screen's cues.
type likeness func(word string) []float32

func newScreen(model *causalgf.Model, label string, examples []wording) (*screen, error) {
	s, index := &screen{}, map[string]int{}
	indices := func(words []string) (found []int) {
		for _, word := range words {
			if _, known := index[word]; !known {
				index[word], s.cues = len(s.cues), append(s.cues, word)
			}
			found = append(found, index[word])
		}
		return found
	}
	s.label = indices(labelWords(label))
	for _, w := range examples {
		e := shown{wording: w}
		for p := range places {
			e.cues[p] = indices(w.words[p])
		}
		s.examples = append(s.examples, e)
	}
	rows, err := model.Cosines(s.cues, s.cues)
	if err != nil {
		return nil, err
	}
	for i, e := range s.examples {
		var best float64
		for k, other := range s.examples {
			for _, cue := range e.cues[onPath] {
				if k != i {
					best = max(best, nearest(rows[cue], other.cues[onPath]), nearest(rows[cue], s.label))
				}
			}
		}
		s.unity += best / float64(len(examples))
		s.wordless += indicator(len(e.cues[onPath]) == 0) / float64(len(examples))
	}
	return s, nil
}

// labelWords leaves out short words, which are mostly function words, and the names of the ends.
func labelWords(label string) []string {
	const mostWords = 16
	words := slices.DeleteFunc(strings.FieldsFunc(strings.ToLower(label), func(r rune) bool { return strings.ContainsRune(" :,;.()/\"", r) }), func(word string) bool {
		return len(word) < 4 || word == "head" || word == "tail"
	})
	return words[:min(len(words), mostWords)]
}

func nearest(cosines []float32, cues []int) (best float64) {
	for _, cue := range cues {
		best = max(best, float64(cosines[cue]))
	}
	return best
}

func indicator(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

func upTo(count, most int) string { return strconv.Itoa(min(count, most)) }

func (s *screen) features(w wording, like likeness) scorer.Features {
	f := make(scorer.Features, 0, 80)
	f.Add("bias")
	f.AddValue(math.Log(float64(min(len(s.examples), 20))/5), "examples")
	f.AddValue(3*s.unity-1.5, "unity")
	f.AddValue(2*s.wordless, "wordless")
	s.addWords(&f, w, like)
	s.addStrangers(&f, w, like)
	s.addExamples(&f, w, like)
	s.addLinks(&f, w)
	addShape(&f, w)
	return f
}

// addWords describes the pair's most telling word in each place, and how the ends attach to the one on the path.
func (s *screen) addWords(f *scorer.Features, w wording, like likeness) {
	for p, name := range [...]string{onPath: "path", beside: "beside", between: "between"} {
		var closest, usual, named float64
		cue, cueScore := -1, 0.0
		for i, word := range w.words[p] {
			cosines, best, mean := like(word), 0.0, 0.0
			for _, e := range s.examples {
				near := max(nearest(cosines, e.cues[onPath]), 0.8*nearest(cosines, e.cues[beside]))
				best, mean = max(best, near), mean+near/float64(len(s.examples))
			}
			label := nearest(cosines, s.label)
			closest, usual, named = max(closest, best), max(usual, mean), max(named, label)
			if score := best + mean + label; score > cueScore {
				cue, cueScore = i, score
			}
		}
		f.AddValue(2*closest, name, "closest")
		f.AddValue(3*usual, name, "usual")
		f.AddValue(2*named, name, "label")
		f.AddValue(cueScore, name, "cue")
		f.Add(name, "cue level", strconv.Itoa(int(cueScore*3)))
		if place(p) == onPath && cue >= 0 {
			before, after := w.steps[:w.stops[cue].after], w.steps[w.stops[cue].after:]
			f.Add("steps to the cue", upTo(len(before), 4))
			f.Add("steps to the cue", upTo(len(after), 4))
			f.Add("way to the cue", outline(before, false))
			f.Add("way to the cue", outline(after, true))
		}
	}
}

// addStrangers describes the words on the path that are like none of the examples'. One next
// to an end is often the true end, as "plant" is in "bought Norvik's plant".
func (s *screen) addStrangers(f *scorer.Features, w wording, like likeness) {
	const familiar = 0.4
	for i, word := range w.words[onPath] {
		cosines, at := like(word), w.stops[i]
		if nearest(cosines, s.label) >= familiar || slices.ContainsFunc(s.examples, func(e shown) bool { return nearest(cosines, e.cues[onPath]) >= familiar }) {
			continue
		}
		// A type of many wordings must expect new ones.
		f.Add("stranger", at.pos)
		f.AddValue(3*s.unity-1.5, "stranger by unity", at.pos)
		if at.after == 1 {
			f.Add("stranger by an end", at.pos, outline(w.steps[:1], false))
		}
		if at.after == len(w.steps)-1 {
			f.Add("stranger by an end", at.pos, outline(w.steps[at.after:], true))
		}
	}
}

// outline spells the way from an end to a word, without prepositions.
func outline(steps []step, backwards bool) string {
	var text strings.Builder
	for i := range steps {
		s := steps[i]
		if backwards {
			s = steps[len(steps)-1-i]
			s.down = !s.down
		}
		s.dep, _, _ = strings.Cut(s.dep, " ")
		text.WriteString(s.String())
	}
	return text.String()
}

var matchNames = [...]string{"words", "head step", "tail step", "both steps", "swapped", "steps", "same way", "order", "head type", "tail type", "head word", "tail word"}

// addExamples compares the pair with each example. A likeness of form counts for more where the words are alike too.
func (s *screen) addExamples(f *scorer.Features, w wording, like likeness) {
	var best, mean, worded [len(matchNames)]float64
	way := core(w.steps)
	for _, e := range s.examples {
		words := indicator(len(w.words[onPath])+len(e.cues[onPath]) == 0) / 2
		for _, word := range w.words[onPath] {
			words = max(words, nearest(like(word), e.cues[onPath]))
		}
		theirs := core(e.steps)
		head, tail, swapped := sameEnds(way, theirs)
		for i, match := range [...]float64{
			words, indicator(head), indicator(tail), indicator(head && tail), indicator(swapped), commonShare(way, theirs), indicator(slices.Equal(way, theirs)),
			indicator(w.headFirst() == e.headFirst()), indicator(w.ends[0].Type == e.ends[0].Type), indicator(w.ends[1].Type == e.ends[1].Type),
			nearest(like(w.words[atHead][0]), e.cues[atHead]), nearest(like(w.words[atTail][0]), e.cues[atTail]),
		} {
			best[i], mean[i], worded[i] = max(best[i], match), mean[i]+match/float64(len(s.examples)), max(worded[i], match*words*words)
		}
	}
	for i, name := range matchNames {
		f.AddValue(best[i], name, "best")
		f.AddValue(2*mean[i], name, "mean")
		f.AddValue(2*worded[i], name, "worded")
	}
}

// core leaves out the steps that only lead through a list or to another name of an end.
func core(steps []step) []step {
	renames := func(s step, down bool) bool { return s.down == down && (s.dep == "conj" || s.dep == "appos") }
	for len(steps) > 1 && renames(steps[0], false) {
		steps = steps[1:]
	}
	for len(steps) > 1 && renames(steps[len(steps)-1], true) {
		steps = steps[:len(steps)-1]
	}
	return steps
}

// sameEnds tells whether two ways leave the head alike, reach the tail alike, or do one as the other does the other.
func sameEnds(a, b []step) (head, tail, swapped bool) {
	if len(a) == 0 || len(b) == 0 {
		return false, false, false
	}
	lastA, lastB := a[len(a)-1], b[len(b)-1]
	mirrors := func(x, y step) bool { return x.dep == y.dep && x.down != y.down }
	return a[0] == b[0], lastA == lastB, mirrors(a[0], lastB) || mirrors(lastA, b[0])
}

func commonShare(a, b []step) (share float64) {
	for _, s := range a {
		share += indicator(slices.Contains(b, s)) / float64(max(len(a), len(b)))
	}
	return share
}

// addLinks tells whether the extractor finds between the ends what it finds in the examples.
func (s *screen) addLinks(f *scorer.Features, w wording) {
	for _, kind := range []struct {
		name string
		of   func(wording) []string
	}{{"roles", func(w wording) []string { return w.roles }}, {"relations", func(w wording) []string { return w.relations }}} {
		var same, linked float64
		for _, e := range s.examples {
			theirs := kind.of(e.wording)
			same += indicator(slices.ContainsFunc(kind.of(w), func(link string) bool { return slices.Contains(theirs, link) })) / float64(len(s.examples))
			linked += indicator(len(theirs) > 0) / float64(len(s.examples))
		}
		f.AddValue(2*same, kind.name, "same")
		f.AddValue(2*linked*indicator(same == 0), kind.name, "lacking")
		f.AddIf(same == 0 && len(kind.of(w)) > 0, kind.name, "other")
	}
}

// addShape describes what makes any relation likely or not.
func addShape(f *scorer.Features, w wording) {
	f.Add("steps", upTo(len(core(w.steps)), 7))
	f.Add("words on the path", upTo(len(w.words[onPath]), 4))
	f.Add("names on the path", upTo(w.namesOnPath, 2))
	f.Add("names between", upTo(w.namesBetween, 3))
	f.AddValue(math.Log1p(float64(max(0, w.ends[0].First-w.ends[1].End, w.ends[1].First-w.ends[0].End)))-1.5, "gap")
	for _, s := range w.steps {
		dep, _, _ := strings.Cut(s.dep, " ")
		f.Add("dep", dep)
	}
	for _, e := range w.ends {
		f.Add("end", string(e.Kind), strconv.FormatBool(e.unsure))
	}
}
