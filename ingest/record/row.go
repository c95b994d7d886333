package record

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"factmill/document"
)

// find reads a part of a row: at the topic's own path if it has one, else at the usual ones.
func find(row *object, mapped string, usual []string, read func(gjson.Result) string) string {
	if mapped != "" {
		return read(row.mapped(mapped))
	}
	return row.first(usual, read)
}

func (d *Decoder) readRow(doc *document.Document, row *object) error {
	mapping := d.topic.Mapping
	if mapping.Text == "" {
		if _, isPage := row.items(); isPage {
			return errors.New("the record is a page that lists documents: send one document a record, as factmill feed does")
		}
	}
	row = d.innermost(row)
	doc.ID = d.id(row)
	// A Mastodon boost keeps its own id, so that undoing it leaves the original.
	if boosted := row.member("reblog"); boosted.IsObject() {
		row = newObject(boosted, row)
	}
	doc.Title = find(row, mapping.Title, titlePaths, firstValue)
	doc.Body = find(row, mapping.Text, textPaths, paragraphs)
	if mapping.Text == "" {
		doc.Body = preferSummary(row, doc.Title, doc.Body)
	}
	if err := d.checkText(doc, row); err != nil {
		return err
	}
	doc.URL = find(row, mapping.URL, urlPaths, func(value gjson.Result) string { return address(value, row) })
	doc.Author = find(row, mapping.Author, authorPaths, firstValue)
	onPage := readPage(doc)
	doc.Site = find(row, mapping.Site, sitePaths, firstValue)
	doc.Site = cmp.Or(host(doc.Site), doc.Site, host(doc.URL), row.first(sourcePaths, firstValue))
	d.setTimes(doc, dates{
		published: cmp.Or(find(row, mapping.Published, publishedPaths, dateValue), onPage.published),
		updated:   cmp.Or(find(row, mapping.Updated, updatedPaths, dateValue), onPage.updated),
	})
	d.passThrough(doc, row)
	return nil
}

// innermost descends through wrappers such as Reddit's {"kind": "t3", "data": {...}}.
func (d *Decoder) innermost(row *object) *object {
	for range 2 {
		if d.topic.Mapping.Text != "" && row.mapped(d.topic.Mapping.Text).Exists() || row.hasText(fullTextPaths) || row.hasText(titlePaths) {
			break
		}
		for _, name := range wrapperNames {
			inner := newObject(row.member(name), row)
			if inner.hasText(textPaths) || inner.hasText(titlePaths) || d.topic.Mapping.Text != "" && inner.at(d.topic.Mapping.Text).Exists() {
				row = inner
				break
			}
		}
	}
	return row
}

func (o *object) hasText(paths []string) bool { return o.first(paths, firstValue) != "" }

func (d *Decoder) id(row *object) string {
	id := find(row, d.topic.Mapping.ID, idPaths, firstValue)
	// Stack Exchange numbers comments apart from posts.
	if d.topic.Mapping.ID == "" && id != "" && row.member("post_id").Exists() && scalar(row.member("comment_id")) == id {
		return "comment-" + id
	}
	if id == "" && row.envelope != nil {
		return firstValue(row.envelope.exact["_id"])
	}
	return id
}

var truncation = regexp.MustCompile(`\[\+(\d+) chars\]$`)

func (d *Decoder) checkText(doc *document.Document, row *object) error {
	if doc.Body == unavailable || doc.Title == unavailable {
		return errors.New("the Debezium update lacks the text (" + unavailable + "), so the stored document stays as it was: " +
			"set the table's REPLICA IDENTITY to FULL, or use Debezium's reselect post processor")
	}
	path := d.topic.Mapping.Text
	if doc.Body == "" && doc.Title == "" {
		fields := strings.Join(row.names[:min(len(row.names), 20)], ", ")
		if path != "" {
			return fmt.Errorf("the record has no text at %q, the topic's mapping.text (its fields: %.300s)", path, fields)
		}
		return fmt.Errorf("the record has no text or title (its fields: %.300s): name the field text, or set the topic's mapping.text", fields)
	}
	if path != "" && !row.mapped(path).Exists() {
		doc.Note("the record has nothing at %q, the topic's mapping.text, so only the title was read", path)
	}
	if doc.Body == "" && path == "" {
		noteUnreadProse(doc, row)
	}
	// NewsAPI sends the first 200 characters of an article.
	if match := truncation.FindStringSubmatch(doc.Body[max(0, len(doc.Body)-20):]); match != nil {
		doc.Body = strings.TrimSuffix(doc.Body, match[0])
		doc.Note("the feed left out the last %s characters of the text", match[1])
	}
	return nil
}

// noteUnreadProse keeps a body under an unusual name from being passed over silently.
func noteUnreadProse(doc *document.Document, row *object) {
	const proseWords = 12
	i := slices.IndexFunc(row.names, func(name string) bool {
		text := row.exact[name].Str
		return strings.Count(text, " ") >= proseWords && strings.TrimSpace(text) != doc.Title
	})
	if i >= 0 {
		doc.Note("only the title was read: if %.60q holds the text, set the topic's mapping.text to it", row.names[i])
	}
}

func (d *Decoder) readDeletion(doc *document.Document, row *object) error {
	doc.Deleted = true
	if row == nil {
		return nil
	}
	doc.ID = d.id(row)
	doc.URL = find(row, d.topic.Mapping.URL, urlPaths, func(value gjson.Result) string { return address(value, row) })
	// A delete must not lose to the row's last edit because the database's clock runs ahead.
	if updated, err := d.readUpdate(find(row, d.topic.Mapping.Updated, updatedPaths, dateValue)); err == nil && updated.After(doc.Version) {
		doc.Version = updated
	}
	return nil
}

func (d *Decoder) passThrough(doc *document.Document, row *object) {
	for name, path := range d.topic.Fields {
		value := row.mapped(path)
		text := cmp.Or(scalar(value), strings.Join(valuesOf(value, 0), ", "))
		if text == "" || text == unavailable {
			continue
		}
		if doc.Fields == nil {
			doc.Fields = map[string]string{}
		}
		doc.Fields[name] = text
	}
}

// address accepts only web addresses, since users will click on them.
func address(value gjson.Result, row *object) string {
	for _, link := range valuesOf(value, 0) {
		link = strings.TrimSpace(link)
		if strings.HasPrefix(link, "/r/") && row.member("subreddit").Exists() {
			return "https://www.reddit.com" + link
		}
		if webAddress.MatchString(link) {
			return link
		}
	}
	return ""
}

var webAddress = regexp.MustCompile(`^(?i:https?)://[^/\s]`)

func host(address string) string {
	parsed, err := url.Parse(webOrigin.FindString(address))
	if err != nil {
		return ""
	}
	return strings.TrimPrefix(strings.ToLower(parsed.Hostname()), "www.")
}

// webOrigin stops before the path, where a stray "%" would fail url.Parse.
var webOrigin = regexp.MustCompile(`^(?i:https?)://[^/?#]+`)
