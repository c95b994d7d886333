// Package feed puts the documents in files on a Kafka topic.
package feed

import (
	"context"
	"fmt"
	"log/slog"

	"factmill/config"
	"factmill/ingest/files"
	"factmill/ingest/kafka"
	"factmill/ingest/record"
)

// Records are sent as soon as no more are waiting, so a slow pipe is not held up.
const (
	readAhead  = 64
	batchBytes = 1 << 20
)

// Counts says what became of the records.
type Counts struct {
	Sent int
	// Unusable were sent, but will become dead letters under the topic's present mapping.
	Unusable int
	// Failed could not be read, or were too large for the topic.
	Failed int
}

func (c Counts) String() string {
	text := fmt.Sprintf("%d sent", c.Sent)
	if c.Unusable > 0 {
		text += fmt.Sprintf(" (%d will become dead letters)", c.Unusable)
	}
	if c.Failed > 0 {
		text += fmt.Sprintf(", %d not sent", c.Failed)
	}
	return text
}

type line struct {
	files.Entry
	err error
}

// Files sends each record of the files unchanged, and logs those in trouble with
// their position. The key is the document's id, which keeps its edits in order
// and lets a tombstone name it.
func Files(ctx context.Context, cluster *kafka.Cluster, topic config.Topic, paths []string) (Counts, error) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	lines := make(chan line, readAhead)
	go read(ctx, paths, lines)

	f := feeder{producer: cluster.Producer(topic.Name), decoder: record.NewDecoder(topic), topic: topic.Name}
	defer f.producer.Close()
	for {
		select {
		case <-ctx.Done():
			return f.counts, ctx.Err()
		case next, open := <-lines:
			if !open {
				return f.counts, ctx.Err()
			}
			if f.add(next); len(lines) > 0 && f.size < batchBytes {
				continue
			}
			if err := f.flush(ctx); err != nil {
				return f.counts, err
			}
		}
	}
}

func read(ctx context.Context, paths []string, lines chan<- line) {
	defer close(lines)
	for _, path := range paths {
		for entry, err := range files.Open(path) {
			select {
			case lines <- line{entry, err}:
			case <-ctx.Done():
				return
			}
		}
	}
}

type feeder struct {
	producer *kafka.Producer
	decoder  *record.Decoder
	topic    string
	counts   Counts

	batch     []record.Record
	positions []string
	size      int
}

func (f *feeder) add(l line) {
	if l.err != nil {
		slog.Error("not sent", "cause", l.err)
		f.counts.Failed++
		return
	}
	if doc, err := f.decoder.Decode(l.Record); err != nil {
		slog.Warn("this record will become a dead letter", "at", l.Position(), "cause", err)
		f.counts.Unusable++
	} else {
		l.Key = []byte(doc.ID)
	}
	f.batch, f.positions, f.size = append(f.batch, l.Record), append(f.positions, l.Position()), f.size+len(l.Value)
}

func (f *feeder) flush(ctx context.Context) error {
	tooLarge, err := f.producer.Send(ctx, f.batch)
	if err != nil {
		return fmt.Errorf("stopped at %s: %w", f.positions[0], err)
	}
	for _, i := range tooLarge {
		slog.Error("not sent", "cause", fmt.Sprintf("%s: %s is more than topic %q takes: raise its max.message.bytes",
			f.positions[i], config.Size(len(f.batch[i].Value)), f.topic))
	}
	f.counts.Sent += len(f.batch) - len(tooLarge)
	f.counts.Failed += len(tooLarge)
	f.batch, f.positions, f.size = nil, nil, 0
	return nil
}
