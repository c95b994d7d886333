package train

import (
	"maps"
	"slices"

	"factmill/document"
	"factmill/models/da4jie"
	"factmill/models/labelled"
)

// hostShare of a new label's facts must have one label of the parent's, for that to be its host.
const hostShare = 0.1

// takings counts, for each label of the files, what the parent calls the same facts. "" stands for nothing.
type takings map[string]map[string]int

func (t takings) count(example labelled.Example, found da4jie.Facts) {
	theirs := factsOf(found.Example(example.Words))
	for place, label := range factsOf(example) {
		if t[label] == nil {
			t[label] = map[string]int{}
		}
		t[label][theirs[place]]++
	}
}

// hosts also lists the new types, roles aside, that are mostly given to what the parent finds already.
func (t takings) hosts(old document.Schema) (hosts da4jie.Hosts, renamed []string) {
	hosts = da4jie.Hosts{}
	known := slices.Concat(old.Entities, old.Relations, old.EventNames())
	for _, label := range slices.Sorted(maps.Keys(t)) {
		total, asType := 0, 0
		for theirs, count := range t[label] {
			if total += count; slices.Contains(known, theirs) {
				asType += count
			}
		}
		for _, theirs := range slices.Sorted(maps.Keys(t[label])) {
			if theirs != "" && theirs != label && float64(t[label][theirs]) >= hostShare*float64(total) {
				hosts[label] = append(hosts[label], theirs)
			}
		}
		if !slices.Contains(known, label) && 2*asType > total {
			renamed = append(renamed, label)
		}
	}
	return hosts, renamed
}

// place tells a fact by its task and the last words of its spans, on which schemas agree more than on the first.
type place struct {
	task          string
	first, second int
}

func factsOf(e labelled.Example) map[place]string {
	labels := map[place]string{}
	for _, entity := range e.Entities {
		if len(entity.Types) == 1 {
			labels[place{"entity", entity.End, 0}] = entity.Types[0]
		}
	}
	for _, relation := range e.Relations {
		labels[place{"relation", e.Entities[relation.Head].End, e.Entities[relation.Tail].End}] = relation.Type
	}
	for _, event := range e.Events {
		labels[place{"event", event.Trigger.End, 0}] = event.Type
		for _, argument := range event.Arguments {
			labels[place{"role", event.Trigger.End, e.Entities[argument.Entity].End}] = argument.Role
		}
	}
	return labels
}
