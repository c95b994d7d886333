package train

import (
	"bytes"
	"cmp"
	"encoding/gob"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"

	"factmill/models/da4jie"
	"factmill/models/joint"
	"factmill/models/labelled"
	"factmill/models/nn"
	"factmill/models/tensor"
)

// Teacher is a trained model, and the unlabelled text on which a student learns its scores and vectors.
type Teacher struct {
	// Dir is the model's folder. Its lessons are kept there, for later passes and other students.
	Dir  string
	Text [][]string
}

// lessons are fixed batches of a teacher's text.
type lessons struct {
	student, teacher *joint.Model
	batches          [][]item
	dir              string
	projection       []float32
	chains           da4jie.Chains
	// params holds toTeacher, which is no part of the student.
	params    *nn.Params
	toTeacher nn.Linear
	dealt     int
}

// lessonPieces is the padded size of a lesson.
const lessonPieces = 1280

func (j Joint) openLessons(student *joint.Model, sources []nn.Source) (*lessons, error) {
	l := &lessons{student: student, params: &nn.Params{Sources: sources, Fresh: true, Seed: j.Seed}}
	if !j.IsTaught() {
		return l, nil
	}
	var err error
	if l.teacher, err = joint.Load(j.Teacher.Dir, "", j.Device); err != nil {
		return nil, fmt.Errorf("the teacher: %w", err)
	}
	l.dir, l.projection = filepath.Join(j.Teacher.Dir, "lessons", l.teacher.Manifest.SHA256[:8]), da4jie.Projection(l.teacher.Hidden())
	var items []item
	for _, words := range j.Teacher.Text {
		if example := (labelled.Example{Words: words}); len(l.teacher.Windowed(example)) == 1 {
			items = append(items, item{example: example, pieces: l.teacher.Pieces(words)})
		}
	}
	// The order does not follow the run's seed, so that every student gets the same batches.
	l.batches = plan(map[string]*deck{"text": newDeck(items, 0, "text")}, map[string]float64{"text": 1}, lessonPieces, rand.New(rand.NewPCG(0, 0)))
	err = tensor.Infer(j.Device, func() {
		l.chains, l.toTeacher = l.teacher.Chains(), nn.NewLinear(l.params, "lesson.to_teacher", student.Hidden(), da4jie.LessonWidth)
	})
	if !reflect.DeepEqual(l.teacher.Manifest.Schema, student.Manifest.Schema) || len(l.batches) == 0 {
		err = fmt.Errorf("the teacher in %s has other labels than the model to train, or no text to teach on", j.Teacher.Dir)
	}
	if err = cmp.Or(err, l.params.Done(), os.MkdirAll(l.dir, 0o755)); err != nil {
		l.close()
		return nil, err
	}
	return l, nil
}

func (l *lessons) close() {
	if l.params.Free(); l.teacher != nil {
		l.teacher.Close()
	}
}

// mixInto spreads so many passes over the lessons evenly among a phase's batches. They go on where the last phase stopped.
func (l *lessons) mixInto(batches [][]item, passes float64) (mixed [][]item) {
	count, taken := int(passes*float64(len(l.batches))), 0
	for i, batch := range batches {
		for ; taken < count*(i+1)/len(batches); taken, l.dealt = taken+1, l.dealt+1 {
			mixed = append(mixed, l.batches[l.dealt%len(l.batches)])
		}
		mixed = append(mixed, batch)
	}
	return mixed
}

// loss runs inside a session.
func (l *lessons) loss(batch []item) tensor.Tensor {
	examples, path := examplesOf(batch), filepath.Join(l.dir, fingerprint([][]item{batch})[:24])
	var lesson da4jie.Lesson
	stored, err := os.ReadFile(path)
	if err != nil || gob.NewDecoder(bytes.NewReader(stored)).Decode(&lesson) != nil {
		scope := tensor.Open()
		tensor.WithoutDropout(func() { lesson = l.teacher.Read(examples).Teach(l.projection) })
		scope.Close()
		var encoded bytes.Buffer
		if err := cmp.Or(gob.NewEncoder(&encoded).Encode(lesson), os.WriteFile(path, encoded.Bytes(), 0o600)); err != nil {
			slog.Warn("cannot keep a lesson, so the teacher will give it again", "cause", err)
		}
	}
	// The teacher's doubt does what dropout would.
	var loss tensor.Tensor
	tensor.WithoutDropout(func() { loss = l.student.Read(examples).Learn(lesson, l.chains, l.toTeacher) })
	return loss
}
