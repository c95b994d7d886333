package buffer

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"factmill/config"
	"factmill/document"
)

var (
	limits = StreamLimits(config.AdaptBuffer{Sentences: 200, AuthorShare: 0.05, SiteShare: 0.5})
	monday = time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)
)

// sentence differs in its letters for each number.
func sentence(number int) string {
	name := strings.Map(func(digit rune) rune { return 'a' + digit - '0' }, fmt.Sprint(number))
	return fmt.Sprintf("They said that the people from X%s were not there.", name)
}

func post(id, body string) *document.Document {
	return &document.Document{Topic: "forum", ID: id, Body: body, Received: monday}
}

func held(b *Buffer) (sentences []string) {
	for _, e := range b.Entries() {
		sentences = append(sentences, e.Sentences...)
	}
	slices.Sort(sentences)
	return sentences
}

func TestOnlyAnAuthorsOwnNewEnglishGetsIn(t *testing.T) {
	b := New(limits)
	for i, body := range []string{
		"We went to the market and it was closed.",
		"WE WENT TO THE MARKET, AND IT WAS CLOSED!!!",
		"We went to the market 77 and it was closed https://spam.example/1",
		"> The council said that the road would open in May.\n\nI do not believe them at all.",
		"Die Polizei hat am Montag in Hamburg einen Mann festgenommen, der zwei Autos gestohlen haben soll.",
		"Das war also ein guter Tag.",
		"So hat man in New York die Band verloren.",
		"My friend wrote this to me from Berlin and I was glad. Ich komme morgen mit dem Zug nach Hause.",
		"lol +1",
		"$5 $6 $7 and the 8 9 10 11 12 of us 13 14",
	} {
		b.Offer(post(fmt.Sprint(i), body))
	}
	want := []string{"I do not believe them at all .", "My friend wrote this to me from Berlin and I was glad .", "We went to the market and it was closed ."}
	if got := held(b); !slices.Equal(got, want) {
		t.Errorf("holds %q", got)
	}
}

func TestEditsAndDeletionsTakeEffect(t *testing.T) {
	b := New(limits)
	keyed := post("b", sentence(2))
	keyed.Key = "k"
	edit, stale := post("c", sentence(4)), post("c", sentence(5))
	edit.Updated = monday.Add(time.Hour)
	for _, doc := range []*document.Document{
		post("a", sentence(1)), keyed, post("c", sentence(3)), edit, stale,
		{Topic: "forum", ID: "a", Deleted: true}, {Topic: "forum", ID: "k", Key: "k", Deleted: true, ByKey: true}, {Topic: "news", ID: "c", Deleted: true},
		post("d", sentence(1)),
	} {
		b.Offer(doc)
	}
	if got := held(b); len(got) != 2 || !strings.Contains(got[0], "Xb ") || !strings.Contains(got[1], "Xe ") {
		t.Errorf("holds %q", got)
	}
}

func TestNoStreamBreaksALimitAndARestartChangesNothing(t *testing.T) {
	for seed := range uint64(5) {
		random, b, path := rand.New(rand.NewPCG(seed, 0)), New(limits), Path(t.TempDir(), "forum")
		for i := range 600 {
			doc := post(fmt.Sprint(random.IntN(500)), "")
			for range 1 + random.IntN(15) {
				doc.Body += sentence(random.IntN(3000)) + " "
			}
			doc.Author, doc.Site = []string{"Spammer", "spammer", "", fmt.Sprint(i)}[random.IntN(4)], []string{"big.example", "big.example", ""}[random.IntN(3)]
			doc.Deleted = i < 400 && random.IntN(10) == 0
			b.Offer(doc)
		}
		sizes := map[string]int{}
		for _, e := range b.Entries() {
			sizes[strings.ToLower(e.Author)] += len(e.Sentences)
			sizes["site "+e.Site] += len(e.Sentences)
		}
		all := held(b)
		if len(all) > 200 || len(all) < 180 || len(slices.Compact(slices.Clone(all))) != len(all) || sizes["spammer"] > 10 || sizes["site big.example"] > 100 || len(b.seen) != len(all) {
			t.Fatalf("seed %d: %d sentences, %d fingerprints, groups %v", seed, len(all), len(b.seen), sizes)
		}
		b.Advance("forum", 2, 600)
		if err := b.Save(path); err != nil {
			t.Fatal(err)
		}
		again, err := Load(path, limits)
		if err != nil || !slices.Equal(held(again), all) || !reflect.DeepEqual(again.Offsets("forum"), map[int]int64{2: 600}) {
			t.Fatalf("seed %d: the buffer changed on disk (%v)", seed, err)
		}
		if info, _ := os.Stat(path); info.Mode().Perm() != 0o600 {
			t.Errorf("the file has mode %v", info.Mode())
		}
	}
}

func TestNewTextDisplacesOldEvenIfThatClaimsToBeFromTheFuture(t *testing.T) {
	b := New(limits)
	offer := func(first int, at time.Time) {
		for i := first; i < first+400; i++ {
			doc := post(fmt.Sprint(i), sentence(i))
			doc.Received, doc.Key = at, at.Format(time.DateOnly)
			b.Offer(doc)
		}
	}
	now := time.Now()
	offer(0, now.AddDate(0, -3, 0))
	offer(1000, now.AddDate(50, 0, 0))
	offer(2000, now)
	counts := map[string]int{}
	for _, e := range b.Entries() {
		counts[e.Key]++
	}
	if len(counts) != 2 || counts[now.Format(time.DateOnly)] < 70 {
		t.Errorf("documents by day: %v", counts)
	}
}

func TestADamagedFileIsToldFromANewerOne(t *testing.T) {
	path := t.TempDir() + "/buffer.json"
	for text, damaged := range map[string]bool{`{"format": 1, "docu`: true, ``: true, `{"format": 2, "documents": 7}`: false} {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := Load(path, limits); err == nil || errors.Is(err, ErrDamaged) != damaged {
			t.Errorf("%q gave %v", text, err)
		}
	}
}
