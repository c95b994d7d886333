//go:build servers

package elastic

import (
	"testing"

	"factmill/document"
	et "factmill/sinks/elastic/elastictest"
)

func TestARoleThatTheSchemaLacksBecomesAField(t *testing.T) {
	r := newRig(t)
	recall := r.put("b", "", 1, 0)
	s := et.Add(recall, "Kestrel recalled vans .")
	s.Event("recalled", document.Event{Type: "Recall"}, et.Role("maker", s.Name("Kestrel", "ORG", nil)))
	recall.Incidents = []document.Incident{{ID: "i0", Type: "Recall", Roles: map[string][]string{"maker": {"Kestrel"}}}}
	merger := r.sink.Indices().Merger(nil)
	merger.Prepare(t.Context())
	r.write(r.put("a", "", 1, 1))
	r.write(recall)
	if err := merger.Drain(t.Context()); err != nil {
		t.Fatal(err)
	}
	for _, index := range []string{"~-events", "~-incidents"} {
		if rows := r.Find(index, term("roles.maker", "Kestrel")); len(rows) != 1 {
			t.Errorf("the new role is found in %d rows of %s, want 1", len(rows), index)
		}
	}
}
