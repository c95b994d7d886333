//go:build servers

package alert

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"factmill/config"
	"factmill/deploy/local/servertest"
	"factmill/incidents"
	"factmill/sinks/elastic"
)

const secret = "s3cret-token"

// rig is a receiver, an alerts index, and incidents that the test stores itself.
type rig struct {
	t       *testing.T
	indices *servertest.Indices
	watches config.Watches
	status  atomic.Int32
	stored  sync.Map

	mu sync.Mutex
	// keys has those of all requests, and taken describes the ones that succeeded.
	keys, taken []string
}

func newRig(t *testing.T) *rig {
	t.Parallel()
	r := &rig{t: t, indices: servertest.NewIndices(t, servertest.Search)}
	r.status.Store(http.StatusOK)
	receiver := httptest.NewServer(r)
	t.Cleanup(receiver.Close)
	r.watches = config.Watches{{Name: "deadly", MinKilled: 3, URL: config.NewSecret(receiver.URL + "/" + secret)}}
	return r
}

func (r *rig) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	var m Message
	if err := json.NewDecoder(request.Body).Decode(&m); err != nil || m.ID != request.Header.Get("Idempotency-Key") || request.URL.Path != "/"+secret {
		r.t.Errorf("%s got %+v, %v", request.URL, m, err)
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	status := int(r.status.Load())
	if r.keys = append(r.keys, m.ID); status == http.StatusOK {
		r.taken = append(r.taken, fmt.Sprint(m.Incident.ID, " ", m.Reason, " ", *m.Incident.Killed))
	}
	w.Header().Set("Location", "/elsewhere")
	http.Error(w, request.URL.Path, status)
}

func (r *rig) replica() *Alerts {
	search := config.Default().Search
	search.Addresses, search.Prefix = []string{servertest.Search}, r.indices.Prefix
	indices, err := elastic.Open(elastic.Options{Search: search})
	servertest.Must(r.t, err)
	return New(indices.Alerts(), func(_ context.Context, id string) (incidents.Incident, bool, error) {
		value, found := r.stored.Load(id)
		incident, _ := value.(incidents.Incident)
		return incident, found, nil
	}, r.watches, nil)
}

func (r *rig) observe(i incidents.Incident, absorbed ...string) {
	for _, id := range append(absorbed, i.ID) {
		r.stored.Store(id, i)
	}
	if unfinished := r.replica().Observe(r.t.Context(), []Change{{Incident: i, Absorbed: absorbed}}); len(unfinished) > 0 {
		r.t.Errorf("the alert for %s is not stored", i.ID)
	}
}

func (r *rig) run(a *Alerts) {
	var running sync.WaitGroup
	running.Go(func() { a.Run(r.t.Context()) })
	r.t.Cleanup(running.Wait)
}

// expect delivers until nothing is pending, and checks what the receiver took meanwhile.
func (r *rig) expect(want ...string) {
	r.t.Helper()
	servertest.Eventually(r.t, func() error {
		servertest.Must(r.t, r.replica().Flush(r.t.Context()))
		if pending := r.indices.Rows("alerts", `{"bool": {"filter": {"exists": {"field": "pending.key"}}, "must_not": {"term": {"pending.missed": true}}}}`); len(pending) > 0 {
			return fmt.Errorf("still pending: %v", pending)
		}
		return nil
	})
	r.mu.Lock()
	defer r.mu.Unlock()
	if slices.Sort(r.taken); !slices.Equal(r.taken, want) {
		r.t.Errorf("the receiver took %q, want %q", r.taken, want)
	}
	r.taken = nil
}

func TestReplicasSendEachAlertOnce(t *testing.T) {
	r := newRig(t)
	var replicas sync.WaitGroup
	for range 3 {
		r.run(r.replica())
		replicas.Go(func() {
			for _, id := range []string{"a", "b", "c", "d"} {
				r.observe(bombing(id, 5))
			}
		})
	}
	replicas.Wait()
	r.expect("a matched 5", "b matched 5", "c matched 5", "d matched 5")
	r.observe(bombing("a", 5))
	r.observe(bombing("b", 8))
	r.expect("b toll_rose 8")
	if said, err := r.replica().store.Check(t.Context()); err != nil || !strings.Contains(said, "takes writes") || len(r.indices.Rows("alerts", `{"exists": {"field": "sources"}}`)) != 4 {
		t.Errorf("the check says %q, %v", said, err)
	}
}

