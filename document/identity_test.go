package document

import "testing"

func TestPage(t *testing.T) {
	for want, spellings := range map[string][]string{
		"https://a.example/x": {
			"http://a.example/x", "HTTPS://WWW.A.example:443/x/", "https://m.a.example/x#top", "https://a.example/x?utm_source=a&fbclid=1#section-2",
		},
		"https://a.example":             {"http://a.example/", "https://a.example?utm_medium=x"},
		"https://a.example/X?a=1&b=%zz": {"https://a.example/X?b=%zz&utm_id=3&a=1"},
		"https://a.example:8080/x":      {"http://a.example:8080/x"},
		"https://a.example/t#post-12":   {"https://a.example/t/#post-12"},
		"https://a.example#/story/3":    {"https://a.example/#/story/3"},
		"https://m.example/x":           {"https://m.example/x"},
		"":                              {"", "a.example/x", "ftp://a.example/x", "https:///x"},
	} {
		for _, spelling := range spellings {
			if got := Page(spelling); got != want {
				t.Errorf("%s: got %q, want %q", spelling, got, want)
			}
		}
	}
}

func TestIdentityGoesByTopicNameAndScope(t *testing.T) {
	seen := map[string]bool{}
	for _, d := range []Document{
		{Topic: "a", ID: "1"}, {Topic: "b", ID: "1"}, {Topic: "a", ID: "2"}, {Topic: "a", ID: "1", Scope: Scope{Host: "x"}},
		{Topic: "a", ID: "1", Scope: Scope{Label: "x"}}, {Topic: "a", ID: "1", Scope: Scope{Kind: Post}}, {Topic: "a", ID: "1", Scope: Scope{Page: "x"}},
	} {
		edit := d
		edit.ID, edit.CanonicalID, edit.Body, edit.Key = "another spelling", d.ID, "new", "k"
		if seen[d.Identity()] || edit.Identity() != d.Identity() {
			t.Errorf("%+v: identity %s, and %s after an edit", d, d.Identity(), edit.Identity())
		}
		seen[d.Identity()] = true
	}
}
