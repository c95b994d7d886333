package kafka

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strings"

	kafkago "github.com/segmentio/kafka-go"
)

// ErrNoTopic is behind the error for a topic that is not there.
var ErrNoTopic = errors.New("does not exist")

// Partition is one log of a topic.
type Partition struct {
	Topic string
	ID    int
}

func (p Partition) String() string { return fmt.Sprintf("%s/%d", p.Topic, p.ID) }

// partitionCounts has every topic that we may see. It can be a few seconds
// old, and asking never creates a topic.
func (c *Cluster) partitionCounts(ctx context.Context) (map[string]int, error) {
	reply, err := c.client.Metadata(ctx, &kafkago.MetadataRequest{})
	if err != nil {
		return nil, c.explain("list the topics", err)
	}
	counts := map[string]int{}
	for _, topic := range reply.Topics {
		if !topic.Internal && len(topic.Partitions) > 0 {
			counts[topic.Name] = len(topic.Partitions)
		}
	}
	return counts, nil
}

// Partitions lists the partitions of topics, and fails with ErrNoTopic if one is missing.
func (c *Cluster) Partitions(ctx context.Context, topics ...string) ([]Partition, error) {
	counts, err := c.partitionCounts(ctx)
	if err != nil {
		return nil, err
	}
	var partitions []Partition
	for _, topic := range topics {
		if counts[topic] == 0 {
			return nil, c.missing(topic, counts)
		}
		for id := range counts[topic] {
			partitions = append(partitions, Partition{topic, id})
		}
	}
	return partitions, nil
}

func (c *Cluster) missing(topic string, counts map[string]int) error {
	const shown = 20
	names := slices.Sorted(maps.Keys(counts))
	switch {
	case len(names) == 0:
		names = []string{"none"}
	case len(names) > shown:
		names = append(names[:shown], fmt.Sprintf("and %d more", len(counts)-shown))
	}
	hidden := ""
	if c.settings.SASL.Username != "" {
		hidden = ", or is hidden from " + c.settings.SASL.Username
	}
	return fmt.Errorf("topic %q %w on %s%s (topics there: %s)", topic, ErrNoTopic, c, hidden, strings.Join(names, ", "))
}

// Replicas returns the most replicas that a partition of any of these topics has. It is 0 if none exists.
func (c *Cluster) Replicas(ctx context.Context, topics ...string) (most int, err error) {
	reply, err := c.client.Metadata(ctx, &kafkago.MetadataRequest{})
	if err != nil {
		return 0, c.explain("list the topics", err)
	}
	for _, topic := range reply.Topics {
		if slices.Contains(topics, topic.Name) {
			for _, p := range topic.Partitions {
				most = max(most, len(p.Replicas))
			}
		}
	}
	return most, nil
}

// WarnIfFragile says so if a topic of ours would not outlive a broker's loss, and the source topics would.
func (c *Cluster) WarnIfFragile(ctx context.Context, topic string, sources []string) {
	own, _ := c.Replicas(ctx, topic)
	if wanted, _ := c.Replicas(ctx, sources...); own == 1 && wanted > 1 {
		slog.Warn("this topic has one replica, so losing its broker would stop the service: add replicas with kafka-reassign-partitions.sh",
			"topic", topic, "replicas_of_the_source_topics", wanted)
	}
}

// EnsureTopic creates a topic that is missing, with the given topic settings and the broker's
// default partitions. It gets as many replicas as the source topics, since brokers default to one.
func (c *Cluster) EnsureTopic(ctx context.Context, topic string, settings map[string]string, sources ...string) error {
	if _, err := c.Partitions(ctx, topic); !errors.Is(err, ErrNoTopic) {
		return err
	}
	return c.createTopic(ctx, topic, settings, sources, false)
}

func (c *Cluster) createTopic(ctx context.Context, topic string, settings map[string]string, sources []string, dryRun bool) error {
	const brokersDefault = -1
	request := kafkago.TopicConfig{Topic: topic, NumPartitions: brokersDefault, ReplicationFactor: brokersDefault}
	if replicas, err := c.Replicas(ctx, sources...); err != nil {
		return err
	} else if replicas > 1 {
		request.ReplicationFactor = replicas
	}
	for name, value := range settings {
		request.ConfigEntries = append(request.ConfigEntries, kafkago.ConfigEntry{ConfigName: name, ConfigValue: value})
	}
	client := *c.client
	if dryRun {
		client.Transport = dryRunTransport{c.transport}
	}
	reply, err := client.CreateTopics(ctx, &kafkago.CreateTopicsRequest{Topics: []kafkago.TopicConfig{request}, ValidateOnly: dryRun})
	if err == nil && !errors.Is(reply.Errors[topic], kafkago.TopicAlreadyExists) {
		err = reply.Errors[topic]
	}
	return c.explain(fmt.Sprintf("create topic %q", topic), err)
}
