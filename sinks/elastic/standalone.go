package elastic

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync/atomic"

	"github.com/elastic/go-elasticsearch/v8/esapi"
)

// ErrConflict says that another replica has changed a row since it was read.
var ErrConflict = errors.New("the row has changed")

// standalone is an index that belongs to no generation.
type standalone struct {
	x      *Indices
	name   string
	format int
	fields fields
	exists atomic.Bool
}

func (x *Indices) standalone(name string, format int, f fields) *standalone {
	own := x.retryingFor(briefly)
	own.client.health = &health{} // Its troubles are not the sink's.
	return &standalone{x: own, name: name, format: format, fields: f}
}

func (s *standalone) alias() string { return s.x.search.Prefix + "-" + s.name }

func (s *standalone) index() string { return s.alias() + ".1" }

// found reports whether the index is there.
func (s *standalone) found(ctx context.Context) (bool, error) {
	var reply map[string]struct{ Mappings mapping }
	err := s.x.client.once(ctx, esapi.IndicesGetMappingRequest{Index: []string{s.alias()}}, &reply)
	if refused(err).status == http.StatusNotFound {
		return false, nil
	}
	for index, m := range reply {
		if m.Mappings.Meta.Format != s.format {
			return true, fmt.Errorf("index %s has format %d, and this factmill writes format %d", index, m.Mappings.Meta.Format, s.format)
		}
	}
	return err == nil, err
}

// Ensure creates the index if it is missing. After one success it costs nothing, until a request fails.
func (s *standalone) Ensure(ctx context.Context) error {
	if s.exists.Load() {
		return nil
	}
	found, err := s.found(ctx)
	if err == nil && !found {
		m := mapping{Dynamic: "strict", Properties: s.fields}
		m.Meta.Format = s.format
		err = s.x.define(ctx, documents, func(definition object) esapi.Request {
			definition["mappings"], definition["aliases"] = m, object{s.alias(): object{}}
			return esapi.IndicesCreateRequest{Index: s.index(), Body: body(definition)}
		})
		if refused(err).kind == "resource_already_exists_exception" {
			err = nil
		}
		err = s.explain(err)
	}
	s.exists.Store(err == nil)
	return err
}

// checkCreation tests the permission to create the index, and says what will happen.
func (s *standalone) checkCreation(ctx context.Context) (string, error) {
	return fmt.Sprintf("index %s will be created by `factmill setup` or `run`", s.alias()), s.explain(s.x.checkCreate(ctx, s.index()))
}

func (s *standalone) explain(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("creating the index %s, which takes the manage privilege on it once (`factmill setup` does it too): %w", s.index(), err)
}

func (s *standalone) failed(err error) error {
	switch {
	case err == nil:
		return nil
	case refused(err).status == http.StatusConflict:
		return ErrConflict
	}
	s.exists.Store(false)
	return fmt.Errorf("index %s: %w", s.alias(), err)
}
