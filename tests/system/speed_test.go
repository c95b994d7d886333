//go:build servers && speed

package system

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"factmill/bench"
	"factmill/deploy/local/servertest"
	"factmill/document"
	"factmill/ingest/files"
	"factmill/stages/clean"
)

// These are measurements for docs/performance.md, on a machine with nothing else at work.

var (
	speedText    = flag.String("text", "", "the files to measure on, as a pattern")
	speedSeconds = flag.Int("seconds", 120, "how long to measure latency under load")
)

const articleWords = 500

var wordAndSpace = regexp.MustCompile(`\S+\s*`)

// articles cuts the text into records of articleWords words, which keep their paragraphs.
func articles(t testing.TB) (records []string) {
	paths, err := filepath.Glob(*speedText)
	if err != nil || len(paths) == 0 {
		t.Fatalf("-text %q names no files (%v)", *speedText, err)
	}
	var words []string
	servertest.Must(t, files.Source{Paths: paths}.Each(func(doc *document.Document) {
		clean.Document(doc)
		words = append(words, wordAndSpace.FindAllString(doc.Text+"\n\n", -1)...)
	}))
	for part := range slices.Chunk(words[:len(words)-len(words)%articleWords], articleWords) {
		records = append(records, postOf(t, fmt.Sprint(len(records)), strings.Join(part, "")))
	}
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(records), func(i, j int) { records[i], records[j] = records[j], records[i] })
	return records
}

// rig is a forum topic and a config for it.
type rig struct {
	program
	broker       *servertest.Kafka
	topic, group string
}

func newRig(t testing.TB, partitions int, more string) rig {
	broker := servertest.NewKafka(t, servertest.Broker)
	r := rig{broker: broker, topic: broker.Topic(partitions), group: servertest.Name()}
	r.program = newProgram(t, fmt.Sprintf("kafka: {group: %s, dead_letter_topic: %s}\ntopics: [{name: %s, domain: forum}]\nsearch: {prefix: %s}\nbatch: {reuse: 0}\n%s",
		r.group, broker.Reserve(), r.topic, servertest.NewIndices(t, servertest.Search).Prefix, more))
	return r
}

// latencies sends each record after its gap, and returns the times to their committed offsets.
func (r rig) latencies(records []string, gap func() time.Duration) (waits []time.Duration) {
	var sent []time.Time
	first, next := max(r.broker.Committed(r.group, r.topic, 0), 0), time.Now()
	for len(waits) < len(records) {
		if len(sent) < len(records) && !time.Now().Before(next) {
			sent, next = append(sent, time.Now()), next.Add(gap())
			r.broker.Put(r.topic, 0, servertest.Values(records[len(sent)-1])...)
		}
		for done := r.broker.Committed(r.group, r.topic, 0) - first; int64(len(waits)) < done; {
			waits = append(waits, time.Since(sent[len(waits)]))
		}
		time.Sleep(10 * time.Millisecond)
	}
	return waits
}

func percentile(waits []time.Duration, p float64) time.Duration {
	return slices.Sorted(slices.Values(waits))[int(math.Ceil(p*float64(len(waits))/100))-1].Round(time.Millisecond)
}

// drain returns the words a second at which running replicas commit the records.
func (r rig) drain(records []string, partitions int) float64 {
	started, ends := time.Now(), make([]int64, partitions)
	for i, part := range slices.Collect(slices.Chunk(records, 10)) {
		ends[i%partitions] = r.broker.Put(r.topic, i%partitions, servertest.Values(part...)...) + int64(len(part))
	}
	for partition, end := range ends {
		r.broker.AwaitCommitted(r.group, r.topic, partition, end)
	}
	return articleWords * float64(len(records)) / time.Since(started).Seconds()
}

