//go:build servers

package kafka

import (
	"errors"
	"testing"
	"time"

	"factmill/config"
	"factmill/deploy/local/servertest"
)

// The coordinator comes back with our former id in its group. The test does not wait as long as that id's session.
func TestLosingTheCoordinatorCostsNoSessionTimeout(t *testing.T) {
	t.Parallel()
	own, settings := servertest.NewOwn(t), config.Default().Kafka
	own.Up("kafka")
	broker := servertest.NewKafka(t, own.Broker)
	topic, group := broker.Topic(1), servertest.Name()
	settings.Brokers, settings.SessionTimeout = []string{own.Broker}, 20*time.Minute
	m := joinWith(t, settings, Options{Group: group, Topics: []string{topic}})
	broker.Put(topic, 0, servertest.Values("a")...)
	m.expect("a")
	broker.AwaitCommitted(group, topic, 0, 1)

	own.Kill("kafka")
	servertest.Eventually(t, func() error {
		if m.current.Load() != nil {
			return errors.New("the member has not noticed")
		}
		return nil
	})
	own.Up("kafka")
	broker.Put(topic, 0, servertest.Values("b")...)
	m.expect("b")
	broker.AwaitCommitted(group, topic, 0, 2)
}
