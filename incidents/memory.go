package incidents

import (
	"cmp"
	"maps"
	"math"
	"slices"
)

// Memory is the store for files. It is not safe for concurrent use.
type Memory struct {
	matcher *Matcher
	held    map[string]*held
	// homes has each report's incident, by the report's ID, and documents each document's reports.
	homes     map[string]*held
	documents map[string][]*Report
	moved     map[string]string
	filed     map[string]*shelf
}

// held is an incident in Memory. Its reports are inOrder, and it has none once it is gone.
type held struct {
	profile Profile
	reports []*Report
}

// shelf has the latest incidents that were filed under a key, and counts them all.
type shelf struct {
	latest []*held
	count  int
}

const shelfLength = 64

// NewMemory returns an empty store.
func NewMemory(m *Matcher) *Memory {
	return &Memory{m, map[string]*held{}, map[string]*held{}, map[string][]*Report{}, map[string]string{}, map[string]*shelf{}}
}

// Merge returns the incidents of some reports, whose order does not matter.
func (m *Matcher) Merge(reports []Report) []Incident { return m.Sorted(reports).Incidents() }

// Sorted returns a store that was given the main reports first, and each kind by the time of its publication.
func (m *Matcher) Sorted(reports []Report) *Memory {
	all, store := pointers(reports), NewMemory(m)
	slices.SortFunc(all, inOrder)
	for _, r := range all {
		store.Add(*r)
	}
	return store
}

// Add places a report. To replace a document's reports, Remove them first.
func (s *Memory) Add(r Report) Decision {
	p := r.Profile()
	decision := s.matcher.Decide(&p, s.candidates(&p))
	home := s.held[decision.Into]
	if home == nil {
		home = &held{}
		s.held[decision.Into] = home
		delete(s.moved, decision.Into)
	}
	arriving := []*Report{&r}
	for _, id := range decision.Absorbed {
		arriving, s.held[id].reports, s.moved[id] = append(arriving, s.held[id].reports...), nil, decision.Into
		delete(s.held, id)
	}
	for _, r := range arriving {
		at, _ := slices.BinarySearchFunc(home.reports, r, inOrder)
		home.reports, s.homes[r.ID] = slices.Insert(home.reports, at, r), home
	}
	s.documents[r.Document] = append(s.documents[r.Document], &r)
	s.file(decision.Into, home)
	return decision
}

// Remove takes out the reports of the document with this identity. An incident that has no other goes.
func (s *Memory) Remove(identity string) {
	for _, r := range s.documents[identity] {
		home := s.homes[r.ID]
		delete(s.homes, r.ID)
		if home.reports = slices.DeleteFunc(home.reports, func(other *Report) bool { return other == r }); len(home.reports) == 0 {
			delete(s.held, home.profile.ID)
		} else {
			s.file(home.profile.ID, home)
		}
	}
	delete(s.documents, identity)
}

func (s *Memory) file(id string, h *held) {
	if len(h.reports) == 1 {
		h.profile = h.reports[0].Profile() // which shares the report's sketch
		h.profile.ID = id
	} else {
		h.profile = profileOf(id, h.reports)
	}
	for _, key := range s.matcher.Keys(&h.profile) {
		on := cmp.Or(s.filed[key], &shelf{})
		if s.filed[key] = on; !slices.Contains(on.latest, h) {
			on.latest, on.count = append(on.latest[max(0, len(on.latest)+1-shelfLength):], h), on.count+1
		}
	}
}

func (s *Memory) candidates(p *Profile) (found []*Profile) {
	shared := map[*held]float64{}
	for _, key := range s.matcher.Query(p) {
		if on := s.filed[key]; on != nil {
			rarity := math.Log(1 + float64(len(s.held)+1)/float64(on.count))
			for _, h := range on.latest {
				if len(h.reports) > 0 {
					shared[h] += rarity
				}
			}
		}
	}
	type scored struct {
		*Profile
		score float64
	}
	ranked := make([]scored, 0, len(shared))
	for h, score := range shared {
		ranked = append(ranked, scored{&h.profile, score})
	}
	slices.SortFunc(ranked, func(a, b scored) int {
		if a.score != b.score {
			return cmp.Compare(b.score, a.score)
		}
		return cmp.Compare(a.ID, b.ID)
	})
	for _, c := range ranked[:min(len(ranked), MostCandidates)] {
		found = append(found, c.Profile)
	}
	return found
}

// IncidentOf returns the id of the incident that has the report with this ID, or "".
func (s *Memory) IncidentOf(report string) string {
	if home := s.homes[report]; home != nil {
		return home.profile.ID
	}
	return ""
}

// Follow returns the id that an incident has now, which is another if it was absorbed.
func (s *Memory) Follow(id string) string {
	for s.moved[id] != "" {
		id = s.moved[id]
	}
	return id
}

// Incidents folds them all, in the order of their ids.
func (s *Memory) Incidents() (all []Incident) {
	for _, id := range slices.Sorted(maps.Keys(s.held)) {
		all = append(all, s.Incident(id))
	}
	return all
}

// Incident folds the one that has this id now.
func (s *Memory) Incident(id string) Incident {
	var reports []Report
	for _, r := range s.held[id].reports {
		reports = append(reports, *r)
	}
	return Fold(id, reports)
}
