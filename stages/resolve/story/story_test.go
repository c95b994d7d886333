package story

import (
	"encoding/json"
	"flag"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
)

const body = `Rescue teams reached the flooded village of Tarnok on Tuesday, after a landslide had blocked the only
road for three days. Regional officials counted fourteen ruined houses and promised temporary shelter before winter.`

var article = "Rescuers reach flooded village\n\n" + strings.ReplaceAll(body, "\n", " ")

func TestCopiesShareAnID(t *testing.T) {
	for name, text := range map[string]string{
		"new headline": strings.Replace(article, "Rescuers reach flooded village", "Help arrives at last in Tarnok", 1),
		"byline":       strings.Replace(article, "\n\n", "\n\nFrom our mountain correspondent\n\n", 1),
		"dateline":     strings.Replace(article, "\n\n", "\n\nBUDAPEST, March 3 (Newswire) - ", 1),
		"upper case":   strings.ToUpper(article),
		"small words":  strings.NewReplacer(" had ", " ", ", after", " - after").Replace(article),
	} {
		if ID(text) != ID(article) {
			t.Errorf("%s: the id changed", name)
		}
	}
}

func TestShortTextsMustMatchInEveryWord(t *testing.T) {
	if ID("Police arrested Ana in Porto.") == ID("Police arrested Rui in Porto.") || ID("Thanks a lot!") != ID("thanks a lot") {
		t.Error("short texts were confused, or parted by their punctuation")
	}
	if id := ID(" !!! "); id != "" {
		t.Errorf("a text without words got the id %q", id)
	}
}

// Stored documents hold these ids, so a change must be a deliberate one.
func TestTheIDIsStable(t *testing.T) {
	if id := ID(article); id != "eeb7375f30f40054" {
		t.Errorf("got %s", id)
	}
}

var stream = flag.String("stream", "", "JSON Lines file of distinct articles, each with a title and a text")

type edit func(r *rand.Rand, title, text string) (string, string)

func reword(share float64) edit {
	return func(r *rand.Rand, title, text string) (string, string) {
		words := strings.Split(text, " ")
		for range int(share*float64(len(words)) + 0.5) {
			if i := r.IntN(len(words)); !strings.Contains(words[i], "\n") {
				words[i] = strings.TrimSpace(words[r.IntN(len(words))])
			}
		}
		return title, strings.Join(words, " ")
	}
}

const footer = "\n\nSubscribe to our daily newsletter for breaking stories, analysis and exclusive interviews from around the world. " +
	"This material may not be published, broadcast, rewritten or redistributed without written permission."

var edits = []struct {
	name  string
	apply edit
}{
	{"new headline and byline", func(_ *rand.Rand, _, text string) (string, string) { return "Latest news", "By our staff\n\n" + text }},
	{"dateline", func(_ *rand.Rand, title, text string) (string, string) { return title, "LONDON (Newswire) - " + text }},
	{"site's footer", func(_ *rand.Rand, title, text string) (string, string) { return title, text + footer }},
	{"last third cut", func(_ *rand.Rand, title, text string) (string, string) {
		return title, text[:strings.LastIndex(text[:len(text)*2/3], ".")+1]
	}},
	{"1% of words changed", reword(0.01)},
	{"5% of words changed", reword(0.05)},
}

// TestPairsOfEditedCopies reports the figures in docs/meaning.md.
func TestPairsOfEditedCopies(t *testing.T) {
	if *stream == "" {
		t.Skip("measures only: pass -stream FILE")
	}
	file, err := os.Open(*stream)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()

	random := rand.New(rand.NewPCG(1, 2))
	sources, kept, articles := map[string][]int{}, make([]int, len(edits)), 0
	for decoder := json.NewDecoder(file); decoder.More(); articles++ {
		var a struct{ Title, Text string }
		if err := decoder.Decode(&a); err != nil {
			t.Fatal(err)
		}
		original := ID(a.Title + "\n\n" + a.Text)
		sources[original] = append(sources[original], articles)
		for i, e := range edits {
			title, text := e.apply(random, a.Title, a.Text)
			id := ID(title + "\n\n" + text)
			sources[id] = append(sources[id], articles)
			if id == original {
				kept[i]++
			}
		}
	}
	found, right := 0, 0
	for _, group := range sources {
		for i, a := range group {
			for _, b := range group[:i] {
				if found++; a == b {
					right++
				}
			}
		}
	}
	for i, e := range edits {
		t.Logf("%s: %d of %d keep their id", e.name, kept[i], articles)
	}
	pairs := articles * len(edits) * (len(edits) + 1) / 2
	t.Logf("pair precision %d/%d, pair recall %d/%d", right, found, right, pairs)
	if right*100 < found*95 {
		t.Error("pair precision is under 95%")
	}
}
