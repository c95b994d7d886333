//go:build servers

package service

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	kafkago "github.com/segmentio/kafka-go"

	"factmill/config"
	"factmill/deploy/local/servertest"
	"factmill/sinks/deadletter"
)

func TestEachRecordIsIndexedOrADeadLetterAndReplayMendsIt(t *testing.T) {
	f := newFixture(t)
	f.model.poison = "POISON"
	const avro, unmapped = "\x00\x00\x00\x00\x07\x02\xff", `{"id": "unmapped", "zork": "Dee spoke."}`
	f.put(post("a", "Ana left."), avro, post("poisoned", "Bo took the POISON here."), unmapped, post("b", "Cy came."))
	f.run(Job{}, Counts{Indexed: 2, DeadLetter: 3})
	f.awaitCommitted(5)
	f.expectDocuments("documents", "a", "b")

	letters := f.letters()
	if l := letters[1]; l.Stage != deadletter.Decode || l.Topic != f.topic || string(l.Original().Value) != avro || !strings.Contains(l.Cause, "Avro") {
		t.Errorf("the Avro record's letter: %+v", l)
	}
	if l := letters[2]; l.Stage != deadletter.Analyse || !strings.Contains(l.Cause, "out of memory") {
		t.Errorf("the poisoned record's letter: %+v", l)
	}

	f.model.poison = ""
	f.run(Job{Replay: true}, Counts{Indexed: 1, DeadLetter: 2})
	f.config.Topics[0].Mapping.Text = "zork"
	f.run(Job{Replay: true}, Counts{Indexed: 1, DeadLetter: 1})
	f.expectDocuments("documents", "a", "b", "poisoned", "unmapped")
	if letters := f.letters(); len(letters) != 1 || string(letters[1].Original().Value) != avro {
		t.Errorf("after the replays: %+v", letters)
	}
}

func TestAReplayRevivesNothingAndUndoesNoEdit(t *testing.T) {
	f := newFixture(t)
	f.model.poison = "POISON"
	earlier := time.Now().Add(-time.Minute)
	deleted, edited := keyed("k1", post("deleted", "Ana has the POISON.")), keyed("k2", post("edited", "Bo has the POISON."))
	deleted.Time, edited.Time = earlier, earlier
	f.broker.Put(f.topic, 0, deleted, edited, kafkago.Message{Key: []byte("k1")}, keyed("k2", post("edited", "Bo is well.")))
	f.run(Job{}, Counts{Indexed: 1, Deleted: 1, DeadLetter: 2})
	f.model.poison = ""
	f.run(Job{Replay: true}, Counts{Indexed: 2})
	if got := fmt.Sprint(f.indices.Texts("documents")); got != "map[edited:Bo is well.]" {
		t.Errorf("got %s", got)
	}
}

func TestRecordsOfTheSameMillisecondKeepTheirOrder(t *testing.T) {
	f := newFixture(t)
	long := strings.Repeat("Ana left the town early. ", 200)
	f.broker.Put(f.topic, 0, keyed("k1", post("a", long)), keyed("k1", post("a", "Ana stayed.")), keyed("k2", post("b", long)), kafkago.Message{Key: []byte("k2")})
	f.run(Job{}, Counts{Indexed: 3, Deleted: 1})
	if got := fmt.Sprint(f.indices.Texts("documents")); got != "map[a:Ana stayed.]" {
		t.Errorf("got %.200s", got)
	}
}

func TestALetterThatCannotHoldItsRecordPointsToIt(t *testing.T) {
	f := newFixture(t)
	f.broker.Create(f.config.Kafka.DeadLetterTopic, 1, "max.message.bytes", "4096")
	padded := func(id string, size int) string {
		var noise strings.Builder
		for noise.Len() < size {
			noise.WriteString(rand.Text())
		}
		return fmt.Sprintf(`{"id": %q, "text": "Ana has the POISON.", "attachment": %q}`, id, noise.String())
	}
	f.model.poison = "POISON"
	f.put(padded("over the topic's limit", 20_000), padded("over Kafka's usual limit", 2<<20), padded("over ours", config.MaxRecordBytes))
	f.run(Job{}, Counts{DeadLetter: 3})
	letters := f.letters()
	for offset := range int64(3) {
		if l := letters[offset]; !l.Omitted || l.Value != nil || l.Size < 20_000 {
			t.Errorf("offset %d: omitted %v, size %d", offset, l.Omitted, l.Size)
		}
	}

	f.model.poison = ""
	f.run(Job{Replay: true}, Counts{Indexed: 2, DeadLetter: 1})
	f.broker.Delete(f.topic)
	f.awaitNoTopic()
	f.run(Job{Replay: true}, Counts{DeadLetter: 1})
	if l := f.letters()[2]; !l.Omitted || !strings.Contains(l.Cause, "no longer in Kafka") {
		t.Errorf("got %+v", l)
	}
}

func TestARecordWaitsUntilItsDeadLetterIsStored(t *testing.T) {
	f := newFixture(t)
	f.broker.Create(f.config.Kafka.DeadLetterTopic, 1, "max.message.bytes", "100")
	f.put("", post("a", "Ana left."))
	r := f.start(Job{})
	r.await("/readyz", http.StatusServiceUnavailable, "max.message.bytes")
	r.await("/metrics", http.StatusOK, `outcome="indexed",topic="`+f.topic+`"} 1`)
	time.Sleep(time.Second)
	f.awaitCommitted(0)

	f.broker.Delete(f.config.Kafka.DeadLetterTopic) // The service creates it again, with the usual limit.
	f.awaitCommitted(2)
	if len(f.letters()) != 1 {
		t.Errorf("letters: %v", f.letters())
	}
}

