//go:build servers

package service

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	kafkago "github.com/segmentio/kafka-go"

	"factmill/config"
)

// sent is a record. An empty value makes it a tombstone, and at moves its timestamp.
type sent struct {
	key, value string
	at         time.Duration
	partition  int
}

// history is what a topic gets, and the first words of the documents that must be left.
type history struct {
	records []sent
	left    string
	letters int
}

func keyless(values ...string) (records []sent) { return under("", values...) }

func under(key string, values ...string) (records []sent) {
	for _, value := range values {
		records = append(records, sent{key: key, value: value})
	}
	return records
}

// send stamps records a millisecond apart.
func (f *fixture) send(topic string, start time.Time, records ...sent) {
	for i, r := range records {
		message := kafkago.Message{Time: start.Add(r.at + time.Duration(i)*time.Millisecond)}
		if r.key != "" {
			message.Key = []byte(r.key)
		}
		if r.value != "" {
			message.Value = []byte(r.value)
		}
		f.broker.Put(topic, r.partition, message)
	}
}

// left returns each topic's texts, sorted. It checks that each has its one entity, and that no other is left.
func (f *fixture) left(generation string) map[string]string {
	f.t.Helper()
	texts, entities := map[string][]string{}, map[string]int{}
	for _, row := range f.indices.Rows("entities"+generation, "") {
		entities[fmt.Sprint(row["document"])]++
	}
	for id, row := range f.indices.Rows("documents"+generation, "") {
		if text, isLive := row["text"].(string); isLive {
			topic := fmt.Sprint(row["topic"])
			if texts[topic] = append(texts[topic], strings.Fields(text)[0]); entities[id] == 0 {
				f.t.Errorf("the document %q has no entity", text)
			}
			delete(entities, id)
		}
	}
	if len(entities) > 0 {
		f.t.Errorf("entities without a document: %v", entities)
	}
	left := map[string]string{}
	for topic, words := range texts {
		left[topic] = strings.Join(slices.Sorted(slices.Values(words)), " ")
	}
	return left
}

func (f *fixture) runToEnd(job Job) Counts {
	job.UntilEnd = true
	r := f.start(job)
	<-r.ended
	return r.Counts()
}

// expectHistories gives each history a topic. A replay of them all, a backfill
// and its promotion must then leave the same documents as the first reading did, also in the output topic.
func expectHistories(t *testing.T, histories map[string]history) {
	f := newFixture(t)
	f.config.Output.Topic = f.broker.Reserve()
	topics, letters := map[string]string{}, 0
	for name, h := range histories {
		topics[name] = f.broker.Topic(1 + slices.MaxFunc(h.records, func(a, b sent) int { return a.partition - b.partition }).partition)
		f.config.Topics, letters = append(f.config.Topics, config.Topic{Name: topics[name]}), letters+h.letters
		f.send(topics[name], time.Now().Add(-time.Minute), h.records...)
	}
	expect := func(step, generation string) {
		left := f.left(generation)
		f.expectMirrored(step)
		for name, h := range histories {
			if got := left[topics[name]]; got != h.left {
				t.Errorf("%s, %s: left %q, want %q", name, step, got, h.left)
			}
		}
	}
	if got := f.runToEnd(Job{})[DeadLetter]; got != letters {
		t.Errorf("%d dead letters, want %d: %v", got, letters, f.letters())
	}
	expect("when first read", "")
	f.runToEnd(Job{Since: time.Unix(1, 0)})
	expect("after a replay", "")
	f.runToEnd(Job{Reanalysis: &Reanalysis{}})
	expect("after a reanalysis", "")
	published := f.expectMirrored("before a backfill")
	f.config.Search.Generation = "2"
	if f.runToEnd(Job{}); f.expectMirrored("after a backfill") != published {
		t.Error("a backfill beside the live generation published")
	}
	expect("in a backfill", ".2")
	f.promote("2")
	expect("after its promotion", "")
	f.config.Search.Generation = "3"
	f.runToEnd(Job{Since: time.Now().Add(2 * time.Hour)})
	f.promote("3")
	expect("when all is copied", "")
}

const (
	siteA = `{"id": 101, "url": "https://a.example/t/101", "text": "A"}`
	siteB = `{"id": 101, "url": "https://b.example/t/101", "text": "B"}`
	siteC = `{"id": 101, "site": "Forum C", "url": "https://c.example/t/101", "text": "C"}`
)

