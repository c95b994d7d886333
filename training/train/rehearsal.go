package train

import (
	"math/rand/v2"

	"factmill/models/da4jie"
	"factmill/models/joint"
	"factmill/models/labelled"
	"factmill/models/tensor"
	"factmill/training/sentences"
)

// DefaultLeastSteps is enough for a few dozen sentences to teach a new label.
const DefaultLeastSteps = 200

// rehearsal holds a model that learns from a user's files to its parent's answers on the bundled sentences.
// Their own labels are not used, so the parent may have any schema.
type rehearsal struct {
	parent *joint.Model
	hosts  da4jie.Hosts
	text   Sampler
}

func newRehearsal(parent *joint.Model, hosts da4jie.Hosts) (*rehearsal, error) {
	bundled, _, err := sentences.Read()
	return &rehearsal{parent, hosts, NewSampler(parent, labelled.Unlabelled(labelled.WordsOf(bundled)))}, err
}

// join adds so many pieces of rehearsal to each step of a phase.
func (r *rehearsal) join(phase Phase, student *joint.Model, pieces int, seed uint64) Phase {
	ownLoss := phase.Loss
	phase.Plan += " rehearsing " + r.parent.Manifest.SHA256
	phase.Loss = func(step int) (string, tensor.Tensor) {
		task, loss := ownLoss(step)
		random := rand.New(rand.NewPCG(uint64(step), seed))
		batch := r.text.Draw(pieces, random)
		for i := range batch {
			batch[i].Words = Recase(batch[i].Words, random)
		}
		var pull tensor.Tensor
		tensor.WithoutDropout(func() { pull = student.Read(batch).Rehearse(r.parent.Read(batch), r.hosts) })
		// The progress line shows the files' loss alone, since the other never nears zero.
		return task, loss.Add(pull.Sub(pull.Detach()))
	}
	return phase
}
