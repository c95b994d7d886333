package service

import (
	"maps"
	"sync"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"factmill/sinks/deadletter"
)

// Outcome is what became of a record.
type Outcome string

// Indexed includes a record for which the indices hold a later version.
// Unreadable is for a record of the dead-letter topic that is no dead letter.
// Failed is for a stored document that could not be analysed again.
const (
	Indexed    Outcome = "indexed"
	Deleted    Outcome = "deleted"
	Skipped    Outcome = "skipped"
	DeadLetter Outcome = "dead_letter"
	Unreadable Outcome = "unreadable"
	Failed     Outcome = "failed"
)

// Counts has the number of records with each outcome.
type Counts map[Outcome]int

type tally struct {
	records, deadLetters *prometheus.CounterVec

	mu    sync.Mutex
	total Counts
}

func newTally(registerer prometheus.Registerer, topics []string) *tally {
	factory := promauto.With(registerer)
	t := &tally{
		total: Counts{},
		records: factory.NewCounterVec(prometheus.CounterOpts{
			Name: "factmill_records_total", Help: "Finished records, by what became of them.",
		}, []string{"topic", "outcome"}),
		deadLetters: factory.NewCounterVec(prometheus.CounterOpts{
			Name: "factmill_dead_letters_total", Help: "Dead letters, by the stage that failed.",
		}, []string{"stage"}),
	}
	// An alert on a rise needs the zero.
	for _, topic := range topics {
		for _, outcome := range []Outcome{Indexed, Deleted, Skipped, DeadLetter} {
			t.records.WithLabelValues(topic, string(outcome))
		}
	}
	for _, stage := range []deadletter.Stage{deadletter.Decode, deadletter.Analyse, deadletter.Index, deadletter.Publish} {
		t.deadLetters.WithLabelValues(string(stage))
	}
	return t
}

func (t *tally) add(topic string, outcome Outcome) {
	t.records.WithLabelValues(topic, string(outcome)).Inc()
	t.mu.Lock()
	defer t.mu.Unlock()
	t.total[outcome]++
}

func (t *tally) counts() Counts {
	t.mu.Lock()
	defer t.mu.Unlock()
	return maps.Clone(t.total)
}
