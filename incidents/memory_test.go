package incidents

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"factmill/document"
)

// invented is a shooting with a day, a town and rare words of its own.
type invented struct {
	name       string
	day        time.Time
	town, salt int
}

// invent makes the nth of fifty shootings a day, in a hundred towns.
func invent(random *rand.Rand, n int) invented {
	return invented{strconv.Itoa(n), march.AddDate(0, 0, n/50), random.IntN(100), random.Int()}
}

func (v invented) report(n int) Report {
	random, id := rand.New(rand.NewPCG(uint64(v.salt), uint64(n))), v.name+"/"+strconv.Itoa(n)
	town := "Town" + strconv.Itoa(v.town)
	r := Report{Format: Format, ID: id + "-i0", Document: id, DocumentID: id, Story: id, Published: v.day.Add(time.Duration(n) * time.Second)}
	r.Facts = Facts{Main: true, Type: "Attack", Date: v.day.Format(time.DateOnly), Killed: new(1 + v.salt%3)}
	r.Place = Place{town, town, "Region", "US", &Location{Lat: float64(v.town / 2), Lon: float64(v.town)}, "town"}
	for i, b := range r.Sketch.bags() {
		terms := weights{hashOf(NameKey(town)): 1}
		for term := range bagSizes[i] / 4 {
			if random.Float64() < 0.8 {
				terms[hashOf(fmt.Sprint(v.salt, term))] = 1 / float64(1+term)
			}
		}
		if b == &r.Sketch.Words || b == &r.Sketch.Text {
			for word := range strings.FieldsSeq("police said man shot killed night street hospital") {
				terms[hashOf(stem(word))] = 1
			}
		}
		*b = terms.bag(bagSizes[i], damping)
	}
	return r
}

