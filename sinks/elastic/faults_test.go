//go:build servers

package elastic

import (
	"bytes"
	"encoding/pem"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/testutil"

	"factmill/config"
	"factmill/document"
	et "factmill/sinks/elastic/elastictest"
)

func all(string) bool { return true }

func onFacts(f fault) fault { return func(e *exchange) bool { return e.writesFacts() && f(e) } }

func TestPassingTroubleIsRetried(t *testing.T) {
	cluster := et.New(t)
	var items atomic.Int32
	for name, f := range map[string]fault{
		"429": times(3, func(e *exchange) bool { return e.refuse(429, "circuit_breaking_exception") }),
		"503": times(3, onFacts(func(e *exchange) bool { return e.reply(503, []byte("<html>")) })),
		"item 429s": func(e *exchange) bool {
			return e.failItems(429, "es_rejected_execution_exception", func(string) bool { return items.Add(1)%2 == 0 })
		},
		"item 503s":       times(3, func(e *exchange) bool { return e.failItems(503, "unavailable_shards_exception", all) }),
		"a cut reply":     times(3, func(e *exchange) bool { return e.isBulk() && e.reply(200, cut(e)) }),
		"too few results": times(2, onFacts(func(e *exchange) bool { return e.reply(200, []byte(`{"items": []}`)) })),
		"a timeout":       times(1, onFacts(func(e *exchange) bool { <-e.request.Context().Done(); return true })),
		"413":             func(e *exchange) bool { return e.isBulk() && len(e.body) > 2000 && e.reply(413, nil) },
		"413 on reads": func(e *exchange) bool {
			return strings.HasSuffix(e.request.URL.Path, "_mget") && len(e.body) > 100 && e.reply(413, nil)
		},
		"an unread row": times(2, func(e *exchange) bool {
			failed := `{"error": {"type": "no_shard_available_action_exception"}}`
			return strings.HasSuffix(e.request.URL.Path, "_mget") &&
				e.reply(200, []byte(`{"docs": [`+strings.Repeat(failed+",", bytes.Count(e.body, []byte(",")))+failed+`]}`))
		}),
		"a partial search": times(2, func(e *exchange) bool {
			return strings.HasSuffix(e.request.URL.Path, "_search") && e.reply(200, []byte(`{"_shards": {"total": 2, "failed": 1}}`))
		}),
	} {
		t.Run(name, func(t *testing.T) {
			r := attach(t, cluster, func(o *Options) {
				if name == "a timeout" {
					o.Search.Timeout = 2 * time.Second
				}
			})
			r.write(r.put("a", "", 1, 5), r.put("b", "k", 1, 2))
			var struck atomic.Bool
			r.proxy.set(func(e *exchange) bool {
				handled := f(e)
				struck.CompareAndSwap(false, handled)
				return handled
			})
			edit := r.put("a", "", 2, 3)
			r.write(edit, r.tombstone("k", 2))
			r.expect(edit)
			if err := r.sink.Ready(); err != nil || !struck.Load() {
				t.Errorf("the fault struck: %v; Ready: %v", struck.Load(), err)
			}
		})
	}
}

// cut carries a request out and returns half of the reply.
func cut(e *exchange) []byte {
	_, reply := e.forward(e.body)
	return reply[:len(reply)/2]
}

