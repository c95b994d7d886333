package kibana

import (
	"bytes"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"

	et "factmill/sinks/elastic/elastictest"
)

// exported reads the export as Kibana would: by its JSON alone.
type exported struct {
	Type, ID                                   string
	CoreMigrationVersion, TypeMigrationVersion string
	References                                 []reference
	Attributes                                 struct {
		Title, TimeFieldName, TimeFrom, PanelsJSON, FieldFormatMap string
		Columns                                                    []string
		Sort                                                       [][]string
		KibanaSavedObjectMeta                                      struct{ SearchSourceJSON string }
	}
}

type exportedPanel struct {
	Type, PanelIndex, PanelRefName string
	GridData                       struct{ X, Y, W, H int }
	EmbeddableConfig               struct {
		Attributes struct {
			References []reference
			State      struct {
				Visualization    json.RawMessage
				DatasourceStates struct {
					FormBased struct{ Layers map[string]exportedLayer }
				}
			}
		}
	}
}

type exportedLayer struct {
	ColumnOrder []string
	Columns     map[string]column
}

type exportedSource struct {
	IndexRefName string
	Filter       []struct {
		Meta struct {
			IndexRefName, Key string
			Negate, Disabled  bool
		}
		Query object
	}
}

func parse[T any](t *testing.T, text string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v in %s", err, text)
	}
	return value
}

func export(t *testing.T, prefix string) (all []exported) {
	t.Helper()
	lines, err := Export(prefix)
	if err != nil {
		t.Fatal(err)
	}
	for line := range bytes.Lines(lines) {
		all = append(all, parse[exported](t, string(line)))
	}
	return all
}

// follow returns the object that a named reference leads to.
func (e exported) follow(t *testing.T, name string, all []exported) exported {
	t.Helper()
	for _, r := range e.References {
		for _, target := range all {
			if r.Name == name && r.Type == target.Type && r.ID == target.ID {
				return target
			}
		}
	}
	t.Fatalf("the reference %q of %s leads nowhere", name, e.ID)
	return exported{}
}

func TestEveryReferenceResolves(t *testing.T) {
	all := export(t, "p")
	seen := map[string]bool{}
	for _, e := range all {
		if seen[e.ID] || !strings.HasPrefix(e.ID, "p-") || e.CoreMigrationVersion == "" || e.TypeMigrationVersion == "" || e.References == nil {
			t.Errorf("%s is repeated, or lacks its prefix, versions or references", e.ID)
		}
		seen[e.ID] = true
		var used []string
		if e.Type != dataViewType {
			source := parse[exportedSource](t, e.Attributes.KibanaSavedObjectMeta.SearchSourceJSON)
			if e.Type == "search" {
				used = append(used, source.IndexRefName)
			}
			for _, filter := range source.Filter {
				used = append(used, filter.Meta.IndexRefName)
			}
		}
		if e.Type == "dashboard" {
			for _, p := range parse[[]exportedPanel](t, e.Attributes.PanelsJSON) {
				if p.Type == "search" {
					used = append(used, p.PanelIndex+":"+p.PanelRefName)
				}
				for id := range p.EmbeddableConfig.Attributes.State.DatasourceStates.FormBased.Layers {
					used = append(used, p.PanelIndex+":indexpattern-datasource-layer-"+id)
				}
			}
		}
		for _, name := range used {
			e.follow(t, name, all)
		}
		if len(used) != len(e.References) {
			t.Errorf("%s uses %v but lists %v", e.ID, used, e.References)
		}
	}
}

// Kibana refuses an attribute that its schema for the type does not list. These are from its sources:
// dashboardAttributesSchema and SCHEMA_SEARCH_BASE. A "!" marks what they require.
func TestAttributesFitKibanasSchemas(t *testing.T) {
	schemas := map[string]map[string]string{
		"dashboard": {
			"title": "string!", "description": "string", "kibanaSavedObjectMeta": "map!", "timeRestore": "bool", "timeFrom": "string", "timeTo": "string",
			"panelsJSON": "string", "optionsJSON": "string", "version": "float64",
		},
		"search": {"title": "string!", "description": "string", "kibanaSavedObjectMeta": "map!", "columns": "slice", "sort": "slice"},
	}
	lines, err := Export("p")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(lines)) {
		saved := parse[savedObject](t, line)
		if saved.Type == dataViewType {
			continue
		}
		for name, value := range saved.Attributes {
			if kind := reflect.TypeOf(value).Kind().String(); kind != strings.TrimSuffix(schemas[saved.Type][name], "!") {
				t.Errorf("%s has %s as a %s", saved.ID, name, kind)
			}
		}
		for name, kind := range schemas[saved.Type] {
			if strings.HasSuffix(kind, "!") && saved.Attributes[name] == nil {
				t.Errorf("%s lacks %s", saved.ID, name)
			}
		}
	}
}

func TestPanelsFitTheGridAndDrawTheirOwnColumns(t *testing.T) {
	all := export(t, "p")
	panels := parse[[]exportedPanel](t, all[len(all)-1].Attributes.PanelsJSON)
	for i, p := range panels {
		a := p.GridData
		for _, earlier := range panels[:i] {
			if b := earlier.GridData; a.X < b.X+b.W && b.X < a.X+a.W && a.Y < b.Y+b.H && b.Y < a.Y+a.H {
				t.Errorf("%s overlaps %s", p.PanelIndex, earlier.PanelIndex)
			}
		}
		if a.X+a.W > 48 {
			t.Errorf("%s is off the grid", p.PanelIndex)
		}
		state := p.EmbeddableConfig.Attributes.State
		for _, l := range state.DatasourceStates.FormBased.Layers {
			if drawn := strings.Count(string(state.Visualization), `"`+p.PanelIndex+"-"); drawn != len(l.Columns) || drawn != len(l.ColumnOrder) {
				t.Errorf("%s draws %d of %d columns", p.PanelIndex, drawn, len(l.Columns))
			}
			for id, c := range l.Columns {
				if !slices.Contains(l.ColumnOrder, id) || !strings.Contains(string(state.Visualization), `"`+id+`"`) {
					t.Errorf("the column %s is not drawn", id)
				}
				if by, ok := et.At(c.Params, "orderBy", "columnId").(string); c.Operation == "terms" && (!ok || l.Columns[by].Scale != "ratio") {
					t.Errorf("the column %s is not ranked by a measure", id)
				}
			}
		}
	}
}
