package elastic

import (
	"cmp"
	"strconv"

	"factmill/document"
)

// state says what a row of the documents index stands for. The public alias shows only live rows.
type state string

const (
	live state = "live"
	// deleted is the marker of one document.
	deleted state = "deleted"
	// tombstone is the marker of a Kafka key or of a URL: it covers every version sent there before it.
	tombstone state = "tombstone"
	// withdrawn stands for a version of which the server rejected a row. That version may be sent again.
	// It is also what is left of a format 1 row whose document has moved to another.
	withdrawn state = "withdrawn"
	// pending is a note to the merger.
	pending state = "pending"
)

// syncState is the part of a document's row that identifies it and orders its writers. Its ids are all hashes.
type syncState struct {
	State state `json:"state"`
	// Version is the document's, in microseconds since 1970.
	Version int64 `json:"version"`
	Order   order `json:"order,omitzero"`
	// Ahead, in a row of format 1, is how far Version lies after the time of its record.
	Ahead int64 `json:"ahead,omitempty"`

	// Identity is that of the first version, since an edit may state more or less of its scope.
	// It is empty in a row of format 1 until that is analysed again.
	Identity string `json:"identity,omitempty"`
	// Name is empty in a row of format 1, and in a tombstone's marker.
	Name  string         `json:"name,omitempty"`
	Scope document.Scope `json:"scope,omitzero"`
	// Shown is the document's ID, where that is not its name. Earlier are its ids in format 1.
	Shown   string   `json:"shown,omitempty"`
	Earlier []string `json:"earlier,omitempty"`
	// Key and Pages are the markers that a tombstone, or a deletion by URL, would leave.
	Key   string   `json:"key,omitempty"`
	Pages []string `json:"pages,omitempty"`

	// Rows counts the facts of this version. Highest counts those that any
	// version ever set out to write, and so bounds the rows that can exist.
	Rows    counts `json:"rows,omitzero"`
	Highest counts `json:"highest,omitzero"`
	// Carried marks a copy from another generation.
	Carried bool `json:"carried,omitempty"`
}

type counts struct {
	Entities  int `json:"entities"`
	Relations int `json:"relations"`
	Events    int `json:"events"`
	// Reports are kept in the document's own row.
	Reports int `json:"reports,omitempty"`
}

func (c counts) of(k kind) int { return [...]int{c.Entities, c.Relations, c.Events}[k] }

func (c counts) atLeast(other counts) counts {
	return counts{max(c.Entities, other.Entities), max(c.Relations, other.Relations), max(c.Events, other.Events), max(c.Reports, other.Reports)}
}

// outcome is a label of the documents metric.
type outcome string

const (
	outcomeIndexed  outcome = "indexed"
	outcomeDeleted  outcome = "deleted"
	outcomeOutdated outcome = "outdated"
	outcomeRejected outcome = "rejected"
)

// change is what one record does to one row of the documents index and to its facts.
type change struct {
	syncState
	origin summary
	// document is the record's, on the change that has its outcome.
	document *document.Document
	// id is that of the row. place finds it, unless it is fixed.
	id    string
	fixed bool
	// source is the id of the row that a carried change was read from.
	source string
	// byURL is set where the record has only a URL to name its document.
	byURL bool
	// retires is set on a change that may only replace a document of format 1.
	retires bool
	// rewrites is the versionID of the stored version that the change gives new facts, if it does.
	rewrites string
	// row is the document's own, less its id and syncState. Shared is what each of the facts repeats.
	row, shared []byte
	facts       [len(factKinds)][][]byte

	// supersedes and covered are format 1 rows that have to go: the document under
	// another id, and those at the URL that a marker stands for.
	supersedes, covered []stored
	// removed are the rows under a tombstone that are deleted.
	removed []removal
	// ambiguous is set when no one row can be told.
	ambiguous bool
	// settled is the row's state when the change was finished.
	settled syncState
	// revision is the version that the server gave the row when this change
	// claimed it, or 0. It fences the facts: a later claim always has a higher one.
	revision int64
	// factConflict is set when a fact had a higher revision. If no rival explains that,
	// someone deleted the document's row by hand, and claiming again catches up.
	factConflict bool
	outcome      outcome
	// err is the server's objection to the document, and unfollowed the follower's.
	err, unfollowed error
}