func TestLastingTroublePausesUntilMended(t *testing.T) {
	cluster := et.New(t)
	injected := func(f fault) func(*rig, bool) {
		return func(r *rig, broken bool) {
			if r.proxy.set(nil); broken {
				r.proxy.set(f)
			}
		}
	}
	setting := func(name string) func(*rig, bool) {
		return func(r *rig, broken bool) { r.Do(http.MethodPut, "~-events.1/_settings", object{name: broken}) }
	}
	either := func(broken bool, breaks, mends string) string {
		return map[bool]string{true: breaks, false: mends}[broken]
	}
	for _, test := range []struct {
		name, says string
		set        func(r *rig, broken bool)
	}{
		{"an outage", "no answer", injected(func(*exchange) bool { panic(http.ErrAbortHandler) })},
		{"401", "search.api_key", injected(func(e *exchange) bool { return e.refuse(401, "security_exception") })},
		{"item 403s", "privileges", injected(func(e *exchange) bool { return e.failItems(403, "security_exception", all) })},
		{"every row rejected", "sound row", injected(func(e *exchange) bool { return e.failItems(400, "mapper_parsing_exception", all) })},
		{"an unmapped field", "strict", injected(onFacts(func(e *exchange) bool { return e.failItems(400, "strict_dynamic_mapping_exception", all) }))},
		{"every request too large", "size limit", injected(func(e *exchange) bool { return !strings.Contains(e.request.URL.Path, "_alias") && e.reply(413, nil) })},
		{"a write block", "block", setting("index.blocks.write")},
		{"a full disk", "disk", injected(func(e *exchange) bool { return e.failItems(429, "cluster_block_exception", all) })},
		{"a closed index", "closed", func(r *rig, broken bool) {
			r.Do(http.MethodPost, "~-events.1/"+either(broken, "_close", "_open"), nil)
		}},
		{"a missing alias", "factmill setup", func(r *rig, broken bool) {
			if broken {
				r.Do(http.MethodDelete, "~-events.1/_alias/~-events", nil)
			} else {
				must(must(Open(r.options)).Setup(r.t.Context()))
			}
		}},
	} {
		t.Run(test.name, func(t *testing.T) {
			r := attach(t, cluster)
			test.set(r, true)
			d := r.put("a", "", 1, 2)
			done := r.start(d)
			eventually(t, "the sink went unready", func() bool { return r.sink.Ready() != nil || len(done) > 0 })
			if err := r.sink.Ready(); len(done) > 0 || !strings.Contains(err.Error(), test.says) {
				t.Errorf("acknowledged: %v; Ready: %v; want a pause that says %q", len(done) > 0, err, test.says)
			}
			if _, err := r.sink.Check(t.Context()); err == nil && test.name != "an unmapped field" {
				t.Error("Check found nothing wrong")
			}
			test.set(r, false)
			r.expectAcks(done, 1)
			r.expect(d)
			if err := r.sink.Ready(); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestAnIndexDeletedDuringAWriteIsNotCreatedUnmapped(t *testing.T) {
	r := newRig(t)
	deleted := make(chan bool)
	r.proxy.set(times(1, onFacts(func(e *exchange) bool {
		deleted <- true
		<-deleted
		return e.reply(e.forward(e.body))
	})))
	done := r.start(r.put("a", "", 1, 2))
	<-deleted
	r.Do(http.MethodDelete, "~-events.1", nil)
	close(deleted)
	eventually(t, "the sink went unready", func() bool { return r.sink.Ready() != nil })
	if found := r.Do(http.MethodGet, "~-events*/_alias", nil); len(found) > 0 || len(done) > 0 {
		t.Errorf("indices: %v; acknowledged: %v", found, len(done) > 0)
	}
}

func TestOnlyTheFaultyDocumentComesBack(t *testing.T) {
	cluster := et.New(t)
	for name, test := range map[string]struct {
		spoil func(*document.Document)
		// earlierStays is set where the document's own row fails, before anything was replaced.
		earlierStays bool
	}{
		"a fact is rejected":   {func(d *document.Document) { d.Sentences[1].Mentions[0].Place = &document.Place{Lat: 400} }, false},
		"the row is rejected":  {func(d *document.Document) { d.Published = epoch.AddDate(1e9, 0, 0) }, true},
		"the row is too large": {func(d *document.Document) { d.Text += strings.Repeat("long ", 20000) }, true},
	} {
		t.Run(name, func(t *testing.T) {
			registry := prometheus.NewRegistry()
			r := attach(t, cluster, func(o *Options) { o.Registerer = registry })
			r.proxy.set(func(e *exchange) bool { return len(e.body) > 50000 && e.reply(413, nil) })
			earlier, bad, good := r.put("a", "", 1, 4), r.put("a", "", 2, 3), r.put("b", "", 1, 2)
			r.write(earlier)
			test.spoil(bad)
			if acks := r.run(t.Context(), bad, good); len(acks) != 2 || acks[0] == nil || acks[1] != nil {
				t.Fatalf("got the acknowledgements %v", acks)
			}
			if test.earlierStays {
				r.expect(earlier, good)
			} else {
				r.expect(good)
			}
			mended := r.put("a", "", 2, 3)
			r.write(mended)
			r.expect(mended, good)
			err := testutil.GatherAndCompare(registry, strings.NewReader(`
				# HELP factmill_search_documents_total Acknowledged documents: indexed, deleted, outdated or rejected.
				# TYPE factmill_search_documents_total counter
				factmill_search_documents_total{outcome="indexed"} 3
				factmill_search_documents_total{outcome="rejected"} 1
				`), "factmill_search_documents_total")
			if err != nil {
				t.Error(err)
			}
		})
	}
}

func TestBulkSizeCanChange(t *testing.T) {
	r := newRig(t)
	var requests, largest atomic.Int64
	r.proxy.set(func(e *exchange) bool {
		if e.isBulk() {
			requests.Add(1)
			largest.Store(max(largest.Load(), int64(len(e.body))))
		}
		return false
	})
	docs := []*document.Document{r.put("a", "", 1, 5), r.put("b", "", 1, 5), r.put("c", "", 1, 5)}
	r.sink.SetBulk(config.Bulk{Documents: 3, Size: config.MiB, Wait: time.Hour})
	if r.write(docs...); requests.Load() != 2 {
		t.Errorf("three documents took %d requests, want one for their rows and one for their facts", requests.Load())
	}
	largest.Store(0)
	r.sink.SetBulk(config.Bulk{Documents: 3, Size: 4 * config.KiB, Wait: time.Hour})
	if r.write(docs...); largest.Load() > 4096 {
		t.Errorf("a request had %d bytes", largest.Load())
	}
	r.expect(docs...)
}

func TestCredentialsGoOverTLSAndIntoNoError(t *testing.T) {
	cluster := et.New(t)
	secured := newProxy(t, httptest.NewTLSServer)
	caFile := filepath.Join(t.TempDir(), "ca.pem")
	if err := os.WriteFile(caFile, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: secured.Certificate().Raw}), 0o600); err != nil {
		t.Fatal(err)
	}
	for header, set := range map[string]func(*config.Search){
		"ApiKey c2VjcmV0S2V5":    func(s *config.Search) { s.APIKey = config.NewSecret("c2VjcmV0S2V5") },
		"Basic Ym9iOmh1bnRlcjI=": func(s *config.Search) { s.Username, s.Password = "bob", config.NewSecret("hunter2") },
	} {
		var log bytes.Buffer
		secured.set(func(e *exchange) bool { return e.request.Header.Get("Authorization") != header && e.reply(401, nil) })
		r := attach(t, cluster, func(o *Options) {
			o.Search.Addresses, o.Search.CAFile, o.Logger = []string{secured.URL}, caFile, slog.New(slog.NewTextHandler(&log, nil))
			set(&o.Search)
		})
		echo := func(e *exchange) bool {
			_, password, _ := e.request.BasicAuth()
			return e.reply(401, []byte("refused "+e.request.Header.Get("Authorization")+" "+password))
		}
		secured.set(times(2, echo))
		_, err := r.sink.Check(t.Context())
		r.write(r.put("a", "", 1, 1))
		for _, said := range []string{err.Error(), log.String()} {
			if !strings.Contains(said, "401") || strings.Contains(said, strings.Fields(header)[1]) || strings.Contains(said, "hunter2") {
				t.Errorf("want a 401 without the secret, got %s", said)
			}
		}
		r.options.Search.CAFile = ""
		if _, err := must(New(r.options)).Check(t.Context()); err == nil || !strings.Contains(err.Error(), "search.ca_file") {
			t.Errorf("an unknown certificate gave %v", err)
		}
	}
}