func TestAnOutageHoldsRecordsBackAndIsNoticed(t *testing.T) {
	f := newFixture(t)
	proxy := servertest.NewProxy(t, servertest.Search, 1)
	f.config.Search.Addresses, f.config.Service.StallTimeout = []string{proxy.URL}, time.Second
	f.config.Batch.QueueDocuments, f.config.Search.Bulk.Documents = 10, 50
	r := f.start(Job{})
	r.await("/readyz", http.StatusOK, "ok")
	time.Sleep(f.config.Service.StallTimeout)
	r.await("/healthz", http.StatusOK, "ok")

	proxy.Set(servertest.Unauthorized)
	const records = 300
	var posts []string
	for i := range records {
		posts = append(posts, post(fmt.Sprint(i), "Ana left."))
	}
	f.put(posts...)
	r.await("/readyz", http.StatusServiceUnavailable, "401")
	r.await("/healthz", http.StatusServiceUnavailable, "none has moved")
	r.await("/metrics", http.StatusOK, fmt.Sprintf(`factmill_kafka_lag_records{partition="0",topic=%q} %d`, f.topic, records))
	f.awaitCommitted(0)
	r.progress.mu.Lock()
	if held := r.progress.inFlight; held > 70 {
		t.Errorf("%d records are in the pipeline, more than its queues hold", held)
	}
	r.progress.mu.Unlock()

	proxy.Set(servertest.NoFault)
	f.awaitCommitted(records)
	r.await("/healthz", http.StatusOK, "ok")
	r.await("/readyz", http.StatusOK, "ok")
	if got := len(f.indices.Rows("documents", "")); got != records {
		t.Errorf("%d documents, want %d", got, records)
	}
}

func TestBulkyRecordsAreHeldBackByTheirBytes(t *testing.T) {
	f := newFixture(t)
	proxy := servertest.NewProxy(t, servertest.Search, 1)
	f.config.Search.Addresses, f.config.Service.StallTimeout = []string{proxy.URL}, time.Second
	proxy.Set(servertest.Outage)
	r := f.start(Job{})
	r.await("/healthz", http.StatusServiceUnavailable, "no answer from the search server") // A start that never ends is a stall too.
	proxy.Set(servertest.NoFault)
	r.await("/readyz", http.StatusOK, "ok")

	proxy.Set(servertest.Outage)
	const size, records = 3 << 20, 30
	for i := range records {
		f.put(fmt.Sprintf(`{"id": "%d", "text": "Ana left.", "attachment": "%s"}`, i, strings.Repeat("x", size)))
	}
	r.await("/healthz", http.StatusServiceUnavailable, fmt.Sprint(heldBytes/size+1, " records are in flight"))
	proxy.Set(servertest.NoFault)
	f.awaitCommitted(records)
}

func TestAHungModelIsAStallAndStoppingDrains(t *testing.T) {
	f := newFixture(t)
	f.model.gate, f.config.Service.StallTimeout = make(chan struct{}), 100*time.Millisecond
	f.config.Kafka.SessionTimeout = 4 * time.Minute // A loaded machine must not cut the drain short.
	f.put(post("a", "Ana left."))
	r := f.start(Job{})
	<-f.model.gate
	r.await("/healthz", http.StatusServiceUnavailable, "none has moved")

	r.cancel()
	r.await("/readyz", http.StatusServiceUnavailable, "shutting down")
	f.model.gate <- struct{}{}
	<-r.ended
	f.awaitCommitted(1)
	f.expectDocuments("documents", "a")
}

func TestTheSkipListReloadsAndCounts(t *testing.T) {
	f := newFixture(t)
	flood := func(id string) string {
		return fmt.Sprintf(`{"id": %q, "text": "Buy now.", "url": "https://www.flood.example/%s"}`, id, id)
	}
	r := f.start(Job{})
	f.put(flood("before"))
	f.awaitCommitted(1)
	f.config.Skip.Sites = []string{"flood.example"}
	r.Reload(f.config)
	f.put(flood("after1"), flood("after2"), post("other", "Ana left."))
	f.awaitCommitted(4)
	f.expectDocuments("documents", "before", "other")
	r.await("/metrics", http.StatusOK, `factmill_records_total{outcome="skipped",topic="`+f.topic+`"} 2`)
}

func TestAnEventWithoutADocumentIsSkippedAndNoDeadLetter(t *testing.T) {
	f := newFixture(t)
	r := f.start(Job{})
	f.put(`{"did": "did:plc:a", "time_us": 1, "kind": "commit", "commit": {"operation": "create", "collection": "app.bsky.feed.like"}}`)
	f.awaitCommitted(1)
	r.await("/metrics", http.StatusOK, `factmill_records_total{outcome="skipped",topic="`+f.topic+`"} 1`)
}

func TestABackfillFillsItsGenerationBesideTheLiveService(t *testing.T) {
	f := newFixture(t)
	old := keyed("old", "Ana left.")
	old.Time = time.Now().Add(-2 * time.Hour)
	f.broker.Put(f.topic, 0, old, keyed("new", "Bo came."))
	live := f.start(Job{})
	f.awaitCommitted(2)

	f.config.Search.Generation = "2"
	backfill := Job{Since: time.Now().Add(-time.Hour)}
	f.run(backfill, Counts{Indexed: 1})
	f.expectDocuments("documents.2", "new")
	f.expectDocuments("documents", "new", "old")
	live.await("/metrics", http.StatusOK, "factmill_kafka_rebalances_total 1\n")
	f.run(backfill, Counts{})

	for _, index := range []string{"documents", "entities", "relations", "events"} {
		f.indices.Call(http.MethodDelete, f.indices.Prefix+"-"+index+".2", "", new(any))
	}
	f.run(backfill, Counts{Indexed: 1})
}
