package service

import (
	"net/url"
	"strings"

	"factmill/config"
	"factmill/document"
)

// skipList holds the sites and authors to drop, in lower case.
type skipList struct{ sites, authors map[string]bool }

func newSkipList(settings config.Skip) *skipList {
	l := &skipList{sites: map[string]bool{}, authors: map[string]bool{}}
	for _, site := range settings.Sites {
		l.sites[siteName(site)] = true
	}
	for _, author := range settings.Authors {
		l.authors[folded(author)] = true
	}
	// A blank entry must not match every document that lacks the field.
	delete(l.sites, "")
	delete(l.authors, "")
	return l
}

// drops never holds a deletion back: what was indexed before a site was listed must stay erasable.
func (l *skipList) drops(doc *document.Document) bool {
	return !doc.Deleted && (l.authors[folded(doc.Author)] || l.hasSite(doc.Site) || l.hasSite(doc.URL))
}

func (l *skipList) hasSite(site string) bool {
	for name, more := siteName(site), true; more; _, name, more = strings.Cut(name, ".") {
		if l.sites[name] {
			return true
		}
	}
	return false
}

// siteName reduces an address to its host. A name such as "Daily Planet" only changes case.
func siteName(site string) string {
	site = folded(site)
	if address, err := url.Parse(site); err == nil && address.Host != "" {
		site = address.Hostname()
	}
	return strings.TrimPrefix(strings.TrimPrefix(strings.TrimSuffix(site, "/"), "*."), "www.")
}

func folded(name string) string { return strings.ToLower(strings.TrimSpace(name)) }
