package da4jie

import (
	"cmp"
	"math"
	"slices"

	"factmill/models/nn"
	"factmill/models/tensor"
)

// Hosts lists, for a new label, the parent's labels whose place it may take, as Kidnap takes that of Attack.
// It may always take the place of "none".
type Hosts map[string][]string

// Rehearse is the loss against the scores and vectors of a parent, which has read the same sentences and may
// know fewer labels. The parent cannot deny a label that it lacks: between a new label and its host, the
// student's own odds are the target, so that only their sum is pulled towards the parent's score for the host.
func (p Pass) Rehearse(parent Pass, hosts Hosts) tensor.Tensor {
	drift := p.features().Sub(parent.features())
	loss := drift.Mul(drift).Total().Scale(vectorWeight / float64(drift.Shape()[1]))

	old, wider := classesOf(parent.m.schema), classesOf(p.m.schema)
	entities, triggers := p.b.entities, p.b.triggers
	entities.scores = hosts.targets(parent.b.entities.scores, entities.scores, old.entityTags, wider.entityTags)
	triggers.scores = hosts.targets(parent.b.triggers.scores, triggers.scores, old.triggerTags, wider.triggerTags)
	loss = loss.Add(p.b.entities.imitate(entities)).Add(p.b.triggers.imitate(triggers))

	// A wider schema keeps the order of event types, so the student can be asked the parent's questions.
	var questions Lesson
	var proposals []proposal
	_, questions.Entities.Spans = parent.b.entities.propose(2)
	proposals, questions.Triggers.Spans = parent.b.triggers.propose(1)
	for _, proposal := range proposals {
		questions.EventTypes = append(questions.EventTypes, nn.ArgMax(proposal.types))
	}
	given := parent.answer(questions)
	for i, own := range p.answer(questions) {
		wanted := given[i].scores
		if own.classes != nil {
			wanted = tensor.FromFloats(hosts.targets(wanted.Floats(), own.scores.Floats(), given[i].classes, own.classes), own.scores.Shape()...)
		}
		loss = loss.Add(own.scores.LogSumExp().Total().Sub(own.scores.Mul(wanted.Softmax()).Total()).Scale(own.weight))
	}
	return loss
}

// targets rewrites the rows of a parent's scores in the wider classes of the student, whose scores are own.
func (h Hosts) targets(parent, own []float32, old, wider []class) []float32 {
	sources, possibleHosts := make([]int, len(wider)), make([][]int, len(wider))
	for c, wanted := range wider {
		sources[c] = slices.Index(old, wanted)
		for k, host := range wider {
			if host == (class{}) || host.kind == wanted.kind && slices.Contains(h[wanted.label], host.label) {
				possibleHosts[c] = append(possibleHosts[c], k)
			}
		}
	}
	targets := slices.Repeat([]float32{nn.Never}, len(own))
	for i := range len(own) / len(wider) {
		target, own := row(targets, i, len(wider)), row(own, i, len(wider))
		for c, source := range sources {
			if source >= 0 {
				target[c] = parent[i*len(old)+source]
			}
		}
		// A class that the parent rules out here is new too, as an old role is for an event type that lacked it.
		guests := map[int][]int{}
		for c, hosts := range possibleHosts {
			if target[c] < nn.Never/2 && own[c] > nn.Never/2 && len(hosts) > 0 {
				host := slices.MaxFunc(hosts, func(a, b int) int { return cmp.Compare(target[a], target[b]) })
				guests[host] = append(guests[host], c)
			}
		}
		for host, sharers := range guests {
			share(target, own, host, append(sharers, host))
		}
	}
	return targets
}

// share splits the host's target among the sharers, by their own scores. All scores are logarithms.
func share(target, own []float32, host int, sharers []int) {
	total := 0.0
	for _, c := range sharers {
		total += math.Exp(float64(own[c] - own[host]))
	}
	shift := target[host] - own[host] - float32(math.Log(total))
	for _, c := range sharers {
		target[c] = own[c] + shift
	}
}
