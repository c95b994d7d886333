package files

import (
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"factmill/config"
	"factmill/document"
	"factmill/ingest/record"
	"factmill/stages/clean"
	"factmill/stages/segment"
)

const lastSentence = "Troops shelled Aleppo."

// hardKinds repeat a unit, count times at their usual size.
var hardKinds = []struct {
	name, unit string
	count      int
}{
	{"article", "The council met on Monday to discuss the harbour plan. ", 2000},
	{"unpunctuated", "police held the man ", 1250},
	{"base64", "aGVs+G8/", 50_000},
	{"exclamations", "!", 200_000},
	{"names", "Ana Silva, ", 300},
	{"html", "<div><p>The <b>council</b> met on Monday.</p>", 4000},
	{"markdown", "The **council** met on [Monday](https://a.example). ", 4000},
}

// prepare takes the documents of a file as far as the models, and returns the last.
func prepare(tb testing.TB, r io.Reader) (last *document.Document) {
	tb.Helper()
	for entry, err := range Read("stdin", r) {
		if err == nil {
			last, err = record.NewDecoder(config.Topic{}).Decode(entry.Record)
		}
		if err != nil {
			tb.Fatal(err)
		}
		clean.Document(last)
		segment.Document(last)
	}
	return last
}

func hardRecord(unit string, count int) string {
	return fmt.Sprintf(`{"text": %q}`, strings.Repeat(unit, count)+". "+lastSentence)
}

func TestHardKindsAreReadToTheEnd(t *testing.T) {
	for _, kind := range hardKinds {
		doc := prepare(t, strings.NewReader(hardRecord(kind.unit, kind.count)))
		// Splitting a long sentence loses nothing. Any other note tells of a cut.
		cuts := slices.DeleteFunc(slices.Clone(doc.Notes), func(note string) bool { return strings.HasSuffix(note, "analysed in parts") })
		if len(cuts) > 0 || !strings.HasSuffix(doc.Slice(doc.Sentences[len(doc.Sentences)-1].Span), lastSentence) {
			t.Errorf("%s: notes %q, text ends %q", kind.name, doc.Notes, doc.Text[len(doc.Text)-40:])
		}
	}
}

// processTime, unlike the clock, is hardly changed by other load on the machine.
func processTime(b *testing.B) time.Duration {
	b.Helper()
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func measure(b *testing.B, input func() io.Reader) {
	b.Helper()
	prepare(b, strings.NewReader("It rained... Roads flooded.")) // loads the Punkt model
	start := processTime(b)
	for b.Loop() {
		prepare(b, input())
	}
	b.ReportMetric((processTime(b)-start).Seconds()*1000/float64(b.N), "cpu-ms/op")
}

func BenchmarkHardKinds(b *testing.B) {
	for _, kind := range hardKinds {
		for _, scale := range []int{1, 10} {
			b.Run(fmt.Sprintf("%s/x%d", kind.name, scale), func(b *testing.B) {
				value := hardRecord(kind.unit, kind.count*scale)
				measure(b, func() io.Reader { return strings.NewReader(value) })
			})
		}
	}
}

// distinctPosts streams posts that each have a URL and a hashtag of their own.
type distinctPosts struct{ left int }

func (p *distinctPosts) Read(buffer []byte) (int, error) {
	if p.left == 0 {
		return 0, io.EOF
	}
	p.left--
	return copy(buffer, fmt.Sprintf(`{"text": "See https://a.example/%d #tag%[1]d"}`+"\n", p.left)), nil
}

func BenchmarkDistinctURLs(b *testing.B) {
	for _, posts := range []int{100_000, 1_000_000} {
		b.Run(fmt.Sprint(posts), func(b *testing.B) {
			measure(b, func() io.Reader { return &distinctPosts{posts} })
			var memory runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&memory)
			b.ReportMetric(float64(memory.HeapAlloc)/(1<<20), "live-MiB")
		})
	}
}
