//go:build servers

package elastic

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"factmill/document"
	"factmill/incidents"
	"factmill/ingest/selection"
	"factmill/sinks"
	et "factmill/sinks/elastic/elastictest"
)

// listener keeps the last state that it was told of each incident, as a compacted topic does.
type listener struct {
	mu    sync.Mutex
	state map[string]string
	news  map[string]bool
	// deaf makes it postpone all news.
	deaf bool
}

func (m *listener) FollowIncidents(_ context.Context, changes []sinks.IncidentChange) (postponed []sinks.IncidentChange, _ error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, c := range changes {
		if m.state[c.ID] = string(encode(c.Incident)); c.Incident == nil {
			delete(m.state, c.ID)
		}
		if !c.News.IsZero() && m.deaf {
			postponed = append(postponed, c)
		} else if !c.News.IsZero() {
			m.news[c.ID] = true
		}
	}
	return postponed, nil
}

// newsroom is a rig that knows which documents stand.
type newsroom struct {
	*rig
	random   *rand.Rand
	mirror   *listener
	standing map[string]*document.Document
	version  int
}

func newNewsroom(t *testing.T) *newsroom {
	return &newsroom{newRig(t), rand.New(rand.NewPCG(1, 2)), &listener{state: map[string]string{}, news: map[string]bool{}}, map[string]*document.Document{}, 0}
}

func (n *newsroom) shooting() et.Shooting {
	return et.NewShooting(n.random, epoch.AddDate(0, 0, -n.random.IntN(1000)))
}

func (n *newsroom) article(id string, v et.Shooting, killed int) *document.Document {
	n.version++
	d := n.put(id, id, n.version, 0)
	d.Title, d.Site, d.Story, d.Published = "Told by "+id, id[:1]+".example", id, v.Day.Add(time.Duration(n.version)*time.Minute)
	n.standing[id] = v.Tell(d, killed, n.random)
	return d
}

func (n *newsroom) retraction(id string) *document.Document {
	n.version++
	delete(n.standing, id)
	return n.tombstone(id, n.version)
}

func (n *newsroom) merge(docs ...*document.Document) {
	n.t.Helper()
	n.write(docs...)
	m := n.sink.Indices().Merger(n.mirror)
	m.patience = 0
	if err := m.Drain(n.t.Context()); err != nil {
		n.t.Fatal(err)
	}
}

// mergeApart keeps the merger from finding candidates, so that it starts an incident that is there already.
func (n *newsroom) mergeApart(docs ...*document.Document) {
	n.proxy.set(func(e *exchange) bool {
		return e.reply(e.forward(bytes.ReplaceAll(e.body, []byte(`{"sync.keys":"`), []byte(`{"id":"`))))
	})
	n.merge(docs...)
	n.proxy.set(nil)
}

