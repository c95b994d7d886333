package main

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/graph/topo"

	"factmill/training/labels"
)

// change applies one of "-7", "7 org", "7 ORG Red Dawn" and "7=5".
func (a *answer) change(sentence int, fields []string) error {
	if id, deletes := strings.CutPrefix(fields[0], "-"); deletes {
		if m := a.byID[id]; m != nil && m.sentence != sentence {
			return errors.New("that mention is in another sentence")
		}
		delete(a.byID, id)
		return nil
	}
	id, link, links := strings.Cut(fields[0], "=")
	m := a.byID[id]
	if m == nil && len(fields) > 2 {
		m = &mention{sentence: sentence, id: id}
	} else if m == nil || m.sentence != sentence {
		return errors.New("the sentence has no such mention; a new one needs an id that the document lacks, a type and words")
	}
	if len(fields) > 1 {
		if m.kind = fields[1]; !slices.Contains(labels.Schema.Entities, strings.ToUpper(m.kind)) {
			return fmt.Errorf("there is no type %q", m.kind)
		} else if upper := strings.ToUpper(m.kind); isValue(upper) {
			m.kind = upper
		}
	}
	if len(fields) > 2 {
		words, err := a.find(sentence, fields[2:])
		if err != nil {
			return err
		}
		m.Words = words
		maps.DeleteFunc(a.byID, func(_ string, other *mention) bool { return other.sentence == sentence && other.Overlaps(m.Words) })
		a.byID[id] = m
	}
	if links {
		m.link, m.linked = link, true
	}
	return nil
}

func (m *mention) isName() bool { return m.kind == strings.ToUpper(m.kind) && !isValue(m.kind) }

// settleMentions puts the mentions in the labels, with one number for all that are linked to a name.
func (a *answer) settleMentions() {
	ordered := slices.SortedFunc(maps.Values(a.byID), func(x, y *mention) int { return cmp.Or(x.sentence-y.sentence, x.First-y.First) })
	groups, namesakes := simple.NewUndirectedGraph(), map[string]*mention{}
	for i, m := range ordered {
		a.index[m] = i
		a.labels.Mentions = append(a.labels.Mentions, labels.Mention{At: a.bytes(m.sentence, m.Words), Type: m.kind})
		groups.AddNode(simple.Node(i))
	}
	for i, m := range ordered {
		other := a.byID[m.link]
		if other == nil && m.linked && m.link != "0" {
			a.faults = append(a.faults, fmt.Errorf("mention %s is linked to %q, which is no mention", m.id, m.link))
		}
		if key := m.kind + strings.ToLower(a.words(a.Sentences[m.sentence], m.Words)); m.isName() && !m.linked {
			other = cmp.Or(namesakes[key], other)
			namesakes[key] = m
		}
		if other != nil && other != m && !isValue(m.kind) {
			groups.SetEdge(simple.Edge{F: simple.Node(i), T: simple.Node(a.index[other])})
		}
	}
	for _, group := range topo.ConnectedComponents(groups) {
		names := slices.DeleteFunc(slices.Clone(group), func(n graph.Node) bool { return !ordered[n.ID()].isName() })
		if len(names) == 0 {
			continue
		}
		first := slices.MinFunc(names, func(x, y graph.Node) int { return cmp.Compare(x.ID(), y.ID()) })
		for _, node := range group {
			a.labels.Mentions[node.ID()].Entity = 1 + int(first.ID())
		}
	}
}
