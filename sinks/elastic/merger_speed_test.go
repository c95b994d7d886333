//go:build servers

package elastic

import (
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

var storedIncidents = flag.Int("incidents", 10_000, "how many incidents BenchmarkMerging stores first")

// BenchmarkMerging times one merger on a backlog of 3,000 reports: half start an incident, 40% join one of those, and 10% join one of thousands.
func BenchmarkMerging(b *testing.B) {
	const perDay, reports, large = 500, 3000, 3000
	cluster, random, ctx := et.New(b), rand.New(rand.NewPCG(5, 6)), b.Context()
	cluster.Search.Replicas = 0
	sink := must(New(Options{Search: cluster.Search, Schema: et.Schema}))
	if err := sink.Prepare(ctx); err != nil {
		b.Fatal(err)
	}
	m := sink.Indices().Merger(nil)
	m.Prepare(ctx)
	made := 0
	article := func(v et.Shooting) *document.Document {
		made++
		id := fmt.Sprint(made)
		return v.Tell(&document.Document{ID: id, Story: id, Site: fmt.Sprint(made%300, ".example"), Published: v.Day, Received: epoch}, 2, random)
	}
	index := func(count int, choose func(i int) et.Shooting) {
		items := make(chan sinks.Item, count)
		for i := range count {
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
	for i := range *storedIncidents {
		r := incidents.ReportsOf(article(et.NewShooting(random, epoch.AddDate(0, 0, (i-*storedIncidents)/perDay))))
		p := r[0].Profile()
		row := object{"id": p.ID, "sync": filing{matcher.Keys(&p), &p}}
		rows = append(rows, &action{kind: incidentRows, target: target{Index: t.generation.writeAlias(incidentRows), ID: p.ID}, row: [][]byte{encode(row)}})
		if len(rows) == 2000 || i == *storedIncidents-1 {
			if err := t.sendAll(ctx, rows); err != nil {
				b.Fatal(err)
			}
			rows = nil
		}
	}
	cluster.Do(http.MethodPut, "~-incidents/_settings", object{"refresh_interval": nil})
	cluster.Do(http.MethodPost, "~-incidents/_refresh", nil)
	disaster := et.NewShooting(random, epoch)
	index(large, func(int) et.Shooting { return disaster })
	drain()
	eventually(b, "the segments of the archive were merged", func() bool {
		return et.At(cluster.Do(http.MethodGet, "~-incidents/_stats/merge", nil), "_all", "total", "merges", "current") == 0.0
	})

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
				recent = append(recent, et.NewShooting(random, epoch.AddDate(0, 0, len(recent)/perDay)))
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
	count := cluster.Do(http.MethodGet, "~-incidents/_count", nil)["count"].(float64)
	b.Logf("%d shootings made %.0f incidents", len(recent)+1, count-float64(*storedIncidents))
}