// expectIncidents checks how the documents are grouped, and all that must hold
// between the indices and the follower. It returns each document's main incident.
func (n *newsroom) expectIncidents(groups ...string) (homes map[string]string) {
	n.t.Helper()
	homes, members := map[string]string{}, map[string][]incidents.Report{}
	for id, row := range n.Find("~-events", nil) {
		name, incident := row["id"].(string), fmt.Sprint(row["incident"])
		if strings.HasSuffix(id, "-0") {
			homes[name], members[incident] = incident, append(members[incident], incidents.ReportsOf(n.standing[name])[0])
		} else if first := n.Do(http.MethodGet, "~-events/_doc/"+strings.TrimSuffix(id, "1")+"0", nil); et.At(first, "_source", "incident") != incident {
			n.t.Errorf("the events of %s lead to different incidents", name)
		}
	}
	var got []string
	rows := n.Find("~-incidents", nil)
	for id, reports := range members {
		var names []string
		for _, r := range reports {
			names = append(names, r.DocumentID)
		}
		got = append(got, strings.Join(slices.Sorted(slices.Values(names)), " "))
		var row incidentRow
		if err := json.Unmarshal(encode(rows[id]), &row); err != nil {
			n.t.Fatal(err)
		}
		stored, want := row.incident(), incidents.Fold(id, reports)
		want.FormerIDs = stored.FormerIDs
		if told := n.mirror.state[id]; told != string(encode(stored)) {
			n.t.Errorf("the follower has\n%s\nand the index\n%s", told, encode(stored))
		}
		if len(reports) > wholeSample {
			stored.Documents, want.Documents = nil, nil
		}
		if !bytes.Equal(encode(stored), encode(want)) {
			n.t.Errorf("the index has\n%s\nwant\n%s", encode(stored), encode(want))
		}
	}
	if slices.Sort(got); !slices.Equal(got, groups) || len(rows) != len(groups) || len(n.mirror.state) != len(groups) {
		n.t.Fatalf("the events are grouped as %q, with %d rows and %d told: want %q", got, len(rows), len(n.mirror.state), groups)
	}
	for id, row := range n.Find("~-incidents.*.write", object{"exists": object{"field": "merged_into"}}) {
		if former, _ := rows[row["merged_into"].(string)]["former_ids"].([]any); !slices.Contains(former, any(id)) {
			n.t.Errorf("%s leads to %s, which has the former ids %v", id, row["merged_into"], former)
		}
	}
	if left := n.Find("~-documents.*.write", term("sync.state", pending)); len(left) > 0 {
		n.t.Errorf("notes are left: %v", left)
	}
	return homes
}

func (n *newsroom) expectNoTrace(words string) {
	n.t.Helper()
	for id, row := range n.Find("~-*", nil) {
		if bytes.Contains(encode(row), []byte(words)) {
			n.t.Errorf("the row %s still has %q", id, words)
		}
	}
}

func TestAnIncidentFollowsItsDocuments(t *testing.T) {
	t.Parallel()
	n := newNewsroom(t)
	first, second := n.shooting(), n.shooting()
	n.merge(n.article("a1", first, 3), n.article("b1", second, 1))
	ids := n.expectIncidents("a1", "b1")
	row := n.Find("~-incidents", nil)[ids["a1"]]
	if row["town"] != first.Place.Town || row["@timestamp"] != first.Day.Format(time.RFC3339) || row["killed"] != 3.0 || !n.mirror.news[ids["a1"]] {
		t.Errorf("the row is %v, and its being news %v", row, n.mirror.news)
	}

	moved := second
	moved.Day = moved.Day.AddDate(0, 0, 1)
	n.merge(n.article("a2", first, 4), n.article("c3", first, 5), n.article("b1", moved, 2))
	if now := n.expectIncidents("a1 a2 c3", "b1"); now["a1"] != ids["a1"] || now["b1"] != ids["b1"] {
		t.Errorf("new reports and a corrected date changed the ids from %v to %v", ids, now)
	}

	n.merge(n.retraction("a1"), n.article("c3", n.shooting(), 1))
	if now := n.expectIncidents("a2", "b1", "c3"); now["a2"] != ids["a1"] {
		t.Errorf("the id went with its first report: %v", now)
	}
	n.expectNoTrace("Told by a1")

	delete(n.standing, "b1")
	if err := n.sink.Indices().Erase(t.Context(), selection.Selection{IDs: []string{"b1"}}, func(Match) {}); err != nil {
		t.Fatal(err)
	}
	n.merge()
	n.expectIncidents("a2", "c3")
	n.expectNoTrace(second.Place.Town)
}

func TestADocumentMayGoBeforeItIsMerged(t *testing.T) {
	t.Parallel()
	n := newNewsroom(t)
	n.write(n.article("a1", n.shooting(), 2))
	n.merge(n.retraction("a1"))
	n.merge(n.article("b1", n.shooting(), 2))
	n.expectIncidents("b1")
}