func at(path, text string) string {
	return fmt.Sprintf(`{"url": "https://a.example/%s", "text": %q}`, path, text)
}

func TestDistinctDocumentsStayApartAndOneStaysOne(t *testing.T) {
	three := []string{at("1", "A"), at("2", "B"), at("3", "C")}
	thread := []string{`{"post_id": 9, "title": "P", "body": "x"}`, `{"post_id": 9, "reply_id": 9, "body": "R9"}`, `{"post_id": 9, "reply_id": 1, "body": "R1"}`}
	expectHistories(t, map[string]history{
		"articles under one key":        {under("wire", append(three, at("2?utm_source=x", "B2"))...), "A B2 C", 0},
		"a deletion by URL":             {under("wire", append(three, `{"url": "http://www.a.example/1", "deleted": true}`)...), "B C", 0},
		"one by URL without the key":    {append(under("wire", three...), sent{value: `{"url": "https://a.example/2", "deleted": 1}`}), "A C", 0},
		"one by URL of an id":           {keyless(siteA, siteB, `{"url": "https://b.example/t/101", "deleted": true}`), "A", 0},
		"a tombstone takes its key":     {under("wire", append(three, "")...), "", 0},
		"comments keyed on one page":    {[]sent{{key: "c1", value: at("1", "A")}, {key: "c2", value: at("1", "B")}, {key: "c1", value: `{"url": "https://a.example/1", "deleted": true}`}}, "B", 0},
		"one id on three sites":         {under("101", siteA, siteB, siteC, strings.Replace(siteB, `"B"`, `"B2", "site": "Forum B"`, 1)), "A B2 C", 0},
		"sites with only labels":        {keyless(`{"id": 1, "site": "x", "text": "A"}`, `{"id": 1, "site": "y", "text": "B"}`, `{"id": 1, "site": "X", "deleted": true}`), "B", 0},
		"a deletion on one site":        {keyless(siteA, siteB, siteC, `{"id": 101, "site": "b.example", "deleted": true}`), "A C", 0},
		"an edit that gives only an id": {keyless(siteA, `{"id": 101, "text": "A2"}`), "A2", 0},
		"a deletion with only an id":    {keyless(siteA, `{"id": 101, "deleted": true}`, siteB), "B", 0},
		"its key tells the site":        {[]sent{{key: "a", value: siteA}, {key: "b", value: siteB}, {key: "b", value: `{"id": 101, "deleted": true}`}}, "A", 0},
		"nothing tells the site":        {keyless(siteA, siteB, `{"id": 101, "deleted": true}`), "A B", 1},
		"a new slug":                    {keyless(siteA, `{"id": 101, "url": "https://m.a.example/t/101-new", "text": "A2"}`), "A2", 0},
		"a post and its replies":        {keyless(thread...), "P R1 R9", 0},
		"a reply's deletion":            {keyless(append(thread, `{"reply_id": 9, "deleted": true}`)...), "P R1", 0},
		"an article and its messages": {keyless(`{"article_id": 1, "text": "P"}`, `{"article_id": 1, "message_id": 1, "text": "M1"}`,
			`{"article_id": 2, "message_id": 1, "text": "M2"}`), "M1 M2 P", 0},
		"Reddit": {keyless(`{"kind": "t3", "data": {"id": "k4x", "title": "P", "subreddit": "x"}}`,
			`{"id": "k4x", "link_id": "t3_p9", "body": "C", "subreddit": "x"}`, `{"id": "k4x", "name": "t1_k4x", "body": "C2"}`), "C2 P", 0},
		"rounded ids": {under("1.23457E+18", `{"id": "1.23457E+18", "url": "https://a.example/1", "text": "A"}`, `{"id": "1.23457E+18", "url": "https://a.example/2", "text": "B"}`,
			`{"id": "1.23457E+18", "text": "C"}`, `{"id": "1.23457E+18", "text": "D"}`), "A B C D", 0},
		"one page in five spellings": {keyless(at("1", "A"), `{"url": "http://a.example/1", "text": "B"}`, `{"url": "https://www.a.example/1/", "text": "C"}`,
			at("1?utm_source=rss", "D"), at("1#top", "E")), "E", 0},
		"pages and posts in one path": {keyless(at("t?id=1", "A"), at("t?id=2", "B"), at("t?id=2#post-7", "C")), "A B C", 0},
	})
}

