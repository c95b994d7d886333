package service

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"

	"factmill/document"
	"factmill/ingest/kafka"
	"factmill/ingest/record"
	"factmill/internal/channels"
	"factmill/sinks"
	"factmill/sinks/deadletter"
	"factmill/sinks/topic"
	"factmill/stages"
)

const (
	// failureBatch is the most dead letters that wait, and that are written together.
	failureBatch = 16
	// heldBytes bounds the records that are kept in case they become dead
	// letters. The stages bound text, which may be a small part of a record.
	heldBytes = 64 << 20
)

// delivery is the acknowledgement that travels beside a document.
type delivery struct {
	message *kafka.Message
	// original is the message's own record, or the one that its dead letter stands for.
	original kafka.Stored
	held     int64
}

type failure struct {
	delivery *delivery
	letter   deadletter.Letter
}

// decode is one goroutine and the runner keeps the order of related documents, so a
// tombstone or an edit cannot overtake the record that it follows.
func (s *Service) decode(ctx context.Context, messages <-chan *kafka.Message, decoded chan<- stages.Item[*delivery], failures chan<- failure) {
	for message := range channels.Receive(ctx, messages) {
		s.progress.begin()
		d := &delivery{message: message, original: message.Stored}
		if s.job.Replay && !s.unwrap(ctx, d, failures) {
			continue
		}
		if d.held = min(int64(len(d.original.Key)+len(d.original.Value)), heldBytes); s.held.Acquire(ctx, d.held) != nil {
			return
		}
		doc, err := s.read(d.original.Record)
		if err == nil {
			doc.Position = d.original.Position()
		}
		switch {
		case errors.Is(err, record.ErrNoDocument):
			s.finish(d, Skipped)
		case err != nil:
			channels.Send(ctx, failures, d.failed(deadletter.Decode, err))
		case !doc.Deleted && s.erasures.Covers(doc):
			channels.Send(ctx, decoded, stages.Item[*delivery]{Document: asDeletion(doc), Ack: d})
		case s.skip.Load().drops(doc):
			s.finish(d, Skipped)
		default:
			channels.Send(ctx, decoded, stages.Item[*delivery]{Document: doc, Ack: d})
		}
	}
}

// read turns a panic into the record's own error, or that record would crash every replica in turn.
func (s *Service) read(r record.Record) (doc *document.Document, err error) {
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("the decoder crashed on this record, which is a bug in factmill: %v", fault)
		}
	}()
	return record.NewDecoder(s.config.Topics.Named(r.Topic)).Decode(r)
}

func (s *Service) route(ctx context.Context, analysed <-chan stages.Item[*delivery], writes chan<- sinks.Item, failures chan<- failure) {
	for item := range analysed {
		switch d := item.Ack; {
		case d.message.Revoked():
			s.release(d)
		case item.Err != nil:
			channels.Send(ctx, failures, d.failed(deadletter.Analyse, item.Err))
		default:
			channels.Send(ctx, writes, sinks.Item{Document: item.Document, Ack: func(err error) {
				switch {
				case errors.Is(err, topic.ErrTooLarge):
					channels.Send(ctx, failures, d.failed(deadletter.Publish, err))
				case err != nil:
					channels.Send(ctx, failures, d.failed(deadletter.Index, err))
				default:
					s.finish(d, outcomeOf(item.Document))
				}
			}})
		}
	}
}

func outcomeOf(doc *document.Document) Outcome {
	if doc.Deleted {
		return Deleted
	}
	return Indexed
}

func (d *delivery) failed(stage deadletter.Stage, cause error) failure {
	return failure{d, deadletter.For(d.original).Failed(stage, cause)}
}

// writeDeadLetters writes the failures that are waiting as one batch.
func (s *Service) writeDeadLetters(ctx context.Context, failures <-chan failure) {
	for first := range channels.Receive(ctx, failures) {
		batch := []failure{first}
		for range len(failures) {
			batch = append(batch, <-failures)
		}
		batch = slices.DeleteFunc(batch, s.skipIfErased)
		letters := make([]deadletter.Letter, len(batch))
		for i, f := range batch {
			letters[i] = f.letter
		}
		if s.letters.Write(ctx, letters) != nil {
			return
		}
		for _, f := range batch {
			l := f.letter
			slog.Warn("dead letter", "topic", l.Topic, "partition", l.Partition, "offset", l.Offset, "stage", l.Stage, "cause", l.Cause)
			s.tally.deadLetters.WithLabelValues(string(l.Stage)).Inc()
			s.finish(f.delivery, DeadLetter)
		}
	}
}

// finish is the only way to a committed offset.
func (s *Service) finish(d *delivery, outcome Outcome) {
	s.tally.add(d.original.Topic, outcome)
	s.release(d)
}

func (s *Service) release(d *delivery) {
	d.message.Done()
	s.held.Release(d.held)
	s.progress.end()
}
