package elastic

import (
	"context"

	"github.com/elastic/go-elasticsearch/v8/esapi"

	"factmill/document"
)

// Incarnation identifies the indices that Prepare found. It changes if any is
// deleted and created again under the same name. Call it before Run.
func (s *Sink) Incarnation(ctx context.Context) (string, error) {
	client, indices := s.indices.client, s.checked.indices()
	var reply map[string]struct {
		Settings struct{ Index struct{ UUID string } }
	}
	err := client.retryUntilFixed(ctx, func() error {
		return client.once(ctx, esapi.IndicesGetSettingsRequest{Index: indices, Name: []string{"index.uuid"}}, &reply)
	})
	var uuids []string
	for _, index := range indices {
		uuids = append(uuids, reply[index].Settings.Index.UUID)
	}
	return document.Hash(uuids...)[:16], err
}
