package record

import (
	"cmp"
	"errors"
	"fmt"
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

// readRow returns the row that names the document, which may lie inside wrappers.
func (d *Decoder) readRow(doc *document.Document, row *object) (own *object, err error) {
	mapping := d.topic.Mapping
	if mapping.Text == "" {
		if _, isPage := row.items(); isPage {
			return nil, errors.New("the record is a page that lists documents: send one document a record, as factmill feed does")
		}
	}
	row = d.innermost(row)
	own = row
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
		return nil, err
	}
	d.readOrigin(doc, row)
	d.passThrough(doc, row)
	return own, nil
}

// readOrigin reads where a document comes from, and when.
func (d *Decoder) readOrigin(doc *document.Document, row *object) {
	mapping := d.topic.Mapping
	doc.URL = find(row, mapping.URL, urlPaths, func(value gjson.Result) string { return address(value, row) })
	doc.Author = find(row, mapping.Author, authorPaths, firstValue)
	onPage := readPage(doc)
	doc.Site = find(row, mapping.Site, sitePaths, firstValue)
	doc.Site = cmp.Or(document.Host(doc.Site), doc.Site, document.Host(doc.URL), row.first(sourcePaths, firstValue))
	d.setTimes(doc, dates{
		published: cmp.Or(find(row, mapping.Published, publishedPaths, dateValue), onPage.published),
		updated:   cmp.Or(find(row, mapping.Updated, updatedPaths, dateValue), onPage.updated),
	})
}

// innermost descends through wrappers such as Reddit's {"kind": "t3", "data": {...}}.
func (d *Decoder) innermost(row *object) *object {
	for range 2 {
		row = cmp.Or(d.innerText(row), row)
	}
	return row
}

// innerText returns the member that has the text, if a row is only its wrapper.
func (d *Decoder) innerText(row *object) *object {
	if d.hasOwnText(row) {
		return nil
	}
	for _, name := range wrapperNames {
		inner := newObject(row.member(name), row)
		if inner.hasText(textPaths) || inner.hasText(titlePaths) || d.topic.Mapping.Text != "" && inner.at(d.topic.Mapping.Text).Exists() {
			return inner
		}
	}
	return nil
}

func (d *Decoder) hasOwnText(row *object) bool {
	return d.topic.Mapping.Text != "" && row.mapped(d.topic.Mapping.Text).Exists() || row.hasText(fullTextPaths) || row.hasText(titlePaths)
}

func (o *object) hasText(paths []string) bool { return o.first(paths, firstValue) != "" }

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

// readDeletion keeps of a row only what names a document and orders its versions.
func (d *Decoder) readDeletion(doc *document.Document, row *object) {
	d.readOrigin(doc, row)
	doc.Deleted, doc.Notes = true, nil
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
