package record

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // containers often lack the zone database

	"github.com/itlightning/dateparse"
	"github.com/tidwall/gjson"

	"factmill/document"
)

// dates are a document's times as its source spells them.
type dates struct{ published, updated string }

// dateValue passes over Reddit's "edited": false, and the zero times of other feeds.
func dateValue(value gjson.Result) string {
	text := firstValue(value)
	if strings.EqualFold(text, "false") || strings.EqualFold(text, "true") || strings.Trim(text, "0.-: ") == "" || strings.HasPrefix(text, "0001-01-01") {
		return ""
	}
	return text
}

func (d *Decoder) setTimes(doc *document.Document, found dates) {
	// An Atom entry need only say when it was updated.
	if spelled := cmp.Or(found.published, found.updated); spelled != "" {
		var err error
		if doc.Published, err = d.readPastDate(spelled); err != nil {
			doc.Note("the date %.60q was left out: %v", spelled, err)
		}
	} else if d.topic.Live {
		doc.Published = doc.Received
	}
	if found.updated == "" {
		return
	}
	updated, err := d.readPastDate(found.updated)
	if err != nil {
		doc.Note("the update time %.60q was left out: %v", found.updated, err)
		return
	}
	hour, minute, second := updated.Clock()
	doc.Updated, doc.UpdatedDay = updated, hour+minute+second == 0 && !timeOfDay.MatchString(strings.TrimSuffix(found.updated, " 00:00:00"))
}

// timeOfDay finds a clock time or a Unix time. Crawlers pad a bare date with " 00:00:00".
var timeOfDay = regexp.MustCompile(`\d:\d|T\d|\d{9}`)

// readPastDate refuses a time so late that the document would never age, and no
// edit could follow it. It leaves room for an embargo.
func (d *Decoder) readPastDate(text string) (time.Time, error) {
	t, err := d.readDate(text)
	if err == nil && time.Until(t) > document.MaxAhead {
		return time.Time{}, errors.New("it is more than a month ahead")
	}
	return t, err
}

var (
	errUnreadable = errors.New("its spelling is unknown; write it as 2026-03-04T09:00:00Z, or set the topic's date_layout")
	errAmbiguous  = errors.New("the order of day and month is ambiguous; write it as 2026-03-04, " +
		"or set the topic's date_layout to 2/1/2006 (day first) or 1/2/2006 (month first)")
)

// readDate takes a time without a zone as UTC. It keeps an offset, since the
// writer's "yesterday" goes by the writer's own day.
func (d *Decoder) readDate(text string) (time.Time, error) {
	const longest = 80
	if len(text) > longest {
		return time.Time{}, errUnreadable
	}
	text = strings.Join(strings.Fields(text), " ")
	t, err := time.Parse(time.RFC3339Nano, text)
	if err != nil && d.topic.DateLayout != "" {
		t, err = time.ParseInLocation(d.topic.DateLayout, text, time.UTC)
	}
	if err != nil && numeric.MatchString(text) {
		t, err = readNumber(text)
	} else if err != nil {
		t, err = readSpelled(text)
	}
	if err == nil {
		t, err = applyZone(t)
	}
	if err != nil {
		return time.Time{}, err
	}
	if _, offset := t.Zone(); offset == 0 {
		t = t.UTC()
	}
	if t.Year() < 1700 || t.Year() > 2200 {
		return time.Time{}, errors.New("its year is not between 1700 and 2200")
	}
	return t, nil
}

var numeric = regexp.MustCompile(`^\d+(\.\d+)?([eE]\+?\d+)?$`)

// readNumber reads 20260304, 20260304090000, and Unix time in seconds down to
// nanoseconds. Since 1973 the size of the number tells its unit.
func readNumber(text string) (time.Time, error) {
	const compact = "20060102150405"
	if n := len(text); (n == 8 || n == 12 || n == 14) && (text[:2] == "19" || text[:2] == "20") {
		if t, err := time.Parse(compact[:n], text); err == nil {
			return t, nil
		}
	}
	number, err := strconv.ParseFloat(text, 64)
	if err == nil && number >= 1e4 && number < 1e5 {
		return time.Time{}, errors.New("it is a count of days, whose start differs between spreadsheets and databases; export it as a date")
	}
	if err != nil || number < 1e8 || number > 9e18 {
		return time.Time{}, errUnreadable
	}
	microseconds := number * 1e6
	for limit := 1e11; number >= limit; limit *= 1e3 {
		microseconds /= 1e3
	}
	return time.UnixMicro(int64(math.Round(microseconds))).UTC(), nil
}

