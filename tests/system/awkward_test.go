//go:build servers

package system

import (
	"fmt"
	"strings"
	"time"
)

// under makes a story of values with one key. An empty value is a tombstone.
func (tr *traffic) under(key string, values ...string) (s story) {
	for _, value := range values {
		message := tr.message()
		if message.Key = []byte(key); value != "" {
			message.Value = []byte(value)
		}
		s.messages = append(s.messages, message)
	}
	return s
}

// awkward returns each kind of story in turn: documents that collide, and changes whose clocks mislead.
func (tr *traffic) awkward(turn int) (s story) {
	id, a, b := fmt.Sprint("awkward-", tr.made), tr.text(), tr.text()
	one, two := "https://a.example/"+id, "https://b.example/"+id
	record := func(text, fields string, values ...any) string {
		return fmt.Sprintf(`{"text": %q, %s}`, text, fmt.Sprintf(fields, values...))
	}
	row := func(op, image, text string) string {
		return fmt.Sprintf(`{"op": %q, %q: {"id": %q, "text": %q}, "source": {"ts_ms": 1700000000000}}`, op, image, id, text)
	}
	switch turn % 8 {
	case 0: // one id on two sites
		tr.texts[id+one], tr.texts[id+two] = a, b
		s = tr.under(id, record(a, `"id": %q, "url": %q`, id, one), record(b, `"id": %q, "url": %q`, id, two))
	case 1: // two articles under one key, and a deletion by another spelling of one's URL
		tr.texts[id+two] = b
		s = tr.under(id, record(a, `"url": %q`, one), record(b, `"url": %q`, two), fmt.Sprintf(`{"url": "http://www.a.example/%s?utm_source=x", "deleted": 1}`, id))
	case 2: // a post and its reply
		tr.texts[id], tr.texts[id+"r"] = a, b
		s = tr.under(id, record(a, `"post_id": %q`, id), record(b, `"post_id": %q, "reply_id": "%[1]sr"`, id))
	case 3: // a tombstone from a slow clock
		s = tr.under(id, record(a, `"id": %q`, id), "")
		s.messages[1].Time = s.messages[1].Time.Add(-5 * time.Second)
	case 4: // an edit after a record that is stamped ahead
		tr.texts[id] = b
		s = tr.under(id, record(a, `"id": %q`, id), record(b, `"id": %q`, id))
		s.messages[0].Time = time.Now().Add(50 * time.Minute)
	case 5: // a deletion after an update in local time
		local := time.Now().UTC().Add(9 * time.Hour).Format("2006-01-02T15:04:05")
		s = tr.under(id, record(a, `"id": %q, "updated": %q`, id, local), record(a, `"id": %q, "deleted_at": "2020-01-02"`, id))
	case 6: // a database's delete and insert in one transaction
		tr.texts[id] = b
		s = tr.under(fmt.Sprintf(`{"id": %q}`, id), row("c", "after", a), row("d", "before", a), "", row("c", "after", b))
	case 7:
		s = tr.table(200)
	}
	return s
}

// table is a document without the end of a sentence.
func (tr *traffic) table(names int) story {
	id, cells := fmt.Sprint("table-", tr.made), make([]string, names)
	for i := range cells {
		cells[i] = tr.name()
	}
	tr.texts[id] = "The list of those who were there has " + strings.Join(cells, " and ")
	return tr.under(id, fmt.Sprintf(`{"id": %q, "text": %q}`, id, tr.texts[id]))
}
