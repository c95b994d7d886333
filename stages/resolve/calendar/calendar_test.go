package calendar

import (
	"regexp"
	"strings"
	"testing"
	"time"
)

var wednesday = time.Date(2026, time.March, 4, 9, 0, 0, 0, time.UTC)

func TestResolve(t *testing.T) {
	for tense, cases := range map[Tense]map[string]string{
		Past: {
			"monday": "2026-03-02", "wednesday": "2026-03-04", "last wednesday": "2026-02-25", "thursday night": "2026-02-26",
			"tuesday last week": "2026-02-24", "yesterday morning": "2026-03-03", "last night": "2026-03-03",
			"this morning": "2026-03-04", "earlier today": "2026-03-04", "three days ago": "2026-03-01",
			"jan. 5": "2026-01-05", "5th of december": "2025-12-05", "monday , march 2": "2026-03-02", "march 5": "2026-03-05",
			"june": "2025-06", "march": "2026-03", "last march": "2025-03", "february last year": "2025-02",
			"last month": "2026-02", "earlier this month": "2026-03", "two years ago": "2024", "10 months ago": "2025-05",
			"two weeks ago": "2026-02", "last week": "", "1998": "1998", "the summer of 1998": "1998", "may 1998": "1998-05",
			"march 3 , 2019": "2019-03-03", "3 march 2019": "2019-03-03", "march 3 - 5 , 2019": "2019-03",
			"2019-03-25": "2019-03-25", "25/3/2019": "2019-03-25", "3/25/2019": "2019-03-25", "3/4/2019": "2019",
			"1900 utc on monday": "2026-03-02", "february 30 , 2019": "", "2019-13-01": "",
			"the 1990s": "", "1998 - 2003": "", "two days later": "", "the next day": "", "that night": "", "the last year": "",
			"twenty - two years ago": "", "a few days ago": "", "last summer": "", "monday and tuesday": "", "night": "",
			"ten years ago today": "2016-03-04", "a year ago monday": "2025", "a year ago this week": "2025", "bloody sunday": "", "last tuesday": "2026-02-24",
			"friday , 2/13": "2026-02-13", "13/2": "2026-02-13", "tuesday , 2/3": "2026-02-03", "monday , 2/3": "2026-03-02", "9/11": "", "24/24": "",
			"23 - oct - 14": "2014-10-23", "23 - oct - 98": "1998-10-23", "23 - oct - 2014": "2014-10-23", "1830 on monday": "2026-03-02",
			"april 2 to april 9 , 2022": "2022-04", "march 30 to april 9 , 2022": "2022", "saturday night through to sunday": "2026-02-28",
			"monday to friday": "", "dec. 28": "2025-12-28", "early sunday": "2026-03-01", "march 20": "", "friday , march 20": "2026-03-20", "sunday , march 2": "2026-03-02",
		},
		Future: {
			"monday": "2026-03-09", "next wednesday": "2026-03-11", "tomorrow": "2026-03-05", "next week": "2026-03",
			"june": "2026-06", "march 20": "2026-03-20", "next march": "2027-03", "next year": "2027", "january": "2027-01", "february 20": "",
		},
		Recent: {"monday": "2026-03-02", "april 2": "2026-04-02", "november 2": "2025-11-02"},
		Unsure: {"monday": "", "june 1": "2026-06-01", "december 10": "2025-12-10", "september": ""},
	} {
		for words, want := range cases {
			if got := Resolve(strings.Fields(words), wednesday, tense).Text; got != want {
				t.Errorf("%q in tense %d: got %q, want %q", words, tense, got, want)
			}
		}
	}
}

func TestWithoutAPublicationTimeOnlyAStatedYearCounts(t *testing.T) {
	for words, want := range map[string]Date{"monday": {}, "may 3": {}, "may 3 1998": {Text: "1998-05-03"}, "next week": {Ahead: true}} {
		if got := Resolve(strings.Fields(words), time.Time{}, Past); got != want {
			t.Errorf("%q: got %+v, want %+v", words, got, want)
		}
	}
}

func TestTodayIsThePublishersDay(t *testing.T) {
	morning := time.Date(2026, time.January, 1, 7, 0, 0, 0, time.FixedZone("Sydney", 11*60*60))
	if got := Resolve([]string{"today"}, morning, Past).Text; got != "2026-01-01" {
		t.Errorf("got %q", got)
	}
	if got := Resolve([]string{"thursday"}, morning.UTC(), Past).Text; got != "" {
		t.Errorf("without the zone, got %q for a day that may be today or six days ago", got)
	}
}

func TestGrowCompletesADate(t *testing.T) {
	for text, want := range map[string]string{
		"died last *monday in porto": "last monday", "on *march 3 , 2019 , two died": "march 3 , 2019",
		"left two *years ago today": "two years ago today", "on *monday , may said": "monday", "on *monday , march 2": "monday , march 2",
		"in *1998 , 12 died": "1998", "on 3 *may last year": "3 may last year",
		"on bloody *sunday .": "bloody sunday", "on *friday , 2/13 .": "friday , 2/13", "on *monday of last week": "monday of last week",
		"on 23 - *oct - 14 .": "23 - oct - 14", "at *1830 on monday": "1830 on monday", "in *april and june": "april and june",
		"from *april 2 to april 9 , 2022 .": "april 2 to april 9 , 2022", "in *february of last year": "february of last year",
		"from *saturday night through to sunday ,": "saturday night through to sunday", "moved on *monday to friday street": "monday",
	} {
		seed := len(strings.Fields(text[:strings.Index(text, "*")]))
		words := strings.Fields(strings.ReplaceAll(text, "*", ""))
		if first, end := Grow(words, seed, seed+1); strings.Join(words[first:end], " ") != want {
			t.Errorf("%q: got %q, want %q", text, words[first:end], want)
		}
	}
}

func FuzzResolve(f *testing.F) {
	f.Add("monday , march 2 , 2019", 0)
	f.Add("999 years ago 31/12/1999", 2)
	wellFormed := regexp.MustCompile(`^(\d{4}(-\d\d){0,2})?$`)
	f.Fuzz(func(t *testing.T, text string, tense int) {
		if date := Resolve(strings.Fields(text), wednesday, Tense(tense)); !wellFormed.MatchString(date.Text) {
			t.Errorf("%q gave %q", text, date.Text)
		}
	})
}

func TestAnHourIsNoYear(t *testing.T) {
	for text, want := range map[string]bool{"at 1830": true, "around 1330": true, "around 1950": false, "around 1375": false, "in 1330": false, "at noon": false} {
		if words := strings.Fields(text); IsHour(words[0], words[1:]) != want {
			t.Errorf("%q: want %v", text, want)
		}
	}
}
