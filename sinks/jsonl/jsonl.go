// Package jsonl writes each document and its facts as one line of JSON.
// docs/output.md describes the fields.
package jsonl

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"strconv"

	"factmill/document"
)

// Writer writes documents as they come, with one call of its destination each.
type Writer struct{ encoder *json.Encoder }

// NewWriter returns a Writer on w.
func NewWriter(w io.Writer) *Writer {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return &Writer{encoder}
}

// Write writes one line.
func (w *Writer) Write(doc *document.Document) error {
	if err := w.encoder.Encode(lineOf(doc)); err != nil {
		return fmt.Errorf("writing document %q: %w", doc.ID, err)
	}
	return nil
}

// Marshal returns a document's line, without its end.
func Marshal(doc *document.Document) ([]byte, error) {
	var out bytes.Buffer
	err := NewWriter(&out).Write(doc)
	return bytes.TrimSuffix(out.Bytes(), []byte("\n")), err
}

func lineOf(doc *document.Document) line {
	l := line{
		ID: doc.ID, Text: doc.Text, Model: doc.Model,
		Notes: append([]string{}, doc.Notes...), Entities: []entity{}, Relations: []relation{}, Events: []event{}, Incidents: []incident{},
		Title: doc.Title, URL: doc.URL, Author: doc.Author, Site: doc.Site, Topic: doc.Topic, Domain: doc.Domain,
		Fields: doc.Fields, Story: doc.Story, Foreign: doc.Foreign, Deleted: doc.Deleted,
	}
	if !doc.Published.IsZero() {
		l.Published = new(doc.Published.UTC())
	}
	points := document.NewCodePoints(doc.Text)
	for _, s := range doc.Sentences {
		l.addFacts(s, points)
	}
	for _, i := range doc.Incidents {
		l.Incidents = append(l.Incidents, incidentOf(i, points))
	}
	return l
}

func (l *line) addFacts(s *document.Sentence, points document.CodePoints) {
	offsetsOf := func(span document.Span) offsets {
		start, end := points.Of(span)
		return offsets{start, end}
	}
	excerptOf := func(words document.Words) excerpt {
		span := s.SpanOf(words)
		return excerpt{l.Text[span.Start:span.End], offsetsOf(span)}
	}
	earlier := len(l.Entities)
	id := func(mention int) string { return "e" + strconv.Itoa(earlier+mention) }

	for i, m := range s.Mentions {
		e := entity{
			ID: id(i), Type: m.Type, Kind: m.Kind, excerpt: excerptOf(m.Words),
			Canonical: m.Canonical, Confidence: rounded(m.Confidence), Phrase: m.Phrase,
		}
		if m.Place != nil {
			e.Town, e.Region, e.Country = m.Place.Town, m.Place.Region, m.Place.Country
			e.Location = &location{m.Place.Lat, m.Place.Lon}
		}
		l.Entities = append(l.Entities, e)
	}
	for _, r := range s.Relations {
		l.Relations = append(l.Relations, relation{
			Type: r.Type, Head: id(r.Head), Tail: id(r.Tail), Stage: r.Stage, Factuality: r.Factuality, Former: r.Former,
			Confidence: rounded(r.Confidence), Quoted: s.Quoted, Sentence: offsetsOf(s.Span), Shares: r.Shares.Rounded(rounded),
		})
	}
	for _, e := range s.Events {
		arguments := make([]argument, len(e.Arguments))
		for i, a := range e.Arguments {
			arguments[i] = argument{a.Role, id(a.Mention), rounded(a.Confidence)}
		}
		l.Events = append(l.Events, event{
			Type: e.Type, Subtype: e.Subtype, Trigger: excerptOf(e.Trigger), Confidence: rounded(e.Confidence),
			Factuality: e.Factuality, Quoted: s.Quoted, Date: e.Date, Arguments: arguments,
			Attributed: e.Attributed, Repeat: e.Repeat, Incident: e.Incident, Sentence: offsetsOf(s.Span),
		})
	}
}

// rounded drops the digits that depend on how a sentence was batched.
func rounded(confidence float64) float64 { return math.Round(confidence*1000) / 1000 }
