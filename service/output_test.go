//go:build servers

package service

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"maps"
	"strings"
	"testing"
	"time"

	kafkago "github.com/segmentio/kafka-go"

	"factmill/config"
	"factmill/deploy/local/servertest"
	"factmill/incidents"
	"factmill/ingest/kafka"
	"factmill/ingest/selection"
	"factmill/sinks/deadletter"
	"factmill/sinks/elastic"
	"factmill/sinks/topic"
)

// compacted returns what a topic will hold after its compaction, and counts its messages.
func (f *fixture) compacted(topic string) (values map[string]string, messages int) {
	f.t.Helper()
	cluster, err := kafka.NewCluster(config.Kafka{Brokers: []string{f.broker.Addr.String()}})
	servertest.Must(f.t, err)
	defer cluster.Close()
	values = map[string]string{}
	servertest.Must(f.t, cluster.Unread(f.t.Context(), servertest.Name(), topic, func(r kafka.Stored) error {
		if values[string(r.Key)] = string(r.Value); r.Value == nil {
			delete(values, string(r.Key))
		}
		messages++
		return nil
	}))
	return values, messages
}

// expectMirrored wants the live documents in the output topic, under their identities, and nothing else.
func (f *fixture) expectMirrored(step string) (messages int) {
	f.t.Helper()
	values, messages := f.compacted(f.config.Output.Topic)
	got, want := map[string]string{}, map[string]string{}
	for key, value := range values {
		var line struct{ Topic, Text, Model string }
		servertest.Must(f.t, json.Unmarshal([]byte(value), &line))
		got[key] = fmt.Sprint(line.Topic, line.Text, line.Model)
	}
	rows := f.indices.Rows("documents", "")
	for _, row := range rows {
		want[fmt.Sprint(row["sync"].(map[string]any)["identity"])] = fmt.Sprint(row["topic"], row["text"], row["model"])
	}
	if !maps.Equal(got, want) || len(want) != len(rows) {
		f.t.Errorf("%s: the output topic holds\n%v\nwant %d documents\n%v", step, got, len(rows), want)
	}
	return messages
}

func TestAnErasureReachesTheOutputTopic(t *testing.T) {
	f := newFixture(t)
	f.config.Output.Topic = f.broker.Reserve()
	f.put(`{"id": "a", "author": "kim", "text": "Ana left."}`, post("b", "Bo left."))
	f.run(Job{}, Counts{Indexed: 2})
	settings, err := f.broker.DescribeConfigs(t.Context(), &kafkago.DescribeConfigsRequest{Resources: []kafkago.DescribeConfigRequestResource{
		{ResourceType: kafkago.ResourceTypeTopic, ResourceName: f.config.Output.Topic, ConfigNames: []string{"cleanup.policy"}},
	}})
	if servertest.Must(t, err); settings.Resources[0].ConfigEntries[0].ConfigValue != "compact" {
		t.Errorf("the topic has %+v", settings.Resources)
	}

	unreachable := Eraser{Config: f.config, Indices: f.open(), Selection: selection.Selection{Authors: []string{"kim"}}}
	unreachable.Config.Kafka.Brokers = []string{fmt.Sprint("127.0.0.1:", servertest.FreePort(t))}
	if err := unreachable.Documents(t.Context(), nil); !strings.Contains(fmt.Sprint(err), "nothing was erased") {
		t.Errorf("without Kafka: %v", err)
	}
	f.erase(unreachable.Selection, 1, 0)
	f.expectDocuments("documents", "b")
	f.expectMirrored("after the erasure")
	f.runToEnd(Job{Since: time.Unix(1, 0)})
	f.expectMirrored("after a backfill")
}

func TestADocumentThatIsTooLargeToPublishIsReplayed(t *testing.T) {
	f := newFixture(t)
	f.config.Output.Topic = f.broker.Topic(1, "max.message.bytes", "2000")
	long := "Ana left."
	for range 300 {
		long += " The code is " + rand.Text() + "."
	}
	f.put(post("a", "Ana came."), post("a", long), post("b", long), post("b", "Bo left."), post("c", "Cy left."))
	if counts := f.runToEnd(Job{}); counts[DeadLetter] == 0 || f.letters()[1].Stage != deadletter.Publish {
		t.Fatalf("got %v and the letters %v", counts, f.letters())
	}
	f.awaitCommitted(5)
	f.expectDocuments("documents", "a", "b", "c")
	values, _ := f.compacted(f.config.Output.Topic)
	if all := fmt.Sprint(values); len(values) != 3 || strings.Count(all, `"omitted":true`) != 1 || strings.Contains(all, "Ana came") {
		t.Errorf("the topic holds %s", all)
	}

	_, err := f.broker.AlterConfigs(t.Context(), &kafkago.AlterConfigsRequest{Resources: []kafkago.AlterConfigRequestResource{{
		ResourceType: kafkago.ResourceTypeTopic, ResourceName: f.config.Output.Topic,
		Configs: []kafkago.AlterConfigRequestConfig{{Name: "max.message.bytes", Value: "1000000"}},
	}}})
	servertest.Must(t, err)
	servertest.Eventually(t, func() error {
		if f.runToEnd(Job{Replay: true})[DeadLetter] > 0 {
			return fmt.Errorf("the letters are %v", f.letters())
		}
		return nil
	})
	f.expectMirrored("after the replay")
}

