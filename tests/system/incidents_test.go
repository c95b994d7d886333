//go:build servers

package system

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"factmill/deploy/local/servertest"
	"factmill/ingest/kafka"
	"factmill/sinks/alert"
)

// leastKilled is what the fault run's watch asks for. Only the attacks below have such a toll.
const leastKilled = 5

// attack returns the next of three reports on one attack, from three sites and under three keys. The last has a higher toll.
func (tr *traffic) attack() story {
	n, nth := tr.attacks/3, tr.attacks%3
	if tr.attacks++; nth == 0 {
		tr.attackText = fmt.Sprintf("Gunmen killed %%d people in %s on Monday. The mayor, %s, was among the dead.", pick(tr.random, towns...), tr.name())
	}
	id, url := fmt.Sprintf("attack-%d-%d", n, nth), fmt.Sprintf("https://site%d.example/%d", nth, n)
	published := time.Date(2020, 1, 7-7*n, nth, 0, 0, 0, time.UTC).Format(time.RFC3339)
	tr.texts[id+url] = fmt.Sprintf(tr.attackText, leastKilled+2*(nth/2))
	return tr.under(id, fmt.Sprintf(`{"id": %q, "url": %q, "published": %q, "text": %q}`, id, url, published, tr.texts[id+url]))
}

// erasedName is only in the documents that the fault run erases.
const erasedName = "Quarrington"

// toErase returns a fourth report on the last attack, with the highest toll, and one on an incident of its own.
func (tr *traffic) toErase() story {
	record := `{"id": "erased-%d", "author": "leaker", "published": %q, "text": %q}`
	published := time.Date(2020, 1, 7-7*((tr.attacks-1)/3), 9, 0, 0, 0, time.UTC).Format(time.RFC3339)
	fourth := strings.Replace(fmt.Sprintf(tr.attackText, leastKilled+4), "people", "people and Zebulon "+erasedName, 1)
	return tr.under(fmt.Sprint("erased-", tr.made),
		fmt.Sprintf(record, tr.made, published, fourth), fmt.Sprintf(record, tr.made+1, published, "Police arrested Zebulon "+erasedName+" in Riga."))
}

// webhook is a receiver of alerts on loopback.
type webhook struct {
	URL     string
	down    atomic.Bool
	refused atomic.Int32

	mu sync.Mutex
	// taken has the messages by their idempotency keys.
	taken map[string]alert.Message
}

