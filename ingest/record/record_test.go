package record

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"factmill/config"
	"factmill/document"
	"factmill/stages/clean"
)

const arrest = "Police arrested Ana Silva in Porto on Monday."

var (
	published  = time.Date(2026, 3, 4, 9, 0, 0, 0, time.UTC)
	recordTime = time.Date(2026, 3, 5, 0, 0, 0, 0, time.UTC)
)

// decode puts the test sentence in place of ARREST.
func decode(topic config.Topic, key, value string) (*document.Document, error) {
	value = strings.ReplaceAll(value, "ARREST", arrest)
	return NewDecoder(topic).Decode(Record{Topic: "news", Key: []byte(key), Value: []byte(value), Time: recordTime})
}

func mustDecode(t *testing.T, key, value string) *document.Document {
	t.Helper()
	doc, err := decode(config.Topic{}, key, value)
	if err != nil {
		t.Fatalf("%.200s: %v", value, err)
	}
	return doc
}

func TestFeedsNeedNoMapping(t *testing.T) {
	for name, want := range map[string]struct{ id, author, text string }{
		"connect":        {"c1", "", arrest},
		"debezium":       {"12", "", arrest},
		"discourse":      {"77", "user_d", "Any news?\n\n" + arrest},
		"hackernews":     {"9007199254740993", "user_c", "It's confirmed.\n\n" + arrest},
		"mastodon":       {"1131", "user_e", arrest + " 🚨"},
		"news-please":    {"https://news.example/a/2", "Staff", "Suspect held\n\n" + arrest},
		"newsapi":        {"https://news.example/a/1", "Staff", "Suspect held\n\n" + arrest},
		"reddit-comment": {"k4x", "user_a", arrest},
		"reddit-post":    {"p9", "user_b", arrest},
		"rss":            {"urn:example:3", "", "Suspect held\n\n" + arrest},
		"stackexchange":  {"41", "user_f", "Who's been held?\n\n" + arrest},
	} {
		value, err := os.ReadFile(filepath.Join("testdata", "feeds", name+".json"))
		if err != nil {
			t.Fatal(err)
		}
		for _, prefix := range []string{"", "\x00\x00\x00\x00\x07"} {
			doc := mustDecode(t, "", prefix+string(value))
			clean.Document(doc)
			if doc.ID != want.id || doc.Author != want.author || doc.Text != want.text || !doc.Published.Equal(published) {
				t.Errorf("%s: got %+v", name, doc)
			}
		}
	}
}

func TestUsualShapes(t *testing.T) {
	for name, value := range map[string]string{
		"any case": `{"ID": "x", "Text": "ARREST", "Published At": "2026-03-04 09:00", "URL": "https://www.a.example/1"}`,
		"RSS": `{"guid": {"#text": "x"}, "link": "https://a.example/1", "description": "Short", "content:encoded": "ARREST",
			"pubDate": "Wed, 04 Mar 2026 04:00:00 EST"}`,
		"Atom": `{"id": "x", "link": [{"rel": "replies", "href": "https://b.example"}, {"rel": "alternate", "href": "https://a.example/1"}],
			"content": [{"type": "html", "value": "ARREST"}], "updated": "2026-03-04T09:00:00Z"}`,
		"GDELT": `{"id": "x", "url": "https://a.example/1", "title": "ARREST", "seendate": "20260304T090000Z", "domain": "a.example"}`,
		"boost": `{"id": "x", "content": "", "created_at": "2026-03-09T00:00:00Z",
			"reblog": {"id": "y", "content": "ARREST", "url": "https://a.example/1", "created_at": "2026-03-04T09:00:00Z"}}`,
		"Reddit":    `{"kind": "t3", "data": {"id": "x", "title": "ARREST", "url": "https://a.example/1", "created_utc": 1772614800, "edited": false}}`,
		"WordPress": `{"id": "x", "content": {"rendered": "ARREST"}, "link": "https://a.example/1", "date": "2026-03-04T10:00:00", "date_gmt": "2026-03-04T09:00:00"}`,
		"comments":  `{"id": "x", "title": "ARREST", "url": "https://a.example/1", "date": 1772614800, "comments": [{"text": "Wow"}]}`,
		"Debezium in Connect": `{"schema": {}, "payload": {"op": "u", "before": {"body": "ARREST"},
			"after": {"id": "x", "body": "__debezium_unavailable_value", "url": "https://a.example/1", "created_at": 1772614800000}}}`,
		"web page": `{"id": "x", "html": "<!DOCTYPE html><html><head><link rel=canonical href='https://a.example/1'>` +
			`<meta property='article:published_time' content='2026-03-04T09:00:00Z'></head><body><nav>Home</nav><article><p>ARREST</p></article></body></html>"}`,
	} {
		doc := mustDecode(t, "", value)
		clean.Document(doc)
		if doc.ID != "x" || doc.Text != arrest || doc.Site != "a.example" || !doc.Published.Equal(published) || doc.Notes != nil {
			t.Errorf("%s: got %+v", name, doc)
		}
	}
}

