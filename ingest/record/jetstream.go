package record

import (
	"bytes"

	"github.com/tidwall/gjson"
)

// Bluesky's Jetstream sends every change to an account: posts, but far more likes and follows.

const blueskyPost = "app.bsky.feed.post"

func isJetstream(row *object) bool {
	return row.exact["did"].Type == gjson.String && row.exact["time_us"].Exists() && row.exact["kind"].Type == gjson.String
}

func isBlueskyPost(event *object) bool { return event.at("commit.collection").Str == blueskyPost }

// HoldsNoDocument reports whether a JSON value is an event that Decode would answer with ErrNoDocument.
func HoldsNoDocument(value []byte) bool {
	if !bytes.Contains(value, []byte(`"time_us"`)) || !gjson.ValidBytes(value) {
		return false
	}
	event := newObject(gjson.ParseBytes(value), nil)
	if !isJetstream(event) {
		return false
	}
	_, err := fromJetstream(event)
	return err != nil
}

func fromJetstream(event *object) (content, error) {
	operation := event.at("commit.operation").Str
	post := newObject(event.at("commit.record"), event)
	// A post may be a picture alone. An edit that leaves only that takes the old text out.
	wordless := !post.hasText([]string{"text"})
	if !isBlueskyPost(event) || wordless && operation == "create" {
		return content{}, ErrNoDocument
	}
	account, key := event.exact["did"].Str, event.at("commit.rkey").Str
	post.set("id", "at://"+account+"/"+blueskyPost+"/"+key)
	post.set("url", "https://bsky.app/profile/"+account+"/post/"+key)
	post.set("author", account)
	post.set("updated", scalar(event.exact["time_us"]))
	return content{row: post, deleted: wordless}, nil
}
