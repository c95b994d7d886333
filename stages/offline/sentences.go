package offline

import (
	"fmt"

	"factmill/document"
	"factmill/stages/clean"
	"factmill/stages/segment"
)

// Each decodes the records in turn. It fails on the first faulty one.
func (s Source) Each(use func(*document.Document)) error {
	for entry, err := range s.entries {
		if err != nil {
			return err
		}
		next := s.item(entry, nil)
		if next.Err != nil {
			return fmt.Errorf("%s: %w", next.Ack.position, next.Err)
		}
		use(next.Document)
	}
	return nil
}

// Sentences cleans and segments the whole source, without a model.
func (s Source) Sentences() (sentences []*document.Sentence, err error) {
	err = s.Each(func(doc *document.Document) {
		clean.Document(doc)
		segment.Document(doc)
		sentences = append(sentences, doc.Sentences...)
	})
	return sentences, err
}
