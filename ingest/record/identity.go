package record

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"

	"factmill/document"
)

// idKinds gives the kind of document that an id's field names.
var idKinds = map[string]string{
	"reply_id": "reply", "comment_id": document.Comment, "answer_id": "answer", "message_id": "message",
	"question_id": document.Post, "post_id": document.Post, "article_id": document.Post,
}

// statedKinds are the values of "kind" and "type" that name a kind. t1 and t3 are Reddit's.
var statedKinds = map[string]string{
	"t3": document.Post, "post": document.Post, "submission": document.Post, "story": document.Post,
	"article": document.Post, "question": document.Post,
	"t1": document.Comment, "comment": document.Comment, "reply": "reply", "answer": "answer",
}

// sourceID is a row's own id, and the field that has it, if that is one of idPaths.
type sourceID struct{ value, field string }

func (o *object) firstID(paths []string) sourceID {
	for _, path := range paths {
		// Exports write "reply_id": 0 for the post itself.
		if id := firstValue(o.at(path)); id != "" && (id != "0" || path != "reply_id") {
			return sourceID{id, path}
		}
	}
	return sourceID{}
}

func (d *Decoder) sourceID(row *object, paths []string) (id sourceID) {
	if path := d.topic.Mapping.ID; path != "" {
		id.value = firstValue(row.mapped(path))
	} else {
		id = row.firstID(paths)
	}
	if id.value == "" && row.envelope != nil {
		id.value = firstValue(row.envelope.exact["_id"])
	}
	return id
}

// shown is the id as outputs have it. Stack Exchange numbers comments apart from posts.
func (id sourceID) shown(row *object) string {
	if id.field == "comment_id" && row.member("post_id").Exists() {
		return "comment-" + id.value
	}
	return id.value
}

// identify names a document, given all else that its record says. The row has no members for plain text.
func (d *Decoder) identify(doc *document.Document, row *object, key []byte, isChangeEvent bool) error {
	id, keyed := d.sourceID(row, idPaths), keyID(key)
	primaryKey := keyRow(key)
	fromTable := isChangeEvent && len(key) > 0
	if fromTable && len(primaryKey.names) == 1 && strings.HasSuffix(id.field, "_id") {
		id = cmp.Or(primaryKey.firstID(idPaths), id) // Other id columns refer to other tables.
	}
	if doc.Deleted && id.value == "" && (doc.URL == "" || fromTable) && len(key) > 0 {
		doc.ByKey, doc.ID = true, bounded(keyed)
		return nil
	}
	doc.ID = bounded(cmp.Or(id.shown(row), keyed, doc.URL, doc.Checksum))
	if doc.ID == "" {
		return errors.New("the tombstone or delete event has no key and no id, so it names no document: give the record a key")
	}
	doc.Unnamed = id.value == "" && !fromTable

	page := document.Page(doc.URL)
	switch {
	case fromTable:
		doc.CanonicalID, doc.Scope.Parent = bounded(id.value), columns(primaryKey)
	case document.Page(doc.ID) != "" && (id.value == "" || !strings.Contains(id.value, "#")):
		// A key that is some other address is a feed's, and so is shared.
		if doc.CanonicalID = document.Page(doc.ID); id.value == "" && page != doc.CanonicalID {
			doc.Scope.Page = page
		}
	case id.value == "":
		doc.Scope.Page = page
	default:
		doc.CanonicalID, doc.Scope = bounded(id.value), doc.SiteScope()
		doc.Scope.Kind, doc.Scope.Parent = kindOf(row, id, doc.Title != "" || row.hasText(titlePaths))
		if err := guardRounded(doc, page); err != nil {
			return err
		}
	}
	doc.EarlierIDs = d.earlierIDs(doc, row, id)
	return nil
}

// earlierIDs lists the other ids under which indices of format 1 may hold a document.
func (d *Decoder) earlierIDs(doc *document.Document, row *object, id sourceID) []string {
	ids := []string{doc.ID, bounded(d.sourceID(row, format1IDPaths).shown(row))}
	if id.field == "comment_id" {
		ids = append(ids, "comment-"+id.value)
	}
	slices.Sort(ids)
	return slices.DeleteFunc(slices.Compact(ids), func(id string) bool { return id == "" || id == doc.Name() })
}

// kindOf tells a post from a reply with the same number, and gives the id of what the reply is to.
func kindOf(row *object, id sourceID, titled bool) (kind, parent string) {
	if kind = idKinds[id.field]; kind != "" && kind != document.Post {
		outer := idPaths[slices.Index(idPaths, id.field)+1:]
		outer = slices.DeleteFunc(slices.Clone(outer), func(path string) bool { return idKinds[path] == "" })
		return kind, row.firstID(append(outer, channelPaths...)).value
	}
	fullName, _ := strings.CutSuffix(row.member("name").Str, "_"+id.value)
	stated := []string{row.member("kind").Str, row.member("type").Str, fullName}
	if row.envelope != nil {
		stated = append(stated, row.envelope.member("kind").Str)
	}
	for _, word := range stated {
		kind = cmp.Or(kind, statedKinds[strings.ToLower(word)])
	}
	post := row.firstID([]string{"post_id", "article_id", "link_id"}).value
	switch {
	case kind != "":
		return kind, ""
	case titled, row.member("selftext").Exists():
		return document.Post, ""
	case post != "" && post != id.value:
		return document.Comment, ""
	}
	return "", ""
}

var (
	// scientific is how spreadsheets and floating-point numbers spell a long id.
	scientific = regexp.MustCompile(`^\d([.,]\d+)?[eE]\+\d\d$|^\d\.\d+E\d\d$`)
	// zeroFilled has only the 15 digits that Excel keeps. A true id may look so too.
	zeroFilled = regexp.MustCompile(`^\d{15}0{2,}$`)
)

// guardRounded keeps apart the rows whose long ids were rounded to one.
func guardRounded(doc *document.Document, page string) error {
	switch {
	case scientific.MatchString(doc.ID) && doc.Deleted && page == "":
		return errors.New("the id " + doc.ID + " was rounded, as Excel does to long numbers, so it names no one document: export ids as text")
	case scientific.MatchString(doc.ID):
		doc.Note("the id %s was rounded, as Excel does to long numbers, so the URL or the text identifies the document: export ids as text", doc.ID)
		doc.Scope.Page = cmp.Or(page, doc.Checksum)
	case !zeroFilled.MatchString(doc.ID):
	case page != "" || doc.Deleted:
		doc.Scope.Page = page
	case doc.Author != "":
		doc.Scope.Page = doc.Author + " " + doc.Published.UTC().String()
	default:
		doc.Scope.Page = doc.Checksum
	}
	return nil
}

// columns spells a primary key of several columns, whatever its framing.
func columns(key *object) string {
	if len(key.names) < 2 {
		return ""
	}
	var values []string
	for _, name := range slices.Sorted(slices.Values(key.names)) {
		values = append(values, key.exact[name].Raw)
	}
	return strings.Join(values, ",")
}
