package record

import (
	"strings"
	"testing"
	"time"

	"factmill/config"
)

func TestWhichRecordsAreOneDocument(t *testing.T) {
	const uuid = "6f1c2a0e-8d0b-4e55-9d43-0b7a3c1e9f21"
	for _, c := range []struct {
		key, a, b string
		same      bool
	}{
		{"", `"id": "` + uuid + `", "url": "https://a.example/1"`, `"id": "` + uuid + `", "url": "https://b.example/1"`, true},
		{"", `"guid": "http://a.example/1?utm_source=x"`, `"guid": "https://a.example/1"`, true},
		{"", `"guid": "https://a.example/log#first"`, `"guid": "https://a.example/log#second"`, false},
		{"", `"id": 1, "type": "story"`, `"id": 1, "type": "comment"`, false},
		{"", `"message_id": 1, "chat": {"id": 1}`, `"message_id": 1, "chat": {"id": 2}`, false},
		{"", `"post_id": 1, "reply_id": 0`, `"post_id": 1, "reply_id": null`, true},
		{"", `"id": 1234567890123450000, "author": "a"`, `"id": 1234567890123450000, "author": "b"`, false},
		{"https://a.example/feed", `"url": "https://a.example/1"`, `"url": "https://a.example/2"`, false},
		{`{"id": 1}`, `"__deleted": "false", "id": 1, "url": "https://a.example"`, `"__deleted": "false", "id": 1, "url": "https://b.example"`, true},
		{`{"post_id": 1}`, `"__op": "u", "post_id": 1, "message_id": 1`, `"__op": "u", "post_id": 1, "message_id": 2`, true},
	} {
		a, b := mustDecode(t, c.key, `{"text": "a", `+c.a+`}`), mustDecode(t, c.key, `{"text": "b", `+c.b+`}`)
		if (a.Identity() == b.Identity()) != c.same {
			t.Errorf("%s and %s: got %+v and %+v", c.a, c.b, a, b)
		}
	}
	const event = `{"op": "c", "after": {"id": 1, "text": "a"}}`
	if mustDecode(t, `{"site": 1, "id": 1}`, event).Identity() == mustDecode(t, `{"site": 2, "id": 1}`, event).Identity() {
		t.Error("two primary keys gave one document")
	}
}

func TestARoundedIDIsNamed(t *testing.T) {
	if notes := mustDecode(t, "", `{"id": "1,23457E+18", "text": "a"}`).Notes; len(notes) != 1 || !strings.Contains(notes[0], "rounded") {
		t.Errorf("notes %q", notes)
	}
	if _, err := decode(config.Topic{}, "", `{"id": "1.23457E+18", "deleted": true}`); err == nil {
		t.Error("a deletion with only a rounded id was taken")
	}
}

func TestDeletionFlags(t *testing.T) {
	for value, deleted := range map[string]bool{
		`{"id": 1, "text": "a", "Deleted": "TRUE"}`:                                    true,
		`{"id": 1, "text": "a", "deletedAt": 1700000000}`:                              true,
		`{"id": 1, "text": "a", "deleted_at": "03/04/2020"}`:                           true,
		`{"id": 1, "text": "a", "status": "deleted"}`:                                  true,
		`{"deleted": true, "data": {"id": 1}}`:                                         true,
		`{"event": "delete", "payload": {"id": 1}}`:                                    true,
		`{"id": 1, "deleted": true, "post": {"id": 3}}`:                                true,
		`{"op": "u", "after": {"id": 1, "text": "a", "deleted_at": 1700000000000000}}`: true,
		`{"id": 1, "text": "a", "deleted": 0, "deleted_at": null}`:                     false,
		`{"id": 1, "text": "a", "deleted": "false", "deleted_at": "NaT"}`:              false,
		`{"id": 1, "text": "a", "deleted_at": "0000-00-00 00:00:00"}`:                  false,
		`{"id": 1, "text": "a", "deleted_at": "1970-01-01T00:00:00Z"}`:                 false,
		`{"id": 1, "text": "a", "deleted_at": "2199-12-31"}`:                           false,
		`{"id": 1, "text": "a", "deleted": 12, "action": "delete"}`:                    false,
		`{"id": 1, "text": "a", "post": {"id": 3, "deleted": true}}`:                   false,
		`{"id": 1, "comment": "a", "item": {"id": 3, "deleted": true}}`:                false,
	} {
		if doc := mustDecode(t, "", value); doc.Deleted != deleted || doc.ID != "1" || deleted && doc.Body != "" {
			t.Errorf("%s: got %+v", value, doc)
		}
	}
}

func TestNoDateIsInvented(t *testing.T) {
	for _, value := range []string{"ARREST", `{"text": "ARREST"}`} {
		archived := mustDecode(t, "", value)
		live, err := decode(config.Topic{Live: true}, "", value)
		if err != nil || !archived.Published.IsZero() || !archived.Timestamp().Equal(recordTime) || !live.Published.Equal(recordTime) {
			t.Errorf("%s: published %v, and %v on a live topic (%v)", value, archived.Published, live.Published, err)
		}
	}
	far := mustDecode(t, "", `{"text": "a", "date": "`+time.Now().AddDate(30, 0, 0).Format(time.DateOnly)+`"}`)
	if !far.Published.IsZero() || !far.Timestamp().Equal(recordTime) || len(far.Notes) != 1 || !strings.Contains(far.Notes[0], "ahead") {
		t.Errorf("a date decades ahead gave %+v", far)
	}
}