func BenchmarkLowLoad(b *testing.B) {
	r, records := newRig(b, 1, "adapt: {enabled: false}"), articles(b)
	started := time.Now()
	service := r.startReplica()
	service.await("/readyz")
	ready := time.Since(started)
	// The servers compile their code during these.
	rate := r.drain(records[100:250], 1)
	var waits []time.Duration
	for b.Loop() {
		waits = append(waits, r.latencies(records[:100], func() time.Duration { return 500 * time.Millisecond })...)
	}
	b.ReportMetric(ready.Seconds(), "s-until-ready")
	b.ReportMetric(rate, "words/s")
	b.ReportMetric(service.metric("process_resident_memory_bytes")/1e6, "MB-resident")
	for _, p := range []float64{50, 95, 99} {
		b.ReportMetric(float64(percentile(waits, p).Milliseconds()), fmt.Sprintf("ms-p%g", p))
	}
}

func TestSpeedWhileAdapting(t *testing.T) {
	records, rate := articles(t), 0.0
	p99 := map[bool]time.Duration{}
	for _, adapts := range []bool{false, true} {
		r := newRig(t, 1, fmt.Sprintf("adapt: {enabled: %v, interval: 0s}", adapts))
		service := r.startReplica()
		service.await("/readyz")
		// This fills the buffer too, so that a round runs throughout.
		if full := r.drain(records[:120], 1); !adapts {
			rate = full / articleWords / 2
		}
		random, count := rand.New(rand.NewPCG(1, 2)), int(rate*float64(*speedSeconds))
		worked := service.metric("factmill_adapt_work_seconds_total")
		var waits []time.Duration
		var resident []int
		for part := range slices.Chunk(slices.Repeat(records, 2+count/len(records))[120:120+count], 1+count/6) {
			waits = append(waits, r.latencies(part, func() time.Duration { return time.Duration(random.ExpFloat64() / rate * float64(time.Second)) })...)
			resident = append(resident, int(service.metric("process_resident_memory_bytes")/1e6))
		}
		worked, p99[adapts] = service.metric("factmill_adapt_work_seconds_total")-worked, percentile(waits, 99)
		t.Logf("adapting %v: %d articles at %.1f a second, p50 %v, p99 %v, %.0f s of training, resident MB %v", adapts, count, rate, percentile(waits, 50), p99[adapts], worked, resident)
		if service.terminate(); adapts && worked == 0 {
			t.Error("no training ran")
		}
	}
	if p99[true] > 2*p99[false] {
		t.Errorf("adapting takes p99 from %v to %v", p99[false], p99[true])
	}
}

func TestSpeedOfOneCoreReplicas(t *testing.T) {
	t.Setenv("GOMAXPROCS", "1")
	records, file := articles(t)[:160], filepath.Join(t.TempDir(), "articles.jsonl")
	servertest.Must(t, os.WriteFile(file, []byte(strings.Join(records, "\n")), 0o600))
	pin := func(pid, core int) {
		servertest.Must(t, exec.Command("taskset", "--all-tasks", "--pid", "--cpu-list", fmt.Sprint(core), fmt.Sprint(pid)).Run())
	}
	var report bench.Report
	var output bytes.Buffer
	bench := newProgram(t, "").command("bench", "--json", "--alone", "0", file)
	bench.Stdout = &output
	servertest.Must(t, bench.Start())
	pin(bench.Process.Pid, 0)
	servertest.Must(t, bench.Wait())
	servertest.Must(t, json.Unmarshal(output.Bytes(), &report))

	var rates []float64
	for _, count := range []int{1, 2} {
		r := newRig(t, 2, "adapt: {enabled: false}")
		var replicas []*replica
		for core := range count {
			replicas = append(replicas, r.startReplica())
			pin(replicas[core].cmd.Process.Pid, core)
		}
		for _, service := range replicas {
			servertest.Eventually(t, func() error {
				if held := strings.Count(service.await("/metrics"), "factmill_kafka_lag_records{"); held != 2/count {
					return fmt.Errorf("the replica holds %d partitions", held)
				}
				return nil
			})
		}
		rates = append(rates, r.drain(records, 2))
		for _, service := range replicas {
			service.terminate()
		}
	}
	t.Logf("words/s on one core each: extract %.0f, one replica %.0f, two %.0f", report.WordsPerSecond, rates[0], rates[1])
	if rates[0] < 0.9*report.WordsPerSecond || rates[1] < 1.8*rates[0] && runtime.NumCPU() > 2 {
		t.Error("one replica should reach 90% of extract, and two 1.8 times one where the servers have a core of their own")
	}
}
