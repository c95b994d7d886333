//go:build servers

package kibana

import (
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	et "factmill/sinks/elastic/elastictest"
	"factmill/sinks/elastic/elastictest/stories"
)

func TestOnTheServer(t *testing.T) {
	cluster := et.New(t)
	stories.Index(t, cluster)
	for name, test := range map[string]func(*testing.T, *et.Cluster){
		"views and searches": viewsAndSearchesNameRealFields, "panels": panelsGiveTheRightNumbers, "questions": documentedQuestionsFindTheirAnswers,
		"links": linksLeadToTheEvidenceAndBack,
	} {
		t.Run(name, func(t *testing.T) { test(t, cluster.For(t)) })
	}
}

// expectField checks that a field exists and, if a type is given, that it has it and can be aggregated.
func expectField(t *testing.T, cluster *et.Cluster, alias, field, fieldType string) {
	t.Helper()
	found := et.At(cluster.Do(http.MethodGet, alias+"/_field_caps?fields="+field, nil), "fields", field)
	if found == nil || fieldType != "" && et.At(found, fieldType, "aggregatable") != true {
		t.Errorf("%s has %s as %v, want %q", alias, field, found, fieldType)
	}
}

func viewsAndSearchesNameRealFields(t *testing.T, cluster *et.Cluster) {
	all := export(t, cluster.Search.Prefix)
	for _, e := range all {
		switch e.Type {
		case dataViewType:
			expectField(t, cluster, e.Attributes.Title, e.Attributes.TimeFieldName, "date")
			for field := range parse[object](t, e.Attributes.FieldFormatMap) {
				expectField(t, cluster, e.Attributes.Title, field, "keyword")
			}
		case "search":
			alias := e.follow(t, e.References[0].Name, all).Attributes.Title
			expectField(t, cluster, alias, e.Attributes.Sort[0][0], "date")
			for _, field := range e.Attributes.Columns {
				expectField(t, cluster, alias, field, "")
			}
		}
	}
}

func panelsGiveTheRightNumbers(t *testing.T, cluster *et.Cluster) {
	// Of 13 events, one each is repeated, quoted, denied, in the future, or older than 30 days.
	// The others tell of six incidents, of which one was in 1998, one is only recalled, and one has three reports.
	want := map[string]string{
		"incidents": "4",
		"killed":    "14",
		"map":       "NG 2, PT 2",
		"towns":     "Lagos 2 3, Porto 2 11",
		"timeline":  "Arrest day 1, Arrest day 1, Attack day 1, Disaster day 1",
		"deaths":    "Arrest day 0, Arrest day 0, Attack day 11, Disaster day 3",
		"list":      "abroad claim flood local+reprint+wire",
		"evidence":  "abroad anniversary claim flood local recalled reprint wire",
		"actors":    "Ana Silva 1, Chidi Okafor 1, Red Dawn 1",
		"relations": "Ana Silva Leads Norvik Bank 1 1, Norvik Bank sponsors Riga United 1 1",
	}
	all := export(t, cluster.Search.Prefix)
	dashboard := all[len(all)-1]
	clauses := map[bool][]object{false: {{"range": object{timeField: object{"gte": dashboard.Attributes.TimeFrom}}}}}
	for _, filter := range parse[exportedSource](t, dashboard.Attributes.KibanaSavedObjectMeta.SearchSourceJSON).Filter {
		expectField(t, cluster, dashboard.follow(t, filter.Meta.IndexRefName, all).Attributes.Title, filter.Meta.Key, "")
		if !filter.Meta.Disabled {
			clauses[filter.Meta.Negate] = append(clauses[filter.Meta.Negate], filter.Query)
		}
	}
	query := object{"bool": object{"filter": clauses[false], "must_not": clauses[true]}}

	got := map[string]string{}
	for _, p := range parse[[]exportedPanel](t, dashboard.Attributes.PanelsJSON) {
		if p.Type == "search" {
			search := dashboard.follow(t, p.PanelIndex+":"+p.PanelRefName, all)
			got[p.PanelIndex] = ids(cluster.Find(search.follow(t, search.References[0].Name, all).Attributes.Title, query))
		}
		for id, l := range p.EmbeddableConfig.Attributes.State.DatasourceStates.FormBased.Layers {
			alias := dashboard.follow(t, p.PanelIndex+":indexpattern-datasource-layer-"+id, all).Attributes.Title
			var columns []column
			for _, id := range l.ColumnOrder {
				columns = append(columns, l.Columns[id])
			}
			got[p.PanelIndex] = tabulate(t, cluster, alias, query, columns)
		}
	}
	for id := range want {
		if got[id] != want[id] || len(got) != len(want) {
			t.Errorf("the panel %s, of %d, shows %q, want %q", id, len(got), got[id], want[id])
		}
	}
}

