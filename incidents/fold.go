package incidents

import (
	"cmp"
	"slices"
	"time"

	"factmill/document"
)

// Incident is one thing that happened, as all its reports tell it.
type Incident struct {
	ID string `json:"id"`
	// FormerIDs have become this one. Only a store that hands ids out while it merges has any.
	FormerIDs []string `json:"former_ids,omitempty"`
	Facts
	// Summary is a headline or a sentence that tells of it.
	Summary string `json:"summary,omitempty"`
	// Evidence has the sentence behind "type", "date", "place", "killed" and "injured".
	Evidence map[string]Evidence `json:"evidence"`
	Totals
	// Documents has those that are about it first, each kind from the earliest on.
	Documents []Source `json:"documents"`
}

// Evidence is a sentence of the document with this id. Its offsets count code points.
type Evidence struct {
	Document string `json:"document"`
	Start    int    `json:"start"`
	End      int    `json:"end"`
	Text     string `json:"text"`
}

// Source is a document that reports an incident, with its own toll.
type Source struct {
	ID           string         `json:"id"`
	URL          string         `json:"url,omitempty"`
	Site         string         `json:"site,omitempty"`
	Title        string         `json:"title,omitempty"`
	Published    time.Time      `json:"published,omitzero"`
	Main         bool           `json:"main"`
	Killed       *int           `json:"killed,omitempty"`
	KilledBound  document.Bound `json:"killed_bound,omitempty"`
	Injured      *int           `json:"injured,omitempty"`
	InjuredBound document.Bound `json:"injured_bound,omitempty"`
	// Sentences are for pages to show. The JSON has only the incident's Evidence.
	Sentences []Sentence `json:"-"`
}

// Totals are the parts of an Incident that need all its reports. Each is one aggregation in a database.
type Totals struct {
	// Reports, Stories and Sites count the distinct values of Document, Story and Site that are not empty.
	Reports int `json:"reports"`
	Stories int `json:"stories"`
	Sites   int `json:"sites"`
	// The ranges are over the main reports that give the figure or, if none does, over the others.
	KilledMin     *int      `json:"killed_min,omitempty"`
	KilledMax     *int      `json:"killed_max,omitempty"`
	InjuredMin    *int      `json:"injured_min,omitempty"`
	InjuredMax    *int      `json:"injured_max,omitempty"`
	FirstReported time.Time `json:"first_reported,omitzero"`
	LastReported  time.Time `json:"last_reported,omitzero"`
}

// TotalsOf counts reports.
func TotalsOf(reports []Report) (t Totals) {
	distinct := func(value func(*Report) string) int {
		seen := map[string]bool{"": true}
		for i := range reports {
			seen[value(&reports[i])] = true
		}
		return len(seen) - 1
	}
	t.Reports = distinct(func(r *Report) string { return r.Document })
	t.Stories = distinct(func(r *Report) string { return r.Story })
	t.Sites = distinct(func(r *Report) string { return r.Site })
	all := pointers(reports)
	t.KilledMin, t.KilledMax = killed.span(all)
	t.InjuredMin, t.InjuredMax = injured.span(all)
	for _, r := range all {
		if r.Published.After(t.LastReported) {
			t.LastReported = r.Published
		}
		if !r.Published.IsZero() && (t.FirstReported.IsZero() || r.Published.Before(t.FirstReported)) {
			t.FirstReported = r.Published
		}
	}
	return t
}

// SampleEnd bounds the reports that decide an incident's facts and profile. With the main reports
// before the others, they are the SampleEnd earliest and the SampleEnd latest, by Published and then ID.
const SampleEnd = 24

func pointers(reports []Report) []*Report {
	all := make([]*Report, len(reports))
	for i := range reports {
		all[i] = &reports[i]
	}
	return all
}

// inOrder puts the main reports first, and each kind from the earliest on.
func inOrder(a, b *Report) int {
	switch {
	case a.Main == b.Main:
		return byTime(a, b)
	case a.Main:
		return -1
	}
	return 1
}

func byTime(a, b *Report) int {
	return cmp.Or(a.Published.Compare(b.Published), cmp.Compare(a.ID, b.ID))
}

// sampleOf takes reports that are inOrder, and keeps them so.
func sampleOf(reports []*Report) []*Report {
	if len(reports) <= 2*SampleEnd {
		return reports
	}
	mains, _ := slices.BinarySearchFunc(reports, 0, func(r *Report, _ int) int {
		if r.Main {
			return -1
		}
		return 1
	})
	if mains >= SampleEnd {
		return slices.Concat(reports[:SampleEnd], reports[max(SampleEnd, mains-SampleEnd):mains])
	}
	return slices.Concat(reports[:SampleEnd], reports[len(reports)-(SampleEnd-mains):])
}

// Fold makes the record of an incident from its reports, in any order. There must be at least one.
func Fold(id string, reports []Report) Incident { return FoldSample(id, reports, TotalsOf(reports)) }

