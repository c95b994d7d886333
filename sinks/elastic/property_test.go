//go:build servers

package elastic

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"factmill/config"
	"factmill/document"
	et "factmill/sinks/elastic/elastictest"
)

var seeds = flag.Uint64("seeds", 4, "how many random histories to try")

// history deals edits, deletes and tombstones of a few documents, in no order
// of version, onto two partitions. Only equal versions keep to one partition,
// since nothing else would tell which of them is the later.
func (r *rig) history(random *rand.Rand) (partitions [2][]*document.Document) {
	for range 40 {
		id, key, version := fmt.Sprint("d", random.IntN(8)), fmt.Sprint("k", random.IntN(6)), random.IntN(20)
		var d *document.Document
		switch random.IntN(10) {
		case 0:
			d = r.remove(id, version)
		case 1:
			d = r.tombstone(key, version)
		default:
			d = r.put(id, fmt.Sprint("k", (int(id[1])+version)%6), version, random.IntN(6))
		}
		partitions[version%2] = append(partitions[version%2], d)
	}
	return partitions
}

// survivors states the contract: the latest version of each document stays, unless a deletion is as late.
func survivors(records []*document.Document) (alive []*document.Document) {
	latest := map[string]*document.Document{}
	for _, d := range records {
		if !d.Deleted && (latest[d.ID] == nil || !d.Received.Before(latest[d.ID].Received)) {
			latest[d.ID] = d
		}
	}
	for _, d := range latest {
		if !slices.ContainsFunc(records, func(gone *document.Document) bool {
			return gone.Deleted && !gone.Received.Before(d.Received) && (gone.ID == d.ID || gone.Key == d.Key)
		}) {
			alive = append(alive, d)
		}
	}
	return alive
}

// consume works through a partition under faults and crashes. After a crash it
// goes back to the first unacknowledged record or, like a late commit, further.
func (r *rig) consume(records []*document.Document, random *rand.Rand) (crashes int) {
	var mu sync.Mutex
	roll := func(sides int) int {
		mu.Lock()
		defer mu.Unlock()
		return random.IntN(sides)
	}
	half := func(string) bool { return roll(2) == 0 }
	for next := 0; next < len(records); {
		ctx, crash := context.WithCancel(r.t.Context())
		r.proxy.set(func(e *exchange) bool {
			switch roll(40) {
			case 0: // the request still lands, perhaps after the restart
				crash()
			case 1:
				crash()
				return e.failItems(503, "unavailable_shards_exception", half)
			case 2, 3:
				return e.failItems(429, "es_rejected_execution_exception", half)
			case 4:
				return e.reply(200, cut(e))
			}
			return false
		})
		r.sink.SetBulk(config.Bulk{Documents: 1 + roll(8), Size: 8 * config.KiB, Wait: r.Search.Bulk.Wait})
		acks := r.run(ctx, records[next:]...)
		crash()
		if i := slices.IndexFunc(acks, func(err error) bool { return err != nil }); i >= 0 {
			r.t.Errorf("a sound record came back: %v", acks[i])
		}
		if next += len(acks); next < len(records) {
			next, crashes = max(0, next-roll(2)), crashes+1
		}
	}
	return crashes
}

func TestAnyHistoryEndsAsIfUndisturbed(t *testing.T) {
	cluster := et.New(t)
	attach(t, cluster)
	cluster.Do("PUT", "~-*/_settings", object{"refresh_interval": "-1"})
	total := 0
	for seed := range *seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			r := attach(t, cluster)
			partitions := r.history(rand.New(rand.NewPCG(seed, 0)))
			var replicas sync.WaitGroup
			var crashes [len(partitions)]int
			for i, records := range partitions {
				replica := attach(t, cluster)
				replicas.Go(func() { crashes[i] = replica.consume(records, rand.New(rand.NewPCG(seed, uint64(i+1)))) })
			}
			replicas.Wait()
			total += crashes[0] + crashes[1]
			want := survivors(slices.Concat(partitions[:]...))
			r.expect(want...)
			r.write(slices.Concat(partitions[1], partitions[0])...)
			r.expect(want...)
		})
	}
	if t.Logf("%d crashes", total); total == 0 {
		t.Error("nothing crashed")
	}
}

func TestACrashAtEveryRequestIsMendedByTheReplay(t *testing.T) {
	cluster := et.New(t)
	for crashed, request := true, int32(0); crashed; request++ {
		t.Run(fmt.Sprint("request ", request), func(t *testing.T) {
			r := attach(t, cluster)
			r.write(r.put("a", "", 1, 2), r.put("b", "k", 1, 3), r.put("c", "", 1, 3))
			ctx, crash := context.WithCancel(t.Context())
			defer crash()
			skip := times(request, func(e *exchange) bool { return e.reply(e.forward(e.body)) })
			r.proxy.set(func(e *exchange) bool {
				if skip(e) {
					return true
				}
				defer crash()
				item := 0
				return e.failItems(503, "unavailable_shards_exception", func(string) bool { item++; return item%2 == 0 })
			})
			deletions := []*document.Document{r.tombstone("k", 2), r.remove("c", 2)}
			r.sink.SetBulk(config.Bulk{Documents: 3, Size: config.MiB, Wait: testPatience})
			crashed = len(r.run(ctx, append(deletions, r.put("a", "", 2, 6))...)) == 0
			r.proxy.set(nil)
			// The longer edit is overtaken before its replay, so only the recorded counts can find its rows.
			final := r.put("a", "", 3, 1)
			r.write(final)
			r.write(deletions...)
			r.expect(final)
		})
	}
}
