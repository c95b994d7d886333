//go:build servers

package elastic

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"factmill/document"
	"factmill/ingest/selection"
	et "factmill/sinks/elastic/elastictest"
)

func into(name string) func(*Options) { return func(o *Options) { o.Search.Generation = name } }

func (r *rig) indices() *Indices { return must(Open(r.options)) }

func (r *rig) erase(s selection.Selection) (ids []string) {
	r.t.Helper()
	if err := r.indices().Erase(r.t.Context(), s, func(m Match) { ids = append(ids, m.ID) }); err != nil {
		r.t.Fatal(err)
	}
	slices.Sort(ids)
	return ids
}

func expectError(t *testing.T, err error, says string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), says) {
		t.Errorf("got %v, want an error that says %q", err, says)
	}
}

func TestMappingsAreCheckedBeforeConsuming(t *testing.T) {
	cluster := et.New(t)
	fresh := must(New(Options{Search: cluster.Search}))
	if said := must(fresh.Check(t.Context())); !strings.Contains(said, "yet to be created") || fresh.Ready() == nil {
		t.Errorf("before any index, Check says %q and Ready %v", said, fresh.Ready())
	}
	r := attach(t, cluster)
	if said := must(r.sink.Check(t.Context())); !strings.Contains(said, "fits the model") || len(r.Find("~-*", nil)) > 0 {
		t.Errorf("Check says %q and left the rows %v", said, r.Find("~-*", nil))
	}
	if status, _ := r.Try(http.MethodPost, "~-events/_doc", object{"stray": 1}); status != http.StatusBadRequest {
		t.Errorf("an unknown field got the status %d", status)
	}

	wider := r.options
	wider.Schema = document.Schema{Events: []document.EventType{{Name: "Hack", Roles: []string{"Time-Within", "a.b", "type"}}}}
	sink := must(New(wider))
	if said := must(sink.Check(t.Context())); !strings.Contains(said, "roles.Time-Within, roles.a_b, roles.type") {
		t.Errorf("with new roles, Check says %q", said)
	}
	if err := sink.Prepare(t.Context()); err != nil || !strings.Contains(must(sink.Check(t.Context())), "fits the model") {
		t.Errorf("the new roles were not added: %v", err)
	}

	r.Do(http.MethodPut, "~-events.1/_mapping", object{"properties": object{"roles.price": longField}})
	wider.Schema.Events[0].Roles = []string{"price"}
	expectError(t, must(New(wider)).Prepare(t.Context()), "maps roles.price as long, not keyword")
	r.Do(http.MethodPut, "~-events.1/_mapping", object{"dynamic": true})
	expectError(t, r.sink.Prepare(t.Context()), "strict")
	r.Do(http.MethodPut, "~-documents.1/_mapping", object{"_meta": object{"factmill_format": format + 1}})
	expectError(t, r.sink.Prepare(t.Context()), "has format 3")
	r.Do(http.MethodDelete, "~-documents.1", nil)
	expectError(t, r.sink.Prepare(t.Context()), "was deleted")
}

func TestSetupInstallsTemplatesAndCanBeRepeated(t *testing.T) {
	cluster := et.New(t)
	x := must(Open(Options{Search: cluster.Search, Schema: et.Schema}))
	for range 2 {
		if name := must(x.Setup(t.Context())); name != firstGeneration {
			t.Errorf("set up the generation %q", name)
		}
	}
	made := cluster.Do(http.MethodPost, "_index_template/_simulate_index/~-events.9", nil)
	if got := et.At(made, "template", "mappings", "properties", "roles", "properties", "victim", "type"); got != "keyword" {
		t.Errorf("the template maps roles.victim as %v", got)
	}
}

func TestErase(t *testing.T) {
	r := newRig(t)
	by := func(id, author, site string, year int) *document.Document {
		d := r.put(id, "", 1, 2)
		d.Author, d.Site, d.Published = author, site, time.Date(year, 6, 1, 0, 0, 0, 0, time.UTC)
		return d
	}
	docs := []*document.Document{
		by("a", "kim", "one.example", 2020), by("b", "kim", "two.example", 2020), by("c", "lee", "two.example", 2020),
		by("d", "lee", "three.example", 2001), by("e*", "max", "three.example", 2020), by("ee", "max", "three.example", 2020),
	}
	r.write(docs...)

	found := 0
	if err := r.indices().Find(t.Context(), selection.Selection{Authors: []string{"kim"}}, func(Match) { found++ }); err != nil || found != 2 {
		t.Errorf("the dry run found %d: %v", found, err)
	}
	for _, nothing := range []selection.Selection{{}, {Topics: []string{r.topic}}, {Authors: []string{""}}} {
		expectError(t, r.indices().Erase(t.Context(), nothing, func(Match) {}), "nothing")
	}
	r.expect(docs...)

	ctx, crash := context.WithCancel(t.Context())
	r.proxy.set(onFacts(func(e *exchange) bool { crash(); return e.reply(503, nil) }))
	expectError(t, r.indices().Erase(ctx, selection.Selection{Authors: []string{"kim"}}, func(Match) {}), "canceled")
	r.proxy.set(nil)

	for _, step := range []struct {
		selection selection.Selection
		want      string
	}{
		{selection.Selection{IDs: []string{"a"}, Topics: []string{"another"}}, ""},
		{selection.Selection{Authors: []string{"kim"}, Sites: []string{"WWW.One.example"}}, "a"},
		{selection.Selection{Sites: []string{"https://two.example/"}}, "b c"},
		{selection.Selection{Before: epoch}, "d"},
		{selection.Selection{IDs: []string{"e*"}}, "e*"},
	} {
		if got := strings.Join(r.erase(step.selection), " "); got != step.want {
			t.Errorf("%+v erased %q, want %q", step.selection, got, step.want)
		}
	}
	r.expect(docs[5])
	r.write(append(docs, r.put("a", "", 2, 1))...)
	r.expect(docs[5])
}

