package service

import (
	"testing"
	"time"

	"factmill/config"
	"factmill/document"
)

func TestParseSince(t *testing.T) {
	now := time.Date(2026, 3, 8, 12, 0, 0, 0, time.UTC)
	for text, want := range map[string]string{
		"2026-03-01":                "2026-03-01T00:00:00Z",
		"2026-03-01 09:30":          "2026-03-01T09:30:00Z",
		"2026-03-01t09:30:15z":      "2026-03-01T09:30:15Z",
		"2026-03-01T09:30:00+02:00": "2026-03-01T07:30:00Z",
		"36h":                       "2026-03-07T00:00:00Z",
		"7D":                        "2026-03-01T12:00:00Z",
	} {
		if got, err := ParseSince(text, now); err != nil || got.UTC().Format(time.RFC3339) != want {
			t.Errorf("%q gives %v, %v; want %s", text, got, err, want)
		}
	}
	for _, text := range []string{"03/01/2026", "7", "d", "-1h", "2027-01-01"} {
		if got, err := ParseSince(text, now); err == nil {
			t.Errorf("%q gives %v", text, got)
		}
	}
}

func TestSkipList(t *testing.T) {
	list := newSkipList(config.Skip{Sites: []string{"https://WWW.Spam.example/", "Daily Flood", " "}, Authors: []string{"Bot9000", ""}})
	for _, c := range []struct {
		doc   document.Document
		drops bool
	}{
		{document.Document{Site: "spam.example"}, true},
		{document.Document{Site: "EU.spam.example"}, true},
		{document.Document{Site: "Spam News", URL: "http://spam.example:8080/a"}, true},
		{document.Document{Site: "daily flood"}, true},
		{document.Document{Author: "bot9000"}, true},
		{document.Document{Site: "nospam.example"}, false},
		{document.Document{URL: "https://news.example/about.spam.example"}, false},
		{document.Document{Site: "spam.example", Deleted: true}, false},
		{document.Document{}, false},
	} {
		if got := list.drops(&c.doc); got != c.drops {
			t.Errorf("site %q, URL %q, author %q: drops is %v", c.doc.Site, c.doc.URL, c.doc.Author, got)
		}
	}
}

func TestTwoReplicasCanKeepTheDefaultAddress(t *testing.T) {
	first, err := listen(config.DefaultListen)
	if err != nil {
		t.Fatal(err)
	}
	defer first.Close()
	second, err := listen(config.DefaultListen)
	if err != nil {
		t.Fatal(err)
	}
	defer second.Close()
	if third, err := listen(second.Addr().String()); err == nil {
		t.Errorf("an address that was chosen and is in use moved to %v", third.Addr())
	}
}
