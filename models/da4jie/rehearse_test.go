package da4jie

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestRehearsalDeniesNoNewLabel(t *testing.T) {
	old := []class{{}, {"type", "Attack"}, {"type", "Die"}}
	wider := []class{{}, {"type", "Attack"}, {"type", "Kidnap"}, {"type", "Die"}}
	random := rand.New(rand.NewPCG(1, 1))
	draw := func(count int) (scores []float32) {
		for range count {
			scores = append(scores, float32(5*random.NormFloat64()))
		}
		return scores
	}
	for range 200 {
		parent, own := draw(3), draw(4)
		target, host := Hosts{"Kidnap": {"Attack"}}.targets(parent, own, old, wider), 0
		if parent[1] > parent[0] {
			host = 1
		}
		sum := math.Log(math.Exp(float64(target[host])) + math.Exp(float64(target[2])))
		odds := float64(target[2] - target[host] - (own[2] - own[host]))
		if math.Abs(sum-float64(parent[host])) > 1e-4 || math.Abs(odds) > 1e-4 || target[1-host] != parent[1-host] || target[3] != parent[2] {
			t.Fatalf("the parent's %v and the student's %v gave %v", parent, own, target)
		}
	}
}