func TestAnOffsetWaitsForTheOutputTopic(t *testing.T) {
	f := newFixture(t)
	f.config.Output.Topic = f.broker.Topic(1, "max.message.bytes", "10")
	f.put(post("a", "Ana left."))
	f.start(Job{}).await("/readyz", 503, "raise its max.message.bytes")
	f.expectDocuments("documents", "a")
	if got := f.broker.Committed(f.config.Kafka.Group, f.topic, 0); got > 0 {
		t.Errorf("offset %d is committed", got)
	}
	f.broker.Delete(f.config.Output.Topic)
	f.awaitCommitted(1)
	f.expectMirrored("once the topic is made anew")
}

func TestAnOutputTopicMustHaveNoOtherUse(t *testing.T) {
	f := newFixture(t)
	f.config.Output.IncidentsTopic = "incidents"
	for _, name := range []string{f.topic, f.config.Kafka.DeadLetterTopic, f.config.ErasureTopic(), "incidents"} {
		f.config.Output.Topic = name
		if _, err := New(f.config, f.model, Job{}); !strings.Contains(fmt.Sprint(err), "name another") {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestIncidentsArePublishedUnderTheirIDs(t *testing.T) {
	f := newFixture(t)
	f.config.Output.IncidentsTopic = f.broker.Topic(2, "max.message.bytes", "2000")
	cluster, err := kafka.NewCluster(f.config.Kafka)
	servertest.Must(t, err)
	defer cluster.Close()
	output := topic.NewIncidents(cluster, f.config)
	defer output.Close()
	servertest.Must(t, output.Prepare(t.Context()))
	large := incidents.Incident{ID: "large"}
	for range 500 {
		large.Documents = append(large.Documents, incidents.Source{ID: rand.Text()})
	}
	servertest.Must(t, output.Send(t.Context(), []incidents.Incident{{ID: "a"}, {ID: "b"}}, nil))
	servertest.Must(t, output.Send(t.Context(), []incidents.Incident{large}, []string{"a"}))
	values, _ := f.compacted(f.config.Output.IncidentsTopic)
	if len(values) != 2 || values["b"] == "" || !strings.Contains(values["large"], large.Documents[0].ID) {
		t.Errorf("the topic holds %v", values)
	}
}

func TestAPromotionTakesWhatItDropsOffTheOutputTopic(t *testing.T) {
	f := newFixture(t)
	f.config.Output.Topic = f.broker.Reserve()
	f.send(f.topic, time.Now(), sent{value: post("old", "Ana left."), at: -2 * time.Hour}, sent{value: post("new", "Bo left.")})
	f.runToEnd(Job{})
	f.config.Search.Generation = "2"
	f.run(Job{Since: time.Now().Add(-time.Hour)}, Counts{Indexed: 1})
	_, err := Promote(t.Context(), f.config, f.open(), elastic.Promotion{Generation: "2", DropMissing: true})
	servertest.Must(t, err)
	f.expectDocuments("documents", "new")
	f.expectMirrored("after the promotion")
}

func TestDocumentsKeepTheirKeysInANewGeneration(t *testing.T) {
	f := newFormat1Fixture(t)
	f.config.Output.Topic = f.broker.Topic(1)
	f.runToEnd(Job{Reanalysis: &Reanalysis{}})
	edit := sent{value: `{"id": 7, "url": "https://a.example/7", "text": "Edit"}`}
	f.deliver(100, sent{value: `{"id": 7, "text": "First"}`}, edit)

	f.config.Search.Generation = "2"
	f.deliver(0, format1Records(t)[:19]...)
	f.deliver(101, edit) // Kafka no longer has the first version, which named no site.
	f.promote("2")
	f.left("")
	servertest.Must(t, f.open().Drop(t.Context(), "1"))
	eraser := Eraser{Config: f.config, Indices: f.open(), Selection: selection.Selection{Before: time.Now()}}
	servertest.Must(t, eraser.Documents(t.Context(), func(elastic.Match) {}))
	f.expectDocuments("documents")
	f.expectMirrored("after erasing all")
}
