package kafka

import (
	"context"
	"errors"
	"fmt"

	"github.com/cenkalti/backoff/v4"

	"factmill/ingest/record"
)

// OwnTopic is a topic that factmill writes, and creates if it is missing. It is safe for concurrent use.
type OwnTopic struct {
	Name string

	cluster  *Cluster
	key      string
	settings map[string]string
	sources  []string
	producer *Producer
	failures Failures
}

// OwnTopic does not contact the cluster. Errors name the config's key for the topic.
// A new topic gets the given settings, and the replicas of the sources.
func (c *Cluster) OwnTopic(key, name string, settings map[string]string, sources []string) *OwnTopic {
	return &OwnTopic{Name: name, cluster: c, key: key, settings: settings, sources: sources, producer: c.Producer(name)}
}

// Close releases the topic's producer.
func (t *OwnTopic) Close() { t.producer.Close() }

// Ready returns what a write is waiting for, if one is.
func (t *OwnTopic) Ready() error { return t.failures.LastingFor(0) }

// Check tests the permission to write to the topic, or to create it. It changes nothing.
func (t *OwnTopic) Check(ctx context.Context) (exists bool, err error) {
	exists, err = t.cluster.CheckWrite(ctx, t.Name, t.settings, t.sources...)
	switch {
	case isDenied(err) && exists:
		err = fmt.Errorf("%w: it takes Write on that topic", err)
	case isDenied(err):
		err = fmt.Errorf("%w: it takes Write on that topic, and Create unless you create it yourself", err)
	}
	return exists, err
}

// Prepare creates the topic if it is missing, and makes sure that we may write
// to it. It waits for a cluster that is down, and fails on wrong settings.
func (t *OwnTopic) Prepare(ctx context.Context) error {
	return backoff.Retry(func() error {
		if _, err := t.cluster.Partitions(ctx, t.Name); errors.Is(err, ErrNoTopic) {
			// A mistyped source must not leave a topic with too few replicas behind.
			if _, err := t.cluster.Partitions(ctx, t.sources...); errors.Is(err, ErrNoTopic) {
				return backoff.Permanent(err)
			}
		}
		err := t.cluster.EnsureTopic(ctx, t.Name, t.settings, t.sources...)
		if err == nil {
			_, err = t.Check(ctx)
		}
		if IsMisconfigured(err) {
			return backoff.Permanent(fmt.Errorf("%s: %w", t.key, err))
		}
		t.failures.Set("prepare "+t.key, err)
		return err
	}, BackOffUntilDone(ctx))
}

// Send is a Producer's Send.
type Send func(records []record.Record) (tooLarge []int, err error)

// Write repeats an attempt until it succeeds or ctx ends, so a record may be stored twice.
func (t *OwnTopic) Write(ctx context.Context, attempt func(Send) error) error {
	return backoff.Retry(func() error {
		err := t.cluster.EnsureTopic(ctx, t.Name, t.settings, t.sources...)
		if err == nil {
			err = attempt(func(records []record.Record) ([]int, error) { return t.producer.Send(ctx, records) })
		}
		if ctx.Err() == nil {
			t.failures.Set("write to "+t.key, err)
		}
		return err
	}, BackOffUntilDone(ctx))
}