func (c *change) countFacts() {
	c.Rows = counts{len(c.facts[entities]), len(c.facts[relations]), len(c.facts[events]), c.Rows.Reports}
}

// nameID hashes, because an id over 512 bytes fails a whole bulk request.
func nameID(topic, name string) string { return document.Hash("id", topic, name) }

func keyID(topic, key string) string { return document.Hash("key", topic, key) }

// pageIDs returns the marker of a URL's page and then, if there is a key, that of the page under this key.
func pageIDs(topic, key, address string) (ids []string) {
	page := document.Page(address)
	if page == "" {
		return nil
	}
	if ids = []string{document.Hash("page", topic, page)}; key != "" && document.Page(key) != page {
		ids = append(ids, document.Hash("page", topic, page, key))
	}
	return ids
}

// hashed keeps names out of the marker that a document may become.
func hashed(s document.Scope, topic string) document.Scope {
	for _, part := range []*string{&s.Parent, &s.Host, &s.Label} {
		if *part != "" {
			*part = document.Hash(*part)[:16]
		}
	}
	if s.Page != "" {
		s.Page = document.Hash("page", topic, s.Page)
	}
	return s
}

func factID(document string, ordinal int) string { return document + "-" + strconv.Itoa(ordinal) }

// changesOf returns what a record does. The first change has its outcome.
func (l layout) changesOf(d *document.Document) []*change {
	c := newChange(d)
	if d.Stored != nil {
		c = rewriteOf(d)
	}
	if c.document = d; !d.Deleted {
		c.Identity = d.Identity()
		l.fill(c, d)
		return []*change{c}
	}
	marker := func(id string) *change {
		return &change{id: id, fixed: true, origin: c.origin, syncState: syncState{State: tombstone, Version: micros(d.Received), Order: c.Order.ofRecord()}}
	}
	changes, address := []*change{c}, d.URL
	switch {
	case d.ByKey:
		changes, address = []*change{marker(c.Key)}, d.ID
	case !d.Unnamed || d.Checksum != "" || len(c.Pages) == 0: // With a checksum it is an erased version, and stands for itself.
		return changes
	default:
		// A deletion by URL also reaches a document that has an id. Its key, if it has one, narrows it.
		byPage := marker(c.Pages[len(c.Pages)-1])
		byPage.byURL = true
		changes = append(changes, byPage)
	}
	if page := document.Page(address); page != "" && (d.ByKey || page != d.Name()) {
		named := *d
		named.ID, named.URL, named.CanonicalID, named.Scope, named.EarlierIDs, named.Unnamed = address, address, page, document.Scope{}, []string{address}, true
		changes = append(changes, newChange(&named))
	}
	return changes
}

func newChange(d *document.Document) *change {
	c := &change{
		origin: summary{d.Topic, d.ID, d.URL, d.Site, d.Title, d.Author, d.Key, d.Published},
		byURL:  d.Unnamed && d.Name() == document.Page(d.URL),
		syncState: syncState{
			State: live, Version: micros(d.Version()), Order: orderOf(d),
			Name: nameID(d.Topic, d.Name()), Scope: hashed(d.Scope, d.Topic),
			// A document that came without a key answers to a tombstone with its id.
			Key: keyID(d.Topic, cmp.Or(d.Key, d.ID)), Pages: pageIDs(d.Topic, d.Key, d.URL),
		},
	}
	if d.Deleted {
		c.State = deleted
	}
	if d.ID != d.Name() {
		c.Shown = nameID(d.Topic, d.ID)
	}
	for _, id := range d.EarlierIDs {
		c.Earlier = append(c.Earlier, nameID(d.Topic, id))
	}
	return c
}
