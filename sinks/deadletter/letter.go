// Package deadletter keeps the records that cannot be used, with their origin
// and cause, on a Kafka topic. docs/operations.md describes the format.
package deadletter

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"factmill/ingest/kafka"
	"factmill/ingest/record"
)

// Format is the version of the letters that this program writes and reads.
const Format = 1

const maxCauseBytes = 2 << 10

// Stage is the step at which a record failed.
type Stage string

// The steps that can fail a record.
const (
	Decode  Stage = "decode"
	Analyse Stage = "analyse"
	Index   Stage = "index"
	Publish Stage = "publish"
)

// Letter is one dead letter.
type Letter struct {
	Format   int       `json:"format"`
	Stage    Stage     `json:"stage"`
	Cause    string    `json:"cause"`
	FailedAt time.Time `json:"failed_at"`

	Topic     string    `json:"topic"`
	Partition int       `json:"partition"`
	Offset    int64     `json:"offset"`
	Time      time.Time `json:"time,omitzero"`

	// Size is the length of the original value.
	Size int `json:"size"`
	// Omitted is set when the key and value were too large to copy. They are then at the origin only.
	Omitted bool `json:"omitted,omitempty"`
	// Valid UTF-8 is kept as text, so that people can read it. A null has neither field.
	Key         *string `json:"key,omitempty"`
	KeyBase64   []byte  `json:"key_base64,omitempty"`
	Value       *string `json:"value,omitempty"`
	ValueBase64 []byte  `json:"value_base64,omitempty"`
}

// For returns a letter that holds a record. Failed completes it.
func For(r kafka.Stored) Letter {
	l := Letter{Format: Format, Topic: r.Topic, Partition: r.Partition, Offset: r.Offset, Size: r.Size()}
	if r.Time.Year() <= 9999 { // JSON has no later time, and a producer that sends microseconds gets there.
		l.Time = r.Time
	}
	l.Key, l.KeyBase64 = textOrBinary(r.Key)
	l.Value, l.ValueBase64 = textOrBinary(r.Value)
	return l
}

// Failed returns the letter with a stage and a cause.
func (l Letter) Failed(stage Stage, cause error) Letter {
	l.Stage, l.Cause, l.FailedAt = stage, cause.Error(), time.Now().UTC()
	if len(l.Cause) > maxCauseBytes {
		l.Cause = strings.ToValidUTF8(l.Cause[:maxCauseBytes], "") + "…"
	}
	return l
}

// Origin is the partition that the record came from.
func (l Letter) Origin() kafka.Partition { return kafka.Partition{Topic: l.Topic, ID: l.Partition} }

// Original returns the record that a letter holds; its bytes are missing if they were Omitted.
func (l Letter) Original() kafka.Stored {
	return kafka.Stored{
		Record:    record.Record{Topic: l.Topic, Key: bytesOf(l.Key, l.KeyBase64), Value: bytesOf(l.Value, l.ValueBase64), Time: l.Time},
		Partition: l.Partition, Offset: l.Offset,
	}
}

func (l Letter) withoutBytes() Letter {
	l.Omitted, l.Key, l.KeyBase64, l.Value, l.ValueBase64 = true, nil, nil, nil, nil
	return l
}

func textOrBinary(data []byte) (text *string, binary []byte) {
	if data == nil || !utf8.Valid(data) {
		return nil, data
	}
	return new(string(data)), nil
}

func bytesOf(text *string, binary []byte) []byte {
	if text == nil {
		return binary
	}
	return []byte(*text)
}

// Encode returns the letter as one line of JSON, without the line break.
func (l Letter) Encode() ([]byte, error) {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(l)
	return bytes.TrimSpace(line.Bytes()), err
}

// Parse reads what Encode wrote.
func Parse(value []byte) (Letter, error) {
	var l Letter
	err := json.Unmarshal(value, &l)
	switch {
	case l.Format > Format:
		return Letter{}, fmt.Errorf("the dead letter has format %d and this program reads format %d: replay it with a newer factmill", l.Format, Format)
	case err != nil || l.Format != Format || l.Topic == "":
		return Letter{}, errors.New("the record is not a dead letter of factmill: keep other producers off this topic")
	}
	return l, nil
}
