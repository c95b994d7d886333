package elastic

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"

	"factmill/document"
)

// Texts yields a domain's English documents, with their ID, Topic and cleaned Text.
// They come in the order of a hash, so the first are a sample of all.
func (x *Indices) Texts(ctx context.Context, domain string) iter.Seq2[*document.Document, error] {
	return func(yield func(*document.Document, error) bool) {
		g, err := x.target(ctx)
		if err != nil {
			yield(nil, err)
			return
		}
		enough := errors.New("the caller has enough")
		none := fmt.Errorf("the index has no English document of the domain %q", domain)
		query := allOf(term("sync.state", live), term("domain", domain), term("foreign", false))
		err = x.client.page(ctx, g.writeAlias(documents), query, []string{"id", "topic", "text"}, func(hits []hit) error {
			none = nil
			for _, hit := range hits {
				var row documentRow
				if err := json.Unmarshal(hit.Source, &row); err != nil {
					return x.client.unreadable(err.Error())
				}
				if !yield(&document.Document{ID: row.ID, Topic: row.Topic, Domain: domain, Text: row.Text}, nil) {
					return enough
				}
			}
			return nil
		})
		if err = cmp.Or(err, none); err != nil && !errors.Is(err, enough) {
			yield(nil, err)
		}
	}
}