// linksLeadToTheEvidenceAndBack follows the links that the data views make of an incident's id.
func linksLeadToTheEvidenceAndBack(t *testing.T, cluster *et.Cluster) {
	all, link := export(t, cluster.Search.Prefix), regexp.MustCompile(`#/view/([^?]+)\?.*query:'(.*)'`)
	byID := func(id string) exported {
		return all[slices.IndexFunc(all, func(e exported) bool { return e.ID == id })]
	}
	rows := cluster.Find("~-incidents", object{"term": object{"documents.id": "wire"}})
	for _, hop := range [][2]string{{"incidents", "local reprint wire wire"}, {"events", "local+reprint+wire"}} {
		formats := parse[object](t, byID(cluster.Search.Prefix+"-"+hop[0]).Attributes.FieldFormatMap)
		parts := link.FindStringSubmatch(et.At(formats, "incident", "params", "urlTemplate").(string))
		search, id := byID(parts[1]), slices.Collect(maps.Values(rows))[0]["incident"].(string)
		query := object{"query_string": object{"query": strings.ReplaceAll(parts[2], "{{value}}", id)}}
		if rows = cluster.Find(search.follow(t, search.References[0].Name, all).Attributes.Title, query); ids(rows) != hop[1] {
			t.Fatalf("the link in %s leads to %q, want %q", hop[0], ids(rows), hop[1])
		}
	}
}

// ids names each row by its document, or an incident by all of its own.
func ids(rows map[string]et.Row) string {
	var found []string
	for _, row := range rows {
		var names []string
		sources, isIncident := row["documents"].([]any)
		if !isIncident {
			sources = []any{row}
		}
		for _, source := range sources {
			names = append(names, et.At(source, "id").(string))
		}
		found = append(found, strings.Join(slices.Sorted(slices.Values(names)), "+"))
	}
	slices.Sort(found)
	return strings.Join(found, " ")
}

// tabulate runs the aggregation that Lens makes of columns, and returns its table.
func tabulate(t *testing.T, cluster *et.Cluster, alias string, query object, columns []column) string {
	t.Helper()
	aggs := object{}
	for i, c := range slices.Backward(columns) {
		name := fmt.Sprint(i)
		switch c.Operation {
		case "unique_count":
			expectField(t, cluster, alias, c.Field, "keyword")
			aggs[name] = object{"cardinality": object{"field": c.Field}}
		case "sum":
			expectField(t, cluster, alias, c.Field, "long")
			aggs[name] = object{"sum": object{"field": c.Field}}
		case "terms":
			expectField(t, cluster, alias, c.Field, "keyword")
			aggs = object{name: object{"terms": object{"field": c.Field, "size": c.Params["size"]}, "aggs": aggs}}
		case "date_histogram":
			expectField(t, cluster, alias, c.Field, "date")
			aggs = object{name: object{"date_histogram": object{"field": c.Field, "fixed_interval": "1d", "min_doc_count": 1}, "aggs": aggs}}
		}
	}
	reply := cluster.Do(http.MethodPost, alias+"/_search", object{"size": 0, "aggs": object{"all": object{"filter": query, "aggs": aggs}}})
	return strings.Join(tableRows(et.At(reply, "aggregations", "all"), columns, 0, ""), ", ")
}

func tableRows(bucket any, columns []column, i int, row string) (rows []string) {
	switch name := fmt.Sprint(i); {
	case i == len(columns):
		return []string{strings.TrimSpace(row)}
	case columns[i].Operation == "count":
		return tableRows(bucket, columns, i+1, fmt.Sprint(row, " ", et.At(bucket, "doc_count")))
	case !columns[i].IsBucketed:
		return tableRows(bucket, columns, i+1, fmt.Sprint(row, " ", et.At(bucket, name, "value")))
	default:
		for _, inner := range et.At(bucket, name, "buckets").([]any) {
			key, isTerm := et.At(inner, "key").(string)
			if !isTerm {
				key = "day"
			}
			rows = append(rows, tableRows(inner, columns, i+1, row+" "+key)...)
		}
		return rows
	}
}