func TestPlainText(t *testing.T) {
	for value, want := range map[string]string{
		"ARREST":             arrest,
		"[Update] ARREST":    "[Update] " + arrest,
		`"We will stay."`:    `"We will stay."`,
		"\ufeffARREST":       arrest,
		"\xff\xfeH\x00i\x00": "Hi",
		`{"schema": {"type": "string"}, "payload": "ARREST"}`: arrest,
		`"{\"text\": \"ARREST\"}"`:                            arrest,
	} {
		if doc := mustDecode(t, "", value); doc.Body != want || !doc.Published.IsZero() || doc.Notes != nil {
			t.Errorf("%q: got %+v", value, doc)
		}
	}
}

func TestMappingAndPassThrough(t *testing.T) {
	topic := config.Topic{
		Domain:     "wire",
		Mapping:    config.Mapping{ID: "ref", Text: "Story.parts", Author: "people[1].name", Published: "when"},
		Fields:     map[string]string{"table": "source.table", "tags": "tags", "absent": "a.b"},
		DateLayout: "02/01/2006 15:04",
	}
	doc, err := decode(topic, "", `{"op": "c", "source": {"table": "NA"}, "after": {"id": 1, "ref": "r", "text": "No", "tags": ["a", 2],
		"story": {"parts": ["One.", "Two."]}, "people": [{"name": "A"}, {"name": "B"}], "when": "04/03/2026 09:00"}}`)
	if err != nil {
		t.Fatal(err)
	}
	if doc.ID != "r" || doc.Body != "One.\n\nTwo." || doc.Author != "B" || doc.Topic != "news" || doc.Domain != "wire" ||
		!doc.Published.Equal(published) || !maps.Equal(doc.Fields, map[string]string{"table": "NA", "tags": "a, 2"}) {
		t.Errorf("got %+v", doc)
	}
	if _, err := decode(topic, "", `{"text": "ARREST"}`); err == nil || !strings.Contains(err.Error(), "Story.parts") {
		t.Errorf("a record without the mapped text gave %v", err)
	}
}

func TestIdentity(t *testing.T) {
	for _, c := range []struct{ key, value, want string }{
		{"k", `{"id": 7, "url": "https://a.example/1", "text": "a"}`, "7"},
		{"k", `{"id": null, "url": "https://a.example/1", "text": "a"}`, "k"},
		{"", `{"url": "https://a.example/1", "text": "a"}`, "https://a.example/1"},
		{`{"schema": {}, "payload": {"pk": 12}}`, "a", "12"},
		{"\x00\x00\x00\x01", "a", "0x00000001"},
		{"", `{"question_id": 1, "answer_id": 2, "body": "a"}`, "2"},
		{"", `{"post_id": 1, "comment_id": 2, "body": "a"}`, "comment-2"},
	} {
		if got := mustDecode(t, c.key, c.value).ID; got != c.want {
			t.Errorf("key %q, value %s: id %q, want %q", c.key, c.value, got, c.want)
		}
	}
	one, same, other := mustDecode(t, "", "a").ID, mustDecode(t, "", `{"text": "a"}`).ID, mustDecode(t, "", "b").ID
	if one != same || one == other {
		t.Errorf("content hashes: %s, %s, %s", one, same, other)
	}
}

func TestVersionIsTheUpdateTimeElseTheRecordTime(t *testing.T) {
	for fields, want := range map[string]time.Time{
		`"updated_at": "2026-03-04T09:00:00Z"`: published,
		`"edited": 1772614800.0`:               published,
		`"date": "2026-03-04T09:00:00Z"`:       recordTime,
		`"updated": "2199-01-01"`:              recordTime,
	} {
		if got := mustDecode(t, "", `{"text": "a", `+fields+`}`).Version(); !got.Equal(want) {
			t.Errorf("%s: version %v", fields, got)
		}
	}
}

