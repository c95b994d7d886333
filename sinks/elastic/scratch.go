package elastic

import (
	"context"
	"crypto/rand"
	"fmt"
	"strings"

	"github.com/elastic/go-elasticsearch/v8/esapi"
)

// WithScratch lends use a prepared sink whose indices are new, under a prefix that
// nobody else has, and deletes them afterwards. It does not wait for a server that is down.
func WithScratch(ctx context.Context, o Options, use func(*Sink) error) (err error) {
	o.Search.Prefix, o.Search.Generation = o.Search.Prefix+"-scratch-"+strings.ToLower(rand.Text()[:10]), ""
	s, err := New(o)
	if err != nil {
		return err
	}
	if _, err := s.Check(ctx); err != nil {
		return err
	}
	defer func() {
		indices := generation{o.Search.Prefix, firstGeneration}.indicesOf(everyKind)
		left := s.indices.retryingFor(briefly).client.call(context.WithoutCancel(ctx), func() esapi.Request {
			return esapi.IndicesDeleteRequest{Index: indices, IgnoreUnavailable: new(true)}
		}, nil)
		if left != nil {
			err = fmt.Errorf("the indices %s-* are left, and may be deleted: %w", o.Search.Prefix, left)
		}
	}()
	if err := s.Prepare(ctx); err != nil {
		return err
	}
	return use(s)
}
