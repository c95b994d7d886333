package elastic

import (
	"context"

	"github.com/elastic/go-elasticsearch/v8/esapi"
)

// Incarnation identifies the indices that Prepare found. It changes if they are
// deleted and created again under the same names. Call it before Run.
func (s *Sink) Incarnation(ctx context.Context) (string, error) {
	client, index := s.indices.client, s.checked.index(documents)
	var reply map[string]struct {
		Settings struct{ Index struct{ UUID string } }
	}
	err := client.retryUntilFixed(ctx, func() error {
		return client.once(ctx, esapi.IndicesGetSettingsRequest{Index: []string{index}, Name: []string{"index.uuid"}}, &reply)
	})
	return reply[index].Settings.Index.UUID, err
}
