package brief

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/itlightning/dateparse"

	"factmill/document"
	"factmill/incidents"
	"factmill/stages/resolve/gazetteer"
)

// Filter chooses incidents. An empty part lets all through.
type Filter struct {
	// Since is the first day, and Until the last.
	Since, Until time.Time
	// Types has types and subtypes, and Countries ISO codes.
	Types, Countries []string
}

func (f Filter) wantsKind(i *incidents.Incident) bool {
	return (len(f.Types) == 0 || slices.Contains(f.Types, i.Type) || slices.Contains(f.Types, i.Subtype)) &&
		(len(f.Countries) == 0 || slices.Contains(f.Countries, i.Place.Country))
}

func (f Filter) hasDays() bool { return !f.Since.IsZero() || !f.Until.IsZero() }

// wantsTime goes by the incident's date, or else by its first report. Of a month or a year that the
// days only touch, it takes what was first reported within them, and as a document's news.
func (f Filter) wantsTime(i *incidents.Incident) bool {
	within := func(t time.Time) bool {
		return !t.Before(f.Since) && (f.Until.IsZero() || t.Before(f.Until.AddDate(0, 0, 1)))
	}
	start, end := i.Period()
	if start.IsZero() {
		return within(i.FirstReported)
	}
	return within(start) && within(end.AddDate(0, 0, -1)) ||
		len(i.Date) < len(time.DateOnly) && i.Main && within(i.FirstReported) && end.After(f.Since)
}

var age = regexp.MustCompile(`(?i)^(\d{1,5}) ?(h|hours?|d|days?|w|weeks?)( ago)?$`)

// ParseDays reads a date, a month, a year or an age such as "7d", and returns its first and last day.
func ParseDays(text string, now time.Time) (first, last time.Time, err error) {
	text = strings.TrimSpace(text)
	if start, end := (&incidents.Facts{Date: text}).Period(); !start.IsZero() {
		return start, end.AddDate(0, 0, -1), nil
	}
	var t time.Time
	if parts := age.FindStringSubmatch(text); parts != nil {
		n, _ := strconv.Atoi(parts[1]) // five digits at most
		hours := n * map[byte]int{'h': 1, 'd': 24, 'w': 7 * 24}[strings.ToLower(parts[2])[0]]
		t = now.UTC().AddDate(0, 0, -hours/24).Add(-time.Duration(hours%24) * time.Hour)
	} else if t, err = dateparse.ParseStrict(text); err != nil || t.Year() < 1000 {
		return first, last, fmt.Errorf("%q is not one clear day: give a date such as 2026-03-02, or an age such as 7d or 2w", text)
	}
	day := time.Date(t.Year(), t.Month(), t.Day(), 0, 0, 0, 0, time.UTC)
	return day, day, nil
}

// ParseType finds a type or a subtype, in any letter case, and in the plural too.
func ParseType(text string, schema document.Schema) (string, error) {
	var known []string
	for _, event := range schema.Events {
		known = append(append(known, event.Name), event.Subtypes...)
	}
	text = strings.TrimSpace(text)
	for _, ending := range []string{"", "s", "es"} {
		if at := slices.IndexFunc(known, func(name string) bool { return strings.EqualFold(name+ending, text) }); at >= 0 {
			return known[at], nil
		}
	}
	return "", fmt.Errorf("there is no type %q (types and subtypes: %s)", text, strings.Join(known, ", "))
}

// ParseCountry gives the ISO code for a code or a name.
func ParseCountry(text string) (string, error) {
	places, code := gazetteer.New(), strings.ToUpper(strings.TrimSpace(text))
	if places.CountryName(code) != "" {
		return code, nil
	}
	for _, p := range append(places.Find(text), places.Abbreviated(text)...) {
		if p.Kind == gazetteer.Country {
			return p.Country, nil
		}
	}
	return "", fmt.Errorf("there is no country %q: give a name or a two-letter code, such as Pakistan or PK", text)
}
