package relate

import (
	"factmill/document"
	"factmill/stages/byexample"
)

// dropOutdone takes the confidence from each pair that shares one end with a better pair
// of its type. Wording that states a fact also lifts the bystanders near it. Ends that "and" joins are no rivals.
func dropOutdone(verdicts []Verdict) {
	type group struct {
		*document.Sentence
		*Type
	}
	groups := map[group][]*Verdict{}
	for i, v := range verdicts {
		if key := (group{v.Sentence, v.Type}); v.Confidence > 0 {
			groups[key] = append(groups[key], &verdicts[i])
		}
	}
	var outdone []*Verdict
	for key, members := range groups {
		if len(members) == 1 {
			continue
		}
		t := newTree(key.Sentence)
		for _, v := range members {
			for _, better := range members {
				if better.Confidence > v.Confidence && t.areRivals(v, better) {
					outdone = append(outdone, v)
				}
			}
		}
	}
	for _, v := range outdone {
		v.Confidence = 0
	}
}

func (t tree) areRivals(a, b *Verdict) bool {
	ours, theirs := a.Head, b.Head
	if a.Head.Overlaps(b.Head) {
		ours, theirs = a.Tail, b.Tail
	} else if !a.Tail.Overlaps(b.Tail) {
		return false
	}
	p, linked := t.path(byexample.Top(t.tokens, ours), byexample.Top(t.tokens, theirs))
	return linked && !p.joined
}
