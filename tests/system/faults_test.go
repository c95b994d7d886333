//go:build servers

package system

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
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
	t       *testing.T
	random  *rand.Rand
	brokers []*servertest.Own
	search  *servertest.Own
	broker  *servertest.Kafka
	proxy   *servertest.Proxy
	// server is the search server behind the proxy.
	server   string
	indices  *servertest.Indices
	webhook  *webhook
	replicas [2]*replica
	// spared is how many of the replicas, from the first on, no fault stops.
	spared int

	// The traffic goes to topic. If other is the forum and stays empty, adaptation runs and has nothing to change.
	topic, other, group string
	domains             [2]string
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
	r, records := newFaultRun(t, 2), 2500**rounds
	if !*long {
		records, *rounds, r.kafka.SessionTimeout = 400, 1, 6*time.Second
	}
	r.start()
	r.goThrough(records, *rounds, func() {})
	r.finish()

	undisturbed := servertest.NewIndices(t, r.server)
	r.program(servertest.Name(), r.server, undisturbed, "").run("run", "--until-end")
	compareIndices(t, r.indices, undisturbed, r.traffic.texts)
	checkIncidents(t, undisturbed)
}

// newFaultRun starts the servers for documents of at most so many sentences.
func newFaultRun(t *testing.T, sentences int) *faultRun {
	r := &faultRun{
		t: t, random: rand.New(rand.NewPCG(*seed, 0)), kafka: config.Default().Kafka, group: servertest.Name(), domains: [2]string{"news", "forum"},
		server: servertest.Search, webhook: newWebhook(t), traffic: newTraffic(*seed, sentences), ends: make([]int64, 3), unusable: map[string]string{},
	}
	if *long {
		r.brokers, r.search = servertest.StartBrokers(t, 3), servertest.NewOwn(t)
		r.search.Up("search")
		r.server = r.search.Search
	} else {
		r.brokers = servertest.StartBrokers(t, 1)
	}
	r.kafka.Brokers = nil
	for _, broker := range r.brokers {
		r.kafka.Brokers = append(r.kafka.Brokers, broker.Broker)
	}
	r.broker, r.proxy, r.indices = servertest.NewKafka(t, r.kafka.Brokers...), servertest.NewProxy(t, r.server, *seed), servertest.NewIndices(t, r.server)
	r.topic, r.other = r.broker.Topic(len(r.ends)), r.broker.Topic(1)
	return r
}

func (r *faultRun) start() {
	factmill := r.program(r.group, r.proxy.URL, r.indices, fmt.Sprintf(`
output: {topic: %s-documents, incidents_topic: %[1]s-incidents}
watches: [{name: grave, min_killed: %d, url: %q}]
`, r.group, leastKilled, r.webhook.URL))
	r.replicas = [2]*replica{factmill.startReplica(), factmill.startReplica()}
	r.replicas[0].await("/readyz")
	servertest.Eventually(r.t, func() error {
		var found map[string]any
		if r.indices.Call(http.MethodGet, r.indices.Prefix+"-alerts*/_alias", "", &found); len(found) == 0 {
			return errors.New("there is no index of alerts")
		}
		return nil
	})
	if got := r.broker.Replicas(r.group + "-dead"); got != len(r.brokers) {
		r.t.Fatalf("the dead letters have %d replicas on %d brokers", got, len(r.brokers))
	}
}

// goThrough spreads records over some rounds of all faults.
func (r *faultRun) goThrough(records, rounds int, afterEach func()) {
	var faults []fault
	for range rounds {
		faults = append(faults, r.faults()...)
	}
	r.random.Shuffle(len(faults), func(i, j int) { faults[i], faults[j] = faults[j], faults[i] })
	start, before := time.Now(), r.traffic.made
	for i, f := range faults {
		r.t.Logf("%4.0f s: %s", time.Since(start).Seconds(), f.name)
		f.inject(func() { r.feed(before + (records-before)*(i+1)/len(faults) - r.traffic.made) })
		afterEach()
	}
	r.t.Logf("%d records, %d of them unusable, went through %d faults on %d partitions", r.traffic.made, len(r.unusable), len(faults), len(r.ends))
}

func (r *faultRun) finish() {
	r.awaitCaughtUp()
	for _, replica := range r.replicas {
		replica.await("/readyz")
	}
	r.checkResults()
	for _, replica := range r.replicas {
		replica.terminate()
	}
	compareDeadLetters(r.t, r.replicas[0].run("replay", "--dry-run"), r.unusable)
}

func (r *faultRun) program(group, search string, indices *servertest.Indices, more string) program {
	return newProgram(r.t, fmt.Sprintf(`
kafka: {brokers: %q, group: %s, dead_letter_topic: %[2]s-dead, erasure_topic: %s-erasures, session_timeout: %v}
topics: [{name: %s, domain: %s}, {name: %s, domain: %s}]
search: {addresses: [%q], prefix: %s}
`, strings.Join(r.kafka.Brokers, ","), group, r.group, r.kafka.SessionTimeout, r.topic, r.domains[0], r.other, r.domains[1], search, indices.Prefix)+more)
}

func (r *faultRun) faults() []fault {
	faults := []fault{
		{"kill -9", r.killOne}, {"kill -9", r.killOne},
		{"SIGTERM and a rebalance", r.terminateOne},
		{"an added partition", r.addPartition},
		{"a broker restart", r.restart(r.brokers[0], "kafka")},
		{"a search outage, and kill -9 of the replicas during it", r.killDuringOutage},
		{"an erasure", r.erase},
		{"a webhook that is down, and kill -9", r.refuseAlerts},
		{"a write block on the incidents, and kill -9", r.blockIncidents},
		{"a write block on the alerts, and kill -9", r.blockAlerts},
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

func (r *faultRun) anyReplica() *replica {
	return r.replicas[r.spared+r.random.IntN(len(r.replicas)-r.spared)]
}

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

// killDuringOutage loses documents every time if offsets are committed
// before the search server has acknowledged the rows.
func (r *faultRun) killDuringOutage(feed func()) {
	r.awaitCaughtUp()
	for _, replica := range r.replicas {
		replica.await("/readyz")
	}
	r.proxy.Set(servertest.Outage)
	r.feedUntilTaken(feed)
	time.Sleep(3 * time.Second) // Several commits fall into this time.
	for _, replica := range r.replicas[r.spared:] {
		replica.kill()
	}
	r.proxy.Set(servertest.NoFault)
	for _, replica := range r.replicas[r.spared:] {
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
