package da4jie

import (
	"math"
	"math/rand/v2"

	"factmill/document"
	"factmill/models/nn"
	"factmill/models/tensor"
)

// Lesson is all that a teacher made of a batch, for a student of the same schema but of any width.
// It is plain data, so that one pass of a slow teacher can serve many passes of its students.
type Lesson struct {
	// Vectors is what the heads read of each word, through the Projection.
	Vectors            []float32
	Entities, Triggers Tagging
	// EventTypes has the type of each of the triggers' spans, sentence after sentence.
	EventTypes []int
	// Answers has the probabilities of each head, on those spans and their pairs.
	Answers [][]float32
}

// Tagging is a CRF's scores, and the spans that they propose.
type Tagging struct {
	Scores []float32
	Spans  [][]document.Words
}

// LessonWidth is the length of a lesson's vectors.
const LessonWidth = 128

// Projection is the fixed random matrix that shortens a teacher's vectors. It keeps their distances, nearly.
func Projection(hidden int) []float32 {
	random, matrix := rand.New(rand.NewPCG(1, 1)), make([]float32, hidden*LessonWidth)
	for i := range matrix {
		matrix[i] = float32(random.NormFloat64() / math.Sqrt(float64(hidden)))
	}
	return matrix
}

// Teach records the pass.
func (p Pass) Teach(projection []float32) Lesson {
	vectors := p.features().MatMul(tensor.FromFloats(projection, len(projection)/LessonWidth, LessonWidth))
	_, entities := p.b.entities.propose(2)
	proposals, triggers := p.b.triggers.propose(1)
	lesson := Lesson{Vectors: vectors.Floats(), Entities: Tagging{p.b.entities.scores, entities}, Triggers: Tagging{p.b.triggers.scores, triggers}}
	for _, proposal := range proposals {
		lesson.EventTypes = append(lesson.EventTypes, nn.ArgMax(proposal.types))
	}
	for _, answer := range p.answer(lesson) {
		lesson.Answers = append(lesson.Answers, answer.scores.Softmax().Floats())
	}
	return lesson
}

// vectorWeight is that of a word's mean squared error, beside the cross-entropies.
const vectorWeight = 0.5

// Learn is the loss against a teacher's lesson on the same sentences. toTeacher maps the student's vectors to the lesson's.
func (p Pass) Learn(lesson Lesson, teacher Chains, toTeacher nn.Linear) tensor.Tensor {
	miss := toTeacher.Forward(p.features()).Reshape(-1).Sub(tensor.FromFloats(lesson.Vectors, len(lesson.Vectors)))
	loss := miss.Mul(miss).Total().Scale(vectorWeight / LessonWidth).
		Add(p.b.entities.imitate(tagged{chain: teacher.entities, scores: lesson.Entities.Scores, lengths: p.b.entities.lengths})).
		Add(p.b.triggers.imitate(tagged{chain: teacher.triggers, scores: lesson.Triggers.Scores, lengths: p.b.triggers.lengths}))
	for i, answer := range p.answer(lesson) {
		wanted := tensor.FromFloats(lesson.Answers[i], answer.scores.Shape()...)
		loss = loss.Add(answer.scores.LogSumExp().Total().Sub(answer.scores.Mul(wanted).Total()).Scale(answer.weight))
	}
	return loss
}

// Chains are a teacher's CRF transitions, which all its lessons share.
type Chains struct{ entities, triggers chain }

// Chains copies them out, inside a session.
func (m *Extractor) Chains() Chains {
	of := func(c crf) chain { return newChain(c.transitions.Floats(), tagCount(c.classes)) }
	return Chains{of(m.entityCRF), of(m.triggerCRF)}
}

// answer is one head's [questions, classes] scores, and the weight of its loss.
type answer struct {
	scores tensor.Tensor
	weight float64
	// classes is nil for a head that is the same in every schema.
	classes []class
}

// answer asks every head about a lesson's spans.
func (p Pass) answer(lesson Lesson) (answers []answer) {
	m, b, classes := p.m, p.b, classesOf(p.m.schema)
	entities, triggers := b.pool(m.entityPool, lesson.Entities.Spans), b.pool(m.triggerPool, lesson.Triggers.Spans)
	if entities.count > 0 {
		answers = append(answers, answer{m.entity.Forward(entities.vectors), 0.5, classes.entity}, answer{m.kind.Forward(entities.vectors), 0.5, nil})
	}
	if triggers.count > 0 {
		answers = append(answers, answer{m.trigger.Forward(triggers.vectors), 0.5, classes.trigger})
		if m.schema.Judges {
			answers = append(answers, answer{m.factuality.Forward(triggers.vectors), 1, nil}, answer{m.subtypeScores(triggers, lesson.EventTypes), 0.5, classes.subtype})
		}
	}
	if pairs := orderedPairs(entities); len(pairs) > 0 {
		scores := m.scoreRelations(b, entities, pairs)
		answers = append(answers, answer{scores.types, 1, classes.relation})
		if m.schema.Judges {
			// Few pairs are related, and the status of the others hardly matters.
			answers = append(answers, answer{scores.factuality, 0.1, nil}, answer{scores.former, 0.1, nil})
		}
	}
	if pairs, possible := m.rolePairs(triggers, entities, lesson.EventTypes); len(pairs) > 0 {
		answers = append(answers, answer{possible.Restrict(m.role.score(b, triggers, entities, pairs)), 1.5, classes.role})
	}
	return answers
}
