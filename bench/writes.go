package bench

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"sync"
	"time"

	"factmill/document"
	"factmill/sinks"
)

// Writes is what a sink did. Latency runs to the acknowledgement, from when a document was due or, at full load, taken.
type Writes struct {
	WordsPerSecond float64
	Latency        Latency
}

// stalledWrites is how long after the end of a trial a sink may still be at work. A sink never gives up by itself.
const stalledWrites = time.Minute

// Write gives a prepared sink new copies of the documents for about so long, at pace
// words a second or, if that is zero, as fast as it takes them.
func Write(ctx context.Context, sink sinks.Sink, docs []*document.Document, pace float64, length time.Duration) (Writes, error) {
	limited, cancel := context.WithTimeout(ctx, length+stalledWrites)
	defer cancel()
	var (
		mu        sync.Mutex
		latencies []time.Duration
		refused   error
	)
	items, ended := make(chan sinks.Item), make(chan error, 1)
	go func() { ended <- sink.Run(limited, items) }()
	started, words := time.Now(), 0
	for i := 0; time.Since(started) < length && limited.Err() == nil; i++ {
		doc := *docs[i%len(docs)]
		doc.Topic, doc.ID, doc.Received = "bench", rand.Text(), time.Now()
		doc.CanonicalID, doc.Unnamed, doc.EarlierIDs = "", false, nil
		taken := make(chan time.Time, 1)
		item := sinks.Item{Document: &doc, Ack: func(err error) {
			latency := time.Since(<-taken)
			mu.Lock()
			defer mu.Unlock()
			latencies, refused = append(latencies, latency), cmp.Or(refused, err)
		}}
		due := time.Now()
		if pace > 0 {
			due = started.Add(time.Duration(float64(words) / pace * float64(time.Second)))
			time.Sleep(time.Until(due))
		}
		select {
		case items <- item:
			if words += wordsOf(&doc); pace == 0 {
				due = time.Now()
			}
			taken <- due
		case <-limited.Done():
		}
	}
	close(items)
	if err := <-ended; err != nil && ctx.Err() == nil {
		return Writes{}, fmt.Errorf("the writes did not finish: %w", cmp.Or(sink.Ready(), err))
	}
	return Writes{float64(words) / time.Since(started).Seconds(), latencyOf(latencies)}, cmp.Or(ctx.Err(), refused)
}
