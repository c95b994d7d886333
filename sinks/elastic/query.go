package elastic

import (
	"strings"
	"unicode"

	"factmill/document"
)

func term(field string, value any) object { return object{"term": object{field: value}} }

// terms matches nothing if there are no values. The server refuses a null for those.
func terms(field string, values []string) object {
	return object{"terms": object{field: append([]string{}, values...)}}
}

func allOf(queries ...object) object { return object{"bool": object{"filter": queries}} }

func anyOf(queries ...object) object { return object{"bool": object{"should": queries}} }

func lacks(field string) object {
	return object{"bool": object{"must_not": object{"exists": object{"field": field}}}}
}

// The queries below find at least the rows that are meant. The caller picks among those.

// patternRunes keeps a pattern under the server's limit of 1,000 characters.
const patternRunes = 150

func matching(field, pattern string) object { return object{"regexp": object{field: pattern}} }

// startingWith is a pattern for the start of a text in any letter case. The
// server's own option for that knows only ASCII.
func startingWith(text string) string {
	var pattern strings.Builder
	runes := []rune(text)
	for _, r := range runes[:min(len(runes), patternRunes)] {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			pattern.WriteString(`\` + string(r))
			continue
		}
		pattern.WriteString("[" + string(r))
		for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
			pattern.WriteRune(other)
		}
		pattern.WriteByte(']')
	}
	if len(runes) > patternRunes {
		pattern.WriteString(".*")
	}
	return pattern.String()
}

// spellingsOf finds the addresses of a page.
func spellingsOf(field, address string) object {
	page, _, _ := strings.Cut(strings.TrimPrefix(document.Page(address), "https://"), "#")
	place, query, _ := strings.Cut(page, "?")
	host, path, _ := strings.Cut(place, "/")
	pattern := `[hH][tT][tT][pP][sS]?://([wW]{3}\.)?((m|mobile|amp)\.)?` + startingWith(host) + `(:80|:443)?/?`
	if quoted := `"` + path + `"`; len(pattern)+len(page) > 900 || strings.Contains(page, `"`) {
		return matching(field, pattern+".*")
	} else if path != "" {
		pattern += quoted + "/*"
	}
	if query == "" {
		return matching(field, pattern+`([?\#].*)?`)
	}
	first, _, _ := strings.Cut(query, "&")
	return matching(field, pattern+`\?(.*\&)?"`+first+`".*`)
}
