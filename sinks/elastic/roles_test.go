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
	r.write(r.put("a", "", 1, 1))
	r.write(recall)
	if rows := r.Find("~-events", term("roles.maker", "Kestrel")); len(rows) != 1 {
		t.Errorf("the new role is found in %d rows, want 1", len(rows))
	}
}
