//go:build servers

package system

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"syscall"
	"testing"
	"time"

	kafkago "github.com/segmentio/kafka-go"

	"factmill/deploy/local/servertest"
)

var (
	long = flag.Bool("long", false, "make the fault run 10,000 records long, with a search server of its own to restart")
	seed = flag.Uint64("seed", 1, "choose the fault run's records, and the order and moments of its faults")
)

const session = 6 * time.Second

// faultRun is two replicas on a broker of their own, with a proxy before the search server.
type faultRun struct {
	t        *testing.T
	random   *rand.Rand
	own      *servertest.Own
	broker   *servertest.Kafka
	proxy    *servertest.Proxy
	replicas [2]*replica

	topic, group string
	traffic      *traffic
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
		t: t, random: rand.New(rand.NewPCG(*seed, 0)), own: servertest.NewOwn(t), group: servertest.Name(),
		traffic: newTraffic(*seed, 2), ends: make([]int64, 3), unusable: map[string]string{},
	}
	records, rounds, search := 400, 1, servertest.Search
	if *long {
		records, rounds, search = 10_000, 4, r.own.Search
		r.own.Up("search")
	}
	r.own.Up("kafka")
	r.broker, r.proxy = servertest.NewKafka(t, r.own.Broker), servertest.NewProxy(t, search, *seed)
	r.topic = r.broker.Topic(len(r.ends))
	disturbed, undisturbed := servertest.NewIndices(t, search), servertest.NewIndices(t, search)
	factmill := r.program(r.group, r.proxy.URL, disturbed)
	r.replicas = [2]*replica{factmill.startReplica(), factmill.startReplica()}

	var faults []fault
	for range rounds {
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
kafka: {brokers: [%q], group: %s, dead_letter_topic: %[2]s-dead, session_timeout: %v}
topics: [{name: %s}]
search: {addresses: [%q], prefix: %s}
model: {threads: 1}
`, r.own.Broker, group, session, r.topic, search, indices.Prefix))
}

func (r *faultRun) faults() []fault {
	faults := []fault{
		{"kill -9", r.killOne}, {"kill -9", r.killOne},
		{"SIGTERM and a rebalance", r.terminateOne},
		{"an added partition", r.addPartition},
		{"a broker restart", r.restart("kafka")},
		{"a search outage, and kill -9 of both replicas during it", r.killBothDuringOutage},
	}
	for _, f := range []servertest.Fault{servertest.Outage, servertest.Busy, servertest.TooLarge, servertest.Unauthorized, servertest.LostReplies} {
		faults = append(faults, fault{"search: " + string(f), r.throughProxy(f)})
	}
	if *long {
		faults = append(faults, fault{"a search server restart", r.restart("search")}, fault{"a freeze past the session timeout", r.freezeOne})
	}
	return faults
}

// feed spreads keys over all present partitions, so a key moves when one is added.
func (r *faultRun) feed(count int) {
	partitions := make([]int, len(r.ends))
	for i := range partitions {
		partitions[i] = i
	}
	batches, spoilt := map[int][]kafkago.Message{}, map[int][]int{}
	for range count {
		message, usable := r.traffic.next()
		p := r.traffic.made % len(partitions)
		if usable {
			p = kafkago.Murmur2Balancer{}.Balance(message, partitions...)
		} else {
			spoilt[p] = append(spoilt[p], len(batches[p]))
		}
		batches[p] = append(batches[p], message)
	}
	for p, batch := range batches {
		first := r.broker.Put(r.topic, p, batch...)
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
	time.Sleep(2 * session)
	victim.signal(syscall.SIGCONT)
}

func (r *faultRun) addPartition(feed func()) {
	r.ends = append(r.ends, 0)
	r.broker.Grow(r.topic, len(r.ends))
	feed()
}

func (r *faultRun) restart(server string) func(func()) {
	return func(feed func()) {
		r.feedUntilTaken(feed)
		r.own.Down(server)
		r.own.Up(server)
	}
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
