//go:build servers

package kafka

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/testutil"
	kafkago "github.com/segmentio/kafka-go"

	"factmill/config"
	"factmill/deploy/local/servertest"
)

func testSettings() config.Kafka {
	settings := config.Default().Kafka
	settings.Brokers, settings.SessionTimeout = []string{servertest.Broker}, 10*time.Second
	return settings
}

func testCluster(t *testing.T) *Cluster { return clusterWith(t, testSettings()) }

func clusterWith(t *testing.T, settings config.Kafka) *Cluster {
	t.Helper()
	cluster, err := NewCluster(settings)
	servertest.Must(t, err)
	t.Cleanup(cluster.Close)
	return cluster
}

// member is a running consumer.
type member struct {
	*Consumer
	t        *testing.T
	out      chan *Message
	cancel   func()
	returned chan struct{}
}

func join(t *testing.T, options Options) *member { return joinWith(t, testSettings(), options) }

func joinWith(t *testing.T, settings config.Kafka, options Options) *member {
	t.Helper()
	ctx, cancel := context.WithCancel(context.Background())
	m := &member{clusterWith(t, settings).Consumer(options), t, make(chan *Message), cancel, make(chan struct{})}
	servertest.Must(t, m.Prepare(ctx))
	go func() {
		defer close(m.returned)
		if err := m.Run(ctx, m.out); err != nil {
			t.Error(err)
		}
	}()
	t.Cleanup(m.stop)
	return m
}

func (m *member) stop() {
	m.cancel()
	<-m.returned
}

// next returns nil once Run has returned.
func (m *member) next() *Message {
	m.t.Helper()
	select {
	case message := <-m.out:
		return message
	case <-m.returned:
	case <-time.After(2 * time.Minute):
		m.t.Fatal("no message came")
	}
	return nil
}

// expect finishes the next messages, which must have these values, in order.
func (m *member) expect(values ...string) {
	m.t.Helper()
	for _, want := range values {
		message := m.next()
		if message == nil || string(message.Value) != want {
			m.t.Fatalf("got %+v, want the value %q", message, want)
		}
		message.Done()
	}
}

// rest finishes messages until Run returns, and sorts their values.
func (m *member) rest() (values []string) {
	m.t.Helper()
	for message := m.next(); message != nil; message = m.next() {
		values = append(values, string(message.Value))
		message.Done()
	}
	slices.Sort(values)
	return values
}

func setUp(t *testing.T, partitions int) (broker *servertest.Kafka, topic string, options Options) {
	t.Parallel()
	broker = servertest.NewKafka(t, servertest.Broker)
	topic = broker.Topic(partitions)
	return broker, topic, Options{Group: servertest.Name(), Topics: []string{topic}}
}

func TestCommitsOnlyTheFinishedPrefix(t *testing.T) {
	broker, topic, options := setUp(t, 1)
	broker.Put(topic, 0, servertest.Values("a", "b", "c", "d")...)
	m := join(t, options)
	m.expect("a")
	slow := m.next()
	m.expect("c", "d")
	broker.AwaitCommitted(options.Group, topic, 0, 1)
	time.Sleep(3 * commitInterval)
	if got := broker.Committed(options.Group, topic, 0); got != 1 {
		t.Fatalf("committed %d while offset 1 was unfinished", got)
	}
	slow.Done()
	broker.AwaitCommitted(options.Group, topic, 0, 4)
}

func TestStoppingWaitsForWhatWasSent(t *testing.T) {
	broker, topic, options := setUp(t, 1)
	broker.Put(topic, 0, servertest.Values("a", "b", "never taken")...)
	m := join(t, options)
	first, second := m.next(), m.next()
	m.cancel()
	time.Sleep(commitInterval)
	first.Done()
	broker.AwaitCommitted(options.Group, topic, 0, 1)
	second.Done()
	m.stop()
	if got := broker.Committed(options.Group, topic, 0); got != 2 {
		t.Errorf("committed %d, want 2", got)
	}
}

func TestALateAcknowledgementCommitsNothing(t *testing.T) {
	broker, topic, options := setUp(t, 1)
	broker.Put(topic, 0, servertest.Values("a")...)
	first := join(t, options)
	late := first.next()
	second := join(t, options)

	var again *Message
	select {
	case again = <-first.out:
	case again = <-second.out:
	case <-time.After(2 * time.Minute):
		t.Fatal("the unfinished record did not come again")
	}
	if !late.Revoked() || again.Revoked() {
		t.Errorf("revoked: the old message %v, the new one %v", late.Revoked(), again.Revoked())
	}
	late.Done()
	time.Sleep(3 * commitInterval)
	if got := broker.Committed(options.Group, topic, 0); got > 0 {
		t.Errorf("an acknowledgement from an ended assignment committed %d", got)
	}
	again.Done()
	broker.AwaitCommitted(options.Group, topic, 0, 1)
}

func TestAMissingTopicIsNamedAndNotCreated(t *testing.T) {
	_, topic, options := setUp(t, 1)
	options.Topics = append(options.Topics, topic+"-typo")
	for range 2 {
		err := testCluster(t).Consumer(options).Prepare(t.Context())
		if !errors.Is(err, ErrNoTopic) || !strings.Contains(err.Error(), `-typo" does not exist on `+servertest.Broker+` (topics there: `) {
			t.Fatalf("got %v", err)
		}
	}
}

func TestAddedPartitionsAreReadFromTheirStart(t *testing.T) {
	broker, topic, options := setUp(t, 1)
	options.Latest = true
	broker.Put(topic, 0, servertest.Values("before the start")...)
	m := join(t, options)
	broker.Put(topic, 0, servertest.Values("a")...)
	m.expect("a")
	broker.Grow(topic, 2)
	broker.Put(topic, 1, servertest.Values("b")...)
	m.expect("b")
}

