package count

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// read shows the counts of a text whose tokens are parted by spaces.
func read(text string) string {
	var shown []string
	for _, n := range Find(strings.Fields(text)) {
		if !n.Rate {
			shown = append(shown, strings.TrimSpace(fmt.Sprintf("%s %d", n.Bound, n.Count)))
		}
	}
	return strings.Join(shown, ", ")
}

func TestCounts(t *testing.T) {
	for text, want := range map[string]string{
		"bombs kill at least 40 at market":             "at_least 40",
		"all but two of the thirty passengers died":    "28",
		"all but one of the plane 's 104 passengers":   "103",
		"all but two died":                             "",
		"dozens were hurt":                             "at_least 24",
		"hundreds if not thousands":                    "at_least 200, at_least 2000",
		"tens of thousands fled":                       "at_least 20000",
		"hundreds of thousands":                        "at_least 200000",
		"more than a dozen people":                     "at_least 12",
		"two dozen and half a dozen":                   "24, 6",
		"twenty - three men and one hundred and five":  "23, 105",
		"two thousand three hundred dead":              "2300",
		"nearly 1,200 people , 1.5 million people":     "about 1200, 1500000",
		"up to 50 , no more than six , over 9 dead":    "at_most 50, at_most 6, at_least 9",
		"no fewer than 30 people":                      "at_least 30",
		"20 or more people":                            "at_least 20",
		"between 20 and 30 people , 10 - 15 people":    "at_least 20, at_least 10",
		"the toll rose from 12 to 19":                  "12, 19",
		"killing two and wounding three":               "2, 3",
		"two three - man teams":                        "2, 3",
		"no one was hurt , nobody died , no injuries":  "0, 0, 0",
		"a third victim , the 8th victim , both men":   "3, 8, 2",
		"a 5 - year - old girl , aged 9 , 30 years on": "",
		"ana silva , 34 , of porto":                    "",
		"21 deaths per 100,000 people":                 "",
		"kills 40 people a year":                       "",
		"killed 40 people a year ago":                  "40",
		"one in five people , 12 % , 3 per cent":       "",
		"$ 40 , 9 p.m. , march 3 , in 2017 , 12 km":    "",
		"a 6.1 quake , magnitude 7 , flight 370":       "",
		"several hundred people":                       "",
	} {
		if got := read(text); got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func spell(n int) string {
	for _, scale := range []string{"million", "thousand", "hundred"} {
		if size := scales[scale]; n >= size && n%size == 0 {
			return spell(n/size) + " " + scale
		} else if n >= size {
			return spell(n/size) + " " + scale + " and " + spell(n%size)
		}
	}
	for word, value := range smallNumbers {
		if value == n {
			return word
		}
	}
	return spell(n-n%10) + " - " + spell(n%10)
}

func TestAnySpelledNumberIsReadBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		n := 1 + random.IntN(1<<random.IntN(24))
		if got := read("killed " + spell(n) + " people"); got != fmt.Sprint(n) {
			t.Fatalf("%s: got %s, want %d", spell(n), got, n)
		}
	}
}

func FuzzFind(f *testing.F) {
	for _, seed := range []string{"all but two of the thirty", "at least 999,999,999 million or more", "no - one 1 to 2nd", "millions of millions", "one in five"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		tokens, end := strings.Fields(text), 0
		for _, n := range Find(tokens) {
			if n.First < end || n.Head < n.First || n.Head >= n.End || n.End > len(tokens) || n.Count < 0 || n.Count > most {
				t.Fatalf("%q: %+v", tokens, n)
			}
			end = n.End
		}
	})
}
