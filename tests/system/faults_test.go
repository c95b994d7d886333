//go:build servers

package system

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"syscall"
	"testing"
	"time"

	kafkago "github.com/segmentio/kafka-go"

	"factmill/config"
	"factmill/deploy/local/servertest"
)

var (
	long   = flag.Bool("long", false, "give the fault run three brokers, a search server of its own to restart, and the default timeouts")
	rounds = flag.Int("rounds", 4, "how often the long fault run goes through its faults, with 2,500 records each time")
	seed   = flag.Uint64("seed", 1, "choose the fault run's records, and the order and moments of its faults")
)

// faultRun is two replicas on brokers of their own, with a proxy before the search server.
type faultRun struct {
	t        *testing.T
	random   *rand.Rand
	brokers  []*servertest.Own
	search   *servertest.Own
	broker   *servertest.Kafka
	proxy    *servertest.Proxy
	replicas [2]*replica

	// forum stays empty. It makes adaptation run, and leaves it nothing to change.
	topic, forum, group string
	kafka               config.Kafka
	traffic             *traffic
	// ends has the end offset of each partition, and unusable the value at each "partition/offset" that is.
	ends     []int64
	unusable map[string]string
}

// A fault calls feed once, to send its share of the records.
type fault struct {
	name   string
	inject func(feed func())
}

func TestNoDocumentIsLostUnderFaults(t *testing.T) {
	r := &faultRun{
		t: t, random: rand.New(rand.NewPCG(*seed, 0)), kafka: config.Default().Kafka, group: servertest.Name(),
		traffic: newTraffic(*seed, 2), ends: make([]int64, 3), unusable: map[string]string{},
	}
	records, search := 2500**rounds, servertest.Search
	if *long {
		r.brokers, r.search = servertest.StartBrokers(t, 3), servertest.NewOwn(t)
		r.search.Up("search")
		search = r.search.Search
	} else {
		records, *rounds, r.kafka.SessionTimeout = 400, 1, 6*time.Second
		r.brokers = servertest.StartBrokers(t, 1)
	}
	r.kafka.Brokers = nil
	for _, broker := range r.brokers {
		r.kafka.Brokers = append(r.kafka.Brokers, broker.Broker)
	}
	r.broker, r.proxy = servertest.NewKafka(t, r.kafka.Brokers...), servertest.NewProxy(t, search, *seed)
	r.topic, r.forum = r.broker.Topic(len(r.ends)), r.broker.Topic(1)
	disturbed, undisturbed := servertest.NewIndices(t, search), servertest.NewIndices(t, search)
	factmill := r.program(r.group, r.proxy.URL, disturbed)
	r.replicas = [2]*replica{factmill.startReplica(), factmill.startReplica()}
	r.replicas[0].await("/readyz")
	if got := r.broker.Replicas(r.group + "-dead"); got != len(r.brokers) {
		t.Fatalf("the dead letters have %d replicas on %d brokers", got, len(r.brokers))
	}

	var faults []fault
	for range *rounds {
		faults = append(faults, r.faults()...)
	}
	r.random.Shuffle(len(faults), func(i, j int) { faults[i], faults[j] = faults[j], faults[i] })
	start := time.Now()
	for i, f := range faults {
		t.Logf("%4.0f s: %s", time.Since(start).Seconds(), f.name)
		f.inject(func() { r.feed(records*(i+1)/len(faults) - r.traffic.made) })
	}
	r.awaitCaughtUp()
	for _, replica := range r.replicas {
		replica.await("/readyz")
	}
	for _, replica := range r.replicas {
		replica.terminate()
	}

	r.program(servertest.Name(), search, undisturbed).run("run", "--until-end")
	t.Logf("%d records, %d of them unusable, went through %d faults on %d partitions", r.traffic.made, len(r.unusable), len(faults), len(r.ends))
	compareIndices(t, disturbed, undisturbed, r.traffic.texts)
	compareDeadLetters(t, factmill.run("replay", "--dry-run"), r.unusable)
}

func (r *faultRun) program(group, search string, indices *servertest.Indices) program {
	return newProgram(r.t, fmt.Sprintf(`
kafka: {brokers: %q, group: %s, dead_letter_topic: %[2]s-dead, session_timeout: %v}
topics: [{name: %s, domain: news}, {name: %s, domain: forum}]
search: {addresses: [%q], prefix: %s}
`, strings.Join(r.kafka.Brokers, ","), group, r.kafka.SessionTimeout, r.topic, r.forum, search, indices.Prefix))
}

func (r *faultRun) faults() []fault {
	faults := []fault{
		{"kill -9", r.killOne}, {"kill -9", r.killOne},
		{"SIGTERM and a rebalance", r.terminateOne},
		{"an added partition", r.addPartition},
		{"a broker restart", r.restart(r.brokers[0], "kafka")},
		{"a search outage, and kill -9 of both replicas during it", r.killBothDuringOutage},
	}
	for _, f := range []servertest.Fault{servertest.Outage, servertest.Busy, servertest.TooLarge, servertest.Unauthorized, servertest.LostReplies} {
		faults = append(faults, fault{"search: " + string(f), r.throughProxy(f)})
	}
	if *long {
		faults = append(faults,
			fault{"a search server restart", r.restart(r.search, "search")}, fault{"a freeze past the session timeout", r.freezeOne},
			fault{"kill -9 of the group's coordinator", r.loseLeaderOf("__consumer_offsets")},
			fault{"kill -9 of the dead letters' leader", r.loseLeaderOf(r.group + "-dead")},
			fault{"a table of 10,000 names", r.sendTable},
		)
	}
	return faults
}

