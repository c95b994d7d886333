package record

import (
	"strings"
	"testing"
	"time"

	"factmill/config"
)

func TestDateSpellings(t *testing.T) {
	for want, spellings := range map[string][]string{
		"2026-03-04T09:00:00Z": {
			"2026-03-04T10:00:00+01:00", "2026-03-04T10:00:00+0100", "2026-03-04 10:00:00+01", "2026-03-04T09:00", "2026-03-04 09:00:00 UTC",
			"2026-03-04T10:00:00+01:00[Europe/Paris]", "2026/03/04 09:00:00", "20260304T090000Z", "20260304090000",
			"1772614800", "1772614800.0", "1.7726148E9", "1772614800000", "1772614800000000", "1772614800000000000",
			"Wed, 04 Mar 2026 09:00:00 GMT", "Wed, 4 Mar 2026 01:00:00 PST", "04 Mar 26 10:00 CET", "Wed Mar 04 09:00:00 +0000 2026",
			"Wed Mar 04 2026 10:00:00 GMT+0100 (Central European Standard Time)", "2026-03-04 14:30 GMT+5:30",
			"March 4, 2026 at 4:00 a.m. EST", "March 4, 2026, 4:00 AM ET", "04.03.2026 09:00", "4 March 2026 9:00 AM",
		},
		"2026-03-04T00:00:00Z": {
			"2026-03-04", "2026-3-4", "2026.03.04", "20260304", "March 4, 2026", "Mar. 4, 2026", "4th of March 2026", "4-Mar-26", "04-MAR-2026",
			"Wednesday, March 4th, 2026", "Wednesday 4 March 2026", " 4  march\u00a02026 ",
		},
		"2026-03-14T00:00:00Z": {"14/03/2026", "3/14/2026", "3/14/26", "14-03-2026", "3/14/2026 12:00:00 AM"},
		"2026-07-04T08:00:00Z": {"July 4, 2026 4:00 AM ET"},
	} {
		for _, spelled := range spellings {
			doc := mustDecode(t, "", `{"text": "a", "date": "`+spelled+`"}`)
			if got := doc.Published.UTC().Format(time.RFC3339); got != want || doc.Notes != nil {
				t.Errorf("%q: got %s, notes %q", spelled, got, doc.Notes)
			}
		}
	}
}

func TestDoubtfulDatesAreNotedAndLeftOut(t *testing.T) {
	for spelled, cause := range map[string]string{
		"03/04/2026": "ambiguous", "3-4-2026 9:00": "ambiguous", "14/03/26": "ambiguous", "2026-03-04 09:00 IST": "IST",
		"yesterday": "spelling", "2026": "spelling", "March 2026": "spelling", "2026-03": "spelling", "March 4": "spelling", "4 March 09:00": "spelling",
		"46085": "spreadsheets", "2026-02-30": "spelling", "9999-12-31": "year",
	} {
		doc := mustDecode(t, "", `{"text": "a", "date": "`+spelled+`"}`)
		if !doc.Published.IsZero() || len(doc.Notes) != 1 || !strings.Contains(doc.Notes[0], spelled) || !strings.Contains(doc.Notes[0], cause) {
			t.Errorf("%q: got %v, notes %q", spelled, doc.Published, doc.Notes)
		}
	}
}

func TestAMissingDateIsNoDateAndNeedsNoNote(t *testing.T) {
	for _, missing := range []string{`null`, `""`, `"None"`, `0`, `"0000-00-00 00:00:00"`} {
		if doc := mustDecode(t, "", `{"text": "a", "date": `+missing+`}`); !doc.Published.IsZero() || doc.Notes != nil {
			t.Errorf("%s: got %v, notes %q", missing, doc.Published, doc.Notes)
		}
	}
}

func TestPublicationKeepsTheWritersDay(t *testing.T) {
	for _, spelled := range []string{"2026-03-04T07:00:00+11:00", "Wed, 04 Mar 2026 22:00:00 EST", "1772614800"} {
		if doc := mustDecode(t, "", `{"text": "a", "date": "`+spelled+`"}`); doc.Published.Day() != 4 {
			t.Errorf("%s: got %v", spelled, doc.Published)
		}
	}
}

func FuzzDate(f *testing.F) {
	for _, seed := range []string{"Wed, 04 Mar 2026 10:00:00 GMT+1", "14/03/2026 9:00 p.m.", "2026-03-04T09:00:00.5Z", "1.7e9"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, spelled string) {
		if date, err := NewDecoder(config.Topic{}).readDate(spelled); err == nil && (date.Year() < 1700 || date.Year() > 2200) {
			t.Fatalf("%q gave %v", spelled, date)
		}
	})
}
