//go:build servers

package elastic

import (
	"cmp"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"syscall"
	"testing"
	"time"

	"factmill/document"
	"factmill/incidents"
	"factmill/sinks"
	et "factmill/sinks/elastic/elastictest"
)

var (
	storedIncidents = flag.Int("incidents", 10_000, "how many incidents BenchmarkMerging stores first")
	keptPrefix      = flag.String("keep", "", "leave BenchmarkMerging's indices under this prefix, and add to what is there")
)

// BenchmarkMerging times one merger on a backlog of 3,000 reports: half start an incident, 40% join one of those, and 10% join one of thousands.
func BenchmarkMerging(b *testing.B) {
	const perDay, reports, large = 100, 3000, 2000
	cluster, ctx := et.New(b).For(b), b.Context()
	cluster.Search.Prefix = cmp.Or(*keptPrefix, cluster.Search.Prefix)
	sink := must(New(Options{Search: cluster.Search, Schema: et.Schema}))
	if err := sink.Prepare(ctx); err != nil {
		b.Fatal(err)
	}
	m := sink.Indices().Merger(nil)
	m.Prepare(ctx)
	count := func() int {
		cluster.Do(http.MethodPost, "~-incidents/_refresh", nil)
		return int(cluster.Do(http.MethodGet, "~-incidents/_count", nil)["count"].(float64))
	}
	kept := count()
	today := epoch.AddDate(0, 0, 1+kept%1000*100) // A run on kept indices has days of its own.
	random, made := rand.New(rand.NewPCG(5, uint64(kept))), 0
	article := func(v et.Shooting) *document.Document {
		made++
		id := fmt.Sprint(kept, "-", made)
		return v.Tell(&document.Document{ID: id, Story: id, Site: fmt.Sprint(made%300, ".example"), Published: v.Day, Received: epoch}, v.Toll(), random)
	}
	index := func(size int, choose func(i int) et.Shooting) {
		items := make(chan sinks.Item, size)
		for i := range size {
			items <- sinks.Item{Document: article(choose(i)), Ack: func(error) {}}
		}
		close(items)
		if err := sink.Run(ctx, items); err != nil {
			b.Fatal(err)
		}
	}
	drain := func() {
		if err := m.Drain(ctx); err != nil {
			b.Fatal(err)
		}
	}

	// The archive is loaded as rows of incidents alone, which is all that a search for candidates reads.
	t, matcher := &turn{writer: sink.indices.writer(sink.checked, cluster.Search.Bulk.Size)}, must(incidents.Shipped())
	cluster.Do(http.MethodPut, "~-incidents/_settings", object{"refresh_interval": "-1"})
	var rows []*action
	for i := kept; i < *storedIncidents; i++ {
		r := incidents.ReportsOf(article(et.NewShooting(random, epoch.AddDate(0, 0, -i/perDay))))
		p := r[0].Profile()
		row := object{"id": p.ID, "sync": filingOf(matcher, &p)}
		rows = append(rows, &action{kind: incidentRows, target: target{Index: t.generation.writeAlias(incidentRows), ID: p.ID}, row: [][]byte{encode(row)}})
		if len(rows) == 2000 || i == *storedIncidents-1 {
			if err := t.sendAll(ctx, rows); err != nil {
				b.Fatal(err)
			}
			rows = nil
		}
	}
	cluster.Do(http.MethodPut, "~-incidents/_settings", object{"refresh_interval": nil})
	stored := count()
	disaster := et.NewShooting(random, today)
	index(large, func(int) et.Shooting { return disaster })
	drain()
	for et.At(cluster.Do(http.MethodGet, "~-incidents/_stats/merge", nil), "_all", "total", "merges", "current") != 0.0 {
		time.Sleep(time.Second) // The server is still tidying up after the load.
	}

	// On a machine that does other work too, the time on its cores tells more than the clock's.
	cpu := func() (own, server float64) {
		var usage syscall.Rusage
		_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
		for _, node := range cluster.Do(http.MethodGet, "_nodes/stats/process", nil)["nodes"].(object) {
			server += et.At(node, "process", "cpu", "total_in_millis").(float64)
		}
		return float64(usage.Utime.Nano()+usage.Stime.Nano()) / 1e6, server
	}
	var recent []et.Shooting
	var own, server float64
	for b.Loop() {
		b.StopTimer()
		index(reports, func(i int) et.Shooting {
			switch {
			case i%10 == 9:
				return disaster
			case i%10 < 5:
				recent = append(recent, et.NewShooting(random, today.AddDate(0, 0, len(recent)/perDay)))
				return recent[len(recent)-1]
			}
			return recent[random.IntN(len(recent))]
		})
		time.Sleep(time.Second) // The server's figures are up to a second old.
		ownBefore, serverBefore := cpu()
		b.StartTimer()
		drain()
		ownAfter, serverAfter := cpu()
		own, server = own+ownAfter-ownBefore, server+serverAfter-serverBefore
	}
	merged := float64(b.N * reports)
	b.ReportMetric(merged/b.Elapsed().Seconds(), "reports/s")
	b.ReportMetric(own/merged, "own-cpu-ms/report")
	b.ReportMetric(server/merged, "server-cpu-ms/report")
	b.Logf("beside %d stored incidents, %d shootings made %d", stored, len(recent)+1, count()-stored)
}
