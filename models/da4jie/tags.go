package da4jie

import (
	"cmp"
	"slices"

	"factmill/document"
	"factmill/models/labelled"
)

// labelledSpan is a span and the CRF classes that it may have. If unsure, it may also be absent or lie a little elsewhere.
type labelledSpan struct {
	document.Words
	may    func(class int) bool
	unsure bool
}

// unmarkedWeight is a little under 1, so that a class which a corpus leaves
// unmarked cannot become that corpus's way of saying "outside".
const unmarkedWeight = 0.95

// allowedTags returns the [words, tags] weights of the tags that agree with partial
// labels, or nil if they say nothing. Of overlapping spans the longest counts.
func allowedTags(words, classes int, marked func(class int) bool, spans []labelledSpan) []float64 {
	tags := tagCount(classes)
	unlabelled := make([]float64, tags)
	for tag := range unlabelled {
		if tag == outside {
			unlabelled[tag] = 1
		} else if !marked(classOf(tag)) {
			unlabelled[tag] = unmarkedWeight
		}
	}
	if len(spans) == 0 && !slices.Contains(unlabelled, 0) {
		return nil
	}
	allowed := slices.Repeat(unlabelled, words)
	slices.SortStableFunc(spans, func(a, b labelledSpan) int { return cmp.Compare(b.End-b.First, a.End-a.First) })
	taken := make([]bool, words)
	for _, span := range spans {
		if span.unsure || slices.Contains(taken[span.First:span.End], true) {
			continue
		}
		for word := span.First; word < span.End; word++ {
			taken[word] = true
			for tag := range tags {
				allowed[word*tags+tag] = 0
				if tag != outside && isInside(tag) == (word > span.First) && span.may(classOf(tag)) {
					allowed[word*tags+tag] = 1
				}
			}
		}
	}
	for _, span := range spans {
		for word := span.First; span.unsure && word < span.End; word++ {
			for tag := 1; tag < tags && !taken[word]; tag++ {
				if span.may(classOf(tag)) {
					allowed[word*tags+tag] = 1
				}
			}
		}
	}
	// A labelled span ends where its label ends.
	for word := 1; word < words; word++ {
		for class := 0; taken[word-1] && !taken[word] && class < classes; class++ {
			allowed[word*tags+inside(class)] = 0
		}
	}
	return allowed
}

func (m *Extractor) entityTags(example labelled.Example) []float64 {
	describe := func(class int) (entityType string, name bool) {
		return m.schema.Entities[class/2], class == entityClass(class/2, true)
	}
	var spans []labelledSpan
	for _, entity := range example.Entities {
		spans = append(spans, labelledSpan{entity.Words, func(class int) bool {
			entityType, name := describe(class)
			return mayBe(entity, entityType) && (entity.Kind == "" || name == (entity.Kind == document.Name))
		}, entity.Unsure})
	}
	return allowedTags(len(example.Words), m.entityCRF.classes, func(class int) bool {
		entityType, name := describe(class)
		return example.Marked.HasEntity(entityType, name)
	}, spans)
}

func (m *Extractor) triggerTags(example labelled.Example) []float64 {
	var spans []labelledSpan
	for _, event := range example.Events {
		spans = append(spans, labelledSpan{event.Trigger, func(class int) bool { return m.schema.Events[class].Name == event.Type }, event.Unsure})
	}
	return allowedTags(len(example.Words), m.triggerCRF.classes, func(class int) bool {
		return example.Marked.Events.Has(m.schema.Events[class].Name)
	}, spans)
}

func mayBe(entity labelled.Entity, entityType string) bool {
	return len(entity.Types) == 0 || slices.Contains(entity.Types, entityType)
}
