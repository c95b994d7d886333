package spot

import (
	"slices"
	"strconv"

	"factmill/document"
	"factmill/models/scorer"
	"factmill/models/sense"
)

// Verdict is a type's opinion of a suspect.
type Verdict struct {
	Type *Type
	// Example has Arguments only if the confidence reaches the type's threshold.
	Example
	Confidence float64
	// Vetoed marks a word that is more like a counterexample than like any example. Its confidence is 0.
	Vetoed bool

	// at is the trigger's main word, and sureness has the confidence of each argument.
	in       *tree
	at       int
	sureness []float64
}

// Holds reports whether the verdict is a hit.
func (v Verdict) Holds() bool { return v.Confidence >= v.Type.Threshold() }

// suspectsAtOnce bounds the vectors that are held at a time.
const suspectsAtOnce = 256

// Judge reads suspects in their sentences, which have been parsed meanwhile.
func (f Finder) Judge(suspects []Suspect) (verdicts []Verdict, err error) {
	var in *tree
	for batch := range slices.Chunk(suspects, suspectsAtOnce) {
		var uses []*use
		var types [][]*Type
		for _, s := range batch {
			if in == nil || in.Sentence != s.sentence {
				in = newTree(s.sentence)
			}
			if slices.ContainsFunc(s.types, func(t *Type) bool { return t.takes(in.Tokens[s.at]) }) {
				uses, types = append(uses, &use{word: s.word, in: in, at: s.at}), append(types, s.types)
			}
		}
		if err := f.readUses(uses); err != nil {
			return nil, err
		}
		for i, u := range uses {
			for _, t := range types[i] {
				v := t.judge(*u)
				if v.Holds() {
					if v.Arguments, v.sureness, err = t.arguments(*u, v.Trigger); err != nil {
						return nil, err
					}
				}
				verdicts = append(verdicts, v)
			}
		}
	}
	return verdicts, nil
}

// takes leaves out function words, unless an example has one.
func (t *Type) takes(token document.Token) bool {
	return slices.Contains([]string{"VERB", "NOUN", "PROPN", "ADJ"}, token.POS) ||
		slices.ContainsFunc(t.lessons, func(l *lesson) bool { return l.form == formOf(token) })
}

func (t *Type) judge(u use) Verdict {
	trigger, _ := t.phrase(u)
	v := Verdict{Type: t, Example: Example{Sentence: u.in.Sentence, Trigger: trigger}, in: u.in, at: u.at, Vetoed: t.vetoes(u)}
	if features := t.wordFeatures(u.word); t.admits(u.word, features) && t.takes(u.token()) && !v.Vetoed {
		v.Confidence = t.finder.judge.Probability(append(features, t.useFeatures(u)...))
	}
	return v
}

func (t *Type) vetoes(u use) bool {
	cosine := func(l *lesson) float64 {
		return l.reading[sense.Usage].Dot(u.reading[sense.Usage]) + l.reading[sense.Meaning].Dot(u.reading[sense.Meaning]) + l.reading[sense.Topic].Dot(u.reading[sense.Topic])
	}
	return len(t.counters) > 0 && likeness(t.counters, cosine).best > likeness(t.lessons, cosine).best
}