func TestMergingGoesOnWhileItsFollowerPostponesNews(t *testing.T) {
	t.Parallel()
	n := newNewsroom(t)
	v := n.shooting()
	n.merge(n.article("a1", v, 2), n.article("a2", v, 2))
	clear(n.mirror.news)
	n.mirror.deaf = true
	n.mergeApart(n.article("b1", v, 5))
	n.merge(n.article("x1", n.shooting(), 1), n.article("y1", n.shooting(), 1))
	n.sink.indices.quiet = true
	n.merge(n.article("c1", v, 5), n.retraction("x1"))
	homes := n.expectIncidents("a1 a2 b1 c1", "y1")
	n.expectNoTrace("Told by x1")

	n.mirror.deaf = false
	eventually(t, "the news came again", func() bool {
		n.merge()
		return len(n.mirror.news) > 0
	})
	if want := map[string]bool{homes["a1"]: true, homes["y1"]: true}; !maps.Equal(n.mirror.news, want) {
		t.Errorf("the news is %v, want %v", n.mirror.news, want)
	}
	n.expectNoTrace("postponed")
}

func TestAnIDThatGoesAwaySaysWhereItWent(t *testing.T) {
	t.Parallel()
	n := newNewsroom(t)
	v := n.shooting()
	n.merge(n.article("a1", v, 2), n.article("a2", v, 2))
	n.mergeApart(n.article("b1", v, 2))
	before := n.expectIncidents("a1 a2", "b1")
	n.merge(n.article("c1", v, 2))
	n.expectIncidents("a1 a2 b1 c1")
	if found, _, err := n.sink.Indices().Incident(t.Context(), before["b1"]); err != nil || found.ID != before["a1"] || !strings.Contains(n.mirror.state[found.ID], before["b1"]) {
		t.Errorf("%s leads to %q, want %s: %v", before["b1"], found.ID, before["a1"], err)
	}

	// A large incident absorbs that one in turn, and is read only in part.
	var flood []*document.Document
	for i := range 2*wholeSample + 5 {
		flood = append(flood, n.article(fmt.Sprint("defg"[i%4:][:1], i), v, 2+i/40))
	}
	n.mergeApart(flood...)
	n.merge(n.article("h1", v, 4))
	all := slices.Sorted(maps.Keys(n.standing))
	home := n.expectIncidents(strings.Join(all, " "))["a1"]
	if row := n.Do(http.MethodGet, "~-incidents/_doc/"+before["b1"], nil); home == before["a1"] || et.At(row, "_source", "merged_into") != home {
		t.Errorf("the incident is %s now, and the id that went first has %v", home, row)
	}

	var retractions []*document.Document
	for _, id := range all {
		retractions = append(retractions, n.retraction(id))
	}
	n.merge(retractions...)
	n.expectIncidents()
	n.expectNoTrace(home)
}

// A merger that stops for good is one that never wakes, so this covers crashes too.
func TestAMergerMayFreezeAtAnyStepWhileAnotherGoesOn(t *testing.T) {
	t.Parallel()
	n := newNewsroom(t)
	n.merge()
	slow := attach(t, n.Cluster)
	for step := int32(1); ; step++ {
		v, other := n.shooting(), n.shooting()
		n.merge(n.article("a1", v, 2), n.article("x1", other, 1))
		n.mergeApart(n.article("b1", v, 2))
		n.write(n.article("c1", v, 3), n.retraction("x1"))

		var requests atomic.Int32
		frozen, thaw, ended := make(chan struct{}), make(chan struct{}), make(chan error, 1)
		slow.proxy.set(func(e *exchange) bool {
			if (e.isBulk() || strings.HasSuffix(e.request.URL.Path, "_msearch")) && requests.Add(1) == step {
				close(frozen)
				<-thaw
			}
			return false
		})
		go func() { ended <- slow.sink.Indices().Merger(n.mirror).Drain(t.Context()) }()
		select {
		case <-frozen:
		case err := <-ended:
			if err != nil || step < 8 {
				t.Fatalf("the merger ended before step %d: %v", step, err)
			}
			return
		}
		n.merge()
		n.expectIncidents("a1 b1 c1")
		n.merge(n.retraction("c1"), n.retraction("a1"), n.article("b1", v, 7))
		close(thaw)
		if err := <-ended; err != nil {
			t.Fatal(err)
		}
		n.expectIncidents("b1")
		n.expectNoTrace("Told by c1")
		n.merge(n.retraction("b1"))
	}
}

