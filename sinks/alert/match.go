package alert

import (
	"fmt"
	"slices"
	"strings"

	"factmill/config"
	"factmill/document"
	"factmill/incidents"
	"factmill/sinks/elastic"
	"factmill/stages/resolve/spelling"
)

// Matches reports whether a watch picks an incident. None picks the background that a document recalls.
func Matches(w config.AlertWatch, i incidents.Incident) bool {
	isType := func(label string) bool {
		return strings.EqualFold(label, i.Type) || strings.EqualFold(label, i.Subtype)
	}
	toll := tollOf(i)
	return !i.IsPassing() && toll.Killed >= w.MinKilled && toll.Injured >= w.MinInjured && i.Sites >= w.MinSites &&
		(len(w.Types) == 0 || slices.ContainsFunc(w.Types, isType)) &&
		(len(w.Countries) == 0 || slices.Contains(w.Countries, config.Country(i.Place.Country))) &&
		(len(w.Names) == 0 || hasName(i, w.Names))
}

// hasName looks for whole words among those who took part, and in the place.
func hasName(i incidents.Incident, wanted []string) bool {
	names := append([]string{i.Place.Name, i.Place.Town, i.Place.Region}, i.ClaimedBy...)
	for _, name := range i.Names {
		names = append(names, name.Name)
	}
	for _, fillers := range i.Roles {
		names = append(names, fillers...)
	}
	words := func(text string) string { return " " + spelling.Key(text) + " " }
	return slices.ContainsFunc(names, func(name string) bool {
		name = words(name)
		return slices.ContainsFunc(wanted, func(w string) bool { return strings.Contains(name, words(w)) })
	})
}

func tollOf(i incidents.Incident) (t elastic.Toll) {
	if i.Killed != nil {
		t.Killed = *i.Killed
	}
	if i.Injured != nil {
		t.Injured = *i.Injured
	}
	return t
}

// rises goes by the dead. The injured count where nobody has died, or where the watch asks about them.
func rises(w config.AlertWatch, from, to elastic.Toll) bool {
	return to.Killed > from.Killed || to.Injured > from.Injured && (to.Killed == 0 || w.MinInjured > 0)
}

func highest(a, b *elastic.Toll) *elastic.Toll {
	switch {
	case a == nil:
		return b
	case b == nil:
		return a
	}
	return &elastic.Toll{Killed: max(a.Killed, b.Killed), Injured: max(a.Injured, b.Injured)}
}

// CheckTypes finds a type that the model never gives, since a watch would wait for it in silence.
func CheckTypes(watches config.Watches, schema document.Schema) error {
	var known []string
	for _, event := range schema.Events {
		known = append(append(known, event.Name), event.Subtypes...)
	}
	for _, w := range watches {
		for _, label := range w.Types {
			if !slices.ContainsFunc(known, func(k string) bool { return strings.EqualFold(k, label) }) {
				return fmt.Errorf("watch %q asks for the type %q, which the model does not give (its types: %s)", w.Name, label, strings.Join(known, ", "))
			}
		}
	}
	return nil
}