// FoldSample is Fold for a store that counts the Totals itself, and so need read only the reports that
// SampleEnd describes. The result is the same, but that Documents lists only those given.
func FoldSample(id string, reports []Report, totals Totals) Incident {
	all := pointers(reports)
	slices.SortFunc(all, inOrder)
	sample := sampleOf(all)
	i := Incident{ID: id, Totals: totals, Evidence: map[string]Evidence{}, Documents: sourcesOf(all)}
	typical := i.settleType(sample)
	i.Main, i.Summary = typical.Main, typical.summary()
	i.cite("type", typical)
	if r := agreedDate(sample); r != nil {
		i.Date = r.Date
		i.cite("date", r)
	}
	if r := agreedPlace(sample); r != nil {
		i.Place = r.Place
		i.cite("place", r)
	}
	if r := killed.credible(sample); r != nil {
		i.Killed, i.KilledBound = r.Killed, r.KilledBound
		i.cite("killed", r)
		if r.Main == typical.Main {
			i.Summary = r.summary() // an earlier headline would give an outdated toll
		}
	}
	if r := injured.credible(sample); r != nil {
		i.Injured, i.InjuredBound = r.Injured, r.InjuredBound
		i.cite("injured", r)
	}
	i.settleParticipants(sample)
	for _, r := range sample {
		i.Confidence = max(i.Confidence, r.Confidence)
	}
	return i
}

func (r *Report) sentenceOn(field string) (Sentence, bool) {
	if at := slices.IndexFunc(r.Sentences, func(s Sentence) bool { return slices.Contains(s.Gives, field) }); at >= 0 {
		return r.Sentences[at], true
	}
	return Sentence{}, false
}

func (r *Report) summary() string {
	if r.Main && r.Title != "" {
		return r.Title
	}
	s, _ := r.sentenceOn("type")
	return s.Text
}

func (i *Incident) cite(field string, r *Report) {
	if s, found := r.sentenceOn(field); found {
		i.Evidence[field] = Evidence{r.DocumentID, s.Start, s.End, s.Text}
	}
}

// sourcesOf lists each document once, though it may have told of the incident as if it were two.
func sourcesOf(reports []*Report) (sources []Source) {
	listed := map[string]bool{}
	for _, r := range reports {
		if !listed[r.Document] {
			listed[r.Document] = true
			sources = append(sources, Source{
				r.DocumentID, r.URL, r.Site, r.Title, r.Published, r.Main, r.Killed, r.KilledBound, r.Injured, r.InjuredBound, r.Sentences,
			})
		}
	}
	return sources
}

// settleType returns the first report of the type that it settles on. A cause beats any number of reports of deaths alone.
func (i *Incident) settleType(reports []*Report) *Report {
	typical := commonest(reports, func(r *Report) string {
		if isConsequence(r.Type) {
			return ""
		}
		return r.Type
	})
	first := commonest(reports, func(r *Report) string { return r.Type })
	if typical == nil {
		typical = first
	}
	i.Type = typical.Type
	if r := commonest(where(reports, func(r *Report) bool { return r.Type == i.Type }), func(r *Report) string { return r.Subtype }); r != nil {
		i.Subtype = r.Subtype
	}
	if first.Main && !typical.Main {
		return first
	}
	return typical
}

const mostPerRole = 8

// settleParticipants writes each name in its commonest spelling, with its commonest type.
func (i *Incident) settleParticipants(reports []*Report) {
	var names, claimants spellings
	roles, types := map[string]*spellings{}, map[string]*spellings{}
	for _, r := range witnesses(reports, func(r *Report) bool { return len(r.Roles)+len(r.Names) > 0 }) {
		for _, name := range r.Names {
			names.add(name.Name)
			key := NameKey(name.Name)
			types[key] = cmp.Or(types[key], &spellings{})
			types[key].add(name.Type)
		}
		for role, fillers := range r.Roles {
			roles[role] = cmp.Or(roles[role], &spellings{})
			roles[role].add(fillers...)
		}
	}
	for _, r := range witnesses(reports, func(r *Report) bool { return len(r.ClaimedBy) > 0 }) {
		claimants.add(r.ClaimedBy...)
	}
	usual := map[string]string{}
	for _, name := range names.commonest(mostNames) {
		usual[NameKey(name)] = name
		i.Names = append(i.Names, Name{name, types[NameKey(name)].commonest(1)[0]})
	}
	written := func(s *spellings) []string {
		list := s.commonest(mostPerRole)
		for at, text := range list {
			list[at] = cmp.Or(usual[NameKey(text)], text)
		}
		return list
	}
	i.ClaimedBy = written(&claimants)
	for role := range roles {
		if i.Roles == nil {
			i.Roles = map[string][]string{}
		}
		i.Roles[role] = written(roles[role])
	}
}
