package brief_test

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"factmill/document"
	"factmill/incidents"
	"factmill/sinks/brief"
	"factmill/sinks/terminal"
)

func day(text string) time.Time {
	t, _ := time.Parse(time.DateOnly, text) // zero for ""
	return t
}

const hostile = "=HYPERLINK(\"x\");@a <script>document.title='run'</script>\x1b[2J"

func week() (all []incidents.Incident) {
	add := func(id, published, title string, facts incidents.Facts) {
		all = append(all, incidents.Fold(id, []incidents.Report{{
			ID: id, Document: id, DocumentID: id, Story: id, URL: map[bool]string{false: "https://news.example/" + id, true: "javascript:alert(1)"}[title == hostile],
			Title: title, Published: day(published), Facts: facts,
			Sentences: []incidents.Sentence{{Text: "É " + title, Gives: []string{"type", "killed"}, Marks: [][2]int{{2, 6}}}},
		}}))
	}
	town := func(name, country string, lat, lon float64) incidents.Place {
		return incidents.Place{Name: name, Town: name, Country: country, Location: &incidents.Location{Lat: lat, Lon: lon}, Precision: "town"}
	}
	add("convoy", "2026-03-09", "Raid on a convoy", incidents.Facts{Main: true, Type: "Attack", Date: "2026-03-08", Place: town("Gao", "ML", 16.27, -0.04), Killed: new(4)})
	add("market", "2026-03-04", "Bomb at a market", incidents.Facts{
		Main: true, Type: "Attack", Subtype: "bombing", Date: "2026-03-03", Place: town("Quetta", "PK", 30.18, 67),
		Killed: new(14), KilledBound: document.AtLeast, Injured: new(37), ClaimedBy: []string{"Red Dawn"},
	})
	add("tsunami", "2026-03-05", "Wave of 2004", incidents.Facts{Type: "Disaster", Date: "2004-12", Killed: new(230000)})
	add("flood", "2026-03-06", "Rain in São Paulo", incidents.Facts{Main: true, Type: "Disaster", Place: town("São Paulo", "BR", -23.55, -46.64), Killed: new(2)})
	add("post", "", hostile, incidents.Facts{Main: true, Type: "Arrest", Place: incidents.Place{Name: "+1"}})
	return all
}

