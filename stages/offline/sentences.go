package offline

import (
	"fmt"

	"factmill/document"
	"factmill/stages/clean"
	"factmill/stages/segment"
)

// Sentences cleans and segments the whole source, without a model. It fails on the first faulty record.
func (s Source) Sentences() ([]*document.Sentence, error) {
	var sentences []*document.Sentence
	for entry, err := range s.entries {
		if err != nil {
			return nil, err
		}
		next := s.item(entry, nil)
		if next.Err != nil {
			return nil, fmt.Errorf("%s: %w", next.Ack.position, next.Err)
		}
		clean.Document(next.Document)
		segment.Document(next.Document)
		sentences = append(sentences, next.Document.Sentences...)
	}
	return sentences, nil
}
