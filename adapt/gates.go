package adapt

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"factmill/models/da4jie"
	"factmill/models/joint"
	"factmill/models/labelled"
	"factmill/models/tensor"
	"factmill/training/score"
)

// The gates, by the names that logs and metrics give them.
const (
	Passed       = "passed"
	Finite       = "finite"
	SourceScore  = "source_score"
	Agreement    = "agreement"
	Rates        = "rates"
	Takeover     = "takeover"
	TargetLabels = "target_labels"
)

// GateNames lists what a Verdict may name.
var GateNames = []string{Passed, Finite, SourceScore, Agreement, Rates, Takeover, TargetLabels}

const (
	// maxSourceLoss is in points of F1, on labelled sentences.
	maxSourceLoss = 0.5
	// minAgreement is the F1 of a candidate's entities and triggers against the base model's, on source text.
	minAgreement = 85
	// maxRateChange bounds the ratio of the counts of a kind of fact, and maxShareGain the rise of one type's share.
	maxRateChange, maxShareGain = 1.4, 0.15
	// chance allows for so many standard deviations of a count, so that small counts do not decide.
	chance = 2
)

// Gates judge candidates on sentences that the round did not train on. Without
// TargetLabels they limit harm, and cannot show a gain.
type Gates struct {
	Base *joint.Model
	// SourceLabels and TargetLabels are labelled sentences, and Source and Target plain ones. Any may be empty.
	SourceLabels, TargetLabels []labelled.Example
	Source, Target             []labelled.Example
	// Pause, if set, is called between batches, and may wait.
	Pause func(context.Context) error
}

// Verdict names the gate that refused a candidate, or Passed, and gives the figures behind that.
type Verdict struct{ Gate, Reason string }

// Judge says whether a candidate may replace the serving model, which may be Base.
func (g Gates) Judge(ctx context.Context, candidate, serving *joint.Model) (Verdict, error) {
	j := judge{Gates: g, candidate: candidate, serving: serving}
	var reasons []string
	for _, gate := range []func(context.Context) Verdict{j.finite, j.sourceScore, j.agreement, j.target} {
		verdict := gate(ctx)
		if j.err != nil || verdict.Gate != Passed {
			return verdict, j.err
		}
		if verdict.Reason != "" {
			reasons = append(reasons, verdict.Reason)
		}
	}
	return Verdict{Passed, strings.Join(reasons, "; ")}, nil
}

// judge keeps the first error, after which its figures mean nothing.
type judge struct {
	Gates
	candidate, serving *joint.Model
	err                error
}

func verdict(gate string, passes bool, format string, args ...any) Verdict {
	if passes {
		gate = Passed
	}
	return Verdict{gate, fmt.Sprintf(format, args...)}
}

func (j *judge) predict(ctx context.Context, model *joint.Model, examples []labelled.Example) []joint.Analysis {
	if j.err == nil {
		var raw []joint.Analysis
		if raw, j.err = score.PredictPaced(ctx, model, examples, j.Pause); j.err == nil {
			return raw
		}
	}
	return nil
}

func (j *judge) f1(ctx context.Context, model *joint.Model, gold []labelled.Example) float64 {
	raw := j.predict(ctx, model, gold)
	return score.Count(gold[:len(raw)], raw, j.Base.Manifest.Confidence).MeanF1()
}

func (j *judge) finite(context.Context) Verdict {
	total := 0.0
	j.err = tensor.Infer(j.candidate.Device, func() {
		for _, param := range j.candidate.Params.All {
			if !param.Shared {
				// A version is stored in half precision, whose range is the one that counts.
				total += float64(param.Value.As(tensor.Float16).Total().Floats()[0])
			}
		}
	})
	if math.IsNaN(total) || math.IsInf(total, 0) {
		return Verdict{Finite, "some weights are not finite"}
	}
	return Verdict{Gate: Passed}
}

