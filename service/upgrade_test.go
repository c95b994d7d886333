//go:build servers

package service

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"factmill/config"
	"factmill/deploy/local/servertest"
	"factmill/ingest/kafka"
	"factmill/ingest/record"
	"factmill/ingest/selection"
	"factmill/sinks/deadletter"
)

// testdata/format1 is what commit 05d50a5 stored for records.jsonl, which was sent
// to format1Topic a record a second, and then `delete --site erased.example`.
const format1Topic = "format1-news"

var format1Start = time.Date(2025, 3, 5, 10, 0, 0, 0, time.UTC)

func linesOf(t *testing.T, name string) []string {
	data, err := os.ReadFile("testdata/format1/" + name)
	servertest.Must(t, err)
	return strings.Split(strings.TrimSpace(string(data)), "\n")
}

func newFormat1Fixture(t *testing.T) *fixture {
	f := newFixture(t)
	f.config.Topics = append(f.config.Topics, config.Topic{Name: format1Topic})
	f.broker.Create(f.config.Kafka.DeadLetterTopic, 1)
	for _, line := range linesOf(t, "indices.jsonl") {
		var entry struct {
			Index, ID   string
			Version     int
			Create, Row json.RawMessage
		}
		servertest.Must(t, json.Unmarshal([]byte(strings.ReplaceAll(line, "PREFIX", f.indices.Prefix)), &entry))
		path, body := f.indices.Prefix+"-"+entry.Index+".1", entry.Create
		if entry.Row != nil {
			path, body = fmt.Sprintf("%s/_doc/%s?version_type=external&version=%d", path, entry.ID, entry.Version), entry.Row
		}
		f.indices.Call(http.MethodPut, path, string(body), new(any))
	}
	return f
}

// deliver sends records of format1Topic by way of dead letters. Stored ids hash
// the topic's name, and a real topic of that name could serve only one test at a time.
func (f *fixture) deliver(firstOffset int, records ...sent) {
	for i, r := range records {
		offset := firstOffset + i
		stored := kafka.Stored{Record: record.Record{Topic: format1Topic, Time: format1Start.Add(time.Duration(offset) * time.Second)}, Offset: int64(offset)}
		if r.key != "" {
			stored.Key = []byte(r.key)
		}
		if r.value != "" {
			stored.Value = []byte(r.value)
		}
		letter, err := deadletter.For(stored).Failed(deadletter.Index, errors.New("on its way")).Encode()
		servertest.Must(f.t, err)
		f.broker.Put(f.config.Kafka.DeadLetterTopic, 0, servertest.Values(string(letter))...)
	}
	f.runToEnd(Job{Replay: true})
}

func format1Records(t *testing.T) (records []sent) {
	for _, line := range linesOf(t, "records.jsonl") {
		var r struct{ Key, Value string }
		servertest.Must(t, json.Unmarshal([]byte(line), &r))
		records = append(records, sent{key: r.Key, value: r.Value})
	}
	return records
}

func (f *fixture) expectUpgraded(step, want string) {
	f.t.Helper()
	if got := f.left("")[format1Topic]; got != want {
		f.t.Errorf("%s: left\n%s\nwant\n%s", step, got, want)
	}
}

func TestDocumentsOfFormat1AreFoundByTheirEditsAndDeletions(t *testing.T) {
	f := newFormat1Fixture(t)
	f.deliver(0)
	f.expectFormat1Changes()
}

func TestDocumentsOfFormat1AreAnalysedAgainAndStillFound(t *testing.T) {
	f := newFormat1Fixture(t)
	f.config.Output.Topic = f.broker.Topic(1)
	f.run(Job{Reanalysis: &Reanalysis{}}, Counts{Indexed: 15})
	f.expectModel("fake")
	f.lasting("entities")
	f.expectMirrored("after the reanalysis")
	f.expectFormat1Changes()
	f.expectMirrored("after the changes")
}

func (f *fixture) expectFormat1Changes() {
	t := f.t
	f.expectUpgraded("at the start", "Bare Comment Desk Future Keyed Page Plain Post Reply Retracted SiteA Still Story Tombstoned Zone")

	changes := append(keyless(
		siteB, `{"id": 101, "url": "https://a.example/t/101", "text": "SiteA2"}`,
		`{"id": "plain", "text": "Late", "updated": "2025-03-03T09:00:00Z"}`,
		`{"id": "bare", "text": "Bare2"}`,
		at("page", "Page2"), `{"url": "https://a.example/story?id=7", "deleted": true}`, `{"url": "http://a.example/still/", "text": "Still2"}`,
		`{"post_id": "p1", "reply_id": "r7", "body": "NewReply"}`, `{"post_id": "p2", "reply_id": "r8", "author": "ann", "body": "OtherReply"}`,
		`{"post_id": "p2", "reply_id": "r1", "author": "kim", "body": "Reply2"}`, `{"post_id": "p3", "reply_id": "r2", "deleted": true}`,
		`{"post_id": 5, "comment_id": 6, "body": "Comment2"}`, `{"id": "zone", "deleted": true}`,
		`{"url": "https://a.example/desk", "deleted": true}`,
	), sent{key: "wire", value: at("other", "Sibling")}, sent{key: "wire", value: at("keyed", "Keyed2")}, sent{key: "k"})
	const changed = "B Bare2 Comment2 Future Keyed2 NewReply OtherReply Page2 Plain Post Reply2 Sibling SiteA2 Still2"
	f.deliver(100, changes...)
	f.expectUpgraded("after the changes", changed)

	// The first release let a reply overwrite its post. That post comes back, and nothing else does.
	const healed = "B Bare2 Comment2 Future Keyed2 NewReply OtherReply Overwritten Page2 Plain Post Reply2 Sibling SiteA2 Still2"
	f.deliver(0, format1Records(t)[:19]...)
	f.deliver(100, changes...)
	f.expectUpgraded("after a replay", healed)
}

func TestABackfillBesideIndicesOfFormat1IsPromoted(t *testing.T) {
	f := newFormat1Fixture(t)
	f.config.Search.Generation = "2"
	const expired = 2 // Kafka no longer has these.
	f.deliver(expired, format1Records(t)[expired:19]...)
	f.deliver(100, sent{value: siteB})
	f.promote("2")
	const all = "B Bare Comment Desk Future Keyed Overwritten Page Plain Post Reply Retracted SiteA Still Story Tombstoned Zone"
	f.expectUpgraded("after the promotion", all)

	f.deliver(101, keyless(`{"id": 101, "site": "a.example", "deleted": true}`, `{"id": "plain", "text": "Plain2"}`)...)
	f.expectUpgraded("after changes to the copies", strings.NewReplacer("SiteA ", "", "Plain", "Plain2").Replace(all))
}

func TestDeadLettersOfFormat1AreReplayedAndErased(t *testing.T) {
	f := newFormat1Fixture(t)
	f.broker.Put(f.config.Kafka.DeadLetterTopic, 0, servertest.Values(linesOf(t, "letters.jsonl")...)...)
	f.erase(selection.Selection{Authors: []string{"Max"}}, 0, 1)
	f.erase(selection.Selection{Before: format1Start.Add(18500 * time.Millisecond)}, 14, 0) // One is dated 2150, and Zone is newer.
	f.config.Topics[1].Mapping.Text = "zork"
	f.run(Job{Replay: true}, Counts{Indexed: 1})
	f.expectUpgraded("after the replay", "Letter Zone")
}
