package kibana

import (
	"fmt"

	"factmill/document"
)

// cell is a panel's place on a grid that is 48 wide.
type cell struct{ x, y, width, height int }

// panel is one part of the dashboard, with the references that it needs.
type panel struct {
	content    object
	references []reference
}

func newPanel(id, kind, title string, at cell, config object) panel {
	return panel{content: object{
		"type": kind, "panelIndex": id, "title": title, "version": coreVersion, "embeddableConfig": config,
		"gridData": object{"i": id, "x": at.x, "y": at.y, "w": at.width, "h": at.height},
	}}
}

func (n names) panels() []panel {
	incidents, killed := count("Incidents"), sum("Killed", "killed")
	byType, happened := top("Type", "type", 12), overTime("Happened")
	return []panel{
		n.lens("incidents", "Incidents", cell{0, 0, 8, 8}, "incidents", metric, incidents),
		n.lens("killed", "Killed", cell{0, 8, 8, 8}, "incidents", metric, killed),
		n.lens("map", "Incidents by country", cell{8, 0, 26, 16}, "incidents", worldMap, top("Country", "country", 250), incidents),
		n.lens("towns", "Top towns", cell{34, 0, 14, 16}, "incidents", table, top("Town", "town", 25), incidents, killed),
		n.lens("timeline", "Incidents over time, by type", cell{0, 16, 24, 12}, "incidents", bars, byType, happened, incidents),
		n.lens("deaths", "Deaths over time, by type", cell{24, 16, 24, 12}, "incidents", bars, byType, happened, killed),
		n.saved("list", "Incidents and their sources", cell{0, 28, 48, 20}, "incidents"),
		n.saved("evidence", "Evidence", cell{0, 48, 48, 20}, "events"),
		n.lens("actors", "Top actors", cell{0, 68, 16, 16}, "incidents", table, top("Actor", "actors", 25), incidents),
		n.lens("relations", "Relations", cell{16, 68, 32, 16}, "relations", table,
			top("Head", "head", 25), top("Relation", "type", 3), top("Tail", "tail", 3), count("Mentions"), distinct("Stories", "story")),
	}
}

// saved shows an index's saved search.
func (n names) saved(id, title string, at cell, index string) panel {
	p := newPanel(id, "search", title, at, object{"enhancements": object{}})
	p.content["panelRefName"] = "panel_" + id
	p.references = []reference{{"search", n.searchID(index), id + ":panel_" + id}}
	return p
}

// exclusions are what the dashboard leaves out until someone switches them off.
// They exclude, because requiring "factuality: asserted" would hide the
// incidents, and the relations of format 1, which have no such field.
var exclusions = []struct {
	label, index, field string
	values              []any
}{
	{"mentioned only in passing", "incidents", "passing", []any{true}},
	{"denied, hypothetical, future or generic", "events", "factuality", []any{document.Negated, document.Hypothetical, document.Future, document.Generic}},
	{"in a quoted reply", "events", "quoted", []any{true}},
	{"repeated within a document", "events", "repeat", []any{true}},
}

func (n names) filters() (filters []object, references []reference) {
	for i, e := range exclusions {
		name := fmt.Sprintf("kibanaSavedObjectMeta.searchSourceJSON.filter[%d].meta.index", i)
		var matches []object
		for _, value := range e.values {
			matches = append(matches, object{"match_phrase": object{e.field: value}})
		}
		filters = append(filters, object{
			"$state": object{"store": "appState"},
			"meta":   object{"type": "phrases", "key": e.field, "params": e.values, "alias": e.label, "negate": true, "disabled": false, "indexRefName": name},
			"query":  object{"bool": object{"should": matches, "minimum_should_match": 1}},
		})
		references = append(references, reference{dataViewType, n.alias(e.index), name})
	}
	return filters, references
}

func (n names) dashboard() savedObject {
	filters, references := n.filters()
	var contents []object
	for _, p := range n.panels() {
		contents, references = append(contents, p.content), append(references, p.references...)
	}
	return savedObject{
		Type: "dashboard", ID: n.dashboardID(), CoreVersion: coreVersion, TypeVersion: "8.7.0", References: references,
		Attributes: object{
			"title":                 string(n) + " overview",
			"description":           "Incidents by when they happened, each counted once however many report it, and the sentences behind them.",
			"panelsJSON":            embedded{contents},
			"optionsJSON":           embedded{object{"useMargins": true, "hidePanelTitles": false, "syncColors": false}},
			"kibanaSavedObjectMeta": searchSource(object{"query": emptyQuery, "filter": filters}),
			"timeRestore":           true, "timeFrom": "now-30d", "timeTo": "now", "version": 1,
		},
	}
}
