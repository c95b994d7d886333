package adapt

import (
	"context"
	"fmt"
	"math"
	"strings"

	"factmill/adapt/versions"
	"factmill/models/da4jie"
	"factmill/models/joint"
	"factmill/models/labelled"
	"factmill/models/tensor"
	"factmill/training/score"
)

// The gates, by the names that logs and metrics give them.
const (
	Passed       = "passed"
	Variety      = "variety"
	Finite       = "finite"
	SourceScore  = "source_score"
	Agreement    = "agreement"
	Rates        = "rates"
	Takeover     = "takeover"
	TeacherScore = "teacher"
	TargetLabels = "target_labels"
)

// GateNames lists what a Verdict may name.
var GateNames = []string{Passed, Variety, Finite, SourceScore, Agreement, Rates, Takeover, TeacherScore, TargetLabels}

const (
	// maxSourceLoss is in points of F1, on labelled sentences.
	maxSourceLoss = 0.5
	// minAgreement is the F1 of a candidate's entities and triggers against the base model's, on source text.
	minAgreement = 85
	// maxRateChange bounds the ratio of the counts of a kind of fact, and maxShareGain the rise of one type's share.
	maxRateChange, maxShareGain = 1.4, 0.15
	// chance allows for so many standard deviations of a count or a gain, so that small samples do not decide.
	chance = 2
)

// Gates judge candidates on sentences that no round trained on. Harm is measured
// against Base, so that it cannot add up over rounds, and gain against the serving model.
type Gates struct {
	Base *joint.Model
	// SourceLabels and TargetLabels are labelled sentences, and Source and Target plain ones. Any may be empty.
	SourceLabels, TargetLabels []labelled.Example
	Source, Target             []labelled.Example
	// Answers are the teacher's on Target, if there is a teacher.
	Answers []labelled.Example
	// Pause, if set, is called between batches, and may wait.
	Pause func(context.Context) error
}

// Verdict names the gate that refused a candidate, or Passed, and gives the figures behind that.
type Verdict struct {
	Gate, Reason string
	// Evidence is empty if the candidate was refused before it was measured on the target.
	versions.Evidence
}

// Judge says whether a candidate may replace the serving model, which may be Base.
func (g Gates) Judge(ctx context.Context, candidate, serving *joint.Model) (Verdict, error) {
	j := judge{Gates: g, candidate: candidate, serving: serving, onTarget: map[*joint.Model][]joint.Analysis{}}
	var reasons []string
	for _, gate := range []func(context.Context) Verdict{j.finite, j.sourceScore, j.agreement, j.rates, j.gain} {
		verdict := gate(ctx)
		if verdict.Evidence = j.evidence; j.err != nil || verdict.Gate != Passed {
			return verdict, j.err
		}
		if verdict.Reason != "" {
			reasons = append(reasons, verdict.Reason)
		}
	}
	return Verdict{Passed, strings.Join(reasons, "; "), j.evidence}, nil
}

// judge keeps the first error, after which its figures mean nothing.
type judge struct {
	Gates
	candidate, serving *joint.Model
	onTarget           map[*joint.Model][]joint.Analysis
	evidence           versions.Evidence
	err                error
}

func verdict(gate string, passes bool, format string, args ...any) Verdict {
	if passes {
		gate = Passed
	}
	return Verdict{Gate: gate, Reason: fmt.Sprintf(format, args...)}
}

func (j *judge) predict(ctx context.Context, model *joint.Model, examples []labelled.Example) []joint.Analysis {
	if j.err == nil {
		var raw []joint.Analysis
		if raw, j.err = score.PredictPaced(ctx, model, examples, j.Pause); j.err == nil {
			return raw
		}
	}
	return make([]joint.Analysis, len(examples))
}

// target predicts once for each model, since three gates ask.
func (j *judge) target(ctx context.Context, model *joint.Model) []joint.Analysis {
	if j.onTarget[model] == nil {
		j.onTarget[model] = j.predict(ctx, model, j.Target)
	}
	return j.onTarget[model]
}

func (j *judge) facts(raw []joint.Analysis) (facts []da4jie.Facts) {
	for _, analysis := range raw {
		facts = append(facts, analysis.Confident(j.Base.Manifest.Confidence))
	}
	return facts
}

// compareOn measures the candidate against another model on labelled sentences.
func (j *judge) compareOn(ctx context.Context, gold []labelled.Example, other *joint.Model) versions.Gain {
	before, after := j.predict(ctx, other, gold), j.predict(ctx, j.candidate, gold)
	if j.err != nil {
		return versions.Gain{}
	}
	return gainOf(gold, before, after, j.Base.Manifest.Confidence)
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
		return verdict(Finite, false, "some weights are not finite")
	}
	return Verdict{Gate: Passed}
}

func (j *judge) sourceScore(ctx context.Context) Verdict {
	if len(j.SourceLabels) == 0 {
		return Verdict{Gate: Passed}
	}
	gain := j.compareOn(ctx, j.SourceLabels, j.Base)
	return verdict(SourceScore, gain.Points() >= -maxSourceLoss, "F1 on labelled source text is %.1f, and the base model's %.1f", gain.After, gain.Before)
}

func (j *judge) agreement(ctx context.Context) Verdict {
	if len(j.Source) == 0 {
		return Verdict{Gate: Passed}
	}
	before, after := j.facts(j.predict(ctx, j.Base, j.Source)), j.facts(j.predict(ctx, j.candidate, j.Source))
	var both score.Counts
	for i := range j.Source {
		ours, theirs := spansOf(before[i]), spansOf(after[i])
		both.Gold, both.Predicted = both.Gold+len(ours), both.Predicted+len(theirs)
		both.Right += len(theirs) - len(missingFrom(ours, theirs))
	}
	return verdict(Agreement, both.F1() >= minAgreement || both.Gold+both.Predicted == 0, "agreement with the base model on source text is %.1f", both.F1())
}

// rates stands back where there are labels: a real gain may well change the rates.
func (j *judge) rates(ctx context.Context) Verdict {
	if len(j.TargetLabels) > 0 {
		return Verdict{Gate: Passed}
	}
	return compare(censusOf(j.facts(j.target(ctx, j.Base))), censusOf(j.facts(j.target(ctx, j.candidate))))
}

// gain lets labels decide where there are any, since they may rightly lead away from the teacher.
func (j *judge) gain(ctx context.Context) Verdict {
	before, after, e := j.target(ctx, j.serving), j.target(ctx, j.candidate), &j.evidence
	e.Over, e.Changes = j.serving.Manifest.Version, changesIn(j.Target, j.facts(before), j.facts(after))
	if len(j.Answers) > 0 {
		e.Teacher = gainOf(j.Answers, before, after, j.Base.Manifest.Confidence)
	}
	if len(j.TargetLabels) > 0 {
		e.Labels = j.compareOn(ctx, j.TargetLabels, j.serving)
		return verdict(TargetLabels, e.Labels.Points() > 0, "F1 on %d held-out labelled sentences changes by %v", e.Labels.Sentences, e.Labels)
	}
	return verdict(TeacherScore, e.Teacher.Points() > chance*e.Teacher.Error,
		"F1 by the teacher's answers on %d held-out sentences changes by %v", e.Teacher.Sentences, e.Teacher)
}
