package deadletter

import (
	"context"
	"errors"
	"fmt"

	"factmill/ingest/kafka"
	"factmill/ingest/record"
)

// Purge is a set of letters to take off the topic. Kafka can only cut off the
// start of a partition, so the waiting letters before the last of them move to its end.
type Purge struct {
	sink   *Sink
	erased func(Letter) bool
	// starts is each partition's first offset, and cuts the one after its last erased letter.
	starts, cuts map[kafka.Partition]int64
	// Letters are those that go, without their bytes.
	Letters []Letter
}

// PlanPurge finds the letters that are erased, whether they were replayed or not. It changes nothing.
func (s *Sink) PlanPurge(ctx context.Context, erased func(Letter) bool) (*Purge, error) {
	starts, ends, err := s.cluster.Bounds(ctx, s.Name)
	purge := &Purge{sink: s, erased: erased, starts: starts, cuts: map[kafka.Partition]int64{}}
	if errors.Is(err, kafka.ErrNoTopic) {
		return purge, nil
	} else if err != nil {
		return nil, err
	}
	for p, end := range ends {
		err := s.cluster.Read(ctx, p, starts[p], end, func(r kafka.Stored) error {
			if letter, err := Parse(r.Value); err == nil && erased(letter) {
				purge.Letters, purge.cuts[p] = append(purge.Letters, letter.withoutBytes()), r.Offset+1
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return purge, nil
}

// Run removes the letters. Those before them that the replay group has taken go
// too. If it is interrupted, no waiting letter is lost, but some may be there twice.
func (purge *Purge) Run(ctx context.Context, replayGroup string) error {
	s := purge.sink
	for p, cut := range purge.cuts {
		if err := s.cluster.DeleteBefore(ctx, p, purge.starts[p]); err != nil { // This only tests that we may.
			return err
		}
		waiting, err := s.cluster.FirstUnread(ctx, replayGroup, p)
		if err != nil {
			return err
		}
		if err := purge.moveOthers(ctx, p, waiting, cut); err != nil {
			return err
		}
		if err := s.cluster.DeleteBefore(ctx, p, cut); err != nil {
			return err
		}
		if waiting < cut {
			// If a replay is running this fails, and the next one merely reports a gap.
			_ = s.cluster.MoveIdleGroup(ctx, replayGroup, p, cut)
		}
	}
	return nil
}

func (purge *Purge) moveOthers(ctx context.Context, p kafka.Partition, start, end int64) error {
	const batchBytes = 4 << 20
	producer := purge.sink.cluster.Producer(p.Topic)
	defer producer.Close()
	var batch []record.Record
	size := 0
	flush := func() error {
		tooLarge, err := producer.Send(ctx, batch)
		if batch, size = nil, 0; len(tooLarge) > 0 {
			return fmt.Errorf("topic %q no longer takes some of its letters: raise its max.message.bytes", p.Topic)
		}
		return err
	}
	err := purge.sink.cluster.Read(ctx, p, start, end, func(r kafka.Stored) error {
		if letter, err := Parse(r.Value); err == nil && purge.erased(letter) {
			return nil
		}
		if batch, size = append(batch, r.Record), size+len(r.Value); size < batchBytes {
			return nil
		}
		return flush()
	})
	if err != nil {
		return err
	}
	return flush()
}