var (
	basicISO   = regexp.MustCompile(`^(\d{4})(\d\d)(\d\d)T(\d\d)(\d\d)(\d\d)`)
	dayOrMonth = regexp.MustCompile(`^(?:[A-Za-z]+,? )?(\d\d?)([/.-]) ?(\d\d?)[/.-] ?(\d{4}|\d\d)\b,?`)
	// wholeDate keeps dateparse from making up a day or a year.
	wholeDate = regexp.MustCompile(`(?i)^\d{4}\D{1,3}\d\d?\D{1,3}\d|^\d{4}\W[a-z]{3,}\W\d|\b\d\d?(st|nd|rd|th)?\W+[a-z]{3,}\W+\d\d(\d\d)?($|[^:\d])|[a-z]{3,}\W+\d\d?(st|nd|rd|th)?\W.*\b\d{4}\b`)
	gmtOffset = regexp.MustCompile(`(?:GMT|UTC) ?([+-])(\d\d?):?(\d\d)?\b`)
	comment   = regexp.MustCompile(`(\d{4}) \(.*\)$|\[\w+/[\w/]+\]$`)
	universal = regexp.MustCompile(` (Z|UT)$`)
	ordinary  = strings.NewReplacer(" at ", " ", " of ", " ", "Sept.", "Sep", "Sept ", "Sep ", "a.m.", "AM", "p.m.", "PM", "(UTC)", "UTC")
)

func readSpelled(text string) (time.Time, error) {
	text = ordinary.Replace(basicISO.ReplaceAllString(text, "${1}-${2}-${3}T${4}:${5}:${6}"))
	if m := gmtOffset.FindStringSubmatch(text); m != nil {
		text = strings.Replace(text, m[0], fmt.Sprintf("%s%02s%02s", m[1], m[2], m[3]), 1)
	}
	text = universal.ReplaceAllString(comment.ReplaceAllString(text, "$1"), " UTC")
	if m := dayOrMonth.FindStringSubmatch(text); m != nil {
		date, err := orderDayAndMonth(m[1], m[2], m[3], m[4])
		if err != nil {
			return time.Time{}, err
		}
		text = date + text[len(m[0]):]
	}
	if !wholeDate.MatchString(text) {
		return time.Time{}, errUnreadable
	}
	location, err := time.UTC, error(nil)
	if last := text[strings.LastIndexByte(text, ' ')+1:]; seasonalZones[last] != "" {
		text = strings.TrimSuffix(text, " "+last)
		if location, err = time.LoadLocation(seasonalZones[last]); err != nil {
			return time.Time{}, err
		}
	}
	t, err := dateparse.ParseIn(text, location)
	if err != nil {
		return time.Time{}, errUnreadable
	}
	return t, nil
}

// orderDayAndMonth rewrites 13/02/2026 as 2026-02-13, where only one order is possible.
func orderDayAndMonth(first, separator, second, year string) (string, error) {
	first, second = fmt.Sprintf("%02s", first), fmt.Sprintf("%02s", second)
	short := len(year) == 2
	if short {
		t, err := time.Parse("06", year)
		if err != nil {
			return "", errUnreadable
		}
		year = strconv.Itoa(t.Year())
	}
	switch {
	case second > "12":
		return year + "-" + first + "-" + second, nil
	case short: // 26/03/04 may start with its year
		return "", errAmbiguous
	case first > "12", first == second, separator == ".": // wherever dots are used, the day leads
		return year + "-" + second + "-" + first, nil
	}
	return "", errAmbiguous
}

// seasonalZones leave it to the date whether daylight saving applies.
var seasonalZones = map[string]string{"ET": "America/New_York", "CT": "America/Chicago", "MT": "America/Denver", "PT": "America/Los_Angeles"}

// zoneHours has the zones of RFC 822, and others whose abbreviation has one usual meaning.
var zoneHours = map[string]int{
	"": 0, "UTC": 0, "UT": 0, "GMT": 0, "Z": 0, "WET": 0,
	"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7, "HST": -10,
	"BST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "MSK": 3, "SAST": 2, "WAT": 1, "EAT": 3,
	"SGT": 8, "HKT": 8, "JST": 9, "KST": 9, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13,
}

// applyZone mends Go's habit of reading any zone abbreviation as UTC.
func applyZone(t time.Time) (time.Time, error) {
	name, offset := t.Zone()
	if offset != 0 || t.Location() == time.Local || strings.Trim(name, "+-0:") == "" {
		return t, nil
	}
	hours, known := zoneHours[name]
	if !known {
		return time.Time{}, fmt.Errorf("the time zone %s is unknown or ambiguous; write an offset such as +05:30", name)
	}
	return t.Add(-time.Duration(hours) * time.Hour).In(time.FixedZone(name, hours*3600)), nil
}