func TestDeletes(t *testing.T) {
	const key = `{"id": 12}`
	for _, value := range [][]byte{
		nil,
		[]byte(`{"schema": null, "payload": null}`),
		[]byte(`{"op": "d", "before": {"id": 12, "body": "a", "updated_at": "2020-01-01"}, "after": null}`),
		[]byte(`{"op": "d", "before": null, "after": null}`),
		[]byte(`{"id": 12, "body": "a", "__deleted": "true"}`),
	} {
		doc, err := NewDecoder(config.Topic{}).Decode(Record{Key: []byte(key), Value: value, Time: recordTime})
		if err != nil || !doc.Deleted || doc.ID != "12" || doc.Key != key || doc.Body != "" || !doc.Version().Equal(recordTime) {
			t.Fatalf("%s: got %+v, %v", value, doc, err)
		}
		if hasID := strings.Contains(string(value), `"id"`); doc.ByKey == hasID || !doc.Received.Equal(recordTime) {
			t.Errorf("%s: by key %v, received %v", value, doc.ByKey, doc.Received)
		}
	}
	if doc, err := NewDecoder(config.Topic{}).Decode(Record{}); err == nil {
		t.Errorf("a tombstone without a key gave %+v", doc)
	}
}

func TestRefusalsNameTheCause(t *testing.T) {
	for value, cause := range map[string]string{
		"":                                   "empty",
		"null":                               "null",
		`{"id": 1, "text": "cut`:             "broken at byte",
		`{"id": 1, "words": "a"}`:            "id, words",
		`[{"text": "a"}]`:                    "array",
		`{"articles": [{"title": "a"}]}`:     "page",
		"\x00\x00\x00\x00\x01\x04c1ZARREST":  "Avro and Protobuf",
		"\n\x02c1\x12-ARREST":                "Protobuf",
		"Obj\x01\x04\x14avro.codec":          "Avro",
		`{"op": "t", "source": {"db": "x"}}`: "Debezium",
		`{"op": "u", "before": null, "after": {"id": 1, "title": "a", "body": "__debezium_unavailable_value"}}`: "REPLICA IDENTITY",
		strings.Repeat("a", config.MaxRecordBytes+1):                                                            "4 MiB",
	} {
		if _, err := decode(config.Topic{}, "k", value); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%.60q: got %v, want %q", value, err, cause)
		}
	}
}

func TestLossesAreNoted(t *testing.T) {
	for value, note := range map[string]string{
		"Nu\xf1ez left.": "UTF-8",
		`{"content": "Police arr… [+2140 chars]"}`:                                     "2140",
		`{"title": "a", "prose": "ARREST ARREST"}`:                                     `"prose"`,
		`{"text": "a", "author": "` + strings.Repeat("é", config.MaxFieldBytes) + `"}`: "author",
	} {
		if notes := mustDecode(t, "", value).Notes; len(notes) != 1 || !strings.Contains(notes[0], note) {
			t.Errorf("%.60q: notes %q", value, notes)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add([]byte(`{"id":1}`), []byte(`{"schema":{},"payload":{"op":"u","before":null,"after":{"id":1,"body":["a"],"date":"4 Mar 2026 9:00 EST"}}}`))
	f.Add([]byte("\xff"), []byte("\x00\x00\x00\x00\x01"+`{"data":{"items":[{"title":"\ud800"}]},"link":[{"href":"http://a"}]}`))
	f.Add([]byte{}, []byte("<html><title>a</title><article><p>b</p></article>"))
	f.Fuzz(func(t *testing.T, key, value []byte) {
		doc, err := NewDecoder(config.Topic{Fields: map[string]string{"a": "link.0.href"}}).Decode(Record{Key: key, Value: value})
		if err != nil {
			return
		}
		if doc.ID == "" || len(doc.ID) > config.MaxFieldBytes || doc.Deleted && doc.Body != "" {
			t.Fatalf("got %+v", doc)
		}
		for _, text := range []string{doc.ID, doc.Key, doc.URL, doc.Author, doc.Site, doc.Title, doc.Body, doc.Fields["a"]} {
			if !utf8.ValidString(text) {
				t.Fatalf("%q is not UTF-8", text)
			}
		}
	})
}