func (j *judge) sourceScore(ctx context.Context) Verdict {
	if len(j.SourceLabels) == 0 {
		return Verdict{Gate: Passed}
	}
	before, after := j.f1(ctx, j.Base, j.SourceLabels), j.f1(ctx, j.candidate, j.SourceLabels)
	return verdict(SourceScore, after >= before-maxSourceLoss, "F1 on labelled source text is %.1f, and the base model's %.1f", after, before)
}

func (j *judge) agreement(ctx context.Context) Verdict {
	if len(j.Source) == 0 {
		return Verdict{Gate: Passed}
	}
	before, after := j.facts(ctx, j.Base, j.Source), j.facts(ctx, j.candidate, j.Source)
	var both score.Counts
	for i := range min(len(before), len(after)) {
		ours, theirs := spansOf(before[i]), spansOf(after[i])
		both.Gold, both.Predicted = both.Gold+len(ours), both.Predicted+len(theirs)
		both.Right += len(slices.DeleteFunc(theirs, func(span string) bool { return !slices.Contains(ours, span) }))
	}
	return verdict(Agreement, both.F1() >= minAgreement || both.Gold+both.Predicted == 0, "agreement with the base model on source text is %.1f", both.F1())
}

func (j *judge) facts(ctx context.Context, model *joint.Model, examples []labelled.Example) (facts []da4jie.Facts) {
	for _, analysis := range j.predict(ctx, model, examples) {
		facts = append(facts, analysis.Confident(j.Base.Manifest.Confidence))
	}
	return facts
}

func spansOf(facts da4jie.Facts) (spans []string) {
	for _, mention := range facts.Mentions {
		spans = append(spans, fmt.Sprint(mention.Words, mention.Type))
	}
	for _, event := range facts.Events {
		spans = append(spans, fmt.Sprint(event.Trigger, event.Type))
	}
	return spans
}

// target lets labels decide where there are any: a real gain may well change the rates.
func (j *judge) target(ctx context.Context) Verdict {
	if len(j.TargetLabels) > 0 {
		before, after := j.f1(ctx, j.serving, j.TargetLabels), j.f1(ctx, j.candidate, j.TargetLabels)
		return verdict(TargetLabels, after > before, "F1 on labelled target text is %.1f, and the serving model's %.1f", after, before)
	}
	return compare(censusOf(j.facts(ctx, j.Base, j.Target)), censusOf(j.facts(ctx, j.candidate, j.Target)))
}

// census counts facts by kind and type.
type census map[string]map[string]float64

func censusOf(all []da4jie.Facts) census {
	c := census{"entities": {}, "events": {}, "relations": {}, "arguments": {}}
	for _, facts := range all {
		for _, mention := range facts.Mentions {
			c["entities"][mention.Type]++
		}
		for _, relation := range facts.Relations {
			c["relations"][relation.Type]++
		}
		for _, event := range facts.Events {
			c["events"][event.Type]++
			for _, argument := range event.Arguments {
				c["arguments"][argument.Role]++
			}
		}
	}
	return c
}

func (c census) total(kind string) (total float64) {
	for _, count := range c[kind] {
		total += count
	}
	return total
}

func compare(base, candidate census) Verdict {
	var counts []string
	for _, kind := range slices.Sorted(maps.Keys(base)) {
		before, after := base.total(kind), candidate.total(kind)
		low, high := min(before, after), max(before, after)
		if high > maxRateChange*low+chance*math.Sqrt(high) {
			return verdict(Rates, false, "it finds %.0f %s in target text where the base model finds %.0f", after, kind, before)
		}
		for _, label := range slices.Sorted(maps.Keys(candidate[kind])) {
			count, share := candidate[kind][label], base[kind][label]/max(before, 1)
			if count > (share+maxShareGain)*after+chance*math.Sqrt(count) {
				return verdict(Takeover, false, "%s is %.0f%% of its %s in target text, and %.0f%% of the base model's", label, 100*count/after, kind, 100*share)
			}
		}
		counts = append(counts, fmt.Sprintf("%.0f %s (%.0f)", after, kind, before))
	}
	return Verdict{Passed, "in target text it finds, beside the base model, " + strings.Join(counts, ", ")}
}