func TestTheLaterChangeWinsWhateverTheClocksSay(t *testing.T) {
	const gone = `{"id": 1, "deleted": true}`
	now := time.Now().UTC()
	v := func(text, updated string) string {
		return fmt.Sprintf(`{"id": 1, "text": %q, "updated": %q}`, text, updated)
	}
	change := func(op, text string, second int) string {
		row := fmt.Sprintf(`"after": {"id": 1, "body": %q, "updated_at": "2020-01-01T09:00:00Z"}`, text)
		if op == "d" {
			row = `"before": {"id": 1}`
		}
		return fmt.Sprintf(`{"op": %q, %s, "source": {"ts_ms": %d}}`, op, row, 1_700_000_000_000+1000*second)
	}
	a, b, old, newer := v("A", ""), v("B", ""), v("A", "2020-01-01T00:00:00Z"), v("B", "2020-01-01T09:00:00Z")
	ahead := v("A", now.Add(9*time.Hour).Format("2006-01-02T15:04:05"))
	histories := map[string]history{
		"local time":                     {keyless(ahead, gone, ahead), "", 0},
		"a slow tombstone":               {[]sent{{key: "k", value: a}, {key: "k", at: -5 * time.Second}}, "", 0},
		"an edit after a stamp ahead":    {[]sent{{value: a, at: 50 * time.Minute}, {value: b}}, "B", 0},
		"a tombstone after it":           {[]sent{{key: "k", value: a, at: 50 * time.Minute}, {key: "k"}}, "", 0},
		"a text after a tombstone ahead": {[]sent{{key: "k", value: a}, {key: "k", at: 50 * time.Minute}, {key: "k", value: b}}, "B", 0},
		"a re-crawl with today's date":   {keyless(a, v("B", now.Format(time.DateOnly))), "B", 0},
		"a day after a time in it":       {keyless(newer, v("C", "2020-01-01 00:00:00"), newer), "C", 0},
		"update times beat offsets":      {keyless(newer, old), "B", 0},
		"a late copy after a plain edit": {keyless(old, v("C", ""), old), "C", 0},
		"a late copy after a tombstone":  {under("k", newer, "", newer, old), "", 0},
		"a later version after that":     {under("k", old, "", newer), "B", 0},
		"a copy with its first stamp":    {[]sent{{value: a}, {value: b}, {value: a, at: -2 * time.Millisecond}}, "B", 0},
		"such a copy after a tombstone":  {[]sent{{key: "k", value: a}, {key: "k"}, {key: "k", value: a, at: -2 * time.Millisecond}}, "", 0},
		"a run that is sent twice": {[]sent{{key: "k", value: a}, {key: "k"}, {key: "k", value: b},
			{key: "k", value: a, at: -3 * time.Millisecond}, {key: "k", at: -3 * time.Millisecond}, {key: "k", value: b, at: -3 * time.Millisecond}}, "B", 0},
		"a change that is undone":      {keyless(a, b, a), "A", 0},
		"stamps across partitions":     {[]sent{{value: b, at: time.Second}, {value: a, partition: 1}}, "B", 0},
		"a delete and insert together": {under(`{"id":1}`, change("c", "A", 0), change("d", "", 1), "", change("c", "B", 1)), "B", 0},
		"a connector that lags":        {under(`{"id":1}`, change("r", "A", 9), change("u", "B", 1)), "B", 0},
		"an old change once more":      {under(`{"id":1}`, change("u", "B", 2), change("c", "A", 1)), "B", 0},
	}
	for _, flagged := range []string{
		`{"id": 1, "text": "A", "deleted_at": "2020-01-02 10:00"}`, `{"id": 1, "text": "A", "deleted": 1}`, `{"id": 1, "text": "A", "deleted": "true"}`,
		`{"data": {"id": 1, "text": "A", "deleted": true}}`, `{"data": {"id": 1, "isDeleted": true}}`,
	} {
		histories[flagged] = history{keyless(a, flagged), "", 0}
	}
	expectHistories(t, histories)
}

func TestATopicThatWasCreatedAnewStillEdits(t *testing.T) {
	f := newFixture(t)
	f.put(post("x", "X"), post("y", "Y"), post("a", "A"))
	f.runToEnd(Job{})
	f.broker.Delete(f.topic)
	f.awaitNoTopic()
	f.broker.Create(f.topic, 1)
	f.put(post("a", "A2"))
	f.runToEnd(Job{})
	if got := f.left("")[f.topic]; got != "A2 X Y" {
		t.Errorf("left %q", got)
	}
}
