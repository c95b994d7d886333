package incidents

import (
	"cmp"
	"slices"
	"strconv"
)

// MostCandidates is how many profiles a store gives Decide: those that share the most with a Query,
// where a rare key counts for more. A disjunction of terms under BM25 does that.
const MostCandidates = 16

// Keys returns the keys under which a store files a profile. They are short, and hold none of a text's words.
func (m *Matcher) Keys(p *Profile) []string { return m.keys(p, 0) }

// Query returns the keys by which to seek the incidents that a profile may belong with.
func (m *Matcher) Query(p *Profile) []string { return m.keys(p, 1) }

// A key that many incidents would share holds a stretch of so many days, which keeps its list short in any archive.
const shortStretch, longStretch = 4, 32

// keys covers so many stretches of time on either side too.
func (m *Matcher) keys(p *Profile, reach day) []string {
	var keys []string
	add := func(kind string, hash uint32, stretch day) {
		keys = append(keys, strconv.FormatUint(uint64(hashOf(kind)^hash)<<24|uint64(stretch)&(1<<24-1), 36))
	}
	during := func(kind string, hash uint32, at, length day) {
		for stretch := at/length - reach; stretch <= at/length+reach; stretch++ {
			if at != 0 || stretch == 0 {
				add(kind, hash, stretch)
			}
		}
	}
	words, names := m.rarest(p.Sketch.Words, 8), m.rarest(p.Sketch.Names, 6)
	if p.Outlines[0].Main {
		words, names = append(words, m.rarest(p.Sketch.Text, 6)...), append(names, m.rarest(p.Sketch.People, 4)...)
	}
	kin := family(p.Outlines[0].Type)
	for _, hash := range names {
		add(kin+" name", hash, 0)
	}
	for _, hash := range words {
		add(kin+" word", hash, 0)
	}
	for _, o := range p.Outlines {
		kin, at := family(o.Type), cmp.Or(o.Dated.First, o.Published)
		for _, place := range []string{o.Place.Country, o.Place.Region, o.Place.Town, o.Place.Name} {
			if place != "" {
				during(kin+" place", hashOf(NameKey(place)), at, shortStretch)
				during(kin+" month", hashOf(NameKey(place)), at, longStretch)
			}
		}
		if o.Dated.First != 0 {
			add(o.Type+o.Subtype+" date", hashOf(o.Place.Country), o.Dated.First)
		}
		if o.Story != 0 {
			add(kin+" story", o.Story, 0)
		}
		for _, hash := range o.Parties {
			during(kin+" party", hash, at, longStretch)
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// rarest returns the n terms that tell most about a bag.
func (m *Matcher) rarest(b bag, n int) (hashes []uint32) {
	type weighted struct {
		hash   uint32
		weight float32
	}
	all := make([]weighted, len(b))
	for i, t := range b {
		rarity := m.vocabulary.rarity(t.Hash)
		all[i] = weighted{t.Hash, float32(t.Weight) * rarity * rarity}
	}
	slices.SortStableFunc(all, func(a, b weighted) int { return cmp.Compare(b.weight, a.weight) })
	for _, t := range all[:min(n, len(all))] {
		hashes = append(hashes, t.hash)
	}
	return hashes
}
