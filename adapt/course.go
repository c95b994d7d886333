package adapt

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"factmill/models/da4jie"
	"factmill/models/joint"
	"factmill/models/labelled"
	"factmill/models/tensor"
	"factmill/training/score"
)

const (
	// lessonPieces is the padded size of a lesson.
	lessonPieces = 400
	// maxLessons bounds a round's memory, at about 0.4 MB each. A longer round repeats them.
	maxLessons = 300
)

// course is all that a round takes from the teacher, which need not stay in memory beside the student.
type course struct {
	lessons []lesson
	chains  da4jie.Chains
	// answers are the teacher's on the held-out text.
	answers []labelled.Example
}

type lesson struct {
	text []labelled.Example
	da4jie.Lesson
}

// teach gives up to count lessons on the start of text, and answers on heldOut.
func (t Teacher) teach(ctx context.Context, student *joint.Model, text, heldOut []labelled.Example, count int, pause pauser) (c course, err error) {
	teacher, err := t.load()
	if err != nil {
		return c, err
	}
	defer teacher.Close()
	projection := da4jie.Projection(teacher.Hidden())
	for _, batch := range planLessons(teacher, student, text, min(count, maxLessons)) {
		if err := pause.call(ctx); err != nil {
			return c, err
		}
		err := tensor.Infer(teacher.Device, func() {
			c.lessons = append(c.lessons, lesson{batch, teacher.Read(batch).Teach(projection)})
		})
		if err != nil {
			return c, err
		}
	}
	if len(c.lessons) == 0 {
		return c, errors.New("no sentence is short enough to teach on")
	}
	analyses, err := score.PredictPaced(ctx, teacher, heldOut, pause)
	for i, analysis := range analyses {
		answer := analysis.Confident(teacher.Manifest.Confidence).Example(heldOut[i].Words)
		answer.Marked = labelled.Complete
		c.answers = append(c.answers, answer)
	}
	return c, cmp.Or(err, tensor.Infer(teacher.Device, func() { c.chains = teacher.Chains() }))
}

// planLessons makes about count batches, each of sentences of similar length that fit a window of both models.
func planLessons(teacher, student *joint.Model, text []labelled.Example, count int) (batches [][]labelled.Example) {
	type sized struct {
		labelled.Example
		pieces int
	}
	var chosen []sized
	for room := count * lessonPieces; room > 0 && len(text) > 0; text = text[1:] {
		if next := text[0]; len(teacher.Windowed(next)) == 1 && len(student.Windowed(next)) == 1 {
			pieces := student.Pieces(next.Words)
			chosen, room = append(chosen, sized{next, pieces}), room-pieces
		}
	}
	slices.SortStableFunc(chosen, func(a, b sized) int { return cmp.Compare(a.pieces, b.pieces) })
	for _, next := range chosen {
		if len(batches) == 0 || len(batches[len(batches)-1])*next.pieces >= lessonPieces {
			batches = append(batches, nil)
		}
		batches[len(batches)-1] = append(batches[len(batches)-1], next.Example)
	}
	return batches
}