// feed sends at least one story, and as many as make up a count of records.
func (r *faultRun) feed(count int) {
	var stories []story
	for until := r.traffic.made + max(count, 1); r.traffic.made < until; {
		stories = append(stories, r.traffic.next())
	}
	r.send(stories...)
}

// send spreads keys over all present partitions, so a key moves when one is added.
func (r *faultRun) send(stories ...story) {
	partitions := make([]int, len(r.ends))
	for i := range partitions {
		partitions[i] = i
	}
	batches, spoilt := map[int][]kafkago.Message{}, map[int][]int{}
	for _, s := range stories {
		p := r.random.IntN(len(partitions))
		if s.unusable {
			spoilt[p] = append(spoilt[p], len(batches[p]))
		} else {
			p = kafkago.Murmur2Balancer{}.Balance(s.messages[0], partitions...)
		}
		batches[p] = append(batches[p], s.messages...)
	}
	for p, batch := range batches {
		first := r.broker.PutPacked(r.topic, p, batch...)
		r.ends[p] = first + int64(len(batch))
		for _, i := range spoilt[p] {
			r.unusable[fmt.Sprintf("%d/%d", p, first+int64(i))] = string(batch[i].Value)
		}
	}
}

func (r *faultRun) awaitCaughtUp() {
	for p, end := range r.ends {
		r.broker.AwaitCommitted(r.group, r.topic, p, end)
	}
}

// feedUntilTaken returns at a random moment after the replicas have begun on the new records.
func (r *faultRun) feedUntilTaken(feed func()) {
	received := func() float64 {
		return r.replicas[0].metric("factmill_kafka_records_total") + r.replicas[1].metric("factmill_kafka_records_total")
	}
	before := received()
	feed()
	servertest.Eventually(r.t, func() error {
		if received() == before {
			return errors.New("no replica has taken a record")
		}
		return nil
	})
	r.linger()
}

// linger lasts up to about the time that a fault's share of the records needs.
func (r *faultRun) linger() {
	most := 600 * time.Millisecond
	if *long {
		most *= 5
	}
	time.Sleep(time.Duration(r.random.Int64N(int64(most))))
}

func (r *faultRun) anyReplica() *replica { return r.replicas[r.random.IntN(len(r.replicas))] }

func (r *faultRun) killOne(feed func()) {
	victim := r.anyReplica()
	r.feedUntilTaken(feed)
	victim.kill()
	victim.start()
}

func (r *faultRun) terminateOne(feed func()) {
	victim := r.anyReplica()
	r.feedUntilTaken(feed)
	victim.terminate()
	victim.start()
}

// freezeOne wakes a replica that still holds records of partitions that it has lost.
func (r *faultRun) freezeOne(feed func()) {
	victim := r.anyReplica()
	r.feedUntilTaken(feed)
	victim.signal(syscall.SIGSTOP)
	time.Sleep(r.kafka.SessionTimeout * 3 / 2)
	victim.signal(syscall.SIGCONT)
}

func (r *faultRun) addPartition(feed func()) {
	r.ends = append(r.ends, 0)
	r.broker.Grow(r.topic, len(r.ends))
	feed()
}

func (r *faultRun) restart(own *servertest.Own, server string) func(func()) {
	return func(feed func()) {
		r.feedUntilTaken(feed)
		own.Down(server)
		own.Up(server)
		r.broker.AwaitInSync()
	}
}

// loseLeaderOf brings the broker back only once documents and dead letters have been stored without it.
func (r *faultRun) loseLeaderOf(topic string) func(func()) {
	return func(feed func()) {
		feed()
		r.awaitCaughtUp()
		victim := r.brokers[r.broker.Leader(topic)]
		victim.Kill("kafka")
		killed := time.Now()
		r.send(r.traffic.spoilt())
		r.feed(20)
		taken := time.Since(killed)
		r.awaitCaughtUp()
		r.t.Logf("after the kill, Kafka took new records within %.0f s, and they were committed within %.0f s", taken.Seconds(), time.Since(killed).Seconds())
		victim.Up("kafka")
		r.broker.AwaitInSync()
	}
}

func (r *faultRun) sendTable(feed func()) {
	r.send(r.traffic.table(10_000))
	feed()
}

// killBothDuringOutage loses documents every time if offsets are committed
// before the search server has acknowledged the rows.
func (r *faultRun) killBothDuringOutage(feed func()) {
	r.awaitCaughtUp()
	for _, replica := range r.replicas {
		replica.await("/readyz")
	}
	r.proxy.Set(servertest.Outage)
	r.feedUntilTaken(feed)
	time.Sleep(3 * time.Second) // Several commits fall into this time.
	for _, replica := range r.replicas {
		replica.kill()
	}
	r.proxy.Set(servertest.NoFault)
	for _, replica := range r.replicas {
		replica.start()
	}
}

func (r *faultRun) throughProxy(f servertest.Fault) func(func()) {
	return func(feed func()) {
		before := r.proxy.Hits(f)
		r.proxy.Set(f)
		feed()
		servertest.Eventually(r.t, func() error {
			if r.proxy.Hits(f) == before {
				return fmt.Errorf("the fault %q has not struck", f)
			}
			return nil
		})
		r.linger()
		r.proxy.Set(servertest.NoFault)
	}
}
