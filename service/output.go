package service

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"factmill/config"
	"factmill/document"
	"factmill/ingest/kafka"
	"factmill/sinks"
	"factmill/sinks/topic"
	"factmill/stages"
)

// checkOutputs refuses an output topic that has another use.
func checkOutputs(cfg config.Config) error {
	taken := []string{cfg.Kafka.DeadLetterTopic, cfg.ErasureTopic()}
	for _, o := range []struct{ key, name string }{{"output.topic", cfg.Output.Topic}, {"output.incidents_topic", cfg.Output.IncidentsTopic}} {
		switch {
		case o.name == "":
		case slices.Contains(cfg.Topics.Names(), o.name):
			return fmt.Errorf("%s %q is also among the topics, so its results would circle for ever: name another", o.key, o.name)
		case slices.Contains(taken, o.name):
			return fmt.Errorf("%s %q also carries other records: name another", o.key, o.name)
		}
		taken = append(taken, o.name)
	}
	return nil
}

// outputs are the topics that get results. Each is nil unless it is configured.
type outputs struct {
	documents *topic.Documents
	incidents *topic.Incidents
}

func newOutputs(cluster *kafka.Cluster, cfg config.Config) outputs {
	return outputs{topic.NewDocuments(cluster, cfg), topic.NewIncidents(cluster, cfg)}
}

func (o outputs) topics() (all []*topic.Topic) {
	if o.documents != nil {
		all = append(all, o.documents.Topic)
	}
	if o.incidents != nil {
		all = append(all, o.incidents.Topic)
	}
	return all
}

func (o outputs) follower() sinks.Follower {
	if o.documents == nil {
		return nil
	}
	return o.documents
}

func (o outputs) prepare(ctx context.Context) error {
	for _, t := range o.topics() {
		if err := t.Prepare(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (o outputs) ready() (waiting error) {
	for _, t := range o.topics() {
		waiting = errors.Join(waiting, t.Ready())
	}
	return waiting
}

func (o outputs) close() {
	for _, t := range o.topics() {
		t.Close()
	}
}

// impatient is the output for a command, which gives up where the service would wait.
type impatient struct{ *topic.Documents }

// openImpatient fails unless output.topic takes writes.
func openImpatient(ctx context.Context, cfg config.Config) (output impatient, closeOutput func(), err error) {
	if err := checkOutputs(cfg); err != nil {
		return output, nil, err
	}
	cluster, err := kafka.NewCluster(cfg.Kafka)
	if err != nil {
		return output, nil, err
	}
	output.Documents = topic.NewDocuments(cluster, cfg)
	closeOutput = func() {
		output.Close()
		cluster.Close()
	}
	if _, err := output.Check(ctx); err != nil {
		closeOutput()
		return output, nil, err
	}
	return output, closeOutput, nil
}

func (f impatient) Follow(ctx context.Context, changes []*sinks.Change) error {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	if err := f.Documents.Follow(ctx, changes); err != nil {
		return fmt.Errorf("output.topic lacks some tombstones; run this command again: %w", errors.Join(err, f.Ready()))
	}
	return nil
}

// analyseAlone takes one document through a runner of its own.
func analyseAlone(ctx context.Context, cfg config.Config, options stages.Options, doc *document.Document) error {
	runner, err := stages.New(cfg, options)
	if err != nil {
		return err
	}
	in := make(chan stages.Item[struct{}], 1)
	in <- stages.Item[struct{}]{Document: doc}
	close(in)
	for item := range stages.Run(ctx, runner, in) {
		err = item.Err
	}
	return errors.Join(runner.Err(), err, ctx.Err())
}
