package trial

import (
	"fmt"
	"strings"

	"factmill/document"
	"factmill/stages/relate"
)

// Result holds the verdict on every proposal.
type Result struct {
	trial    *Trial
	verdicts []relate.Verdict
}

// Score is in percent. Any hit but a sentence's labelled pair counts as wrong, though it may be true.
type Score struct {
	Precision, Recall, F1 float64
	// InStream counts the hits in the text without labels.
	InStream int
}

// onGold reports whether a verdict is about the labelled pair and type, and whether it has its direction too.
func (r *Result) onGold(v relate.Verdict) (pair, directed bool) {
	gold, labelled := r.trial.gold[v.Sentence]
	if !labelled || gold.name != v.Type.Name {
		return false, false
	}
	forward, backward := v.Head.Overlaps(gold.head) && v.Tail.Overlaps(gold.tail), v.Head.Overlaps(gold.tail) && v.Tail.Overlaps(gold.head)
	return forward || backward, forward || backward && v.Type.Symmetric
}

// Score counts the hits at a threshold, of one type or of all if name is empty.
func (r *Result) Score(threshold float64, name string) (s Score) {
	hits, labelled, found := 0, 0, map[*document.Sentence]bool{}
	for _, gold := range r.trial.gold {
		if name == "" || gold.name == name {
			labelled++
		}
	}
	for _, v := range r.verdicts {
		if v.Confidence < threshold || name != "" && v.Type.Name != name {
			continue
		}
		hits++
		if _, right := r.onGold(v); right {
			found[v.Sentence] = true
		} else if _, labelled := r.trial.gold[v.Sentence]; !labelled {
			s.InStream++
		}
	}
	s.Precision, s.Recall, s.F1 = percent(len(found), hits), percent(len(found), labelled), percent(2*len(found), hits+labelled)
	return s
}

// ProposalRecall returns the percentage of labelled pairs that were proposed for their type, and that also passed the gate.
func (r *Result) ProposalRecall() (proposed, passed float64) {
	asked, through := map[*document.Sentence]bool{}, map[*document.Sentence]bool{}
	for _, v := range r.verdicts {
		if pair, _ := r.onGold(v); pair {
			if asked[v.Sentence] = true; !v.Gated {
				through[v.Sentence] = true
			}
		}
	}
	return percent(len(asked), len(r.trial.gold)), percent(len(through), len(r.trial.gold))
}

func percent(part, whole int) float64 { return 100 * float64(part) / float64(max(whole, 1)) }

func (r *Result) String() string {
	var text strings.Builder
	proposed, passed := r.ProposalRecall()
	fmt.Fprintf(&text, "%d types, %d labelled sentences, %d from the stream\nlabelled pairs proposed %.1f, and past the gate %.1f\n",
		len(r.trial.Types), len(r.trial.gold), len(r.trial.sentences)-len(r.trial.gold), proposed, passed)
	row := func(title string, s Score) {
		fmt.Fprintf(&text, "  %-40s precision %5.1f  recall %5.1f  F1 %5.1f  hits in the stream %d\n", title, s.Precision, s.Recall, s.F1, s.InStream)
	}
	row(fmt.Sprint("default threshold ", relate.DefaultThreshold), r.Score(relate.DefaultThreshold, ""))
	for _, threshold := range []float64{0.3, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95} {
		row(fmt.Sprint("threshold ", threshold), r.Score(threshold, ""))
	}
	for _, t := range r.trial.Types {
		row(t.Name, r.Score(relate.DefaultThreshold, t.Name))
	}
	return text.String()
}