func TestDocumentsDoNotWaitForTheMerging(t *testing.T) {
	t.Parallel()
	n := newNewsroom(t)
	v, m := n.shooting(), n.sink.Indices().Merger(n.mirror)
	n.proxy.set(func(e *exchange) bool {
		return e.request.Method == http.MethodPut && e.refuse(http.StatusForbidden, "security_exception")
	})
	n.write(n.article("a1", v, 2))
	if _, err := n.sink.CheckIncidents(t.Context()); err == nil || !strings.Contains(err.Error(), "grant read, write and manage on "+n.Search.Prefix) {
		t.Errorf("without the privilege, the check says: %v", err)
	}
	if err := m.Drain(t.Context()); err != nil {
		t.Errorf("a job with an end fails without the privilege: %v", err)
	}
	n.proxy.set(nil)
	expectCheck := func(want string) {
		t.Helper()
		if found, err := n.sink.CheckIncidents(t.Context()); !strings.Contains(fmt.Sprint(found, err), want) {
			t.Errorf("the check says %q, %v: want %q", found, err, want)
		}
	}
	expectCheck("will be created")
	n.merge()
	expectCheck("takes writes<nil>")

	n.Do(http.MethodPut, "~-incidents/_settings", object{"index.blocks.write": true})
	n.write(n.article("a2", v, 3))
	if err := m.Drain(t.Context()); err == nil || n.sink.Ready() != nil {
		t.Errorf("under a block, merging gives %v and the sink %v", err, n.sink.Ready())
	}
	n.write(n.article("a3", v, 4))
	n.Do(http.MethodPut, "~-incidents/_settings", object{"index.blocks.write": false})
	n.merge()
	n.expectIncidents("a1 a2 a3")

	n.Do(http.MethodDelete, "~-incidents.1", nil)
	n.write(n.article("a4", v, 4))
	expectCheck("was deleted")
	must(n.sink.Indices().Setup(t.Context()))
	clear(n.mirror.state)
	n.merge(slices.Collect(maps.Values(n.standing))...)
	n.expectIncidents("a1 a2 a3 a4")
}

func TestIncidentsKeepTheirIDsInANewGeneration(t *testing.T) {
	t.Parallel()
	n := newNewsroom(t)
	v, onlyOld, onlyNew := n.shooting(), n.shooting(), n.shooting()
	first, second := n.article("a1", v, 2), n.article("a2", v, 3)
	n.merge(second)
	n.merge(first, n.article("b1", onlyOld, 1))
	before := n.expectIncidents("a1 a2", "b1")

	backfill := attach(t, n.Cluster, func(o *Options) { o.Search.Generation, o.Quiet = "2", true })
	backfill.write(first, second, n.article("c1", onlyNew, 1))
	if err := backfill.sink.Indices().Merger(n.mirror).Drain(t.Context()); err != nil || len(n.mirror.state) != 2 {
		t.Fatalf("a backfill told of %d incidents: %v", len(n.mirror.state), err)
	}
	must(n.sink.Indices().Promote(t.Context(), Promotion{Generation: "2", Follower: n.mirror}))
	after := n.expectIncidents("a1 a2", "b1", "c1")
	if after["a1"] != before["a1"] || after["b1"] != before["b1"] || n.mirror.news[after["c1"]] {
		t.Errorf("the ids were %v and are %v, and the news %v", before, after, n.mirror.news)
	}
	must(n.sink.Indices().Promote(t.Context(), Promotion{Generation: "1", DropMissing: true, Follower: n.mirror}))
	n.expectIncidents("a1 a2", "b1")
}
