package incidents

import (
	"slices"
	"time"
)

// Profile is what a Matcher needs to know of an incident, in a few kilobytes however many reports it has.
// A store keeps it as JSON, findable by Matcher.Keys.
type Profile struct {
	Format int    `json:"format"`
	ID     string `json:"id"`
	// Size is the number of reports. A store that gives ProfileOf only a sample sets it afterwards.
	Size int `json:"size"`
	// Outlines are a few of the reports, and Sketch the wording of many.
	Outlines []outline `json:"outlines"`
	Sketch   Sketch    `json:"sketch"`
}

// outline has the facts by which reports are compared.
type outline struct {
	// Document, Story and Site are hashes, and 0 for none.
	Document uint32 `json:"document"`
	Story    uint32 `json:"story,omitempty"`
	Site     uint32 `json:"site,omitempty"`
	Main     bool   `json:"main,omitempty"`
	Type     string `json:"type"`
	Subtype  string `json:"subtype,omitempty"`
	// Published is a day, and Dated the days that the incident's date covers.
	Published day   `json:"published,omitempty"`
	Dated     days  `json:"dated,omitzero"`
	Place     Place `json:"place,omitzero"`
	Killed    *int  `json:"killed,omitempty"`
	Injured   *int  `json:"injured,omitempty"`
	// Parties has the hashes of the names of those who took part.
	Parties []uint32 `json:"parties,omitempty"`
}

// day counts from the year 1, so that 0 means unknown.
type day int

type days struct {
	First day `json:"first"`
	Last  day `json:"last"`
}

func dayOf(t time.Time) day { return day((t.Unix() - time.Time{}.Unix()) / (24 * 60 * 60)) }

// Period returns the start of the year, month or day that Date names, and the start of the next. Both are zero without a date.
func (f *Facts) Period() (start, end time.Time) {
	if t, err := time.Parse(time.DateOnly, f.Date); err == nil {
		return t, t.AddDate(0, 0, 1)
	}
	if t, err := time.Parse("2006-01", f.Date); err == nil {
		return t, t.AddDate(0, 1, 0)
	}
	if t, err := time.Parse("2006", f.Date); err == nil {
		return t, t.AddDate(1, 0, 0)
	}
	return start, end
}

func outlineOf(r *Report) outline {
	hashed := func(text string) uint32 {
		if text == "" {
			return 0
		}
		return hashOf(text)
	}
	o := outline{
		Document: hashed(r.Document), Story: hashed(r.Story), Site: hashed(r.Site), Main: r.Main, Type: r.Type, Subtype: r.Subtype,
		Published: dayOf(r.Published), Place: r.Place, Killed: r.Killed, Injured: r.Injured,
	}
	o.Place.Name = NameKey(o.Place.Name)
	if start, end := r.Period(); !start.IsZero() {
		o.Dated = days{dayOf(start), dayOf(end) - 1}
	}
	for _, name := range r.Names {
		if name.Type == "PER" || family(r.Type) != "harm" { // an army or a police force is party to many
			o.Parties = append(o.Parties, hashOf(NameKey(name.Name)))
		}
	}
	return o
}

const mostOutlines = 6

// Profile returns that of the incident that would start with this report.
func (r *Report) Profile() Profile {
	return Profile{Format: Format, ID: r.NewID(), Size: 1, Outlines: []outline{outlineOf(r)}, Sketch: r.Sketch}
}

// ProfileOf sums up an incident's reports, in any order. It reads only those that SampleEnd describes.
func ProfileOf(id string, reports []Report) Profile {
	all := pointers(reports)
	slices.SortFunc(all, inOrder)
	return profileOf(id, all)
}

// profileOf takes reports that are inOrder. Mentions in passing are left out if there is a main report, so that they cannot lead an incident astray.
func profileOf(id string, reports []*Report) Profile {
	sample := witnesses(sampleOf(reports), func(*Report) bool { return true })
	p := Profile{Format: Format, ID: id, Size: len(reports)}
	for _, r := range spread(sample, mostOutlines) {
		p.Outlines = append(p.Outlines, outlineOf(r))
	}
	var sum sketchSum
	for _, r := range spread(sample, 2*mostOutlines) {
		sum.add(&r.Sketch, 1)
	}
	p.Sketch = sum.sketch()
	return p
}

// with comes close to the profile of both incidents' reports.
func (p *Profile) with(other *Profile) *Profile {
	if main := p.Outlines[0].Main; main != other.Outlines[0].Main {
		both := *other
		if main {
			both = *p
		}
		both.ID, both.Size = p.ID, p.Size+other.Size
		return &both
	}
	var sum sketchSum
	sum.add(&p.Sketch, float64(len(p.Outlines)))
	sum.add(&other.Sketch, float64(len(other.Outlines)))
	outlines := spread(slices.Concat(p.Outlines, other.Outlines), mostOutlines)
	return &Profile{ID: p.ID, Size: p.Size + other.Size, Outlines: outlines, Sketch: sum.sketch()}
}

// spread returns at most n items at even steps, with the first and the last.
func spread[T any](items []T, n int) []T {
	if len(items) <= n {
		return items
	}
	chosen := make([]T, n)
	for i := range chosen {
		chosen[i] = items[i*(len(items)-1)/(n-1)]
	}
	return chosen
}

type sketchSum [len(bagSizes)]weights

func (sum *sketchSum) add(s *Sketch, times float64) {
	for i, b := range s.bags() {
		if sum[i] == nil {
			sum[i] = make(weights, 2*len(*b))
		}
		for _, t := range *b {
			sum[i][t.Hash] += times * float64(t.Weight)
		}
	}
}

func (sum *sketchSum) sketch() (s Sketch) {
	for i, b := range s.bags() {
		*b = sum[i].bag(bagSizes[i], 1)
	}
	return s
}
