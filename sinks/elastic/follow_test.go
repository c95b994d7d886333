//go:build servers

package elastic

import (
	"context"
	"maps"
	"testing"

	"factmill/document"
	"factmill/ingest/selection"
	"factmill/sinks"
	et "factmill/sinks/elastic/elastictest"
)

// mirror keeps each identity's title. Its first write is slow enough for a rival to pass it.
type mirror struct {
	titles map[string]string
	rival  func()
	// crash, unless it is nil, is called once the slow write is done.
	crash func()
}

func (m *mirror) Follow(_ context.Context, changes []*sinks.Change) error {
	if rival := m.rival; rival != nil {
		m.rival = nil
		if rival(); m.crash != nil {
			defer m.crash()
		}
	}
	for _, c := range changes {
		if delete(m.titles, c.Identity); c.Document != nil {
			m.titles[c.Identity] = c.Document.Title
		}
	}
	return nil
}

func TestAFollowerEndsWithTheNewerOfTwoRacingWrites(t *testing.T) {
	cluster := et.New(t)
	erase := func(r *rig) {
		if err := r.sink.indices.Erase(t.Context(), selection.Selection{IDs: []string{"a"}, Topics: []string{r.topic}}, func(Match) {}); err != nil {
			r.t.Fatal(err)
		}
	}
	edit := func(r *rig) { r.write(r.put("a", "k", 2, 1)) }
	revive := func(r *rig) { r.write(r.put("a", "k", 4, 1)) }
	tombstone := func(r *rig) { r.write(r.tombstone("k", 3)) }
	for name, race := range map[string]struct {
		slow, fast func(*rig)
		want       string
	}{
		"an edit passes an edit":     {edit, revive, "version 4 of size 1"},
		"a tombstone passes an edit": {edit, tombstone, ""},
		"an erasure passes an edit":  {edit, erase, ""},
		"an edit passes a tombstone": {tombstone, revive, "version 4 of size 1"},
	} {
		t.Run(name, func(t *testing.T) {
			m := &mirror{titles: map[string]string{}}
			r := attach(t, cluster, func(o *Options) {
				o.Follower, o.Analyse = m, func(context.Context, *document.Document) error { return nil }
			})
			first, rival := r.put("a", "k", 1, 1), attach(t, cluster, func(o *Options) { o.Follower = m })
			r.write(first)
			m.rival = func() { race.fast(rival) }
			race.slow(r)
			want := map[string]string{}
			if race.want != "" {
				want[first.Identity()] = race.want
			}
			if !maps.Equal(m.titles, want) {
				t.Errorf("the follower holds %v, want %v", m.titles, want)
			}
		})
	}
}

func TestAReplayMendsARaceThatItsWriterDidNotLiveToSee(t *testing.T) {
	cluster := et.New(t)
	for _, kind := range []string{"an edit", "a deletion"} {
		t.Run(kind, func(t *testing.T) {
			m := &mirror{titles: map[string]string{}}
			r := attach(t, cluster, func(o *Options) {
				o.Follower, o.Analyse = m, func(context.Context, *document.Document) error { return nil }
			})
			first, slow, fast := r.put("a", "k", 1, 1), r.put("a", "k", 2, 1), r.put("a", "k", 3, 1)
			for partition, d := range []*document.Document{first, slow, fast} {
				d.Checksum, d.Position = d.Title, &document.Position{Partition: partition}
			}
			slow.Deleted = kind == "a deletion"
			r.write(first)
			rival := attach(t, cluster, func(o *Options) { o.Follower = m })
			ctx, crash := context.WithCancel(t.Context())
			m.rival, m.crash = func() { rival.write(fast) }, crash
			if acks := r.run(ctx, slow); len(acks) > 0 || m.titles[first.Identity()] == fast.Title {
				t.Fatalf("the slow write was acknowledged, or did not come last: %v", m.titles)
			}
			if r.write(slow); m.titles[first.Identity()] != fast.Title {
				t.Errorf("the follower holds %v", m.titles)
			}
		})
	}
}
