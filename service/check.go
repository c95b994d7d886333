package service

import (
	"context"
	"fmt"
	"iter"

	"factmill/adapt"
	"factmill/config"
	"factmill/document"
	"factmill/ingest/kafka"
	"factmill/sinks/alert"
	"factmill/sinks/deadletter"
	"factmill/sinks/elastic"
)

// Finding is the result of one check: what was found, or else what is wrong.
type Finding struct {
	Subject string
	Found   string
	Err     error
}

// Check tests all that Run needs and changes nothing. It goes on after a fault,
// so that one run shows all there is to mend.
func Check(ctx context.Context, cfg config.Config, open func() (Model, error)) iter.Seq[Finding] {
	return func(yield func(Finding) bool) {
		more := true
		report := func(subject, found string, err error) { more = more && yield(Finding{subject, found, err}) }

		report("config", "valid", checkConfig(cfg))
		model, err := open()
		var schema document.Schema
		if err != nil {
			report("model", "", err)
		} else {
			schema = model.Schema()
			report("model", fmt.Sprintf("%s runs on %s", model.Version(), model.Device()), tryModel(ctx, cfg, model))
			if len(cfg.Watches) > 0 {
				report("watches", "the model gives their types; no webhook was called", alert.CheckTypes(cfg.Watches, schema))
			}
		}
		adapts := cfg.Adapt.Enabled && len(cfg.AdaptedDomains()) > 0
		if adapts {
			found, err := checkAdaptDir(cfg)
			report("adaptation", found, err)
		}
		checkKafka(ctx, cfg, report)

		sink, err := elastic.New(elastic.Options{Search: cfg.Search, Schema: schema, Topics: cfg.Topics})
		found := ""
		if err == nil {
			found, err = sink.Check(ctx)
		}
		if report("search", found, err); err == nil {
			found, err = sink.CheckIncidents(ctx)
			report("incidents", found, err)
			if adapts {
				found, err = sink.Indices().Models().Check(ctx)
				report("versions", found, err)
			}
			if len(cfg.Watches) > 0 {
				found, err = sink.Indices().Alerts().Check(ctx)
				report("alerts", found, err)
			}
		}
	}
}

func tryModel(ctx context.Context, cfg config.Config, model Model) error {
	return analyseAlone(ctx, cfg, Job{}.stageOptions(model), &document.Document{Body: "The police arrested a man in Porto on Monday."})
}

func checkAdaptDir(cfg config.Config) (found string, err error) {
	dir, err := cfg.AdaptDir()
	if err == nil {
		err = adapt.CheckWritable(dir)
	}
	if err != nil {
		return "", fmt.Errorf("%w: set adapt.dir to a folder that this user can write, or adapt.enabled to false", err)
	}
	return dir + " can be written", nil
}

func checkKafka(ctx context.Context, cfg config.Config, report func(subject, found string, err error)) {
	cluster, err := kafka.NewCluster(cfg.Kafka)
	if err != nil {
		report("kafka", "", err)
		return
	}
	defer cluster.Close()
	_, err = cluster.Partitions(ctx)
	if report("kafka", cluster.String()+" answers", err); err != nil {
		return
	}
	for _, topic := range cfg.Topics.Names() {
		partitions, lag, err := cluster.CheckRead(ctx, cfg.Kafka.Group, topic)
		if err == nil {
			err = cluster.CheckGroup(ctx, cfg.Kafka.Group, destination(cfg))
		}
		report("topic "+topic, fmt.Sprintf("group %s may read it (partitions: %d, lag: %d)", cfg.Kafka.Group, partitions, lag), err)
	}
	letters, outputs := deadletter.New(cluster, cfg.Kafka.DeadLetterTopic, cfg.Topics.Names()...), newOutputs(cluster, cfg)
	defer letters.Close()
	defer outputs.close()
	checkOwn := func(subject string, own *kafka.OwnTopic) {
		cluster.WarnIfFragile(ctx, own.Name, cfg.Topics.Names())
		found := " takes writes"
		exists, err := own.Check(ctx)
		if !exists {
			found = " will be created by `factmill run`"
		}
		report(subject, "topic "+own.Name+found, err)
	}
	checkOwn("dead letters", letters.OwnTopic)
	for _, output := range outputs.topics() {
		checkOwn("output", output.OwnTopic)
	}
}
