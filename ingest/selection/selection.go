// Package selection says which documents a list of sites, authors or ids means.
// The skip list, `factmill delete` and the log of erasures all go by it.
package selection

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"factmill/document"
)

// Selection picks the documents that match every part that is given, and any value of a part.
type Selection struct {
	// IDs match exactly, and URLs in any spelling of their page, as does an id that is a URL.
	IDs, URLs []string
	// Authors and Sites match in any letter case. A site includes its subdomains,
	// and is looked for both in a document's URL and in its site field.
	Authors, Sites []string
	// Before is compared with the document's Timestamp.
	Before time.Time
	// Topics narrow the other parts.
	Topics []string
}

// Validate refuses a selection that would pick everything, or that has a blank value.
func (s Selection) Validate() error {
	if len(s.IDs)+len(s.URLs)+len(s.Authors)+len(s.Sites) == 0 && s.Before.IsZero() {
		return errors.New("nothing is selected: give an id, a URL, an author, a site or an age")
	}
	for part, values := range map[string][]string{"id": s.IDs, "author": s.Authors, "site": s.Sites, "topic": s.Topics} {
		if slices.ContainsFunc(values, func(value string) bool { return strings.TrimSpace(value) == "" }) {
			return fmt.Errorf("an empty %s selects nothing: give it a value", part)
		}
	}
	for _, address := range s.URLs {
		if document.Page(address) == "" {
			return fmt.Errorf("the URL %q selects nothing: start it with http:// or https://", address)
		}
	}
	return nil
}

// Matcher is a Selection that holds only hashes of its values, so that it can
// be stored without the names of those who asked to be forgotten.
type Matcher struct {
	IDs     hashes    `json:"ids,omitempty"`
	Pages   hashes    `json:"pages,omitempty"`
	Authors hashes    `json:"authors,omitempty"`
	Sites   hashes    `json:"sites,omitempty"`
	Before  time.Time `json:"before,omitzero"`
	Topics  []string  `json:"topics,omitempty"`
}

// Matcher returns the selection's matcher.
func (s Selection) Matcher() Matcher {
	return Matcher{
		hashesOf(s.IDs, idName), hashesOf(s.URLs, document.Page), hashesOf(s.Authors, authorName),
		hashesOf(s.Sites, document.SiteName), s.Before, s.Topics,
	}
}

// Matches reports whether a document is selected.
func (m Matcher) Matches(d *document.Document) bool {
	return (m.Topics == nil || slices.Contains(m.Topics, d.Topic)) &&
		(m.Before.IsZero() || !d.Timestamp().IsZero() && d.Timestamp().Before(m.Before)) &&
		(m.IDs == nil || m.IDs.has(idName(d.ID))) &&
		(m.Pages == nil || m.Pages.has(document.Page(d.URL))) &&
		(m.Authors == nil || m.Authors.has(authorName(d.Author))) &&
		(m.Sites == nil || m.hasSite(d.Site) || m.hasSite(d.URL))
}

func (m Matcher) hasSite(site string) bool {
	for name, more := document.SiteName(site), true; more; _, name, more = strings.Cut(name, ".") {
		if m.Sites.has(name) {
			return true
		}
	}
	return false
}

// idName keeps an id's fragment, which may be all that tells two entries of a feed apart.
func idName(id string) string {
	if strings.Contains(id, "#") {
		return id
	}
	return cmp.Or(document.Page(id), id)
}

func authorName(author string) string { return strings.ToLower(strings.TrimSpace(author)) }

// hashes are sorted, and nil for a part that was not given.
type hashes []string

func hashesOf(values []string, normalise func(string) string) (h hashes) {
	for _, value := range values {
		h = append(h, document.Hash(normalise(value)))
	}
	slices.Sort(h)
	return h
}

// has is false for "", or a blank entry would match every document that lacks the field.
func (h hashes) has(value string) bool {
	_, found := slices.BinarySearch(h, document.Hash(value))
	return found && value != ""
}
