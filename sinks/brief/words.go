package brief

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"factmill/document"
	"factmill/incidents"
	"factmill/stages/resolve/gazetteer"
	"factmill/stages/resolve/spelling"
)

// Count words a number of things: "1 report", "1,200 reports".
func Count(n int, thing string) string {
	if n != 1 {
		thing += "s"
	}
	return humanize.Comma(int64(n)) + " " + thing
}

// listed joins the parts that are not empty.
func listed(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}

func countryName(code string) string { return cmp.Or(gazetteer.New().CountryName(code), code) }

func dayOf(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.UTC().Format(time.DateOnly)
}

// Scope says what was read and asked for: "14 documents · Attack · Mali · since 2026-03-02".
func (b Brief) Scope() string {
	var countries []string
	for _, code := range b.Filter.Countries {
		countries = append(countries, countryName(code))
	}
	days := map[string]string{}
	for word, t := range map[string]time.Time{"since": b.Filter.Since, "until": b.Filter.Until} {
		if !t.IsZero() {
			days[word] = word + " " + dayOf(t)
		}
	}
	return listed(" · ", Count(b.Documents, "document"), strings.Join(b.Filter.Types, ", "), strings.Join(countries, ", "), days["since"], days["until"])
}

// Toll is the sum of the figures given: "31 killed, 74 injured".
func (s *Section) Toll() string {
	return listed(", ", wordedIfAny(s.Killed, "killed"), wordedIfAny(s.Injured, "injured"))
}

func wordedIfAny(n int, fate string) string {
	if n == 0 {
		return ""
	}
	return figure(&n, "", fate)
}

func figure(n *int, bound document.Bound, fate string) string {
	if n == nil {
		return ""
	}
	return listed(" ", strings.ReplaceAll(string(bound), "_", " "), humanize.Comma(int64(*n)), fate)
}

// Day is the incident's date, or else that of its first report.
func (e Entry) Day() string { return cmp.Or(e.Date, dayOf(e.FirstReported)) }

// When is its date, or the day by which it had happened.
func (e Entry) When() string {
	if e.Date == "" && e.Day() != "" {
		return "by " + e.Day()
	}
	return cmp.Or(e.Date, "undated")
}

// nouns are for the types whose names are verbs or jargon.
var nouns = map[string]string{
	"Die": "Death", "Injure": "Injury", "Destroy": "Damage", "Demonstrate": "Protest", "Elect": "Election", "Convict": "Conviction", "Acquit": "Acquittal",
	"Execute": "Execution", "Investigate": "Investigation", "Sue": "Lawsuit", "StartPosition": "Appointment", "EndPosition": "Departure",
}

// What is "Bombing", or the type as a noun if there is no subtype.
func (e Entry) What() string { return cmp.Or(spelling.Title(e.Subtype), nouns[e.Type], e.Type) }

// Area is what the incident's point stands for: "Quetta, Balochistan, Pakistan".
func (e Entry) Area() string {
	return listed(", ", slices.Compact([]string{e.Place.Town, e.Place.Region, countryName(e.Place.Country)})...)
}

// Where is "Hazara Town, Quetta, Balochistan, Pakistan".
func (e Entry) Where() string {
	p, places := e.Place, gazetteer.New()
	parts := slices.Compact([]string{p.Town, p.Region, countryName(p.Country)})
	// A name such as "U.S." or "Iraqi" only repeats one of the parts, and "west Shreveport" makes one needless.
	same := func(other gazetteer.Place) bool {
		return other.Country == p.Country && slices.Contains(parts, other.Name)
	}
	if slices.ContainsFunc(append(places.Find(p.Name), places.Abbreviated(p.Name)...), same) {
		return e.Area()
	}
	parts = slices.DeleteFunc(parts, func(part string) bool {
		return strings.Contains(" "+spelling.Key(p.Name)+" ", " "+spelling.Key(part)+" ")
	})
	return listed(", ", slices.Insert(parts, 0, p.Name)...)
}

// Toll is "at least 11 killed, 40 injured".
func (e Entry) Toll() string {
	return listed(", ", figure(e.Killed, e.KilledBound, "killed"), figure(e.Injured, e.InjuredBound, "injured"))
}

// Backing says how many tell of it, and how far they differ: "4 reports on 3 sites, which give 8 to 11 killed".
func (e Entry) Backing() string {
	reports := Count(e.Reports, "report")
	if e.Sites > 1 {
		reports += " on " + Count(e.Sites, "site")
	}
	span := func(least, most *int, fate string) string {
		if count(least) == count(most) {
			return ""
		}
		return figure(least, "", "to ") + figure(most, "", fate)
	}
	if spans := listed(" and ", span(e.KilledMin, e.KilledMax, "killed"), span(e.InjuredMin, e.InjuredMax, "injured")); spans != "" {
		reports += ", which give " + spans
	}
	return reports
}

// Claim is "claimed by Red Dawn", or empty.
func (e Entry) Claim() string {
	if len(e.ClaimedBy) == 0 {
		return ""
	}
	return "claimed by " + strings.Join(e.ClaimedBy, ", ")
}

// Parties has a text for each role, such as "attacker: two men".
func (e Entry) Parties() (parties []string) {
	for _, role := range slices.Sorted(maps.Keys(e.Roles)) {
		parties = append(parties, role+": "+strings.Join(e.Roles[role], ", "))
	}
	return parties
}

// Source names the document behind the toll, or else the first: by its address, if it has one.
func (e Entry) Source() string {
	cited := func(s incidents.Source) bool { return s.ID == e.Evidence["killed"].Document }
	s := e.Documents[max(slices.IndexFunc(e.Documents, cited), 0)]
	return cmp.Or(s.URL, s.ID)
}
