package joint

import (
	"slices"

	"factmill/document"
	"factmill/models/parser"
)

// merge joins the analyses of a sentence's windows. A window speaks for the
// words, mentions and triggers that start in its core, and for the links from those.
func merge(layout []window, parts []Analysis) Analysis {
	switch len(layout) {
	case 0:
		return Analysis{}
	case 1:
		return parts[0]
	}
	var whole Analysis
	for i, w := range layout {
		for _, arc := range parts[i].Tree[w.core.First-w.First : w.core.End-w.First] {
			if arc.Head != document.Root {
				arc.Head += w.First
			}
			whole.Tree = append(whole.Tree, arc)
		}
		for _, mention := range parts[i].Mentions {
			mention.Words = w.place(mention.Words)
			if last := len(whole.Mentions) - 1; w.owns(mention.First) && (last < 0 || !whole.Mentions[last].Overlaps(mention.Words)) {
				whole.Mentions = append(whole.Mentions, mention)
			}
		}
	}
	parser.Join(whole.Tree)
	for i, w := range layout {
		whole.addLinks(w, parts[i])
	}
	return whole
}

// place turns a range of the window's words into one of the sentence's.
func (w window) place(span document.Words) document.Words {
	return document.Words{First: span.First + w.First, End: span.End + w.First}
}

func (whole *Analysis) addLinks(w window, part Analysis) {
	find := func(mention int) (int, bool) {
		return slices.BinarySearchFunc(whole.Mentions, w.place(part.Mentions[mention].Words).First,
			func(m document.Mention, first int) int { return m.First - first })
	}
	for _, relation := range part.Relations {
		head, hasHead := find(relation.Head)
		if tail, hasTail := find(relation.Tail); hasHead && hasTail && w.owns(whole.Mentions[min(head, tail)].First) {
			relation.Head, relation.Tail = head, tail
			whole.Relations = append(whole.Relations, relation)
		}
	}
	for names, status := range part.Statuses {
		if whole.Statuses == nil {
			whole.Statuses = map[[2]document.Words]document.Status{}
		}
		whole.Statuses[[2]document.Words{w.place(names[0]), w.place(names[1])}] = status
	}
	for _, predicate := range part.Predicates {
		if predicate.Trigger = w.place(predicate.Trigger); predicate.Time.End > 0 {
			predicate.Time = w.place(predicate.Time)
		}
		whole.Predicates = append(whole.Predicates, predicate)
	}
	for _, event := range part.Events {
		arguments := event.Arguments
		event.Trigger, event.Arguments = w.place(event.Trigger), nil
		for _, argument := range arguments {
			if mention, found := find(argument.Mention); found {
				argument.Mention = mention
				event.Arguments = append(event.Arguments, argument)
			}
		}
		if w.owns(event.Trigger.First) {
			whole.Events = append(whole.Events, event)
		}
	}
}
