package record

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// Item is one document of an API page.
type Item struct {
	JSON string
	// Offset is the byte of the page at which the item starts.
	Offset int
}

// Items lists the documents of an API page or feed, such as NewsAPI's
// {"articles": [...]}. It reports false for any other JSON.
func Items(page []byte) (items []Item, isPage bool) {
	if !slices.Contains(page, '[') || !json.Valid(page) {
		return nil, false
	}
	root := newObject(gjson.ParseBytes(page), nil)
	if messages, isExport := telegramItems(root); isExport {
		return messages, true
	}
	list, isPage := root.items()
	list.ForEach(func(_, item gjson.Result) bool {
		items = append(items, Item{item.Raw, item.Index})
		return true
	})
	return items, isPage
}

var (
	// feedLists are lists of documents even beside a title or an id, which are then the feed's.
	feedLists = strings.Fields(`items item entries entry articles posts`)
	// pageLists are lists of documents whatever their fields.
	pageLists = slices.Concat(feedLists, strings.Fields(`results data hits children docs documents records rows statuses`))
	// pageWrappers lie between a page and its list.
	pageWrappers = strings.Fields(`response data hits result post_stream rss channel feed`)
)

// items finds the list of documents in an object that is no document itself.
func (o *object) items() (gjson.Result, bool) {
	const deepest = 2
	return o.itemsWithin(deepest)
}

func (o *object) itemsWithin(depth int) (gjson.Result, bool) {
	if o.first(fullTextPaths, scalar) != "" {
		return gjson.Result{}, false
	}
	named := o.hasText(titlePaths) || o.hasText(idPaths)
	for _, name := range o.names {
		list, folded := o.exact[name], fold(name)
		if !list.IsArray() || named && !slices.Contains(feedLists, folded) || slices.Contains(textPaths, folded) && o.hasText([]string{name}) {
			continue
		}
		first := list.Get("0")
		item := newObject(first, nil)
		if item.hasText(textPaths) || item.hasText(titlePaths) ||
			!named && slices.Contains(pageLists, folded) && (first.IsObject() || !first.Exists() && !o.hasText(textPaths)) {
			return list, true
		}
	}
	for _, name := range pageWrappers {
		if inner := o.member(name); depth > 0 && inner.IsObject() && (!named || name == "post_stream") {
			if list, found := newObject(inner, o).itemsWithin(depth - 1); found {
				return list, true
			}
		}
	}
	return gjson.Result{}, false
}
