package da4jie

import (
	"errors"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"

	"factmill/models/nn"
)

// ridge is the penalty on the map's weights, for each word. The vectors' elements have a variance near 1.
const ridge = 0.05

// Bridge fits the map from a trained student's vectors to a lesson's, by least squares.
// From a random map, the student would first have to give up what it knows in order to fit that.
type Bridge struct {
	// student has a 1 after each word's vector, for the bias.
	student, teacher []float64
}

// Add takes a pass and the lesson on the same sentences, inside a session.
func (b *Bridge) Add(p Pass, lesson Lesson) {
	features := p.features()
	hidden := features.Shape()[1]
	for i, value := range features.Floats() {
		if b.student = append(b.student, float64(value)); (i+1)%hidden == 0 {
			b.student = append(b.student, 1)
		}
	}
	for _, value := range lesson.Vectors {
		b.teacher = append(b.teacher, float64(value))
	}
}

// Words counts what was added.
func (b *Bridge) Words() int { return len(b.teacher) / LessonWidth }

// Fit returns the map that Learn takes, inside a session. Some words must have been added.
func (b *Bridge) Fit(p *nn.Params) (nn.Linear, error) {
	words := b.Words()
	hidden := len(b.student)/words - 1
	x, y := mat.NewDense(words, hidden+1, b.student), mat.NewDense(words, LessonWidth, b.teacher)
	var gram mat.SymDense
	gram.SymOuterK(1, x.T())
	for i := range hidden {
		gram.SetSym(i, i, gram.At(i, i)+ridge*float64(words))
	}
	var factors mat.Cholesky
	var cross, solution mat.Dense
	if cross.Mul(x.T(), y); !factors.Factorize(&gram) || factors.SolveTo(&solution, &cross) != nil {
		return nn.Linear{}, errors.New("the student's vectors are not finite")
	}
	return nn.Linear{
		Weight: p.New("bridge.weight", func(_ *rand.Rand, i int) float32 { return float32(solution.At(i%hidden, i/hidden)) }, LessonWidth, hidden),
		Bias:   p.New("bridge.bias", func(_ *rand.Rand, i int) float32 { return float32(solution.At(hidden, i)) }, LessonWidth),
	}, nil
}
