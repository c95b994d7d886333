// Package kibana builds the data views, saved searches and dashboard for
// factmill's indices, and imports them into Kibana 8.8 or later.
package kibana

import (
	"bytes"
	"encoding/json"
	"fmt"
)

type object = map[string]any

// savedObject is one line of a Kibana export.
type savedObject struct {
	Type        string      `json:"type"`
	ID          string      `json:"id"`
	Attributes  object      `json:"attributes"`
	References  []reference `json:"references"`
	CoreVersion string      `json:"coreMigrationVersion"`
	TypeVersion string      `json:"typeMigrationVersion"`
}

type reference struct {
	Type string `json:"type"`
	ID   string `json:"id"`
	Name string `json:"name"`
}

const (
	coreVersion  = "8.8.0"
	dataViewType = "index-pattern"
	timeField    = "@timestamp"
)

// embedded is a value that Kibana stores as a string of JSON.
type embedded struct{ value any }

func (e embedded) MarshalJSON() ([]byte, error) {
	inner, err := json.Marshal(e.value)
	if err != nil {
		return nil, err
	}
	return json.Marshal(string(inner))
}

// Export returns the saved objects for an index prefix, in the NDJSON form that
// Kibana imports. Their ids are stable, so a second import replaces the first.
func Export(prefix string) ([]byte, error) {
	n := names(prefix)
	var out bytes.Buffer
	for _, saved := range []savedObject{
		n.dataView("incidents"), n.dataView("documents"), n.dataView("entities"), n.dataView("relations"), n.dataView("events"),
		n.search("incidents", "type", "town", "country", "killed", "injured", "summary", "sites", "documents.url", "incident"),
		n.search("events", "type", "actors", "places", "date", "evidence", "site", "url", "incident"),
		n.search("relations", "head", "type", "tail", "evidence", "site", "url"),
		n.search("entities", "name", "type", "mentions", "evidence", "site", "url"),
		n.search("documents", "title", "author", "site", "notes", "url"),
		n.dashboard(),
	} {
		if err := json.NewEncoder(&out).Encode(saved); err != nil {
			return nil, fmt.Errorf("encoding the %s %s: %w", saved.Type, saved.ID, err)
		}
	}
	return out.Bytes(), nil
}

// names derives ids and titles from the index prefix, so that two installations can share a Kibana.
type names string

// alias is an index's alias, and the id of its data view.
func (n names) alias(index string) string { return string(n) + "-" + index }

func (n names) searchID(index string) string { return n.alias(index) + "-search" }

func (n names) dashboardID() string { return string(n) + "-overview" }

func (n names) dataView(index string) savedObject {
	link := object{"id": "url", "params": object{"type": "a"}}
	formats := object{"url": link}
	switch index {
	case "incidents":
		formats = object{"documents.url": link, "incident": n.linkTo("events", "evidence")}
	case "events":
		formats["incident"] = n.linkTo("incidents", "incident")
	}
	return savedObject{
		Type: dataViewType, ID: n.alias(index), CoreVersion: coreVersion, TypeVersion: "8.0.0", References: []reference{},
		Attributes: object{"title": n.alias(index), "name": n.alias(index), "timeFieldName": timeField, "fieldFormatMap": embedded{formats}},
	}
}

// linkTo shows an incident's id as a link to its rows in an index, whatever their time.
func (n names) linkTo(index, label string) object {
	address := "../app/discover#/view/" + n.searchID(index) + "?_g=(time:(from:now-200y,to:now%2B1y))&_a=(query:(language:kuery,query:'incident:{{value}}'))"
	return object{"id": "url", "params": object{"type": "a", "urlTemplate": address, "labelTemplate": label}}
}

func (n names) search(index string, columns ...string) savedObject {
	const indexRef = "kibanaSavedObjectMeta.searchSourceJSON.index"
	return savedObject{
		Type: "search", ID: n.searchID(index), CoreVersion: coreVersion, TypeVersion: "8.0.0",
		References: []reference{{dataViewType, n.alias(index), indexRef}},
		Attributes: object{
			"title": string(n) + " " + index, "description": "", "columns": columns, "sort": [][]string{{timeField, "desc"}},
			"kibanaSavedObjectMeta": searchSource(object{"query": emptyQuery, "filter": []object{}, "indexRefName": indexRef}),
		},
	}
}

var emptyQuery = object{"language": "kuery", "query": ""}

func searchSource(source object) object { return object{"searchSourceJSON": embedded{source}} }
