package main

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"factmill/stages/resolve/gazetteer"
	"factmill/stages/resolve/spelling"
)

var (
	// longLatinName leaves out codes, which are often other acronyms, and other scripts.
	longLatinName = regexp.MustCompile(`^[A-Z][a-z][\p{Latin} '-]+$`)
	plainName     = regexp.MustCompile(`^[A-Z][a-z][A-Za-z '-]{2,}$`)
	rankWord      = regexp.MustCompile(`^((State|Province|Republic|Department|City|Borough|County|District) of|County|Muhafazat|Provincia d[ei]|Departamento del?|Municipio de|Partido de|Kabupaten|Amphoe|Huyện|Shahrestān-e|Powiat|Markaz|Nohiyai) ` +
		`| (Regional State|State|Province|Region|[Oo]blast'?|Kra[iy]|Republic|Governorate|Department|County|Parish|Borough|[Dd]istrict|Prefecture|Division|Municipality|Ra[iy]on|Shi|İlçesi|Tumani|Agency)$`)
	compass = regexp.MustCompile(`^((north|south|east|west)(ern)?|central|centre|upper|lower|far|coast|capital|national|federal| )+$`)
	article = regexp.MustCompile(`^(a[dlnrstz]h?|el) `)
	// diacritics are those of scholars' romanizations, which the news leaves out.
	diacritics = strings.NewReplacer("\u0304", "", "\u0331", "", "H\u0327", "H", "h\u0327", "h", "D\u0327", "D", "d\u0327", "d", "z\u0327", "z", "‘", "'", "’", "'")
)

const (
	// Where the news is in English, even small places are in it.
	english = "US GB IE CA AU NZ"
	// Names that come from another script have many spellings.
	romanized = "AF BD BY DZ EG ET GE IL IN IQ IR JO KZ LB LK LY MA MM NP PK PS RU SA SD SO SY TH TN UA YE"
	// These have districts that are mostly one town each, and so add nothing.
	municipal = "AU BR CA MX NL NO PR RO SE LV BG HR"
)

func readable(name string) string { return norm.NFC.String(diacritics.Replace(norm.NFD.String(name))) }

// withoutArticle turns "Al Anbar" into "anbar".
func withoutArticle(name string) string { return article.ReplaceAllString(spelling.Key(name), "") }

func (t *table) addCountries(countries []country, censuses map[string]census) {
	sovereign := map[string]bool{} // "French" means France, not one of its territories
	for _, c := range countries {
		sovereign[c.Demonyms.Eng.M] = sovereign[c.Demonyms.Eng.M] || c.Independent
	}
	for _, c := range countries {
		names := slices.DeleteFunc(c.AltSpellings, func(name string) bool { return !longLatinName.MatchString(name) })
		names = append(names, c.Name.Common, c.Name.Official)
		if demonym := c.Demonyms.Eng.M; demonym != "" && (c.Independent || !sovereign[demonym]) {
			names = append(names, strings.Split(demonym, ", ")...)
		}
		t.add(gazetteer.Place{
			Kind: gazetteer.Country, Name: c.Name.Common, Country: c.CCA2, People: censuses[c.CCA2].Population, Lat: c.LatLng[0], Lon: c.LatLng[1],
		}, names, nil)
	}
}

// centre returns a division that lies at the centre of its towns' people.
func centre(kind gazetteer.Kind, towns []city) gazetteer.Place {
	p, total := gazetteer.Place{Kind: kind, Country: towns[0].CountryCode}, 0.0
	for _, c := range towns {
		weight := float64(c.Population + 1)
		p.People, total = p.People+c.Population, total+weight
		p.Lat, p.Lon = p.Lat+c.Latitude*weight, p.Lon+c.Longitude*weight
	}
	p.Lat, p.Lon = p.Lat/total, p.Lon/total
	return p
}