func shippedMatcher(t testing.TB) *Matcher {
	t.Helper()
	m, err := Shipped()
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// groups lists each incident's documents.
func groups(all []Incident) (lists []string) {
	for _, i := range all {
		var ids []string
		for _, s := range i.Documents {
			ids = append(ids, s.ID)
		}
		lists = append(lists, strings.Join(ids, " "))
	}
	return slices.Sorted(slices.Values(lists))
}

func TestEveryOrderGivesTheSameIncidents(t *testing.T) {
	random, m := rand.New(rand.NewPCG(3, 4)), shippedMatcher(t)
	var reports []Report
	var truth []Incident
	for n := range 100 { // so some share both town and day
		v, first := invent(random, n), len(reports)
		for i := range 1 + random.IntN(4) {
			reports = append(reports, v.report(i))
		}
		truth = append(truth, Fold(v.name, reports[first:]))
	}
	want := m.Merge(reports)
	if !slices.Equal(groups(want), groups(truth)) {
		t.Fatalf("got  %q\nwant %q", groups(want), groups(truth))
	}
	for range 3 {
		random.Shuffle(len(reports), func(i, j int) { reports[i], reports[j] = reports[j], reports[i] })
		stream := NewMemory(m)
		for _, r := range reports {
			stream.Add(r)
		}
		if !reflect.DeepEqual(m.Merge(reports), want) || !slices.Equal(groups(stream.Incidents()), groups(want)) {
			t.Fatal("the order mattered")
		}
	}
}

func TestIncidentsUniteAndGo(t *testing.T) {
	v := invent(rand.New(rand.NewPCG(5, 6)), 0)
	reports := []Report{v.report(0), v.report(1), v.report(2), v.report(3)}
	m := *shippedMatcher(t)
	store := NewMemory(&m)
	store.Add(reports[0])
	store.Add(reports[1])
	m.teacher = func(_, _ *Profile) float64 { return 0 }
	store.Add(reports[2])
	m.teacher = nil
	larger, smaller := store.IncidentOf(reports[0].ID), store.IncidentOf(reports[2].ID)
	if larger == smaller || larger != reports[0].NewID() {
		t.Fatalf("ids %s and %s", larger, smaller)
	}

	store.Add(reports[3])
	if all := store.Incidents(); len(all) != 1 || all[0].ID != larger || all[0].Reports != 4 || store.Follow(smaller) != larger {
		t.Fatalf("after uniting: %q, and %s leads to %s", groups(all), smaller, store.Follow(smaller))
	}
	store.Remove(reports[0].Document)
	if all := store.Incidents(); !reflect.DeepEqual(all, []Incident{Fold(larger, reports[1:])}) {
		t.Fatalf("after its first report went: %+v", all)
	}
	for _, r := range reports {
		store.Remove(r.Document)
	}
	if all := store.Incidents(); len(all) != 0 {
		t.Fatalf("left over: %+v", all)
	}
}

func TestWorkForOneReportIsBounded(t *testing.T) {
	random, m := rand.New(rand.NewPCG(7, 8)), *shippedMatcher(t)
	famous, compared := invent(random, 0), 0
	m.teacher = func(p, q *Profile) float64 {
		if compared++; len(q.Outlines) > mostOutlines || len(q.Sketch.Text) > bagSizes[2] {
			t.Fatalf("a profile has grown: %+v", q)
		}
		return shippedMatcher(t).chance(p, q)
	}
	store := NewMemory(&m)
	for n := range 300 {
		other := invent(random, n+1)
		other.day, other.town = famous.day, famous.town
		for _, r := range []Report{famous.report(n), other.report(0)} {
			compared = 0
			if store.Add(r); compared > 3*MostCandidates {
				t.Fatalf("%d comparisons for one report", compared)
			}
		}
	}
	if got := len(store.Incidents()); got != 301 {
		t.Errorf("got %d incidents, want 301", got)
	}
}

func TestOnlyTheLatestVersionOfADocumentCounts(t *testing.T) {
	version := func(id, host string, updated, killed int) *document.Document {
		doc := &document.Document{ID: id, Scope: document.Scope{Host: host}, Incidents: []document.Incident{{ID: "i0", Killed: &document.Toll{Count: killed}}}}
		if updated > 0 {
			doc.Updated = march.AddDate(0, 0, updated)
		}
		return doc
	}
	var latest Latest
	for _, doc := range []*document.Document{
		version("edited", "", 0, 1), version("edited", "", 0, 2),
		version("late copy", "", 5, 3), version("late copy", "", 4, 4),
		version("7", "a.example", 0, 5), version("7", "b.example", 0, 6),
		version("deleted", "a.example", 0, 7), {ID: "deleted", Deleted: true},
	} {
		latest.Add(doc)
	}
	reports, documents := latest.Reports()
	var got []int
	for _, r := range reports {
		got = append(got, *r.Killed)
	}
	if !slices.Equal(got, []int{2, 3, 5, 6}) || documents != 4 || latest.Replaced != 3 {
		t.Errorf("tolls %v of %d documents, with %d replaced", got, documents, latest.Replaced)
	}
}

func TestCutWeightsAreRefused(t *testing.T) {
	for _, length := range []int{0, len(magic), len(magic) + 9, len(shipped) - 1} {
		if _, err := Decode(shipped[:length]); err == nil {
			t.Errorf("%d bytes were taken as weights", length)
		}
	}
}

// BenchmarkMerge shows whether the time for one report grows with their number. A tenth of them are of one incident.
func BenchmarkMerge(b *testing.B) {
	for _, n := range []int{3000, 30000} {
		b.Run(strconv.Itoa(n), func(b *testing.B) {
			random, m := rand.New(rand.NewPCG(1, 2)), shippedMatcher(b)
			var reports []Report
			for i, famous := 0, invent(random, 0); len(reports) < n; i++ {
				v := invent(random, i+1)
				reports = append(reports, v.report(0), v.report(1), v.report(2))
				if i%3 == 0 {
					reports = append(reports, famous.report(i))
				}
			}
			for b.Loop() {
				m.Merge(reports)
			}
			b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*len(reports)), "µs/report")
		})
	}
}
