package incidents

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"factmill/document"
)

var march = time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC)

// tolls makes a report for each figure, an hour apart. "40+" is at least 40, and "(40)" a mention in passing.
func tolls(figures string) (reports []Report) {
	for i, text := range strings.Fields(figures) {
		id := strconv.Itoa(i)
		r := Report{ID: id, Document: id, DocumentID: id, Story: id, Published: march.Add(time.Duration(i) * time.Hour)}
		r.Type, r.Main = "Attack", text[0] != '('
		if n, err := strconv.Atoi(strings.Trim(text, "()+")); err == nil {
			r.Killed = &n
		}
		if strings.HasSuffix(text, "+") {
			r.KilledBound = document.AtLeast
		}
		reports = append(reports, r)
	}
	return reports
}

func TestTheTollIsThatOfTheLatestCredibleReport(t *testing.T) {
	for figures, want := range map[string]string{
		"8 11 14":              "14 of 8 to 14",
		"14 14 12":             "12 of 12 to 14",
		"11 none":              "11 of 11 to 11",
		"20 25 300":            "300 of 20 to 300",
		"11 11 12 1":           "12 of 1 to 12",
		"40 40 9 9":            "9 of 9 to 40",
		"31 24+":               "31 of 24 to 31",
		"31 40+":               "40 of 31 to 40",
		"12 47 230000":         "47 of 12 to 230000",
		"12 47 5000 5100":      "5100 of 12 to 5100",
		"11 (3) (3) (900)":     "11 of 11 to 11",
		"none (20) (22)":       "22 of 20 to 22",
		"0":                    "0 of 0 to 0",
		"1 1 2":                "2 of 1 to 2",
		"14 230000 15 15 none": "15 of 14 to 230000",
	} {
		i := Fold("x", tolls(figures))
		if got := fmt.Sprintf("%d of %d to %d", *i.Killed, *i.KilledMin, *i.KilledMax); got != want {
			t.Errorf("%s: got %s, want %s", figures, got, want)
		}
	}
	if i := Fold("x", tolls("none none")); i.Killed != nil || i.KilledMax != nil {
		t.Errorf("a toll that nobody gave: %+v", i)
	}
}

func TestFoldSettlesOnWhatMostSay(t *testing.T) {
	reports := tolls("1 1 1 (1) (1)")
	quetta := Place{Name: "Quetta", Town: "Quetta", Region: "Balochistan", Country: "PK"}
	for i, facts := range []Facts{
		{Type: "Die", Date: "2026-03", Place: Place{Country: "PK"}, Names: []Name{{"Al Shabab", "PER"}}},
		{Type: "Die", Date: "2026-03-03", Place: quetta, Names: []Name{{"al-Shabaab", "ORG"}}, ClaimedBy: []string{"AL SHABAAB"}},
		{Type: "Attack", Subtype: "bombing", Date: "2019-04-12", Place: Place{Town: "Kabul", Country: "AF"}, Names: []Name{{"al-Shabaab", "ORG"}}},
		{Type: "Disaster", Date: "2019-04-12"},
		{Type: "Disaster", Date: "2019-04-12"},
	} {
		facts.Main = reports[i].Main
		reports[i].Facts, reports[i].Site = facts, "site"+strconv.Itoa(i%2)
	}
	reports[1].Story = reports[0].Story
	reports[4].Document = reports[0].Document
	i := Fold("x", reports)
	want := Facts{Main: true, Type: "Attack", Subtype: "bombing", Date: "2026-03-03", Place: quetta, ClaimedBy: []string{"al-Shabaab"}, Names: []Name{{"al-Shabaab", "ORG"}}}
	if !reflect.DeepEqual(i.Facts, want) {
		t.Errorf("got  %+v\nwant %+v", i.Facts, want)
	}
	if got := []int{i.Reports, i.Stories, i.Sites, len(i.Documents)}; !slices.Equal(got, []int{4, 4, 2, 4}) {
		t.Errorf("reports, stories, sites and documents: %v", got)
	}
}

func TestOrderAndSamplingChangeNoFact(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 40 {
		reports, mains := tolls(strings.Repeat("1 ", 1+random.IntN(150))), random.Float64()
		for i := range reports {
			r := &reports[i]
			r.Main, r.Killed, r.Date = random.Float64() < mains, new(random.IntN(50)), "2026-03-0"+strconv.Itoa(1+random.IntN(3))
			r.Published = march.AddDate(0, 0, random.IntN(4))
		}
		want, profile := Fold("x", reports), ProfileOf("x", reports)
		random.Shuffle(len(reports), func(i, j int) { reports[i], reports[j] = reports[j], reports[i] })
		if got := Fold("x", reports); !reflect.DeepEqual(got, want) {
			t.Fatalf("shuffled\ngot  %+v\nwant %+v", got, want)
		}

		// A database would read the two ends with two sorted queries.
		earliest, latest := pointers(reports), pointers(reports)
		slices.SortFunc(earliest, inOrder)
		slices.SortFunc(latest, func(a, b *Report) int {
			if a.Main == b.Main {
				return byTime(b, a)
			}
			return inOrder(a, b)
		})
		n := min(SampleEnd, len(reports))
		sample := slices.DeleteFunc(slices.Clone(reports), func(r Report) bool {
			return !slices.ContainsFunc(slices.Concat(earliest[:n], latest[:n]), func(s *Report) bool { return s.ID == r.ID })
		})
		got, gotProfile := FoldSample("x", sample, TotalsOf(reports)), ProfileOf("x", sample)
		got.Documents, gotProfile.Size = want.Documents, profile.Size
		if !reflect.DeepEqual(got, want) || !reflect.DeepEqual(gotProfile, profile) {
			t.Fatalf("sampled\ngot  %+v\nwant %+v", got, want)
		}
	}
}

func TestNamesThatDifferInSpellingHaveOneKey(t *testing.T) {
	for _, pair := range [][2]string{{"Al Shabaab", "al-Shabab"}, {"Hezbollah", "HEZBOLAH"}, {"São Tomé", "Sao Tome"}, {"the U.N.", "UN"}} {
		if NameKey(pair[0]) != NameKey(pair[1]) {
			t.Errorf("%q are two names", pair)
		}
	}
	for _, pair := range [][2]string{{"AAP", "AP"}, {"Flight 100", "Flight 10"}, {"Iran", "Iraq"}} {
		if NameKey(pair[0]) == NameKey(pair[1]) {
			t.Errorf("%q are one name", pair)
		}
	}
}

func TestReportsAndProfilesSurviveJSON(t *testing.T) {
	report := invent(rand.New(rand.NewPCG(1, 1)), 0).report(0)
	for _, stored := range []any{&report, new(report.Profile())} {
		data, err := json.Marshal(stored)
		if err != nil {
			t.Fatal(err)
		}
		read := reflect.New(reflect.TypeOf(stored).Elem()).Interface()
		if err := json.Unmarshal(data, read); err != nil || !reflect.DeepEqual(read, stored) {
			t.Errorf("%v\ngot  %+v\nwant %+v", err, read, stored)
		}
	}
}