func TestADeletedTopicLeavesTheOthersFlowing(t *testing.T) {
	broker, kept, options := setUp(t, 1)
	deleted := broker.Topic(1)
	options.Topics = append(options.Topics, deleted)
	m := join(t, options)
	servertest.Eventually(t, m.Ready)

	broker.Delete(deleted)
	servertest.Eventually(t, func() error {
		if g := m.current.Load(); g == nil || len(g.topics) != 1 {
			return errors.New("the deleted topic is still subscribed to")
		}
		return nil
	})
	if err := m.Ready(); !errors.Is(err, ErrNoTopic) {
		t.Errorf("readiness: %v", err)
	}
	broker.Put(kept, 0, servertest.Values("a")...)
	m.expect("a")

	broker.Create(deleted, 1) // This fails if the consumer has created it.
	broker.Put(deleted, 0, servertest.Values("b")...)
	m.expect("b")
}

func TestOffsetsOutsideTheLogAreReported(t *testing.T) {
	broker, topic, options := setUp(t, 2)
	broker.Put(topic, 0, servertest.Values("read", "expired", "expired", "a")...)
	broker.Put(topic, 1, servertest.Values("b")...)
	broker.Committed(options.Group, topic, 0)
	_, err := broker.OffsetCommit(t.Context(), &kafkago.OffsetCommitRequest{
		GroupID: options.Group, GenerationID: -1,
		Topics: map[string][]kafkago.OffsetCommit{topic: {{Partition: 0, Offset: 1}, {Partition: 1, Offset: 500}}},
	})
	servertest.Must(t, err)
	deleteBefore(t, topic, 3)

	options.UntilEnd = true
	m := join(t, options)
	if got := m.rest(); !slices.Equal(got, []string{"a", "b"}) {
		t.Errorf("got %q", got)
	}
	expired, rewinds := testutil.ToFloat64(m.metrics.expired), testutil.ToFloat64(m.metrics.rewinds)
	if expired != 2 || rewinds != 1 {
		t.Errorf("counted %v expired records and %v rewinds, want 2 and 1", expired, rewinds)
	}
	broker.AwaitCommitted(options.Group, topic, 1, 1)
}

func TestReadsFromATimeToTheEndAndResumes(t *testing.T) {
	broker, topic, options := setUp(t, 3) // The last stays empty.
	since := time.Now().Add(-time.Hour)
	old := kafkago.Message{Value: []byte("old"), Time: since.Add(-time.Second)}
	broker.Put(topic, 0, old, kafkago.Message{Value: []byte("a"), Time: since}, kafkago.Message{Value: []byte("b")})
	broker.Put(topic, 1, old)
	options.Since, options.UntilEnd = since, true

	m := join(t, options)
	broker.Put(topic, 0, servertest.Values("after the end")...)
	if got := m.rest(); !slices.Equal(got, []string{"a", "b"}) {
		t.Errorf("got %q", got)
	}
	if got := join(t, options).rest(); !slices.Equal(got, []string{"after the end"}) {
		t.Errorf("the second run got %q", got)
	}
}

func TestTwoMembersReachTheEndTogether(t *testing.T) {
	broker, topic, options := setUp(t, 4)
	options.UntilEnd = true
	for p := range 4 {
		broker.Put(topic, p, servertest.Values(fmt.Sprint(p))...)
	}
	var members sync.WaitGroup
	for _, m := range []*member{join(t, options), join(t, options)} {
		members.Go(func() {
			m.rest()
			for p := range 4 {
				if broker.Committed(options.Group, topic, p) != 1 {
					t.Errorf("a member returned before partition %d was through", p)
				}
			}
		})
	}
	members.Wait()
}

func TestLagGrowsWhileTheReceiverHoldsBack(t *testing.T) {
	broker, topic, options := setUp(t, 1)
	registry := prometheus.NewRegistry()
	options.Metrics = registry
	broker.Put(topic, 0, kafkago.Message{Value: []byte("a"), Time: time.Now().Add(-time.Hour)}, kafkago.Message{Value: []byte("b")})
	m := join(t, options)
	awaitLag := func(records, leastSeconds, mostSeconds float64) {
		t.Helper()
		servertest.Eventually(t, func() error {
			families, err := registry.Gather()
			got := map[string]float64{"factmill_kafka_lag_records": -1}
			for _, family := range families {
				got[family.GetName()] = family.GetMetric()[0].GetGauge().GetValue()
			}
			if seconds := got["factmill_kafka_lag_seconds"]; got["factmill_kafka_lag_records"] != records || seconds < leastSeconds || seconds > mostSeconds {
				return fmt.Errorf("metrics: %v", got)
			}
			return err
		})
	}
	awaitLag(2, 3600, 7200)
	broker.Put(topic, 0, servertest.Values("c")...)
	awaitLag(3, 3600, 7200)
	m.expect("a", "b", "c")
	awaitLag(0, 0, 0)
}

// The request's timeout outlasts the test, so the check must not wait for it.
func TestTheCheckOfAMissingTopicDoesNotWaitForIt(t *testing.T) {
	t.Parallel()
	cluster, err := NewCluster(config.Kafka{Brokers: []string{servertest.Broker}})
	servertest.Must(t, err)
	defer cluster.Close()
	cluster.client.Timeout = time.Hour
	if exists, err := cluster.CheckWrite(t.Context(), servertest.Name(), nil); exists || err != nil {
		t.Errorf("got %v, %v", exists, err)
	}
	if _, err := cluster.CheckWrite(t.Context(), "no such name", nil); !errors.Is(err, kafkago.InvalidTopic) {
		t.Errorf("got %v for a name with spaces", err)
	}
}