func TestWhatWasSentLongBeforeAWatchBeganIsNoNews(t *testing.T) {
	r, now := newRig(t), time.Now()
	r.watches[0].MaxAge = 30 * 24 * time.Hour
	first := r.replica()
	first.starts.Store("deadly", &start{seen: now.Add(-72 * time.Hour)})
	servertest.Must(t, first.Flush(t.Context()))
	var changes []Change
	for id, hours := range map[string][2]time.Duration{"backlog": {75, 75}, "outage": {60, 60}, "late": {0, 200}, "archive": {0, 2000}} {
		c := Change{Incident: bombing(id, 5), Sent: now.Add(-hours[0] * time.Hour)}
		c.Incident.LastReported = now.Add(-hours[1] * time.Hour)
		r.stored.Store(id, c.Incident)
		changes = append(changes, c)
	}
	r.replica().Observe(t.Context(), changes)
	r.expect("late matched 5", "outage matched 5")
}

func TestChangesComeBackWhileTheirAlertsCannotBeStored(t *testing.T) {
	r := newRig(t)
	r.expect()
	r.indices.Call(http.MethodPut, r.indices.Prefix+"-alerts/_settings", `{"index.blocks.write": true}`, new(any))
	changes := []Change{{Incident: bombing("a", 5)}, {Incident: bombing("b", 1)}, {Incident: bombing("c", 5)}}
	if got := r.replica().Observe(t.Context(), changes); !slices.Equal(got, []int{0, 2}) {
		t.Errorf("the unfinished ones are %v", got)
	}
	if _, err := r.replica().store.Check(t.Context()); err == nil {
		t.Error("the check finds no fault")
	}
}

func TestIncidentsThatUniteOrChangeTheirIDsAreNotToldAgain(t *testing.T) {
	r := newRig(t)
	r.observe(bombing("a", 5))
	r.expect("a matched 5")
	r.observe(bombing("b", 5))
	r.observe(bombing("b", 5), "a")
	r.expect()

	edited := bombing("b", 5)
	edited.ID = "edited"
	r.stored.Delete("b")
	r.observe(edited)
	r.expect()

	// The replica that united these died before it could say so.
	r.observe(bombing("c", 4))
	r.observe(bombing("d", 4))
	r.stored.Store("c", bombing("d", 4))
	r.expect("d matched 4")
}

func TestAnAlertOutlastsItsReceiverAndKeepsNoWords(t *testing.T) {
	r := newRig(t)
	r.observe(bombing("a", 5))
	for _, status := range []int{http.StatusTemporaryRedirect, http.StatusServiceUnavailable} {
		r.status.Store(int32(status))
		servertest.Eventually(t, func() error {
			if said := fmt.Sprint(r.replica().Flush(t.Context())); !strings.Contains(said, fmt.Sprint(status)) || strings.Contains(said, secret) {
				return fmt.Errorf("the error is %q", said)
			}
			return nil
		})
	}
	r.observe(bombing("erased", 9))
	r.observe(bombing("corrected", 9))
	if rows := fmt.Sprint(r.indices.Rows("alerts", "")); strings.Contains(rows, "Blast") || strings.Contains(rows, "example") || strings.Contains(rows, secret) {
		t.Errorf("the index holds %s", rows)
	}
	r.stored.Delete("erased")
	r.stored.Store("corrected", bombing("corrected", 4))
	r.status.Store(http.StatusOK)
	r.expect("a matched 5", "corrected matched 4")
	if len(r.keys) != 4 || len(slices.Compact(slices.Sorted(slices.Values(r.keys)))) != 2 {
		t.Errorf("the keys were %q", r.keys)
	}
}

func TestAReceiverThatIsDownHoldsUpNoOtherAndStaysSecret(t *testing.T) {
	r := newRig(t)
	down := httptest.NewServer(nil)
	down.Close()
	r.watches = append(config.Watches{{Name: "down", URL: config.NewSecret(down.URL + "/" + secret)}}, r.watches...)
	r.observe(bombing("a", 5))
	said := fmt.Sprint(r.replica().Flush(t.Context()))
	if !strings.Contains(said, "connection refused") || strings.Contains(said, secret) || strings.Contains(said, "127.0.0.1") || len(r.taken) != 1 {
		t.Errorf("the error is %q, and the other receiver took %q", said, r.taken)
	}
	r.watches[0].URL = r.watches[1].URL
	r.expect("a matched 5", "a matched 5")
}
