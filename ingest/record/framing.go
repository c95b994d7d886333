package record

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/tidwall/gjson"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// content is what a value holds once its framing is off: a row or else text.
type content struct {
	row     *object
	text    string
	deleted bool
	// isChangeEvent is set for Debezium's records, which may say when the database changed.
	isChangeEvent bool
	changed       time.Time
	// damaged is set when bytes that are not UTF-8 were replaced.
	damaged bool
}

// confluentPrefix is the length of a zero byte and a schema id.
const confluentPrefix = 5

// unwrap takes off the framing of Confluent's serializers, Kafka Connect and Debezium.
func unwrap(value []byte) (content, error) {
	if value == nil {
		return content{deleted: true}, nil
	}
	framed := len(value) > confluentPrefix && value[0] == 0
	if framed {
		if !json.Valid(value[confluentPrefix:]) {
			return content{}, confluentFormat(value)
		}
		value = value[confluentPrefix:]
	}
	value, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), value)
	if err != nil {
		return content{}, fmt.Errorf("the record is not text: %w", err)
	}
	if err := RefuseBinary(value); err != nil {
		return content{}, err
	}
	c, err := parse(strings.ToValidUTF8(string(value), "\ufffd"), framed)
	c.damaged = !utf8.Valid(value)
	return c, err
}

// parse tells JSON from prose, which may start with "[" or a quotation mark too.
func parse(text string, isJSON bool) (content, error) {
	trimmed := strings.TrimSpace(text)
	switch {
	case trimmed == "null":
		return content{}, errors.New(`the value is the word "null": to delete a document, send a record with no value at all`)
	case StartsJSON(trimmed):
		if err := json.Unmarshal([]byte(trimmed), new(json.RawMessage)); err != nil {
			return content{}, invalidJSON(err)
		}
		return fromJSON(gjson.Parse(trimmed))
	case isJSON, strings.HasPrefix(trimmed, `"`) && strings.Contains(trimmed, `\`) && json.Valid([]byte(trimmed)):
		return fromJSON(gjson.Parse(trimmed))
	case strings.HasPrefix(trimmed, "[") && json.Valid([]byte(trimmed)):
		return content{}, errArray
	}
	return content{text: text}, RefuseUnread(trimmed)
}

var errArray = errors.New("the record is a JSON array: send one document a record, as factmill feed does")

// StartsJSON reports whether text, without leading space, opens an object or an array of objects.
func StartsJSON(text string) bool {
	inner, isArray := strings.CutPrefix(text, "[")
	inner = strings.TrimSpace(inner)
	return strings.HasPrefix(inner, "{") && !strings.HasPrefix(inner, "{{") || isArray && inner == "]"
}

func invalidJSON(err error) error {
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("the record starts as JSON but is broken at byte %d: %w", syntax.Offset, err)
	}
	return fmt.Errorf("the record starts as JSON but is broken: %w", err)
}

func fromJSON(value gjson.Result) (content, error) {
	row := newObject(value, nil)
	if payload, found := row.exact["payload"]; found && row.exact["schema"].Exists() && len(row.names) == 2 {
		if payload.Type == gjson.Null {
			return content{deleted: true}, nil
		}
		value, row = payload, newObject(payload, row)
	}
	if value.Type == gjson.String && StartsJSON(value.Str) && json.Valid([]byte(value.Str)) { // encoded twice
		value = gjson.Parse(value.Str)
		row = newObject(value, nil)
	}
	switch {
	case value.IsArray():
		return content{}, errArray
	case !value.IsObject():
		return content{text: scalar(value)}, nil
	case row.exact["op"].Type == gjson.String && (row.exact["after"].Exists() || row.exact["before"].Exists() || row.exact["source"].IsObject()):
		event, err := fromDebezium(row)
		event.isChangeEvent, event.changed = true, changeTime(row.exact["op"], row.at("source.ts_ms"))
		return event, err
	}
	if c, known, err := fromShape(row); known {
		return c, err
	}
	// Debezium's flattening transform adds these fields.
	flattened := row.exact["__deleted"].Exists() || row.exact["__op"].Exists() || row.exact["__source_ts_ms"].Exists()
	return content{row: row, isChangeEvent: flattened, changed: changeTime(row.exact["__op"], row.exact["__source_ts_ms"])}, nil
}

// changeTime is zero for a row of a snapshot, whose time is the connector's and not the database's.
func changeTime(op, milliseconds gjson.Result) time.Time {
	if op.Str == "r" || milliseconds.Int() <= 0 {
		return time.Time{}
	}
	return time.UnixMilli(milliseconds.Int()).UTC()
}

// unavailable stands for a large column that an update left as it was.
const unavailable = "__debezium_unavailable_value"

func fromDebezium(event *object) (content, error) {
	state := func(name string) *object {
		value := event.exact[name]
		if value.Type == gjson.String && json.Valid([]byte(value.Str)) { // MongoDB's connector
			value = gjson.Parse(value.Str)
		}
		return newObject(value, event)
	}
	before, after := state("before"), state("after")
	switch op := event.exact["op"].Str; {
	case op == "d":
		return content{row: before, deleted: true}, nil
	case len(after.names) == 0:
		return content{}, fmt.Errorf("the Debezium event (op %.8q) has no row: only creates, reads, updates and deletes are applied", op)
	}
	for _, name := range after.names {
		if old := before.exact[name]; after.exact[name].Str == unavailable && old.Type == gjson.String {
			after.exact[name] = old
		}
	}
	return content{row: after}, nil
}

const sendJSON = "send JSON or plain text, for example through Kafka Connect's JsonConverter"

func confluentFormat(value []byte) error {
	if body := value[confluentPrefix:]; bytes.HasPrefix(body, []byte(`{"`)) {
		return invalidJSON(json.Unmarshal(body, new(json.RawMessage)))
	}
	return errors.New("the record is binary after a zero byte, as Avro and Protobuf are in Confluent's framing: " + sendJSON)
}

var signatures = []struct{ magic, name string }{
	{"Obj\x01", "an Avro container"},
	{"\xc3\x01", "an Avro single object"},
	{"PAR1", "a Parquet file"},
	{"%PDF-", "a PDF file"},
	{"PK\x03\x04", "a zip archive, such as an Excel or Word file"},
	{"\xd0\xcf\x11\xe0", "an old Excel or Word file"},
	{"\x1f\x8b", "gzip data"},
	{"\x28\xb5\x2f\xfd", "zstd data"},
	{"\xfd7zXZ", "xz data"},
	{"7z\xbc\xaf", "a 7z archive"},
}

// RefuseBinary returns an error that names the format, if data does not start as text.
func RefuseBinary(data []byte) error {
	head := data[:min(len(data), 1024)]
	for _, signature := range signatures {
		if bytes.HasPrefix(head, []byte(signature.magic)) {
			return fmt.Errorf("the input is %s: export it as JSON, CSV or plain text", signature.name)
		}
	}
	// Avro and Protobuf put small numbers before their strings, so even a record that
	// is nearly all text has control bytes at its start. Text may have a stray one.
	controls, early := 0, false
	for i, b := range head {
		if isBinary(rune(b)) {
			controls++
			early = early || i < 8
		}
	}
	if early || controls > 2+len(head)/50 {
		return errors.New("the input is binary, such as Avro, Protobuf or UTF-16 without a byte order mark: " + sendJSON)
	}
	return nil
}

func isBinary(r rune) bool { return r < ' ' && (r < '\t' || r > '\r') && r != '\x1b' }
