// Package record decodes Kafka records, and the rows of files, into documents.
package record

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/tidwall/gjson"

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
	content, err := unwrap(r.Value)
	if err != nil {
		return nil, err
	}
	doc := d.newDocument(r)
	// own is the row that names the document.
	own := cmp.Or(content.row, emptyRow())
	switch deleted := d.deletedRow(own); {
	case content.deleted || deleted != nil:
		own = cmp.Or(deleted, own)
		d.readDeletion(doc, own)
	case content.row != nil:
		own, err = d.readRow(doc, content.row)
	default:
		err = d.readText(doc, content.text)
	}
	if err != nil {
		return nil, err
	}
	if content.damaged {
		doc.Note("bytes that are not UTF-8 were replaced by \ufffd: have the source write UTF-8")
	}
	if content.isChangeEvent {
		// The database's log orders a row's changes, whatever its columns say.
		doc.Changed, doc.Updated, doc.UpdatedDay = content.changed, time.Time{}, false
	}
	if !doc.Deleted {
		doc.Checksum = document.Hash(doc.Title, doc.Body)
	}
	if err := d.identify(doc, own, r.Key, content.isChangeEvent); err != nil {
		return nil, err
	}
	capFields(doc)
	return doc, nil
}

// Describe returns what can be told of a record that Decode refuses: its ID,
// URL, author, site and dates, as far as it has them. An erasure goes by these.
func (d *Decoder) Describe(r Record) *document.Document {
	content, err := unwrap(r.Value)
	if err != nil { // gjson reads broken JSON up to the break.
		content.row = newObject(gjson.ParseBytes(r.Value), nil)
	}
	doc, row := d.newDocument(r), d.innermost(cmp.Or(content.row, emptyRow()))
	for _, name := range wrapperNames {
		if inner := newObject(row.member(name), row); d.sourceID(row, idPaths).value == "" && inner.hasText(idPaths) {
			row = inner
		}
	}
	d.readOrigin(doc, row)
	_ = d.identify(doc, row, r.Key, content.isChangeEvent) // It may have no name.
	return doc
}

func (d *Decoder) newDocument(r Record) *document.Document {
	return &document.Document{Topic: cmp.Or(r.Topic, d.topic.Name), Domain: d.topic.Domain, Key: keyText(r.Key), Received: r.Time.UTC()}
}

func (d *Decoder) readText(doc *document.Document, text string) error {
	if strings.TrimSpace(text) == "" {
		return errors.New("the record is empty: send text or JSON, or a null value to delete the document")
	}
	doc.Body = text
	d.setTimes(doc, readPage(doc))
	doc.Site = document.Host(doc.URL)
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

// keyRow returns the members of a key that is a JSON object.
func keyRow(key []byte) *object {
	if len(key) == 0 || len(key) > config.MaxFieldBytes {
		return emptyRow()
	}
	content, _ := unwrap(key) // A binary key has no members.
	return cmp.Or(content.row, emptyRow())
}

func emptyRow() *object { return newObject(gjson.Result{}, nil) }

// bounded replaces an overlong identifier by its hash, since cutting it could merge documents.
func bounded(id string) string {
	if len(id) > config.MaxFieldBytes {
		return document.Hash(id)
	}
	return id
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