func (t *table) addRegions(regions []division, cities []city) {
	towns := map[string][]city{}
	for _, c := range cities {
		code := c.CountryCode + "." + c.Admin1Code
		towns[code] = append(towns[code], c)
	}
	for _, r := range regions {
		if len(towns[r.Code]) == 0 {
			continue
		}
		p, short := centre(gazetteer.Region, towns[r.Code]), rankWord.ReplaceAllString(r.Name, "")
		p.Name = readable(short)
		names := []string{r.Name, short, withoutArticle(short)}
		switch {
		case r.Code == "US.DC", compass.MatchString(spelling.Key(short)) && short != r.Name:
			p.Name, names = r.Name, names[:1]
		case compass.MatchString(spelling.Key(short)):
			names = []string{short + " Region", short + " Province"}
		}
		p.Region, t.regionNames[r.Code] = p.Name, p.Name
		t.add(p, names, nil)
	}
}

func (t *table) addDistricts(districts []division, members []member, cities []city) {
	byName := map[[3]string][]city{}
	for _, c := range cities {
		key := [3]string{c.Name, c.CountryCode, c.Admin1Code}
		byName[key] = append(byName[key], c)
	}
	towns := map[string][]city{}
	for _, m := range members {
		if same := byName[[3]string{m.Name, m.Country, m.Admin1}]; len(same) == 1 {
			code := m.Country + "." + m.Admin1 + "." + m.Admin2
			towns[code] = append(towns[code], same[0])
		}
	}
	for _, d := range districts {
		short := rankWord.ReplaceAllString(d.Name, "")
		if len(towns[d.Code]) == 0 || strings.Contains(municipal, d.Code[:2]) || compass.MatchString(spelling.Key(short)) {
			continue
		}
		p := centre(gazetteer.District, towns[d.Code])
		p.Name, p.Region = readable(d.Name), t.regionNames[d.Code[:strings.LastIndexByte(d.Code, '.')]]
		const leastReach, mostReach = 40, 200
		p.Reach = leastReach
		for _, c := range towns[d.Code] {
			p.Reach = min(max(p.Reach, 10+p.Distance(&gazetteer.Place{Lat: c.Latitude, Lon: c.Longitude})), mostReach)
		}
		if p.Country == "US" { // "Cobb" is seldom said for Cobb County, but "Swat" is the usual name of Swat District
			t.add(p, []string{d.Name}, []string{short})
		} else {
			p.Name = readable(short)
			t.add(p, []string{short, withoutArticle(short)}, nil)
		}
	}
}

func (t *table) addTowns(cities []city, censuses map[string]census) {
	capitals := map[string]int{} // the population of the largest town that has the capital's name
	isNamedCapital := func(c city) bool { return spelling.Key(c.Name) == spelling.Key(censuses[c.CountryCode].Capital) }
	for _, c := range cities {
		if isNamedCapital(c) {
			capitals[c.CountryCode] = max(capitals[c.CountryCode], c.Population)
		}
	}
	for _, c := range cities {
		// A population of 0 is unknown. GeoNames lists such a town because it is a seat of government.
		const smallest = 1000
		if c.Population > 0 && c.Population < smallest && !strings.Contains(english, c.CountryCode) {
			continue
		}
		names, variants := []string{c.Name, withoutArticle(c.Name)}, []string(nil)
		if c.Name == "New York City" {
			names = append(names, "New York")
		}
		if c.Population >= 100_000 || c.Population >= 10_000 && strings.Contains(romanized, c.CountryCode) {
			variants = slices.DeleteFunc(slices.Clone(c.AlternateNames), func(name string) bool { return !plainName.MatchString(name) })
		}
		kind := gazetteer.Town
		if isNamedCapital(c) && c.Population == capitals[c.CountryCode] {
			kind = gazetteer.Seat
		}
		t.add(gazetteer.Place{
			Kind: kind, Name: readable(c.Name), Country: c.CountryCode, Region: t.regionNames[c.CountryCode+"."+c.Admin1Code],
			People: c.Population, Fame: len(c.AlternateNames), Lat: c.Latitude, Lon: c.Longitude,
		}, names, variants)
	}
}
