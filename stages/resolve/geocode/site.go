package geocode

import (
	"math"
	"regexp"
	"strings"

	"factmill/document"
	"factmill/stages/resolve/gazetteer"
	"factmill/stages/resolve/spelling"
)

// Site is what a document's address says of where it was written.
type Site struct {
	// Country is empty where the address does not tell.
	Country string
	// callSign is the first letter of an American station's: K west of the Mississippi, and W east of it.
	callSign byte
	// american is set for a station that has no call sign in its name.
	american bool
	// named are the towns and regions whose names begin or end the site's.
	named []gazetteer.Place
	host  string
}

// vanity domains are sold to all the world.
const vanity = "ai am cc co eu fm gg io is ly me nu sh to tv ws"

var (
	callSign = regexp.MustCompile(`^[kw][a-z]{2,3}(\d+|tv|news|am|fm)?$`)
	// channel matches the American stations that go by their network or their number.
	channel = regexp.MustCompile(`(fox|abc|nbc|cbs|local|news|channel)\d{1,2}([a-z]|$)|^\d{1,2}(abc|news|tv)|cbslocal`)
)

// SiteOf reads a web address, or a bare host such as "example.co.uk".
func SiteOf(address string, g *gazetteer.Gazetteer) Site {
	host := document.SiteName(address)
	labels := strings.Split(host, ".")
	const longestHost = 100
	if len(labels) < 2 || len(host) > longestHost || strings.Contains(host, " ") {
		return Site{}
	}
	site := Site{host: strings.ReplaceAll(host, "-", "")}
	labels, domain := labels[:len(labels)-1], labels[len(labels)-1]
	switch {
	case domain == "uk":
		site.Country = "GB"
	case domain == "gov", domain == "edu", domain == "mil":
		site.Country = "US"
	case len(domain) == 2 && !strings.Contains(vanity, domain):
		site.Country = strings.ToUpper(domain)
	case callSign.MatchString(labels[len(labels)-1]) && labels[len(labels)-1] != "www":
		site.callSign = labels[len(labels)-1][0]
	}
	site.american = site.Country == "" && channel.MatchString(labels[len(labels)-1]) && !strings.Contains(host, "24")
	for _, label := range labels {
		site.named = append(site.named, g.Within(label)...)
	}
	return site
}

// learnNames adds the document's places whose name is anywhere in the site's, as in "mysanantonio".
func (s *Site) learnNames(names []Name) {
	const shortest = 6
	for _, name := range names {
		for _, p := range name.Candidates {
			if letters := strings.ReplaceAll(spelling.Key(p.Name), " ", ""); len(letters) >= shortest && strings.Contains(s.host, letters) && p.Kind != gazetteer.Country {
				s.named = append(s.named, p)
			}
		}
	}
}

// How much a site favours its country, the surroundings of a town in its name, and its station's half of America.
const siteCountry, siteName, siteSign = 100, 100, 5

// favour is how much likelier the site makes it that a document is about a place.
func (s Site) favour(p *gazetteer.Place) float64 {
	const westOfK, eastOfW = -87.0, -97.0 // the two overlap along the river
	favour := 1.0
	switch {
	case p.Country == s.Country:
		favour = siteCountry
	case p.Country == "US" && (s.american || s.callSign == 'k' && p.Lon < westOfK || s.callSign == 'w' && p.Lon > eastOfW):
		favour = siteSign
	}
	const coveredKm, city = 100, 1e6
	byName := 1.0
	for i := range s.named {
		if home := &s.named[i]; home.Country == p.Country && (home.Contains(p) || home.Distance(p) < coveredKm) {
			// A small town has a paper more often than its size suggests, but seldom one in a foreign language.
			english := coverage(home.Country) / englishBias
			byName = max(byName, siteName*english*english*math.Pow(city/max(float64(home.People), 1e4), 0.25))
		}
	}
	return favour * byName
}
