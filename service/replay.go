package service

import (
	"context"
	"errors"
	"fmt"
	"log/slog"

	"github.com/cenkalti/backoff/v4"

	"factmill/config"
	"factmill/ingest/kafka"
	"factmill/internal/channels"
	"factmill/sinks/deadletter"
)

// Waiting visits the dead letters that a replay would take now.
func Waiting(ctx context.Context, cfg config.Config, visit func(deadletter.Letter) error) error {
	cluster, err := kafka.NewCluster(cfg.Kafka)
	if err != nil {
		return err
	}
	defer cluster.Close()
	err = cluster.Unread(ctx, Job{Replay: true}.source(cfg).Group, cfg.Kafka.DeadLetterTopic, func(r kafka.Stored) error {
		if letter, ok := parseLetter(r); ok {
			return visit(letter)
		}
		return nil
	})
	if errors.Is(err, kafka.ErrNoTopic) && cfg.Kafka.SASL.Username == "" { // With a login, it may only be hidden.
		return nil
	}
	return err
}

func parseLetter(r kafka.Stored) (deadletter.Letter, bool) {
	letter, err := deadletter.Parse(r.Value)
	if err != nil {
		slog.Error("left a record alone", "topic", r.Topic, "partition", r.Partition, "offset", r.Offset, "cause", err)
	}
	return letter, err == nil
}

// unwrap puts the record that a dead letter stands for into d, or else disposes of d.
func (s *Service) unwrap(ctx context.Context, d *delivery, failures chan<- failure) bool {
	letter, ok := parseLetter(d.message.Stored)
	if !ok {
		s.finish(d, Unreadable)
		return false
	}
	if d.original = letter.Original(); !letter.Omitted {
		return true
	}
	original, err := s.fetchOriginal(ctx, letter)
	if err != nil {
		channels.Send(ctx, failures, failure{d, letter.Failed(deadletter.Decode, err)})
		return false
	}
	d.original = original
	return true
}

func (s *Service) fetchOriginal(ctx context.Context, letter deadletter.Letter) (kafka.Stored, error) {
	return backoff.RetryWithData(func() (kafka.Stored, error) {
		original, err := s.cluster.Get(ctx, letter.Origin(), letter.Offset)
		if err == nil && original.Size() != letter.Size { // The topic was created anew.
			err = fmt.Errorf("the record at offset %d of %s %w", letter.Offset, letter.Origin(), kafka.ErrGone)
		}
		if errors.Is(err, kafka.ErrGone) || kafka.IsMisconfigured(err) {
			err = backoff.Permanent(err)
		}
		return original, err
	}, kafka.BackOffUntilDone(ctx))
}