// useFeatures compare a word in its sentence with the examples in theirs.
func (t *Type) useFeatures(u use) (f scorer.Features) {
	kin := slices.DeleteFunc(slices.Clone(t.lessons), func(l *lesson) bool { return l.stem != u.stem })
	strangers := slices.DeleteFunc(slices.Clone(t.lessons), func(l *lesson) bool { return l.stem == u.stem })
	alone := func(l *lesson) float64 { return l.alone.Dot(u.alone) }
	// A word that an example has needs other evidence than a new one does, so each kind has weights of its own.
	kind := strconv.FormatBool(len(kin) > 0)
	addCosines(&f, "alone "+kind, likeness(t.lessons, alone))
	addCosines(&f, "alone, other stems", likeness(strangers, alone))
	addCosines(&f, "alone, name "+kind, likeness(t.named, func(n word) float64 { return n.alone.Dot(u.alone) }))
	for view := range sense.Views {
		name := "view " + strconv.Itoa(int(view))
		cosine := func(l *lesson) float64 { return l.reading[view].Dot(u.reading[view]) }
		addCosines(&f, name, likeness(t.lessons, cosine))
		f.AddValue(8*likeness(strangers, cosine).mean-1, name, "other stems", kind)
		f.AddValue(3*t.usual[view]-1, name, "usual")
		f.AddValue(5*t.label.Dot(u.reading[view]), name, "label")
		if len(kin) > 0 {
			c := likeness(kin, cosine)
			f.AddValue(4*c.best-2, name, "kin best")
			f.AddValue(4*c.mean-2, name, "kin mean")
		}
	}
	token, frame := u.token(), u.in.frame(u.at)
	f.Add("tag", token.Tag)
	f.Add("dep", token.POS, token.Dep)
	f.AddIf(u.at > 0 && token.Text != u.form, "capital")
	f.AddIf(u.in.mentions[u.at] != none, "in mention")
	samePOS := func(l *lesson) bool { return l.token().POS == token.POS }
	f.AddValue(2*share(t.lessons, samePOS)-1, "same POS")
	f.AddIf(!slices.ContainsFunc(t.lessons, samePOS), "new POS")
	f.AddIf(slices.ContainsFunc(kin, samePOS), "kin of same POS")
	f.AddValue(share(t.lessons, func(l *lesson) bool { return l.token().Dep == token.Dep }), "same dep")
	f.AddValue(share(t.lessons, func(l *lesson) bool { return l.in.mentions[l.at] != none && u.in.mentions[u.at] != none }), "both in mentions")
	addCosines(&f, "frame", likeness(t.lessons, func(l *lesson) float64 { return overlap(l.frame, frame) / 2 }))
	for _, arc := range frame {
		if !slices.ContainsFunc(t.lessons, func(l *lesson) bool { return slices.Contains(l.frame, arc) }) {
			f.AddIf(arc == "obj" || arc == "ccomp" || arc == "xcomp" || arc == "of", "new arc", arc)
		}
	}
	if particle := u.in.child(u.at, "compound:prt"); particle != none {
		shown := slices.ContainsFunc(kin, func(l *lesson) bool { return l.hasBeside(stemOf(formOf(u.in.Tokens[particle]))) })
		f.Add("particle", strconv.FormatBool(shown))
	}
	_, fit := t.phrase(u)
	f.Add("phrase", fit)
	return f
}

// overlap is Jaccard's measure of two sets.
func overlap(a, b []string) float64 {
	both := float64(len(a)) * share(a, func(item string) bool { return slices.Contains(b, item) })
	return (both + 0.5) / (float64(len(a)+len(b)) - both + 0.5)
}

// hasBeside reports whether a word with a stem hangs from the used one, or follows it.
func (u use) hasBeside(stem string) bool {
	return u.stemsAt(u.at+1, []string{stem}) || slices.ContainsFunc(u.in.children[u.at], func(child int) bool { return u.stemsAt(child, []string{stem}) })
}

func (u use) stemsAt(first int, stems []string) bool {
	return first >= 0 && first+len(stems) <= len(u.in.Tokens) &&
		slices.EqualFunc(u.in.Tokens[first:first+len(stems)], stems, func(token document.Token, stem string) bool { return stemOf(formOf(token)) == stem })
}

// sameWord is the cosine from which two forms count as one word, as "took" and "take" do.
const sameWord = 0.5

// phrase widens a word to a trigger of several that an example shows, and says how well such examples fit.
func (t *Type) phrase(u use) (trigger document.Words, fit string) {
	trigger = oneWord(u.at)
	var whole, parted, lacking, alone bool
	for _, l := range t.lessons {
		switch wider := (document.Words{First: u.at - len(l.before), End: u.at + 1 + len(l.after)}); {
		case l.stem != u.stem && l.vector.Dot(u.vector) < sameWord:
		case len(l.before)+len(l.after) == 0:
			alone = true
		case u.stemsAt(wider.First, l.before) && u.stemsAt(u.at+1, l.after):
			if whole = true; wider.End-wider.First > trigger.End-trigger.First {
				trigger = wider
			}
		case share(slices.Concat(l.before, l.after), u.hasBeside) == 1:
			parted = true
		default:
			lacking = true
		}
	}
	switch {
	case whole || parted:
		return trigger, "whole"
	case lacking && alone:
		return trigger, "optional"
	case lacking:
		return trigger, "lacking"
	}
	return trigger, "none"
}
