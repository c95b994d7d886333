//go:build servers

package service

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"

	"factmill/adapt"
	"factmill/adapt/versions"
	"factmill/deploy/local/servertest"
	"factmill/sinks/elastic"
	"factmill/sinks/elastic/elastictest"
)

// withoutManage stands before the search server, and refuses to create an index, as that does for a user who lacks the privilege.
func withoutManage(t *testing.T) string {
	server, err := url.Parse(elastictest.Address())
	servertest.Must(t, err)
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPut && strings.Count(r.URL.Path, "/") == 1 {
			http.Error(w, `{"error": {"type": "security_exception", "reason": "action [indices:admin/create] is unauthorized"}}`, http.StatusForbidden)
			return
		}
		httputil.NewSingleHostReverseProxy(server).ServeHTTP(w, r)
	}))
	t.Cleanup(front.Close)
	return front.URL
}

func TestVersionsOfFormat1ServeWithoutTheGrantAndThenReachOtherDisks(t *testing.T) {
	cfg, p := openFormat1(t)
	cfg.Search = elastictest.New(t).Search
	admin, err := elastic.Open(elastic.Options{Search: cfg.Search})
	servertest.Must(t, err)
	cfg.Search.Addresses = []string{withoutManage(t)}
	limited, err := elastic.Open(elastic.Options{Search: cfg.Search})
	servertest.Must(t, err)
	expectServing := func() {
		t.Helper()
		online, err := adapt.Open(cfg, p)
		servertest.Must(t, err)
		online.CatchUp(t.Context())
		if serving := online.For("forum"); serving == nil || serving.Version() != format1Version {
			t.Fatalf("%v serves", serving)
		}
	}
	expectServing()
	if _, err := limited.Models().Check(t.Context()); err == nil || !strings.Contains(err.Error(), "manage privilege") {
		t.Errorf("the check gave %v", err)
	}

	servertest.Must(t, admin.Models().Ensure(t.Context()))
	_, err = limited.Models().Check(t.Context())
	servertest.Must(t, err)
	expectServing()
	expectServing() // Now from a folder that is only a cache.
	cfg.Adapt.Dir = t.TempDir()
	expectServing()
	store := versions.Open(limited.Models(), t.TempDir(), "forum", p.Base().Manifest)
	state, err := store.Read(t.Context())
	servertest.Must(t, err)
	if round := state.LastRound(store.Base); round.Promoted != format1Version {
		t.Errorf("the last round is %+v", round)
	}
	expectAdaptedAsReleased(t, p, store, state)
}
