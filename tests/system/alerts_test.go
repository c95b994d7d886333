//go:build servers

package system

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"factmill/deploy/local/servertest"
	"factmill/sinks/alert"
)

// receiver is a webhook that keeps the reason and toll of each alert, once for each key.
type receiver struct {
	mu      sync.Mutex
	down    bool
	refused int
	keys    []string
	alerts  []string
}

func (r *receiver) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	r.mu.Lock()
	defer r.mu.Unlock()
	var m alert.Message
	if json.NewDecoder(request.Body).Decode(&m) != nil || r.down {
		r.refused++
		w.WriteHeader(http.StatusServiceUnavailable)
	} else if !slices.Contains(r.keys, m.ID) {
		r.keys, r.alerts = append(r.keys, m.ID), append(r.alerts, fmt.Sprint(m.Reason, " ", *m.Incident.Killed))
	}
}

func (r *receiver) await(t *testing.T, holds func() bool) {
	t.Helper()
	servertest.Eventually(t, func() error {
		r.mu.Lock()
		defer r.mu.Unlock()
		if !holds() {
			return fmt.Errorf("the receiver took %q and refused %d", r.alerts, r.refused)
		}
		return nil
	})
}

func TestAWatchAlertsOnLiveNewsOnly(t *testing.T) {
	broker, indices := servertest.NewKafka(t, servertest.Broker), servertest.NewIndices(t, servertest.Search)
	news, hook := broker.Topic(1), &receiver{}
	server := httptest.NewServer(hook)
	defer server.Close()
	config := fmt.Sprintf(`
kafka: {brokers: [%q], group: %s, dead_letter_topic: %s, session_timeout: 6s, start: latest}
topics: [%s]
search: {addresses: [%q], prefix: %s}
causalgf: {starter: false}
adapt: {enabled: false}
`, servertest.Broker, servertest.Name(), broker.Reserve(), news, servertest.Search, indices.Prefix)
	watched := config + fmt.Sprintf("watches: [{name: Attacks, types: attack, min_killed: 3, url: %q}]\n", server.URL+"/hunter2")
	factmill := newProgram(t, watched)
	report := func(id, town string, hour, killed int) string {
		return fmt.Sprintf(`{"id": %q, "url": "https://%[1]s.example/1", "published": "2026-03-04T%02[3]d:00:00Z", "text": "A bomb killed %[4]d people at a market in %[2]s on Tuesday."}`,
			id, town, hour, killed)
	}
	factmill.run("feed", news, save(t, report("old", "Lagos", 1, 20)))
	factmill.run("run", "--since", "2020-01-01", "--until-end", "--listen", "127.0.0.1:0")
	factmill.run("reanalyse")
	if got := factmill.run("watches", "test"); !strings.Contains(got, "20 killed") || !strings.Contains(got, "Attacks: 1 alert would") {
		t.Errorf("the test on the index printed\n%s", got)
	}

	factmill.configure(config)
	service := factmill.startReplica()
	service.await("/readyz")
	factmill.configure(watched)
	hook.await(t, func() bool { hook.down = true; return strings.Contains(service.logged(), "reloaded the config") })
	reports := []string{report("a", "Quetta", 2, 5), report("b", "Quetta", 3, 5), report("c", "Quetta", 4, 8)}
	factmill.run("feed", news, save(t, reports[:2]...))
	hook.await(t, func() bool { return hook.refused > 0 && strings.Contains(service.logged(), "503") })
	service.terminate()
	hook.await(t, func() bool { hook.down = false; return true })
	service.start()
	hook.await(t, func() bool { return len(hook.alerts) > 0 })
	service.terminate()

	factmill.run("feed", news, save(t, reports[2]))
	factmill.run("run", "--until-end", "--listen", "127.0.0.1:0")
	if want := []string{"matched 5", "toll_rose 8"}; !slices.Equal(hook.alerts, want) {
		t.Errorf("the receiver took %q, want %q", hook.alerts, want)
	}
	if got := factmill.run("watches", "test", save(t, append(reports, report("d", "Lagos", 5, 9), `{"url": "https://d.example/1", "deleted": true}`)...)); !strings.Contains(got, "the toll has risen") || !strings.Contains(got, "Attacks: 2 alerts would") {
		t.Errorf("the test on a file printed\n%s", got)
	}
	if shown := factmill.run("config") + factmill.run("check") + service.logged(); strings.Contains(shown, "hunter2") || !strings.Contains(shown, "-alerts takes writes") {
		t.Errorf("the program printed\n%s", shown)
	}
}
