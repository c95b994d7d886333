package incidents

import (
	"cmp"
	"maps"
	"math"
	"slices"
)

// Restates reports whether r, from a document's new version, tells of the
// same thing as a report of the version before. It then stays in that incident.
func (r *Report) Restates(earlier *Report) bool {
	if r.NewID() == earlier.NewID() {
		return true
	}
	a, b := r.Place, earlier.Place
	located := a.Name != "" || a.Town != ""
	return r.Main && earlier.Main && family(r.Type) == family(earlier.Type) && r.Date == earlier.Date &&
		located && a.Town == b.Town && a.Country == b.Country && (a.Town != "" || a.Name == b.Name)
}

// Compare orders reports as they are best placed: the main ones first, and each kind from the earliest on.
func Compare(a, b *Report) int { return inOrder(a, b) }

// Batch places many reports for a store that is searched before the first
// and written after the last. It knows the incidents that change meanwhile.
type Batch struct {
	matcher *Matcher
	changed map[string]*Profile
	// vacant has the incidents that lost all their reports, and have got none since.
	vacant map[string]bool
	moved  map[string]string
	filed  map[string][]string
}

// NewBatch returns an empty batch.
func (m *Matcher) NewBatch() *Batch {
	return &Batch{m, map[string]*Profile{}, map[string]bool{}, map[string]string{}, map[string][]string{}}
}

// Revise says which reports an incident keeps, or a sample of them and their number, and which it loses.
// One that keeps none is still a candidate, so that its id can pass to an edit of what it lost.
func (b *Batch) Revise(id string, kept []Report, size int, lost []Report) {
	if len(kept) == 0 {
		kept, size, b.vacant[id] = slices.Clone(lost), 1, true
		for i := range kept {
			kept[i].Document = "" // Two reports of one document are rarely of one incident.
		}
	}
	p := ProfileOf(id, kept)
	p.Size = size
	b.file(&p)
}

// Place returns the incident of a report's profile, given what the store found for its Query.
// If that is the profile's own id, the report starts an incident.
func (b *Batch) Place(p *Profile, found []*Profile) string {
	candidates := b.candidates(p, found)
	decision := b.matcher.Decide(p, slices.Collect(maps.Values(candidates)))
	whole := p
	for _, id := range append(decision.Absorbed, decision.Into) {
		if other := candidates[id]; other != nil && !b.vacant[id] {
			whole = other.with(whole)
		}
		delete(b.vacant, id)
		delete(b.changed, id)
	}
	for _, id := range decision.Absorbed {
		b.moved[id] = decision.Into
	}
	whole = new(*whole)
	whole.ID = decision.Into
	b.file(whole)
	return decision.Into
}

func (b *Batch) file(p *Profile) {
	b.changed[p.ID] = p
	for _, key := range b.matcher.Keys(p) {
		if on := b.filed[key]; !slices.Contains(on, p.ID) {
			b.filed[key] = append(on, p.ID)
		}
	}
}

// candidates brings what the store found up to date, and adds the likeliest of the batch's own.
func (b *Batch) candidates(p *Profile, found []*Profile) map[string]*Profile {
	shared := map[string]float64{}
	for _, key := range b.matcher.Query(p) {
		on := b.filed[key]
		for _, id := range on[max(0, len(on)-shelfLength):] {
			shared[b.Follow(id)] += math.Log(1 + float64(len(b.changed)+1)/float64(len(on)))
		}
	}
	ranked := slices.SortedFunc(maps.Keys(shared), func(x, y string) int { return cmp.Or(cmp.Compare(shared[y], shared[x]), cmp.Compare(x, y)) })
	candidates := map[string]*Profile{}
	for _, id := range ranked[:min(len(ranked), MostCandidates)] {
		candidates[id] = b.changed[id]
	}
	for _, stored := range found {
		id := b.Follow(stored.ID)
		candidates[id] = cmp.Or(b.changed[id], stored)
	}
	return candidates
}

// Follow returns the id that an incident has now, which is another if it was absorbed.
func (b *Batch) Follow(id string) string {
	for b.moved[id] != "" {
		id = b.moved[id]
	}
	return id
}

// Moved has, for each incident that was absorbed, the id that it has now.
func (b *Batch) Moved() map[string]string {
	moved := map[string]string{}
	for id := range b.moved {
		moved[id] = b.Follow(id)
	}
	return moved
}
