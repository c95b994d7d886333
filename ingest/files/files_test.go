package files

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"

	"factmill/config"
	"factmill/ingest/record"
	"factmill/stages/clean"
)

// summary gives "line=text" for each document and "line!error" for each failure.
func summary(name string, r io.Reader) string {
	var parts []string
	for entry, err := range Read(name, r) {
		if err == nil {
			doc, decodeErr := record.NewDecoder(config.Topic{}).Decode(entry.Record)
			if err = decodeErr; err == nil {
				clean.Document(doc)
				parts = append(parts, fmt.Sprintf("%d=%s", entry.Line, doc.Text))
				continue
			}
		}
		parts = append(parts, fmt.Sprintf("%d!%v", entry.Line, err))
	}
	return strings.Join(parts, " ")
}

func gzipped(t *testing.T, text string) string {
	t.Helper()
	var out bytes.Buffer
	writer := gzip.NewWriter(&out)
	if _, err := io.WriteString(writer, text); err != nil || writer.Close() != nil {
		t.Fatal(err)
	}
	return out.String()
}

var formats = []struct{ name, content, want string }{
	{"a.jsonl", "{\"text\": \"Oné }\"}\n\n{\"text\": \"Two \\\"\"}", `1=Oné } 3=Two "`},
	{"stdin", "{\n \"text\": \"One\"\n}\n{\n \"text\": \"Two\"\n}\n", "1=One 4=Two"},
	{"stdin", "[\n{\"text\": \"One\"},\n{\"text\": \"Two\", \"tags\": [[]]}\n]\n", "2=One 3=Two"},
	{"a.json", `["One", "Two"]`, "1=One 1=Two"},
	{"a.json", "{\"status\": \"ok\", \"articles\": [\n{\"title\": \"One\"},\n{\"title\": \"Two\"}]}", "2=One 3=Two"},
	{"a.json", "{\"kind\": \"Listing\", \"data\": {\"children\": [\n{\"data\": {\"title\": \"One\"}}]}}", "2=One"},
	{"a.json", `{"title": "Feed", "description": "Ours", "items": [{"content_text": "One"}]}`, "1=One"},
	{"a.json", `{"hits": {"hits": [{"_id": "1", "_source": {"body": "One"}}]}}`, "1=One"},
	{"a.json", `{"articles": []}`, ""},
	{"a.csv", "id,text\n1,\"One,\nmore\"\n2,Two\n", "2=One,\nmore 4=Two"},
	{"a.csv", "Export of 4 March, all text\n\nID;Text;\n;;\n1;One, too;\nID;Text;\n2;He said \"no\";\n", `5=One, too 7=He said "no"`},
	{"a.csv", "id,text\r1,One\r2,Two\r", "2=One 3=Two"},
	{"a.csv", "text\n\"One; two\"\n", "2=One; two"},
	{"stdin", "url\ttitle\nx\t\"No,\" he said\ny\tTwo\n", `2="No," he said 3=Two`},
	{"stdin", "title, body, and more were lost.\n\n[Update] Found.", "0=title, body, and more were lost.\n\n[Update] Found."},
	{"a.html", "<!doctype html><title>Held</title><body><nav>Home</nav><p>One</p><script>x()</script>", "0=Held\n\nOne"},
	{"a.xml", "<?xml version=\"1.0\"?><rss><channel><title>Feed</title>\n<item><description><![CDATA[<p>One</p>]]></description></item></channel></rss>", "2=One"},
	{"a.atom", `<feed><entry><title>Held</title><content type="xhtml"><div><p>One</p></div></content></entry></feed>`, "1=Held\n\nOne"},
	{"a.txt", " \n", ""},
}

func TestFormatsHoweverTheyAreSaved(t *testing.T) {
	for _, format := range formats {
		utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(format.content)
		if err != nil {
			t.Fatal(err)
		}
		for way, content := range map[string]string{
			"plain": format.content, "gzip": gzipped(t, format.content), "BOM": bom + format.content, "UTF-16": utf16,
			"CRLF": strings.ReplaceAll(format.content, "\n", "\r\n"),
		} {
			if got := summary(format.name, iotest.OneByteReader(strings.NewReader(content))); got != format.want {
				t.Errorf("%s, %q\ngot  %q\nwant %q", way, format.content, got, format.want)
			}
		}
	}
}

