package scorer

import (
	"math"
	"math/rand/v2"
	"slices"
)

// Case is a decision with its answer.
type Case struct {
	Candidates []Features
	// Right lists the candidates that would be right. If it is empty, none is.
	Right []int
}

// Question makes a yes-or-no Case.
func Question(features Features, yes bool) Case {
	c := Case{Candidates: []Features{features}}
	if yes {
		c.Right = []int{0}
	}
	return c
}

// Settings say how to fit a model.
type Settings struct {
	Passes int
	Rate   float64
	// A feature in fewer cases than LeastCases is left out.
	LeastCases int
	// Dropout is the share of a case's features that a step does not see.
	Dropout float64
	Seed    uint64
}

// DefaultSettings suit some thousands of cases.
func DefaultSettings() Settings {
	return Settings{Passes: 8, Rate: 0.05, LeastCases: 4, Dropout: 0.1, Seed: 1}
}

// fitting is AdaGrad, whose steps shrink for common features and stay large for rare ones.
type fitting struct {
	*Model
	Settings
	squares       map[uint32]*row
	outputSquares [hidden]float32
	random        *rand.Rand
}

// Fit trains a model. The same cases and settings give the same model.
func Fit(cases []Case, settings Settings) *Model {
	f := fitting{Model: &Model{rows: map[uint32]*row{}}, Settings: settings, squares: map[uint32]*row{}, random: rand.New(rand.NewPCG(settings.Seed, 0))}
	for _, id := range commonFeatures(cases, settings.LeastCases) {
		f.rows[id], f.squares[id] = new(row), new(row)
		for i := range hidden {
			f.rows[id][i] = float32(0.03 * f.random.NormFloat64())
		}
	}
	for i := range f.output {
		f.output[i] = 0.3 * float32(1-2*(i%2))
	}
	for range settings.Passes {
		for _, i := range f.random.Perm(len(cases)) {
			f.step(cases[i])
		}
	}
	return f.Model
}

func commonFeatures(cases []Case, least int) (ids []uint32) {
	counts, lastCase := map[uint32]int{}, map[uint32]int{}
	for i, c := range cases {
		for _, feature := range slices.Concat(c.Candidates...) {
			if lastCase[feature.ID] != i+1 {
				lastCase[feature.ID] = i + 1
				if counts[feature.ID]++; counts[feature.ID] == max(least, 1) {
					ids = append(ids, feature.ID)
				}
			}
		}
	}
	return ids
}

func (f *fitting) step(c Case) {
	// A feature that is dropped is so for all the candidates, or it would tell them apart.
	salt := f.random.Uint32()
	dropped := func(feature Feature) bool { return float64((feature.ID^salt)*2654435761) < f.Dropout*(1<<32) }
	seen, sums, scores := make([]Features, len(c.Candidates)), make([]row, len(c.Candidates)), make([]float64, len(c.Candidates))
	for i, features := range c.Candidates {
		var score float32
		seen[i] = slices.DeleteFunc(slices.Clone(features), dropped)
		sums[i], score = f.forward(seen[i])
		scores[i] = float64(score)
	}
	probabilities, right := softmax(scores), math.SmallestNonzeroFloat64
	for _, i := range c.Right {
		right += probabilities[i]
	}
	for i := range c.Candidates {
		slope := probabilities[i]
		if slices.Contains(c.Right, i) {
			slope -= probabilities[i] / right
		}
		if math.Abs(slope) > 1e-4 {
			f.descend(seen[i], sums[i], float32(slope))
		}
	}
}

func (f *fitting) descend(features Features, sums row, slope float32) {
	move := func(weight, squares *float32, gradient float32) {
		*squares += gradient * gradient
		*weight -= float32(f.Rate) * gradient / float32(math.Sqrt(float64(*squares)+0.1))
	}
	slopes := row{hidden: slope}
	for i := range f.output {
		if sums[i] > 0 {
			slopes[i] = slope * f.output[i]
			move(&f.output[i], &f.outputSquares[i], slope*sums[i])
		}
	}
	for _, feature := range features {
		if weights := f.rows[feature.ID]; weights != nil {
			squares := f.squares[feature.ID]
			for i, slope := range slopes {
				if slope != 0 {
					move(&weights[i], &squares[i], slope*feature.Value)
				}
			}
		}
	}
}
