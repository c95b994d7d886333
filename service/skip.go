package service

import (
	"slices"

	"factmill/config"
	"factmill/document"
	"factmill/ingest/selection"
)

// skipList has one matcher for the sites and one for the authors, since either is enough.
type skipList struct{ matchers []selection.Matcher }

func newSkipList(settings config.Skip) *skipList {
	l := &skipList{}
	if len(settings.Sites) > 0 {
		l.matchers = append(l.matchers, selection.Selection{Sites: settings.Sites}.Matcher())
	}
	if len(settings.Authors) > 0 {
		l.matchers = append(l.matchers, selection.Selection{Authors: settings.Authors}.Matcher())
	}
	return l
}

// drops never holds a deletion back: what was indexed before a site was listed must stay erasable.
func (l *skipList) drops(doc *document.Document) bool {
	return !doc.Deleted && slices.ContainsFunc(l.matchers, func(m selection.Matcher) bool { return m.Matches(doc) })
}
