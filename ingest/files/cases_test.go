package files

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"

	"factmill/document"
	"factmill/stages/clean"
)

const (
	arrest = "Police arrested Ines Barros in Porto on Monday."
	fire   = "A fire destroyed two warehouses in Braga on Tuesday."
	held   = "Dock worker held in Porto\n\n" + arrest
	burnt  = "Warehouses burn in Braga\n\n" + fire
)

var published = time.Date(2026, 3, 4, 9, 0, 0, 0, time.UTC)

// documentsOf cleans the documents of a file in testdata, and fails on any fault.
func documentsOf(t *testing.T, name string) (docs []*document.Document) {
	t.Helper()
	err := Source{Paths: []string{filepath.Join("testdata", name)}}.Each(func(doc *document.Document) {
		clean.Document(doc)
		docs = append(docs, doc)
	})
	if err != nil || len(docs) == 0 {
		t.Fatalf("%s: %d documents, %v", name, len(docs), err)
	}
	return docs
}

func TestOrdinaryFilesGiveTheirTextAndDate(t *testing.T) {
	for name, want := range map[string][]string{
		"rss-control.xml":       {held, burnt},
		"rss-entity.xml":        {"Dock worker held in Porto & docks\n\n" + arrest + " ê", burnt},
		"rss-badbyte.xml":       {held + " Caf\ufffd", burnt},
		"rss-stub-content.xml":  {held},
		"rss-zone.xml":          slices.Repeat([]string{held}, 6),
		"atom-entry.xml":        {held},
		"atom-media.xml":        {"Evening bulletin\n\n" + arrest},
		"telegram-lines.jsonl":  {arrest, fire},
		"telegram-channel.json": {arrest, fire},
		"telegram-account.json": {arrest, fire},
		"jetstream.jsonl":       {arrest},
		"pushshift.zst":         {arrest},
		"ninjs1.json":           {held},
		"ninjs2.json":           {held},
	} {
		var got []string
		for i, doc := range documentsOf(t, name) {
			got = append(got, doc.Text)
			if (i == 0 || name == "rss-zone.xml") && !doc.Published.Equal(published) {
				t.Errorf("%s, document %d: published %v, notes %q", name, i+1, doc.Published, doc.Notes)
			}
			if damaged := strings.Contains(doc.Text, "\ufffd"); damaged != (len(doc.Notes) > 0) {
				t.Errorf("%s, document %d: notes %q", name, i+1, doc.Notes)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s\ngot  %q\nwant %q", name, got, want)
		}
	}
}

func TestPagesKeepTheirStoryAndNothingElse(t *testing.T) {
	const first, last = "The city council said", "along the river."
	for name, c := range map[string]struct{ inOrder, without []string }{
		"page-link.html":    {inOrder: []string{first, arrest, last}},
		"page-lead.html":    {inOrder: []string{arrest, first, last}},
		"page-split.html":   {inOrder: []string{first, last, arrest, fire}},
		"page-meta.html":    {inOrder: []string{arrest, first, last}},
		"page-teaser.html":  {[]string{first, last}, []string{"GUNMAN"}},
		"page-caption.html": {[]string{first, last}, []string{"Lisbon"}},
	} {
		doc := documentsOf(t, name)[0]
		rest, found := doc.Text, false
		for _, part := range c.inOrder {
			if _, rest, found = strings.Cut(rest, part); !found {
				t.Errorf("%s: %q is missing or out of place in %q", name, part, doc.Text)
			}
		}
		for _, part := range c.without {
			if strings.Contains(doc.Text, part) {
				t.Errorf("%s: the text has %q", name, part)
			}
		}
		if doc.Published.Format(time.DateOnly) != "2026-03-04" || doc.Notes != nil {
			t.Errorf("%s: published %v, notes %q", name, doc.Published, doc.Notes)
		}
	}
}

func TestWindowsFilesKeepTheirAccents(t *testing.T) {
	var got []string
	for _, doc := range documentsOf(t, "excel-ansi.csv") {
		got = append(got, doc.Text)
	}
	want := []string{"Arrest\n\nPolice arrested Ana Silva in Porto.", "Mayor’s trip\n\nThe mayor’s aide said “no” – and left Paris.", "Café\n\nJosé Muñoz paid €5 in Zürich."}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	// The first accent may come long after the start, in either encoding.
	plain := strings.Repeat("No accents. ", 9000)
	for _, name := range []string{"Nuñez", "Nu\xf1ez"} {
		for file, content := range map[string]string{"a.csv": "id,text\n1," + plain + "\n2," + plain + name, "a.txt": plain + name} {
			if got := summary(file, strings.NewReader(content)); !strings.HasSuffix(got, " Nuñez") {
				t.Errorf("%s with %q ends in %q", file, name, got[len(got)-20:])
			}
		}
	}
}

func TestUnreadFormatsAreRefusedByName(t *testing.T) {
	for name, format := range map[string]string{"warc.warc.gz": "WARC", "mbox.mbox": "mbox", "nitf.xml": "NITF", "newsml.xml": "NewsML"} {
		content, err := os.ReadFile(filepath.Join("testdata", name))
		if err != nil {
			t.Fatal(err)
		}
		if got := summary("stdin", bytes.NewReader(content)); !strings.HasPrefix(got, "0!") || !strings.Contains(got, format) {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestZstdWithTheLongWindowOfRedditsDumps(t *testing.T) {
	const line = `{"body": "One"}` + "\n"
	// A frame that declares a window of 2 GiB, with one raw block.
	frame := fmt.Appendf(nil, "\x28\xb5\x2f\xfd\x00\xa8%s\x00\x00%s", []byte{byte(len(line)<<3 | 1)}, line)
	encoder, err := zstd.NewWriter(nil)
	if err != nil {
		t.Fatal(err)
	}
	joined := encoder.EncodeAll([]byte(`{"body": "Two"}`), frame)
	if got := summary("RC.zst", bytes.NewReader(joined)); got != "1=One 2=Two" {
		t.Errorf("got %q", got)
	}
	if got := summary("RC.zst", bytes.NewReader(joined[:len(joined)-6])); !strings.Contains(got, "unexpected EOF") {
		t.Errorf("a dump that was cut short gave %q", got)
	}
}

func TestTelegramChatsKeepTheirMessagesApart(t *testing.T) {
	chat := func(id int) string {
		return fmt.Sprintf(`{"type": "public_channel", "id": %d, "messages": [
			{"id": 1, "type": "service", "action": "create_channel", "text": ""},
			{"id": 2, "type": "message", "date": "2026-03-04T12:00:00", "date_unixtime": "1772614800", "from": "Desk", "text": "One"},
			{"id": 3, "type": "message", "date_unixtime": "1772614800", "photo": "a.jpg", "text": ""}]}`, id)
	}
	export := `{"chats": {"list": [` + chat(7) + `]}, "left_chats": {"list": [` + chat(8) + `]}}`
	var got []string
	err := Source{Paths: []string{Stdin}, Stdin: strings.NewReader(export)}.Each(func(doc *document.Document) {
		got = append(got, fmt.Sprint(doc.Origin, " ", doc.ID, " ", doc.Author, " ", doc.Published.Equal(published)))
	})
	if want := []string{"stdin:3 7/2 Desk true", "stdin:6 8/2 Desk true"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestJetstreamEventsWithoutAPostAreNoFault(t *testing.T) {
	post, err := os.ReadFile("testdata/jetstream.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	const others = `{"did": "did:plc:a", "time_us": 1, "kind": "identity", "identity": {"handle": "a.example"}}
		{"did": "did:plc:a", "time_us": 2, "kind": "commit", "commit": {"operation": "delete", "collection": "app.bsky.feed.like", "rkey": "3ka"}}
	`
	if got := summary("stdin", strings.NewReader(others+string(post))); got != "3="+arrest {
		t.Errorf("got %q", got)
	}
}
