package document

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"regexp"
	"strings"
)

// Scope tells apart the documents of a topic that share a name. A part is empty
// where the record does not state it: an edit or a deletion often gives only the id.
type Scope struct {
	// Kind is "post", "comment", "reply", "answer" or "message".
	Kind string `json:"kind,omitempty"`
	// Parent is the id of what a reply belongs to, or a table's primary key of several columns.
	Parent string `json:"parent,omitempty"`
	// Host is that of the URL, and Label any other name that the record gives its site.
	Host  string `json:"host,omitempty"`
	Label string `json:"label,omitempty"`
	// Page is set where the name alone is weak, as a Kafka key or a rounded number is.
	Page string `json:"page,omitempty"`
}

// The kinds that more than one package has to name.
const (
	Post    = "post"
	Comment = "comment"
)

func (s Scope) parts() [5]string { return [...]string{s.Kind, s.Parent, s.Host, s.Label, s.Page} }

// Conflicts reports whether both scopes state a part, and differ in it.
func (s Scope) Conflicts(other Scope) bool { return s.Or(other) != other.Or(s) }

// Covers reports whether s states every part that other does.
func (s Scope) Covers(other Scope) bool { return s.Or(other) == s }

// Or fills the parts that s does not state from other.
func (s Scope) Or(other Scope) Scope {
	return Scope{
		cmp.Or(s.Kind, other.Kind), cmp.Or(s.Parent, other.Parent),
		cmp.Or(s.Host, other.Host), cmp.Or(s.Label, other.Label), cmp.Or(s.Page, other.Page),
	}
}

// Hash returns an id for the document that has this scope under a name.
func (s Scope) Hash(name string) string {
	if s.Page != "" {
		s = Scope{Page: s.Page} // A page settles it, whatever else an edit adds.
	}
	parts := s.parts()
	return Hash(append([]string{"scope", name}, parts[:]...)...)
}

// Identity returns 32 hexadecimal digits that no other document has. Its edits
// have the same, unless they state more or less of its Scope. Such a record is
// about this document if it has the same Topic and Name, and no conflict of Scope.
func (d *Document) Identity() string {
	if d.Stored != nil {
		return d.Stored.Identity
	}
	return d.Scope.Hash(d.Topic + "\x00" + d.Name())
}

// Name is the ID in the form that all its spellings share.
func (d *Document) Name() string { return cmp.Or(d.CanonicalID, d.ID) }

// worldwideID matches a URI, a UUID or hash, and a number as long as Twitter's or Mastodon's.
var worldwideID = regexp.MustCompile(`(?i)^(urn:|tag:|[a-z]+://|\{?[0-9a-f-]{24,}\}?$|\d{15,}$)`)

// SiteScope returns the site within which the ID is unique. It is empty for an
// ID that is unique everywhere, whose document may so move to another site.
func (d *Document) SiteScope() (s Scope) {
	if worldwideID.MatchString(d.ID) {
		return s
	}
	s.Host = mainHost(Host(d.URL))
	switch label := mainHost(SiteName(d.Site)); {
	case s.Host == "" && strings.Contains(label, ".") && !strings.Contains(label, " "):
		s.Host = label
	case label != s.Host:
		s.Label = label
	}
	return s
}

// Hash returns 32 hexadecimal digits for a list of texts. Stored ids depend on it.
func Hash(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:16])
}
