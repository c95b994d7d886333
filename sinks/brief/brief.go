// Package brief chooses, ranks and words merged incidents for an analyst, and writes
// them as JSON Lines, CSV, GeoJSON or one page of HTML. Package terminal has the text form.
package brief

import (
	"cmp"
	"maps"
	"slices"

	"factmill/incidents"
)

// Brief is the incidents that a Filter lets through, the most important first.
type Brief struct {
	Filter Filter
	// Documents is how many were read.
	Documents int
	Entries   []Entry
	// Undated counts the incidents that the Filter's days left out because neither they nor their documents have a date.
	Undated int
}

// Entry is an incident in a Brief.
type Entry struct {
	incidents.Incident
	// Passing marks background: no document is about it, and it is old, undated or barely described. Totals leave it out.
	Passing bool `json:"passing"`
}

// New makes the brief of what some number of documents reported.
func New(all []incidents.Incident, documents int, filter Filter) Brief {
	b := Brief{Filter: filter, Documents: documents}
	for _, i := range all {
		switch {
		case !filter.wantsKind(&i):
		case filter.hasDays() && i.Date == "" && i.FirstReported.IsZero():
			b.Undated++
		case filter.wantsTime(&i):
			b.Entries = append(b.Entries, Entry{i, isPassing(&i, filter)})
		}
	}
	slices.SortFunc(b.Entries, func(x, y Entry) int {
		if x.Passing != y.Passing {
			if x.Passing {
				return 1
			}
			return -1
		}
		return cmp.Or(
			count(y.Killed)-count(x.Killed), count(y.Injured)-count(x.Injured), y.Stories-x.Stories,
			cmp.Compare(y.Day(), x.Day()), cmp.Compare(x.ID, y.ID),
		)
	})
	return b
}

// isPassing lets an old incident count where the filter asks for its day.
func isPassing(i *incidents.Incident, filter Filter) bool {
	return i.IsPassing() && (filter.Since.IsZero() || !i.IsDefinite())
}

func count(toll *int) int { return *cmp.Or(toll, new(0)) }

// Section is the news of one type.
type Section struct {
	Type            string
	Entries         []Entry
	Killed, Injured int
}

// routine puts talks and travel after all other news.
var routine = map[string]int{"Contact": 1, "Transport": 1}

// Sections groups the entries that are not Passing, the deadliest type first.
func (b Brief) Sections() []*Section {
	byType := map[string]*Section{}
	for _, e := range b.Entries {
		if !e.Passing {
			s := cmp.Or(byType[e.Type], &Section{Type: e.Type})
			s.Entries, s.Killed, s.Injured = append(s.Entries, e), s.Killed+count(e.Killed), s.Injured+count(e.Injured)
			byType[e.Type] = s
		}
	}
	return slices.SortedFunc(maps.Values(byType), func(x, y *Section) int {
		return cmp.Or(y.Killed-x.Killed, y.Injured-x.Injured, routine[x.Type]-routine[y.Type], len(y.Entries)-len(x.Entries), cmp.Compare(x.Type, y.Type))
	})
}

// Passing returns the entries that Sections leaves out.
func (b Brief) Passing() []Entry {
	if first := slices.IndexFunc(b.Entries, func(e Entry) bool { return e.Passing }); first >= 0 {
		return b.Entries[first:]
	}
	return nil
}
