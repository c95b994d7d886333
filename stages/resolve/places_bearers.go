package resolve

import (
	"slices"
	"strings"
	"unicode"

	"factmill/stages/resolve/gazetteer"
	"factmill/stages/resolve/geocode"
	"factmill/stages/resolve/spelling"
)

var (
	// ranks are the kinds of place that a noun beside a name allows, as in "Borno State".
	ranks = byWord(map[string][]gazetteer.Kind{
		"state province region oblast governorate prefecture territory": {gazetteer.Region, gazetteer.Area, gazetteer.District},
		"county parish district department division":                    {gazetteer.District, gazetteer.Region},
		"city town township twp village borough municipality":           {gazetteer.Town},
		"island islands peninsula":                                      {gazetteer.Area, gazetteer.Region, gazetteer.District},
	})
	// quarters name a part of a place, as in "northern Lebanon".
	quarters = setOf(`north south east west northeast northwest southeast southwest northern southern eastern western
		northeastern northwestern southeastern southwestern ne nw se sw central downtown midtown greater metro upstate rural suburban`)
	// boundless are the names of parts of the world. The towns that bear them are never meant without their region.
	boundless = setOf(`africa asia europe america americas oceania antarctica arctic atlantic pacific mediterranean caribbean baltic
		balkans sahara sahel amazon andes alps himalaya nile kashmir midwest gulf earth mars moon world city county state island`)
	fullWords = map[string]string{"mt": "mount", "ft": "fort", "co": "county", "st": "saint", "ste": "sainte", "n": "north", "s": "south", "e": "east", "w": "west"}
)

func byWord(lists map[string][]gazetteer.Kind) map[string][]gazetteer.Kind {
	kinds := map[string][]gazetteer.Kind{}
	for words, list := range lists {
		for word := range strings.FieldsSeq(words) {
			kinds[word] = list
		}
	}
	return kinds
}

// bearers are the places that a name can mean.
type bearers struct {
	places []gazetteer.Place
	// obscure are those that it means only where the text says that it lies around them.
	obscure []gazetteer.Place
	// short is set for an abbreviation, and code for one that is as often something else, such as "PA".
	short, code bool
	// unrivalled is set if one of the places is far the largest.
	unrivalled bool
}

// finder looks up the names of one document, each once.
type finder struct {
	gazetteer *gazetteer.Gazetteer
	found     map[string]bearers
	exact     map[string][]gazetteer.Place
}

func (f *finder) find(name string) bearers {
	b, seen := f.found[name]
	if !seen {
		b = f.lookUp(name)
		b.unrivalled = dominant(geocode.Distinct(b.places))
		f.found[name] = b
	}
	return b
}

func (f *finder) lookUp(name string) bearers {
	const longestName, longestCode = 8, len("NSW")
	key := spelling.Key(name)
	words := strings.Fields(key)
	_, listed := f.gazetteer.Usual(name)
	short := f.gazetteer.Abbreviated(name)
	switch {
	case len(words) == 0, len(words) > longestName:
		return bearers{}
	case listed:
		return bearers{places: f.gazetteer.Find(name)}
	case len(short) > 0:
		return bearers{places: short, obscure: f.gazetteer.Find(name), short: true, code: len(key) == 2 && strings.Count(name, ".") < 2 && key != "dc"}
	case boundless[key], quarters[key], len(key) <= longestCode && name == strings.ToUpper(name):
		return bearers{obscure: f.gazetteer.Find(name)}
	}
	return bearers{places: f.findWords(words)}
}

// findWords tries a name as it is, and then without the words that are not part of it.
func (f *finder) findWords(words []string) []gazetteer.Place {
	find := func(words []string) []gazetteer.Place { return f.gazetteer.Find(strings.Join(words, " ")) }
	places, last := find(words), len(words)-1
	if last == 0 || len(places) > 0 && !places[0].Variant {
		return places
	}
	if full := spelledOut(words); !slices.Equal(full, words) {
		return f.findWords(full)
	}
	var part []gazetteer.Place
	switch {
	case ranks[words[last]] != nil:
		part = ofKinds(f.findWords(words[:last]), ranks[words[last]]...)
		if words[last] == "county" || words[last] == "parish" { // the gazetteer has all of America's by their full name
			part = slices.DeleteFunc(part, func(p gazetteer.Place) bool { return p.Country == "US" })
		}
	case ranks[words[0]] != nil && last > 1 && words[1] == "of":
		part = ofKinds(f.findWords(words[2:]), ranks[words[0]]...)
	case words[0] == "county":
		part = ofKinds(find(words[1:]), gazetteer.District, gazetteer.Region)
	case quarters[words[0]] && !boundless[words[last]] && !quarters[words[last]] && words[last] != "korea":
		const smallestWithQuarters = 30_000
		part = slices.DeleteFunc(f.findWords(words[1:]), func(p gazetteer.Place) bool { return p.People < smallestWithQuarters || p.Variant })
	}
	if places = append(part, places...); len(places) > 0 {
		return places
	}
	// The model may take "Athens, Ga." or "Dayton Ohio" for one name.
	for cut := last; cut >= max(1, last-1); cut-- {
		outer := strings.Join(words[cut:], " ")
		areas := append(f.gazetteer.Abbreviated(outer), ofKinds(find(words[cut:]), gazetteer.Country, gazetteer.Region)...)
		if inner, _ := nested(find(words[:cut]), areas); len(inner) > 0 {
			return inner
		}
	}
	return nil
}

func spelledOut(words []string) []string {
	full := slices.Clone(words)
	for i, word := range words {
		if long, ok := fullWords[word]; ok && (long == "county") == (i == len(words)-1) {
			full[i] = long
		}
	}
	return full
}

// findExactly returns the places whose usual name this is, for a name that may well be no place.
func (f *finder) findExactly(name string) []gazetteer.Place {
	key := spelling.Key(name)
	if len(key) <= len("FBI") || boundless[key] || quarters[key] {
		return nil
	}
	places, seen := f.exact[key]
	if !seen {
		places = slices.DeleteFunc(f.gazetteer.Find(strings.Join(spelledOut(strings.Fields(key)), " ")), func(p gazetteer.Place) bool { return p.Variant })
		f.exact[key] = places
	}
	return places
}

func isCapitalized(word string) bool { return strings.IndexFunc(word, unicode.IsUpper) == 0 }
