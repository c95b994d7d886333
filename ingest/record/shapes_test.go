package record

import (
	"errors"
	"strings"
	"testing"

	"factmill/config"
)

func jetstream(operation, collection, record string) string {
	return `{"did": "did:plc:a", "time_us": 1772614900000000, "kind": "commit", "commit": {"operation": "` + operation +
		`", "collection": "app.bsky.feed.` + collection + `", "rkey": "3ka", "record": ` + record + `}}`
}

func TestJetstreamPostsAndTheirDeletions(t *testing.T) {
	post := mustDecode(t, "", jetstream("create", "post", `{"text": "ARREST", "createdAt": "2026-03-04T09:00:00Z"}`))
	if post.Body != arrest || post.URL != "https://bsky.app/profile/did:plc:a/post/3ka" || post.Author != "did:plc:a" || !post.Published.Equal(published) {
		t.Errorf("got %+v", post)
	}
	for _, event := range []string{jetstream("delete", "post", "null"), jetstream("update", "post", `{"text": ""}`)} {
		if deletion := mustDecode(t, "", event); !deletion.Deleted || deletion.ID != post.ID {
			t.Errorf("%s gave %+v, and the post is %q", event, deletion, post.ID)
		}
	}
	for _, event := range []string{jetstream("create", "like", "{}"), jetstream("delete", "like", "null"), jetstream("create", "post", `{"text": ""}`)} {
		if _, err := decode(config.Topic{}, "", event); !errors.Is(err, ErrNoDocument) || !HoldsNoDocument([]byte(event)) {
			t.Errorf("%s gave %v", event, err)
		}
	}
}

func TestNinjsTakesTheMainHeadlineAndOneBody(t *testing.T) {
	const item = `{"uri": "urn:x:a", "title": "porto-slug", "by": "Kim", "pubStatus": "usable",
		"firstCreated": "2026-03-04T09:00:00Z", "versionCreated": "2026-03-04T11:00:00Z",
		"headlines": [{"role": "sub", "value": "More"}, {"role": "main", "value": "Held"}],
		"bodies": [{"contentType": "text/plain", "value": "ARREST"}, {"contentType": "text/html", "value": "<p>ARREST</p>"}],
		"associations": [{"headline": "A picture"}]}`
	doc := mustDecode(t, "", item)
	if doc.Title != "Held" || doc.Body != arrest || doc.Author != "Kim" || !doc.Published.Equal(published) {
		t.Errorf("got %+v", doc)
	}
	if killed := mustDecode(t, "", strings.Replace(item, "usable", "canceled", 1)); !killed.Deleted || killed.ID != doc.ID {
		t.Errorf("a canceled item gave %+v", killed)
	}
}

func TestMarkupFormatsAreNotTakenForProse(t *testing.T) {
	for value, name := range map[string]string{
		"WARC/1.1\r\nWARC-Type: response\r\n":                            "WARC",
		"From - Wed Mar 04 09:00:00 2026\r\nSubject: Held\r\n\r\nARREST": "mbox",
		`<!DOCTYPE nitf SYSTEM "nitf.dtd"><nitf version="3"><head/>`:     "NITF",
		`<NewsML><NewsItem/></NewsML>`:                                   "NewsML",
		`<n:newsMessage xmlns:n="x"><n:header/>`:                         "NewsML-G2",
		`<item><title>ARREST</title></item>`:                             "RSS or Atom",
		`<?xml version="1.0"?><posts><row Body="ARREST"/></posts>`:       "<posts>",
		"<!DOCTYPE html>\n<html>\n<head>\n<title>Exported Data</title>":  "Telegram",
	} {
		if _, err := decode(config.Topic{}, "", value); err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("%q gave %v", value, err)
		}
	}
	for _, prose := range []string{"From Monday at 9:00 in 2026 the road is shut.\nDrivers must wait.", "<item name> is sold out.", "WARC/1.1 is a format."} {
		if doc := mustDecode(t, "", prose); doc.Body != prose {
			t.Errorf("%q gave %+v", prose, doc)
		}
	}
}

func FuzzItems(f *testing.F) {
	f.Add(`{"articles": [{"title": "a"}]}`)
	f.Add(`{"chats": {"list": [{"id": 1, "messages": [{"type": "message", "text": ["a", {"text": "b"}]}]}]}}`)
	f.Fuzz(func(t *testing.T, page string) {
		items, _ := Items([]byte(page))
		offset := 0
		for _, item := range items {
			if item.Offset < offset || item.Offset >= len(page) || item.JSON == "" {
				t.Fatalf("got %+v after offset %d", item, offset)
			}
			offset = item.Offset
		}
	})
}
