package page

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/go-shiori/dom"
	"golang.org/x/net/html"
)

// The names of <meta> tags, best first. Only dates that the page states are used: one guessed
// from its text would misdate every "on Monday" in the article.
var (
	publishedNames = strings.Fields(`article:published_time og:article:published_time og:published_time datepublished
		article:published article.published parsely-pub-date sailthru.date dcterms.issued dc.date.issued citation_publication_date
		citation_date originalpublicationdate publication_date publish_date publish-date publishdate published_time published_at
		pubdate pub_date cxenseparse:recs:publishtime dcterms.created dc.date.created dcterms.date dc.date date`)
	updatedNames = strings.Fields(`article:modified_time datemodified og:updated_time dcterms.modified`)

	// Readability finds the JSON-LD date too, but would guess at its spelling.
	linkedDate = regexp.MustCompile(`"datePublished"\s*:\s*"([^"]+)"`)
	pathDate   = regexp.MustCompile(`/((?:19|20)\d\d/[01]\d/[0-3]\d)/`)
)

func metadata(root *html.Node) Page {
	tags := map[string]string{}
	for _, tag := range dom.GetElementsByTagName(root, "meta") {
		for _, key := range []string{"property", "name", "itemprop"} {
			name := strings.ToLower(dom.GetAttribute(tag, key))
			tags[name] = cmp.Or(tags[name], strings.TrimSpace(dom.GetAttribute(tag, "content")))
		}
	}
	first := func(names []string) (value string) {
		for _, name := range names {
			value = cmp.Or(value, tags[name])
		}
		return value
	}
	attribute := func(selector, name string) string {
		if node := dom.QuerySelector(root, selector); node != nil {
			return strings.TrimSpace(dom.GetAttribute(node, name))
		}
		return ""
	}
	var scripts strings.Builder
	for _, script := range dom.QuerySelectorAll(root, `script[type*="ld+json"]`) {
		scripts.WriteString(dom.TextContent(script))
	}
	address := cmp.Or(attribute(`link[rel=canonical]`, "href"), tags["og:url"])
	return Page{
		URL: address,
		Published: cmp.Or(tags[publishedNames[0]], captured(linkedDate, scripts.String()), first(publishedNames),
			attribute(`[itemprop~=datePublished][datetime], time[pubdate], time.published`, "datetime"),
			attribute(`[itemprop~=datePublished][content]`, "content"), attribute(`abbr.published`, "title"),
			attribute(`article time[datetime]`, "datetime"), captured(pathDate, address)),
		Updated: first(updatedNames),
	}
}

func captured(pattern *regexp.Regexp, text string) string {
	if match := pattern.FindStringSubmatch(text); match != nil {
		return match[1]
	}
	return ""
}
