package gazetteer

import (
	"bytes"
	"sync"
)

// CountryByCode returns the country with an ISO 3166-1 alpha-2 code.
func CountryByCode(code string) (Place, bool) {
	country, found := countriesByCode()[code]
	return country, found
}

var countriesByCode = sync.OnceValue(func() map[string]Place {
	countries := map[string]Place{}
	for row := range bytes.Lines(New().table) {
		if _, cells, _ := bytes.Cut(row, []byte("\t")); bytes.HasPrefix(cells, []byte("C\t")) {
			country := parse(string(row))
			countries[country.Country] = country
		}
	}
	return countries
})
