// Package record decodes Kafka records, and the rows of files, into documents.
package record

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"factmill/config"
	"factmill/document"
)

// Record is a Kafka record, or one item of a file.
type Record struct {
	Topic string
	Key   []byte
	// Value is nil for a tombstone.
	Value []byte
	// Time is the record's timestamp; zero for a file.
	Time time.Time
}

// ErrTooLarge is the cause when a record exceeds config.MaxRecordBytes.
var ErrTooLarge = fmt.Errorf("the record is over the limit of %d MiB: split the document, or leave out its attachments",
	config.MaxRecordBytes>>20)

// Decoder reads the records of one topic. It is safe for concurrent use.
type Decoder struct{ topic config.Topic }

// NewDecoder returns a decoder for a topic. The zero Topic suits files with the usual field names.
func NewDecoder(topic config.Topic) *Decoder { return &Decoder{topic} }

// Decode returns the document in a record, not yet cleaned. A tombstone or a
// delete event gives a document that is Deleted. An error says why the record
// cannot be used; trying again will not help.
func (d *Decoder) Decode(r Record) (*document.Document, error) {
	if len(r.Value) > config.MaxRecordBytes {
		return nil, ErrTooLarge
	}
	doc := &document.Document{
		Topic:    cmp.Or(r.Topic, d.topic.Name),
		Domain:   d.topic.Domain,
		Key:      keyText(r.Key),
		Version:  r.Time.UTC(),
		Received: r.Time.UTC(),
	}
	content, err := unwrap(r.Value)
	if err != nil {
		return nil, err
	}
	switch {
	case content.deleted:
		err = d.readDeletion(doc, content.row)
	case content.row != nil:
		err = d.readRow(doc, content.row)
	default:
		err = d.readText(doc, content.text)
	}
	if err != nil {
		return nil, err
	}
	if content.damaged {
		doc.Note("bytes that are not UTF-8 were replaced by \ufffd: have the source write UTF-8")
	}
	if doc.Deleted {
		doc.ByKey = doc.ID == "" && doc.Key != ""
		if doc.ID = cmp.Or(doc.ID, keyID(r.Key), doc.URL); doc.ID == "" {
			return nil, errors.New("the tombstone or delete event has no key and no id, so it names no document: give the record a key")
		}
	}
	doc.ID = bounded(cmp.Or(doc.ID, keyID(r.Key), doc.URL))
	if doc.ID == "" {
		doc.ID = hash(doc.Title + "\x00" + doc.Body)
	}
	capFields(doc)
	return doc, nil
}

func (d *Decoder) readText(doc *document.Document, text string) error {
	if strings.TrimSpace(text) == "" {
		return errors.New("the record is empty: send text or JSON, or a null value to delete the document")
	}
	doc.Body = text
	d.setTimes(doc, readPage(doc))
	doc.Site = host(doc.URL)
	return nil
}

// keyText spells a key as text. Equal keys give equal text, which is all that a tombstone needs.
func keyText(key []byte) string {
	if !utf8.Valid(key) || bytes.ContainsFunc(key, isBinary) {
		return bounded("0x" + hex.EncodeToString(key))
	}
	return bounded(string(key))
}

// keyID is the id that a key stands for: 12 for Debezium's {"id": 12}, however it is framed.
func keyID(key []byte) string {
	if len(key) == 0 || len(key) > config.MaxFieldBytes {
		return keyText(key)
	}
	content, err := unwrap(key)
	switch {
	case err != nil || content.deleted || content.damaged:
		return keyText(key)
	case content.row == nil:
		return cmp.Or(content.text, keyText(key))
	case len(content.row.names) == 1:
		return cmp.Or(scalar(content.row.exact[content.row.names[0]]), keyText(key))
	}
	return keyText(key)
}

// bounded replaces an overlong identifier by its hash, since cutting it could merge documents.
func bounded(id string) string {
	if len(id) > config.MaxFieldBytes {
		return hash(id)
	}
	return id
}

func hash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:16])
}

// capFields bounds the values that every row of the document repeats.
func capFields(doc *document.Document) {
	var capped []string
	shorten := func(name, value string) string {
		if len(value) <= config.MaxFieldBytes {
			return value
		}
		capped = append(capped, name)
		return strings.ToValidUTF8(value[:config.MaxFieldBytes], "")
	}
	doc.URL, doc.Author, doc.Site = shorten("url", doc.URL), shorten("author", doc.Author), shorten("site", doc.Site)
	for _, name := range slices.Sorted(maps.Keys(doc.Fields)) {
		doc.Fields[name] = shorten(name, doc.Fields[name])
	}
	if capped != nil {
		doc.Note("cut to %d bytes: %s", config.MaxFieldBytes, strings.Join(capped, ", "))
	}
}
