package incidents

import (
	"slices"

	"factmill/document"
)

// Latest gathers reports from files, where a document may come again, edited or deleted. Its zero value is ready.
type Latest struct {
	// Replaced counts the records that another of the same document made void.
	Replaced int
	versions []*version
	// named has the versions by each of their OrderKeys.
	named map[string][]*version
}

type version struct {
	// source has only the fields that identify and order versions.
	source  document.Document
	reports []Report
	void    bool
}

// Add takes an analysed document, or a deletion. The later update time wins, and failing that the later record.
func (l *Latest) Add(doc *document.Document) {
	v := &version{source: document.Document{Topic: doc.Topic, ID: doc.Name(), Scope: doc.Scope, Updated: doc.Updated, Changed: doc.Changed}}
	v.reports, v.void = ReportsOf(doc), doc.Deleted
	if l.named == nil {
		l.named = map[string][]*version{}
	}
	for _, key := range doc.OrderKeys() {
		l.named[key] = slices.DeleteFunc(l.named[key], func(earlier *version) bool {
			// A deletion may give only an address. Documents that share one can have ids of their own.
			same := (earlier.source.ID == doc.Name() || doc.Deleted && doc.Unnamed) && !earlier.source.Scope.Conflicts(doc.Scope)
			switch {
			case !same || earlier.void:
			case !doc.Version().IsZero() && doc.Version().Before(earlier.source.Version()):
				if !v.void {
					l.Replaced++
				}
				v.void, v.reports = true, nil
			default:
				l.Replaced++
				earlier.void, earlier.reports = true, nil
			}
			return earlier.void
		})
		l.named[key] = append(l.named[key], v)
	}
	l.versions = append(l.versions, v)
}

// Reports returns those of the documents that stand, and how many documents these are.
func (l *Latest) Reports() (reports []Report, documents int) {
	for _, v := range l.versions {
		if !v.void {
			reports, documents = append(reports, v.reports...), documents+1
		}
	}
	return reports, documents
}
