package labels

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"factmill/document"
	"factmill/models/labelled"
	"factmill/stages/segment"
	"factmill/training/corpus"
)

// Sentences splits the labelled part of the text, as serving does.
func (d Document) Sentences() []*document.Sentence {
	doc := document.Document{Text: d.Text.Body[:d.End]}
	segment.Document(&doc)
	return doc.Sentences
}

// Examples returns the sentences of loaded documents, in order.
func Examples(docs []Document) (examples []labelled.Example) {
	for _, doc := range docs {
		for _, sentence := range doc.Sentences() {
			examples = append(examples, doc.example(sentence))
		}
	}
	return examples
}

func (d Document) example(s *document.Sentence) labelled.Example {
	e := labelled.Example{Document: d.Text.Key(), Words: s.Words(), Marked: labelled.Complete}
	e.Marked.Judged = true
	within := func(at Bytes) bool { return at[0] >= s.Start && at[0] < s.End }
	entities := map[int]int{}
	for i, mention := range d.Mentions {
		if within(mention.At) {
			words := s.WordsOf(mention.At.Span())
			entities[i] = len(e.Entities)
			e.Entities = append(e.Entities, labelled.Entity{Words: words, Types: []string{strings.ToUpper(mention.Type)}, Kind: corpus.KindOf(mention.Type, e.Words[words.First:words.End])})
		}
	}
	for _, r := range d.Relations {
		head, hasHead := entities[r.Head]
		tail, hasTail := entities[r.Tail]
		relation := labelled.Relation{Type: r.Type, Head: head, Tail: tail, Status: document.Status{Factuality: cmp.Or(r.Factuality, document.Asserted), Former: r.Former}}
		if hasHead && hasTail {
			e.Relations = append(e.Relations, relation)
		}
	}
	SetStatusesApart(&e)
	for _, event := range d.Events {
		if !within(event.At) {
			continue
		}
		next := labelled.Event{Trigger: s.WordsOf(event.At.Span()), Type: event.Type, Subtype: event.Subtype, Factuality: cmp.Or(event.Factuality, document.Asserted)}
		for _, role := range slices.Sorted(maps.Keys(event.Roles)) {
			for _, mention := range event.Roles[role] {
				if entity, found := entities[mention]; found {
					next.Arguments = append(next.Arguments, labelled.Argument{Role: role, Entity: entity})
				}
			}
		}
		e.Events = append(e.Events, next)
	}
	return e
}

// SetStatusesApart leaves only the Status to learn of a relation that is denied, or is of a type that CausalGF finds.
func SetStatusesApart(e *labelled.Example) {
	e.Relations = slices.DeleteFunc(e.Relations, func(r labelled.Relation) bool {
		apart := !slices.Contains(Schema.Relations, r.Type) || r.Factuality == document.Negated
		if apart {
			e.Statuses = append(e.Statuses, r)
		}
		return apart
	})
}