func TestPromotion(t *testing.T) {
	old := newRig(t)
	put := old.put
	expired, kept, edited := put("expired", "", 1, 3), put("kept", "", 1, 2), put("edited", "", 2, 1)
	old.write(expired, kept, edited, put("erased", "", 1, 2), put("buried", "k", 1, 2), put("later", "", 1, 2))
	old.erase(selection.Selection{IDs: []string{"erased"}})

	// The new model has other roles, and its backfill knows of no deletion and misses an edit.
	next := attach(t, old.Cluster, into("next"), func(o *Options) { o.Schema, o.Topics = document.Schema{}, nil })
	redone := put("kept", "", 1, 4)
	backfill := []*document.Document{redone, put("edited", "", 1, 5), put("erased", "", 1, 2), put("buried", "k", 1, 2), put("unseen", "k", 1, 1), put("later", "", 1, 2)}
	for _, d := range backfill {
		for _, s := range d.Sentences {
			s.Events[0].Arguments = nil
		}
	}
	next.write(backfill...)
	old.write(old.tombstone("k", 2))
	if got := old.erase(selection.Selection{IDs: []string{"later"}}); len(got) != 1 || len(old.Find("~-*", term("id", "later"))) > 0 {
		t.Errorf("erasing from both generations reported %v and left %v", got, old.Find("~-*", term("id", "later")))
	}
	old.expect(expired, kept, edited)

	// The first attempt dies while it copies facts. In the second, the service writes just before the swap.
	admin := attach(t, old.Cluster)
	ctx, crash := context.WithCancel(t.Context())
	admin.proxy.set(onFacts(func(e *exchange) bool {
		if !strings.Contains(string(e.body), "expired") {
			return false
		}
		crash()
		return e.reply(503, nil)
	}))
	_, err := admin.indices().Promote(ctx, Promotion{Generation: "next"})
	expectError(t, err, "canceled")
	old.expect(expired, kept, edited)
	fresh := put("fresh", "", 1, 2)
	admin.proxy.set(func(e *exchange) bool {
		if e.request.URL.Path == "/_aliases" {
			old.run(t.Context(), fresh)
		}
		return false
	})
	if got := must(admin.indices().Promote(t.Context(), Promotion{Generation: "next"})); got.From != "1" || got.Copied != 3 || got.Missing != 0 {
		t.Errorf("got %+v", got)
	}
	old.expect(expired, redone, edited, fresh)
	if rows := old.Find("~-events", term("roles.victim", "Person2")); len(rows) != 1 {
		t.Errorf("the copied role is found in %d rows, want 1", len(rows))
	}

	// The service follows the swap, and a rollback takes deletions along.
	after := put("after", "", 1, 1)
	old.write(after, old.remove("fresh", 2), put("erased", "", 1, 2))
	old.expect(expired, redone, edited, after)
	if got := must(old.indices().Promote(t.Context(), Promotion{Generation: "1", DropMissing: true})); got.Missing != 1 || got.Deletions != 2 {
		t.Errorf("got %+v", got)
	}
	old.expect(expired, kept, edited)

	list := must(old.indices().Generations(t.Context()))
	if len(list) != 2 || !list[0].Live || list[0].Documents != 3 || list[1].Live || list[1].Documents != 4 || list[1].Bytes == 0 {
		t.Errorf("got %+v", list)
	}
	expectError(t, old.indices().Drop(t.Context(), "1"), "is live")
	expectError(t, old.indices().Drop(t.Context(), "*"), "generations there: 1, next")
	if err := old.indices().Drop(t.Context(), "next"); err != nil || len(must(old.indices().Generations(t.Context()))) != 1 {
		t.Errorf("the generation was not dropped: %v", err)
	}
}

func TestAWriteDuringTheSwapEndsUpLive(t *testing.T) {
	r := newRig(t)
	next := attach(t, r.Cluster, into("2"))
	var promoted Promoted
	r.proxy.set(times(1, onFacts(func(e *exchange) bool {
		promoted = must(next.indices().Promote(t.Context(), Promotion{Generation: "2"}))
		return e.reply(e.forward(e.body))
	})))
	d := r.put("a", "", 1, 3)
	r.write(d)
	r.expect(d)
	if promoted.From != firstGeneration {
		t.Errorf("the promotion gave %+v", promoted)
	}

	// A replica that lost its partition claims a finished document once more, and dies.
	only := r.put("b", "", 1, 2)
	r.write(only)
	ctx, crash := context.WithCancel(t.Context())
	r.proxy.set(onFacts(func(e *exchange) bool { crash(); return e.reply(503, nil) }))
	r.run(ctx, only)
	r.proxy.set(nil)
	must(r.indices().Promote(t.Context(), Promotion{Generation: firstGeneration}))
	r.expect(d, only)
}