func TestFaultsAreNamedAndTheRestGoesOn(t *testing.T) {
	const one, two = `{"text": "One"}` + "\n", `{"text": "Two"}` + "\n"
	huge := strings.Repeat("a ", config.MaxRecordBytes)
	for _, c := range []struct {
		name, content string
		want          []string
	}{
		{"a.jsonl", `{"text": "cut` + "\n" + two, []string{"1!", "broken", "2=Two"}},
		{"a.jsonl", one + `{"tags": ["a",` + "\n" + two, []string{"1=One 2!", "3=Two"}},
		{"a.jsonl", one + "oops, no\n[1, 2]\n" + two, []string{"2!a.jsonl:2: ", "3!a.jsonl:3: ", "4=Two"}},
		{"a.jsonl", `{"text": "` + huge + "\"}\n" + two, []string{"1!", "4 MiB", "2=Two"}},
		{"a.json", `[{"text": "One"}, null, {"text": "Two"}`, []string{"1=One 1!", "1=Two", "cut short"}},
		{"a.csv", "id,text\n1,One, more\n2,Two\n", []string{"2!", "3 cells", "3=Two"}},
		{"a.csv", "id,text\n1,\"One\n2,Two\n3,Three\n", []string{"2!", "lines 2 to 4"}},
		{"a.csv", "id,text\n1,\"" + huge, []string{"4 MiB"}},
		{"a.csv", "text,id\nOne,1\nExported today\n", []string{"2=One 3!", "one cell"}},
		{"a.csv", "ref,words\n1,One\n", []string{"2!", "ref, words"}},
		{"a.txt", huge, []string{"4 MiB"}},
		{"a.xlsx", "PK\x03\x04", []string{"Excel"}},
		{"a.avro", "Obj\x01", []string{"Avro"}},
		{"a.jsonl.gz", gzipped(t, one+two)[:45], []string{"unexpected EOF"}},
	} {
		got := summary(c.name, strings.NewReader(c.content))
		for _, want := range c.want {
			if !strings.Contains(got, want) {
				t.Errorf("%.60q\ngot  %.400q\nwant %q in it", c.content, got, want)
			}
		}
	}
}

func TestPageInItsDeclaredEncoding(t *testing.T) {
	if got := summary("a.html", strings.NewReader("<html><meta charset=iso-8859-1><p>Nu\xf1ez</p>")); got != "0=Nuñez" {
		t.Errorf("got %q", got)
	}
}

// stalled stands for a pipe whose writer has nothing more to say yet.
type stalled struct{ t *testing.T }

func (s stalled) Read([]byte) (int, error) {
	s.t.Error("waited for more input before yielding a whole record")
	return 0, io.EOF
}

func TestLiveStreamIsNotHeldBack(t *testing.T) {
	for entry, err := range Read("stdin", io.MultiReader(strings.NewReader(`{"text": "One"}`+"\n"), stalled{t})) {
		if err != nil || entry.Position() != "stdin:1" {
			t.Errorf("got %+v, %v", entry, err)
		}
		return
	}
	t.Error("no record")
}

func TestMissingFile(t *testing.T) {
	var last error
	for _, err := range Open(filepath.Join(t.TempDir(), "none.jsonl")) {
		last = err
	}
	if !errors.Is(last, fs.ErrNotExist) {
		t.Errorf("got %v", last)
	}
}

func FuzzRead(f *testing.F) {
	for _, format := range formats {
		f.Add(format.name, format.content)
	}
	f.Fuzz(func(t *testing.T, name, content string) {
		line := 0
		for entry, err := range Read(name, strings.NewReader(content)) {
			// A nil value would be a tombstone.
			if err == nil && (entry.Value == nil || entry.Line < line) {
				t.Fatalf("got %+v after line %d", entry, line)
			}
			line = entry.Line
		}
	})
}
