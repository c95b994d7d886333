package geocode

import (
	"math/rand/v2"
	"testing"

	"factmill/stages/resolve/gazetteer"
)

func regionsOf(address string, texts ...string) map[string]string {
	g, names := gazetteer.New(), make([]Name, len(texts))
	for i, text := range texts {
		names[i].Candidates = g.Find(text)
	}
	regions := map[string]string{}
	for i, choice := range Choose(names, SiteOf(address, g)) {
		if choice.Place != nil {
			regions[texts[i]] = choice.Place.Region
		}
	}
	return regions
}

func TestTheSiteSettlesALoneName(t *testing.T) {
	for _, c := range []struct{ address, name, region string }{
		{"", "Springfield", ""},
		{"https://news.example.pk/a", "Hyderabad", "Sindh"},
		{"example.in", "Hyderabad", "Telangana"},
		{"https://example.co.uk/a", "Boston", "England"},
		{"https://www.eugeneexample.com/a", "Springfield", "Oregon"},
		{"not an address", "Lagos", "Lagos"},
	} {
		if got := regionsOf(c.address, c.name)[c.name]; got != c.region {
			t.Errorf("%s on %q is in %q, want %q", c.name, c.address, got, c.region)
		}
	}
}

func TestNeighboursSettleEachOtherInAnyOrder(t *testing.T) {
	texts, random := []string{"Dublin", "Delaware County", "Westerville", "Lancaster", "Newark"}, rand.New(rand.NewPCG(1, 2))
	for range 10 {
		random.Shuffle(len(texts), func(i, j int) { texts[i], texts[j] = texts[j], texts[i] })
		regions := regionsOf("", texts...)
		for _, text := range texts {
			if regions[text] != "Ohio" {
				t.Fatalf("%v: got %v", texts, regions)
			}
		}
	}
}

func FuzzAnyAddressIsRead(f *testing.F) {
	for _, seed := range []string{"", ".", "https://wzzz.com", "é.é", "http://[::1]/", "a..uk"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, address string) {
		if got := regionsOf(address, "Quetta")["Quetta"]; got != "Balochistan" && got != "" {
			t.Errorf("on %q, Quetta is in %q", address, got)
		}
	})
}
