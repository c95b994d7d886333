//go:build servers

package service

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"factmill/config"
	"factmill/deploy/local/servertest"
	"factmill/document"
)

// faults returns what `factmill check` finds wrong.
func (f *fixture) faults() (all error) {
	for finding := range Check(f.t.Context(), f.config, func() (Model, error) { return f.model, nil }) {
		all = errors.Join(all, finding.Err)
	}
	return all
}

func (f *fixture) expectRunToFail(words string) {
	f.t.Helper()
	s, err := New(f.config, f.model, Job{})
	servertest.Must(f.t, err)
	if err := s.Run(f.t.Context()); err == nil || !strings.Contains(err.Error(), words) {
		f.t.Fatalf("the run ended with %v, want %q", err, words)
	}
}

// The model would need a quarter of an hour for the table, which is more than the test waits.
func TestShortRecordsPassAHugeOneAndAStopDoesNotWaitForIt(t *testing.T) {
	f := newFixture(t)
	f.config.Model.Workers, f.config.Kafka.SessionTimeout = 1, 6*time.Second
	var longest atomic.Int64
	f.model.before = func(s *document.Sentence) error {
		longest.Store(max(longest.Load(), int64(len(s.Tokens))))
		time.Sleep(time.Duration(len(s.Tokens)) * time.Millisecond)
		return nil
	}
	f.put(post("table", strings.Repeat("Ana Silva, of the ", 3<<20/18)))
	r := f.start(Job{})
	servertest.Eventually(t, func() error {
		if longest.Load() == 0 {
			return errors.New("the model has not begun")
		}
		return nil
	})
	f.put(post("a", "Ana left."), post("table", "An edit."), post("b", "Bo came."))
	r.await("/metrics", http.StatusOK, `outcome="indexed",topic="`+f.topic+`"} 2`)
	r.cancel()
	<-r.ended
	f.expectDocuments("documents", "a", "b")
	if committed := f.broker.Committed(f.config.Kafka.Group, f.topic, 0); committed > 0 || longest.Load() > 500 {
		t.Errorf("the offset is %d, and the model was given a sentence of %d tokens", committed, longest.Load())
	}
}

func TestAStopDoesNotWaitForAModelThatHangs(t *testing.T) {
	f := newFixture(t)
	f.model.gate, f.config.Kafka.SessionTimeout = make(chan struct{}), 6*time.Second
	f.put(post("a", "Ana left."))
	r := f.start(Job{})
	<-f.model.gate
	r.cancel()
	<-r.ended
	f.model.gate <- struct{}{}
	if committed := f.broker.Committed(f.config.Kafka.Group, f.topic, 0); committed > 0 {
		t.Errorf("the offset is %d", committed)
	}
}

func TestARecordThatUnpacksPastTheLimitIsADeadLetterWithItsSize(t *testing.T) {
	f := newFixture(t)
	const size = 10 * config.MaxRecordBytes
	f.broker.PutPacked(f.topic, 0, servertest.Values(strings.Repeat("a", size), post("a", "Ana left."))...)
	f.run(Job{}, Counts{Indexed: 1, DeadLetter: 1})
	f.run(Job{Replay: true}, Counts{DeadLetter: 1})
	if l := f.letters()[0]; l.Size != size || !l.Omitted || !strings.Contains(l.Cause, "4 MiB") {
		t.Errorf("got %+v", l)
	}
}

func TestABrokenModelEndsTheRunAndCommitsNothingMore(t *testing.T) {
	f := newFixture(t)
	f.put(post("a", "Ana left."))
	f.run(Job{}, Counts{Indexed: 1})

	f.config.Kafka.SessionTimeout = 25 * time.Minute // A drain would outlast the test.
	f.model.before = func(*document.Sentence) error { return errors.New("CUDA error: unspecified launch failure") }
	f.put(post("b", "Bo came."), post("c", "Cy came."))
	f.expectRunToFail("the model is broken")
	if committed := f.broker.Committed(f.config.Kafka.Group, f.topic, 0); committed != 1 || len(f.letters()) > 0 {
		t.Errorf("the offset is %d, with the letters %v", committed, f.letters())
	}
	if err := f.faults(); err == nil || !strings.Contains(err.Error(), "CUDA error") {
		t.Errorf("the check gave %v", err)
	}
	f.model.before = nil
	f.run(Job{}, Counts{Indexed: 2})
}

func TestASecondPrefixIsRefusedInAGroupThatIsInUse(t *testing.T) {
	f := newFixture(t)
	first := f.start(Job{})
	first.await("/readyz", http.StatusOK, "ok")
	servertest.Must(t, f.faults())

	const remedy = "its own kafka.group"
	f.config.Search.Prefix = servertest.NewIndices(t, servertest.Search).Prefix
	if err := f.faults(); err == nil || !strings.Contains(err.Error(), remedy) {
		t.Errorf("the check gave %v", err)
	}
	f.expectRunToFail(remedy)
	f.put(post("a", "Ana left."))
	f.awaitCommitted(1)
	f.expectDocuments("documents", "a")
}

func TestTheCheckTriesTheAdaptationFolderAndLeavesNothing(t *testing.T) {
	f, dir := newFixture(t), t.TempDir()
	f.config.Topics[0].Domain, f.config.Adapt.Dir = "forum", filepath.Join(dir, "state", "factmill")
	servertest.Must(t, f.faults())
	if left, _ := os.ReadDir(dir); len(left) > 0 {
		t.Errorf("the check left %v", left)
	}
	servertest.Must(t, os.WriteFile(filepath.Join(dir, "state"), nil, 0o600))
	if err := f.faults(); !strings.Contains(fmt.Sprint(err), "set adapt.dir") {
		t.Errorf("the check gave %v", err)
	}
}

func TestAMistypedTopicCreatesNoDeadLetterTopic(t *testing.T) {
	f := newFixture(t)
	f.config.Topics[0].Name = servertest.Name()
	f.expectRunToFail(f.config.Topics[0].Name)
	if f.broker.Replicas(f.config.Kafka.DeadLetterTopic) > 0 {
		t.Error("the topic was created, without a source whose replicas it could follow")
	}
}