func written(t *testing.T, write func(io.Writer) error) []byte {
	t.Helper()
	var out bytes.Buffer
	if err := write(&out); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func TestFiltersAndRanking(t *testing.T) {
	for want, filter := range map[string]brief.Filter{
		"market convoy flood post tsunami": {},
		"convoy flood":                     {Since: day("2026-03-04")},
		"market flood":                     {Since: day("2026-03-03"), Until: day("2026-03-06")},
		"market flood tsunami":             {Types: []string{"bombing", "Disaster"}},
		"convoy":                           {Types: []string{"Attack"}, Countries: []string{"ML", "BR"}},
		"tsunami":                          {Until: day("2005-01-01")},
	} {
		b := brief.New(week(), 5, filter)
		var got []string
		for _, e := range b.Entries {
			got = append(got, e.ID)
		}
		if hasDays := !filter.Since.IsZero() || !filter.Until.IsZero(); strings.Join(got, " ") != want || (b.Undated == 1) != hasDays {
			t.Errorf("%+v: got %v and %d undated, want %s", filter, got, b.Undated, want)
		}
	}
}

func TestFiltersAsUsersTypeThem(t *testing.T) {
	now := time.Date(2026, 3, 10, 9, 0, 0, 0, time.UTC)
	for text, want := range map[string]string{
		"2026-03-02": "2026-03-02", "7d": "2026-03-03", "2 weeks": "2026-02-24", "36h": "2026-03-08", "2026-02": "2026-02-01",
		"2 March 2026": "2026-03-02", "2026/03/02": "2026-03-02", "2026-03-02T15:00:00Z": "2026-03-02", "03/02/2026": "", "soon": "", "7": "",
	} {
		if first, _, err := brief.ParseDays(text, now); !first.Equal(day(want)) || (err != nil) != (want == "") {
			t.Errorf("%q: got %v, %v", text, first, err)
		}
	}
	schema := document.Schema{Events: []document.EventType{{Name: "Attack", Subtypes: []string{"clash"}}}}
	for text, want := range map[string]string{"attack": "Attack", " ATTACKS": "Attack", "Clashes": "clash", "atack": ""} {
		if got, err := brief.ParseType(text, schema); got != want || (err != nil) != (want == "") {
			t.Errorf("%q: got %q, %v", text, got, err)
		}
	}
	for text, want := range map[string]string{"pk": "PK", "Pakistan": "PK", "UK": "GB", "USA": "US", "georgia": "GE", "NE": "NE", "Narnia": ""} {
		if got, err := brief.ParseCountry(text); got != want || (err != nil) != (want == "") {
			t.Errorf("%q: got %q, %v", text, got, err)
		}
	}
}

func TestTextKeepsBackgroundOutOfTheTotals(t *testing.T) {
	text := string(written(t, func(w io.Writer) error {
		return terminal.WriteBrief(w, brief.New(week(), 5, brief.Filter{}), terminal.Options{}, false)
	}))
	rest := text
	for _, want := range []string{
		"4 incidents in 5 documents", "Attack · 2 incidents · 18 killed, 37 injured",
		"2026-03-03     Bombing in Quetta, Pakistan: at least 14 killed, 37 injured · claimed by Red Dawn", "https://news.example/market",
		"Disaster · 1 incident · 2 killed", "by 2026-03-06", "undated", "In passing · 1 incident", "230,000 killed",
	} {
		var found bool
		if _, rest, found = strings.Cut(rest, want); !found {
			t.Fatalf("%q is missing or out of order:\n%s", want, text)
		}
	}
	if strings.Contains(text, "\x1b") {
		t.Error("a document's escape sequence reached the terminal")
	}
}

func TestTextStaysTextInASpreadsheet(t *testing.T) {
	rows, err := csv.NewReader(bytes.NewReader(written(t, brief.New(week(), 5, brief.Filter{}).WriteCSV))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	cell := func(row int, column string) string { return rows[row][slices.Index(rows[0], column)] }
	if got := cell(4, "summary"); !strings.HasPrefix(got, `'=HYPERLINK("x");'@a`) || cell(4, "place") != "'+1" {
		t.Errorf("a formula is left in %q", rows[4])
	}
	if cell(3, "lat") != "-23.55" || cell(3, "killed") != "2" || cell(3, "injured") != "" {
		t.Errorf("the numbers are wrong in %q", rows[3])
	}
}

func TestGeoJSON(t *testing.T) {
	var collection struct {
		Features []struct {
			Geometry   *struct{ Coordinates []float64 }
			Properties map[string]any
		}
	}
	if err := json.Unmarshal(written(t, brief.New(week(), 5, brief.Filter{}).WriteGeoJSON), &collection); err != nil {
		t.Fatal(err)
	}
	market, post := collection.Features[0], collection.Features[3]
	if !slices.Equal(market.Geometry.Coordinates, []float64{67, 30.18}) || market.Properties["killed"] != 14.0 || post.Geometry != nil || post.Properties["killed"] != nil {
		t.Errorf("got %+v and %+v", market, post)
	}
	if empty := written(t, brief.New(nil, 0, brief.Filter{}).WriteGeoJSON); !bytes.Contains(empty, []byte(`"features":[]`)) {
		t.Errorf("no incidents: %s", empty)
	}
}

func TestAPlaceIsNamedOnce(t *testing.T) {
	for want, place := range map[string]incidents.Place{
		"Hazara Town, Quetta, Balochistan, Pakistan": {Name: "Hazara Town", Town: "Quetta", Region: "Balochistan", Country: "PK"},
		"west Shreveport, Louisiana, United States":  {Name: "west Shreveport", Town: "Shreveport", Region: "Louisiana", Country: "US"},
		"Kabul, Afghanistan":                         {Name: "KABUL", Town: "Kabul", Region: "Kabul", Country: "AF"},
		"United States":                              {Name: "U.S.", Country: "US"},
		"Kenya":                                      {Country: "KE"},
		"":                                           {},
	} {
		var e brief.Entry
		if e.Place = place; e.Where() != want {
			t.Errorf("got %q, want %q", e.Where(), want)
		}
	}
}