func newWebhook(t *testing.T) *webhook {
	w := &webhook{taken: map[string]alert.Message{}}
	server := httptest.NewServer(http.HandlerFunc(func(reply http.ResponseWriter, r *http.Request) {
		var m alert.Message
		if json.NewDecoder(r.Body).Decode(&m) != nil || w.down.Load() {
			w.refused.Add(1)
			reply.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		w.mu.Lock()
		defer w.mu.Unlock()
		w.taken[r.Header.Get("Idempotency-Key")] = m
	}))
	t.Cleanup(server.Close)
	w.URL = server.URL
	return w
}

// awaitAlerts wants one for the final toll of each incident that the watch picks, and no toll told twice.
func (w *webhook) awaitAlerts(t *testing.T, incidents map[string]servertest.Row) {
	servertest.Eventually(t, func() error {
		w.mu.Lock()
		defer w.mu.Unlock()
		told, seen, owed := map[any]int{}, map[string]bool{}, 0
		for _, m := range w.taken {
			news := fmt.Sprint(m.Incident.ID, " with ", *m.Incident.Killed, " killed")
			if seen[news] {
				t.Fatalf("two alerts tell of %s", news)
			}
			seen[news], told[m.Incident.ID] = true, max(told[m.Incident.ID], *m.Incident.Killed)
		}
		for id, row := range incidents {
			former, _ := row["former_ids"].([]any)
			if killed, _ := row["killed"].(float64); killed >= leastKilled && row["passing"] == false {
				if owed++; !slices.ContainsFunc(append(former, id), func(id any) bool { return told[id] >= int(killed) }) {
					return fmt.Errorf("no alert tells of %s with %v killed", id, killed)
				}
			}
		}
		if t.Logf("%d alerts for the %d incidents that the watch picks", len(w.taken), owed); owed == 0 {
			t.Error("the watch picks no incident")
		}
		return nil
	})
}

func awaitMerged(t *testing.T, indices *servertest.Indices) {
	servertest.Eventually(t, func() error {
		if notes := indices.Rows("documents.1", `{"term": {"sync.state": "pending"}}`); len(notes) > 0 {
			return fmt.Errorf("%d documents wait to be merged", len(notes))
		}
		return nil
	})
}

// checkIncidents wants each report of each document in exactly one incident, no incident without one,
// and one incident for each attack. It returns the incidents.
func checkIncidents(t *testing.T, indices *servertest.Indices) map[string]servertest.Row {
	incidents, reports, events := indices.Rows("incidents", ""), indices.Rows("reports.1", `{"exists": {"field": "incident"}}`), indices.Rows("events", "")
	members, attacks, all := map[any]map[string]bool{}, map[string]map[any]bool{}, 0
	texts := map[string]string{}
	for id, document := range indices.Rows("documents", "") {
		texts[id] = fmt.Sprint(document["text"])
		own, _ := document["incident_reports"].([]any)
		for ordinal, want := range own {
			row := reports[fmt.Sprint(id, "-", ordinal)]
			home := row["incident"]
			if all++; incidents[fmt.Sprint(home)] == nil || fmt.Sprint(row["report"]) != fmt.Sprint(want) {
				t.Errorf("report %d of %v is outdated or in no incident: %v", ordinal, document["id"], row)
			}
			mentions, _ := want.(map[string]any)["events"].([]any)
			for _, event := range mentions {
				if got := events[fmt.Sprint(id, "-", event)]["incident"]; got != home {
					t.Errorf("an event of %v leads to %v, and its report to %v", document["id"], got, home)
				}
			}
			put(members, home, id)
			if name := fmt.Sprint(document["id"]); strings.HasPrefix(name, "attack-") && ordinal == 0 {
				put(attacks, name[:len(name)-len("-0")], home)
			}
		}
	}
	for id, row := range incidents {
		if row["reports"] != float64(len(members[id])) || len(members[id]) == 0 {
			t.Errorf("the incident %s counts %v reports, and has %d", id, row["reports"], len(members[id]))
		}
		evidence, _ := row["evidence"].(map[string]any)
		for field, sentence := range evidence {
			words := strings.TrimSuffix(fmt.Sprint(sentence.(map[string]any)["text"]), "…")
			if !slices.ContainsFunc(slices.Collect(maps.Keys(members[id])), func(member string) bool { return strings.Contains(texts[member], words) }) {
				t.Errorf("the %s of the incident %s rests on %q, which none of its documents says any more", field, id, words)
			}
		}
	}
	for id, row := range indices.Rows("incidents.1", `{"exists": {"field": "merged_into"}}`) {
		if incidents[fmt.Sprint(row["merged_into"])] == nil {
			t.Errorf("the id %s leads to %v, which is no incident", id, row["merged_into"])
		}
	}
	for name, homes := range attacks {
		if len(homes) != 1 {
			t.Errorf("%s is %d incidents", name, len(homes))
		}
	}
	if t.Logf("%d reports make %d incidents, %d of them the attacks", all, len(incidents), len(attacks)); all != len(reports) || len(attacks) == 0 {
		t.Errorf("the documents have %d reports, on %d attacks, and the index of reports has %d", all, len(attacks), len(reports))
	}
	return incidents
}

func put[K, V comparable](sets map[K]map[V]bool, key K, value V) {
	if sets[key] == nil {
		sets[key] = map[V]bool{}
	}
	sets[key][value] = true
}

// checkTopic wants the last value of each key to agree in some fields with the row of that key, and no other key.
func (r *faultRun) checkTopic(topic string, rows map[string]servertest.Row, fields ...string) {
	cluster, err := kafka.NewCluster(r.kafka)
	servertest.Must(r.t, err)
	defer cluster.Close()
	last := map[string][]byte{}
	servertest.Must(r.t, cluster.Unread(r.t.Context(), servertest.Name(), topic, func(m kafka.Stored) error {
		last[string(m.Key)] = m.Value
		return nil
	}))
	maps.DeleteFunc(last, func(_ string, value []byte) bool { return value == nil })
	for key, value := range last {
		var message map[string]any
		servertest.Must(r.t, json.Unmarshal(value, &message))
		if slices.ContainsFunc(fields, func(field string) bool { return fmt.Sprint(message[field]) != fmt.Sprint(rows[key][field]) }) {
			r.t.Errorf("topic %s ends with\n%s\nand the index has\n%v", topic, value, rows[key])
		}
	}
	if len(last) != len(rows) {
		r.t.Errorf("topic %s has %d keys, and the index %d rows", topic, len(last), len(rows))
	}
}

// checkResults is for the disturbed run, once it has caught up and while its replicas still deliver alerts.
func (r *faultRun) checkResults() {
	awaitMerged(r.t, r.indices)
	incidents, documents := checkIncidents(r.t, r.indices), map[string]servertest.Row{}
	r.webhook.awaitAlerts(r.t, incidents)
	for _, row := range r.indices.Rows("documents", "") {
		documents[fmt.Sprint(row["sync"].(map[string]any)["identity"])] = row
	}
	r.checkTopic(r.group+"-documents", documents, "id", "text")
	r.checkTopic(r.group+"-incidents", incidents, "id", "killed", "reports", "summary", "documents", "evidence")
	for id, row := range r.indices.Rows("*", "") {
		if text := fmt.Sprint(row); strings.Contains(text, erasedName) || strings.Contains(text, "erased-") {
			r.t.Errorf("the row %s has something of an erased document: %.600s", id, text)
		}
	}
}

// erase runs `factmill delete` beside the replicas, once their incidents have the documents.
func (r *faultRun) erase(feed func()) {
	r.send(r.traffic.attack(), r.traffic.toErase())
	r.awaitCaughtUp()
	awaitMerged(r.t, r.indices)
	if len(r.indices.Rows("incidents", fmt.Sprintf(`{"match": {"summary": %q}}`, erasedName))) == 0 {
		r.t.Fatal("no incident has the words that are to be erased")
	}
	feed()
	r.replicas[0].run("delete", "--author", "leaker")
}

// refuseAlerts also kills a replica that has tried to deliver one.
func (r *faultRun) refuseAlerts(feed func()) {
	before := r.webhook.refused.Load()
	r.webhook.down.Store(true)
	defer r.webhook.down.Store(false)
	r.send(r.traffic.attack(), r.traffic.attack(), r.traffic.attack())
	servertest.Eventually(r.t, func() error {
		if r.webhook.refused.Load() == before {
			return fmt.Errorf("no alert has come to %s", r.webhook.URL)
		}
		return nil
	})
	r.killOne(feed)
}

func (r *faultRun) block(index string) (unblock func()) {
	set := func(on bool) {
		r.indices.Call(http.MethodPut, r.indices.Prefix+"-"+index+"/_settings", fmt.Sprintf(`{"index.blocks.write": %v}`, on), new(any))
	}
	set(true)
	return func() { set(false) }
}

// blockIncidents needs the documents to be committed while no incident can be written. It leaves a turn half done.
func (r *faultRun) blockIncidents(feed func()) {
	defer r.block("incidents")()
	r.killOne(feed)
	r.awaitCaughtUp()
}

// blockAlerts needs attacks to be merged while no alert can be stored.
func (r *faultRun) blockAlerts(feed func()) {
	defer r.block("alerts")()
	r.send(r.traffic.attack(), r.traffic.attack(), r.traffic.attack())
	r.killOne(feed)
	r.awaitCaughtUp()
	awaitMerged(r.t, r.indices)
}
