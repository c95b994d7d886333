package elastic

import (
	"context"
	"hash/fnv"
	"slices"
	"time"

	"factmill/incidents"
)

// reportRow is a row of the reports index: a document's report, in its incident.
type reportRow struct {
	// ID is the row's own. Row is its document's, which had this Revision.
	ID       string `json:"document"`
	Row      string `json:"row"`
	Revision int64  `json:"revision"`
	Incident string `json:"incident"`
	Report   report `json:"report"`
}

var reportFields = fields{
	"document": keywordField, "incident": keywordField, "report": storedField, "ledger": storedField,
	"by.main": booleanField, "by.order": keywordField, "by.published": dateField, "by.killed": longField, "by.injured": longField,
	"by.document": longField, "by.story": longField, "by.site": longField,
}

// parts adds what the server sorts and counts by. Names are numbers there, since
// counting keywords has it number all those in the index anew after every refresh.
func (row *reportRow) parts() [][]byte {
	r := &row.Report
	by := object{"main": r.Main, "order": r.Published.Format("20060102150405.000000000 ") + r.ID, "killed": r.Killed, "injured": r.Injured}
	if !r.Published.IsZero() {
		by["published"] = r.Published.Format(time.RFC3339Nano)
	}
	for name, value := range map[string]string{"document": r.Document, "story": r.Story, "site": r.Site} {
		if hash := fnv.New64a(); value != "" {
			hash.Write([]byte(value))
			by[name] = int64(hash.Sum64() >> 1)
		}
	}
	return [][]byte{encode(row), encode(object{"by": by})}
}

func reportsIn(rows []reportRow) []incidents.Report {
	reports := make([]incidents.Report, len(rows))
	for i := range rows {
		reports[i] = rows[i].Report.Report
	}
	return reports
}

// sample has the reports that decide an incident, and the number and totals of all.
type sample struct {
	rows   []reportRow
	size   int
	totals incidents.Totals
}

const wholeSample = 2 * incidents.SampleEnd

func wholeOf(rows []reportRow) sample {
	return sample{rows, len(rows), incidents.TotalsOf(reportsIn(rows))}
}

// eachSample visits incidents in order. Of a large one it reads only the earliest and latest reports, and has the server count the rest.
func (t *turn) eachSample(ctx context.Context, all []string, visit func(id string, s sample)) error {
	index := t.generation.writeAlias(reportRows)
	search := func(id, direction string, size int) object {
		return object{"query": term("incident", id), "size": size, "sort": []object{{"by.main": "desc"}, {"by.order": direction}}}
	}
	for ids := range slices.Chunk(all, searchesTogether) {
		var searches []object
		for _, id := range ids {
			searches = append(searches, search(id, "asc", wholeSample+1))
		}
		earliest, err := t.client.searchAll(ctx, index, searches)
		if err != nil {
			return err
		}
		searches = nil
		for i, id := range ids {
			if len(earliest[i].Hits.Hits) > wholeSample {
				searches = append(searches, search(id, "desc", incidents.SampleEnd))
				searches[len(searches)-1]["aggs"] = totalsAggregation
			}
		}
		latest, err := t.client.searchAll(ctx, index, searches)
		if err != nil {
			return err
		}
		for i, id := range ids {
			hits := earliest[i].Hits.Hits
			large := len(hits) > wholeSample
			if large {
				hits = hits[:incidents.SampleEnd]
				for _, h := range latest[0].Hits.Hits {
					if !slices.ContainsFunc(hits, func(other hit) bool { return other.ID == h.ID }) {
						hits = append(hits, h)
					}
				}
			}
			rows, err := decodeHits[reportRow](index, hits)
			if err != nil {
				return err
			}
			s := wholeOf(rows)
			if large {
				s.size, s.totals = latest[0].Aggregations.totals()
				latest = latest[1:]
			}
			visit(id, s)
		}
	}
	return nil
}

// exactCount is the most distinct values that the server can count without estimating.
const exactCount = 40000

var totalsAggregation = func() object {
	distinct := func(field string) object {
		return object{"cardinality": object{"field": field, "precision_threshold": exactCount}}
	}
	stats := func(field string) object { return object{"stats": object{"field": field}} }
	return object{
		"documents": distinct("by.document"), "stories": distinct("by.story"), "sites": distinct("by.site"),
		"rows": stats("by.document"), "published": stats("by.published"), "killed": stats("by.killed"), "injured": stats("by.injured"),
		"main": object{"filter": term("by.main", true), "aggs": object{"killed": stats("by.killed"), "injured": stats("by.injured")}},
	}
}()

// aggregated is the answer to totalsAggregation.
type aggregated struct {
	Documents, Stories, Sites        struct{ Value int }
	Rows, Published, Killed, Injured stats
	Main                             struct{ Killed, Injured stats }
}

type stats struct {
	Count    int
	Min, Max float64
}

func (a aggregated) totals() (size int, t incidents.Totals) {
	span := func(main, all stats) (least, most *int) {
		if main.Count > 0 {
			all = main
		} else if all.Count == 0 {
			return nil, nil
		}
		return new(int(all.Min)), new(int(all.Max))
	}
	t.Reports, t.Stories, t.Sites = a.Documents.Value, a.Stories.Value, a.Sites.Value
	t.KilledMin, t.KilledMax = span(a.Main.Killed, a.Killed)
	t.InjuredMin, t.InjuredMax = span(a.Main.Injured, a.Injured)
	if a.Published.Count > 0 {
		t.FirstReported, t.LastReported = time.UnixMilli(int64(a.Published.Min)).UTC(), time.UnixMilli(int64(a.Published.Max)).UTC()
	}
	return a.Rows.Count, t
}
