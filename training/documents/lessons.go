// Package documents trains and scores the resolver: links to names, factuality and dates.
package documents

import (
	"cmp"
	_ "embed" // for cues.txt
	"slices"
	"sort"
	"strings"

	"factmill/document"
	"factmill/models/labelled"
	"factmill/stages/resolve"
	"factmill/training/corpus"
	"factmill/training/incidents"
	"factmill/training/labels"
	"factmill/training/sentences"
)

//go:embed cues.txt
var cues string

// Annotate takes documents through the model, and no further.
type Annotate func(docs []*document.Document) error

// Lessons annotates the labelled training documents, and the bundled sentences that have factuality and times.
func Lessons(dir string, annotate Annotate) (lessons []resolve.Lesson, err error) {
	texts, err := labels.Load(dir, labels.Train)
	if err != nil {
		return nil, err
	}
	examples, err := sentences.Judged()
	if err != nil {
		return nil, err
	}
	more, err := corpus.ReadMarkup(strings.NewReader(cues), "cues.txt")
	if err != nil {
		return nil, err
	}
	examples = append(examples, more...)
	var docs []*document.Document
	for _, d := range texts {
		docs = append(docs, incidents.Raw(d))
	}
	for _, example := range examples {
		docs = append(docs, &document.Document{Body: strings.Join(example.Words, " ")})
	}
	if err := annotate(docs); err != nil {
		return nil, err
	}
	for i, d := range texts {
		lessons = append(lessons, lay(d, docs[i]).Lesson)
	}
	for i, example := range examples {
		if doc := docs[len(texts)+i]; len(doc.Sentences) == 1 && len(doc.Sentences[0].Tokens) == len(example.Words) {
			lessons = append(lessons, resolve.Lesson{Document: doc, Truths: []resolve.Truth{truthOf(example)}})
		}
	}
	return lessons, nil
}

func truthOf(example labelled.Example) (truth resolve.Truth) {
	for _, e := range example.Events {
		event := document.Event{Trigger: e.Trigger, Type: e.Type, Factuality: cmp.Or(e.Factuality, document.Asserted)}
		for _, argument := range e.Arguments {
			if argument.Role == labelled.TimeRole {
				event.Time = example.Entities[argument.Entity].Words
			}
		}
		truth.Events = append(truth.Events, event)
	}
	for _, r := range slices.Concat(example.Relations, example.Statuses) {
		truth.Relations = append(truth.Relations, resolve.TrueRelation{Type: r.Type, Head: example.Entities[r.Head].Words, Tail: example.Entities[r.Tail].Words, Former: r.Former})
	}
	return truth
}

// laid is a text's labels laid over its annotated document.
type laid struct {
	resolve.Lesson
	labels labels.Document
	// sources has the label of each of the Truths' Events.
	sources [][]labels.Event
}

func lay(d labels.Document, doc *document.Document) laid {
	n := len(doc.Sentences)
	l := laid{resolve.Lesson{Document: doc, Truths: make([]resolve.Truth, n)}, d, make([][]labels.Event, n)}
	for i, s := range doc.Sentences {
		l.Truths[i].Entities = make([]int, len(s.Tokens))
	}
	cleaned := incidents.Alignment(d.Text.Body, doc)
	// locate gives no words for what cleaning dropped.
	locate := func(at labels.Bytes) (int, document.Words) {
		span := cleaned(at)
		if i := sort.Search(n, func(i int) bool { return doc.Sentences[i].End > span.Start }); i < n && span.End > 0 {
			return i, doc.Sentences[i].WordsOf(span)
		}
		return -1, document.Words{}
	}
	for _, m := range d.Mentions {
		i, w := locate(m.At)
		for token := w.First; token < w.End; token++ {
			l.Truths[i].Entities[token] = cmp.Or(m.Entity, resolve.Nameless)
		}
	}
	for _, e := range d.Events {
		i, trigger := locate(e.At)
		if i < 0 {
			continue
		}
		event := document.Event{Trigger: trigger, Type: e.Type, Factuality: cmp.Or(e.Factuality, document.Asserted)}
		for _, m := range e.Roles[labelled.TimeRole] {
			if at, w := locate(d.Mentions[m].At); at == i {
				event.Time = w
			}
		}
		l.Truths[i].Events, l.sources[i] = append(l.Truths[i].Events, event), append(l.sources[i], e)
	}
	for _, r := range d.Relations {
		i, head := locate(d.Mentions[r.Head].At)
		if at, tail := locate(d.Mentions[r.Tail].At); i >= 0 && at == i {
			l.Truths[i].Relations = append(l.Truths[i].Relations, resolve.TrueRelation{Type: r.Type, Head: head, Tail: tail, Former: r.Former})
		}
	}
	return l
}
