package incidents

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"strconv"
	"time"

	"factmill/models/scorer"
)

// Labelled is a report with a name for the incident that it truly tells of.
type Labelled struct {
	Report
	Incident string
}

// Course is reports that are merged together in training, so many times over.
type Course struct {
	Reports []Labelled
	Rounds  int
}

// Train makes a Matcher. It learns from texts which words are common. Then it merges each course in random orders with a
// teacher who knows the truth, and so meets the candidates that a store really gives. The same input gives the same weights.
func Train(texts []string, courses ...Course) *Matcher {
	t := trainer{Matcher: &Matcher{vocabulary: vocabularyOf(texts)}, random: rand.New(rand.NewPCG(1, 0))}
	for _, course := range courses {
		for range course.Rounds {
			t.merge(t.withSequels(course.Reports))
			t.merge(t.undated(t.withSequels(course.Reports)))
			t.addLookalikes(course.Reports)
		}
	}
	m, settings := &Matcher{vocabulary: t.vocabulary}, scorer.DefaultSettings()
	settings.Passes = 4
	for i := range m.models {
		settings.Seed = uint64(i)
		m.models[i] = scorer.Fit(t.cases, settings)
	}
	return m
}

type trainer struct {
	*Matcher
	random *rand.Rand
	cases  []scorer.Case
}

func (t *trainer) merge(reports []Labelled) {
	truth := map[string]string{}
	for _, r := range reports {
		truth[r.NewID()] = r.Incident
	}
	asked := map[[2]string]bool{}
	t.teacher = func(p, q *Profile) float64 {
		same := truth[p.ID] == truth[q.ID]
		// A report that has joined an incident is compared with the other candidates again. Once is enough for a no.
		if pair := [2]string{p.ID, q.ID}; same || !asked[pair] {
			asked[pair] = true
			t.cases = append(t.cases, scorer.Question(t.compare(p, q), same))
		}
		// The teacher misses some, so that there are incidents to unite later.
		if same && t.random.Float64() > 0.2 {
			return 1
		}
		return 0
	}
	store := NewMemory(t.Matcher)
	for _, i := range t.random.Perm(len(reports)) {
		store.Add(reports[i].Report)
	}
}

// undated makes reports look like those of pages that have no date of publication, and so seldom a date at all.
func (t *trainer) undated(reports []Labelled) []Labelled {
	reports = slices.Clone(reports)
	for i := range reports {
		if reports[i].Published = (time.Time{}); t.random.Float64() < 0.85 {
			reports[i].Date = ""
		}
	}
	return reports
}

// addLookalikes teaches what a corpus seldom shows: that one town and one day do not make one incident.
func (t *trainer) addLookalikes(reports []Labelled) {
	soFar, inTown, last := map[string][]Report{}, map[string]Labelled{}, Labelled{}
	for _, r := range reports {
		if !r.Main || len(r.Date) != len(time.DateOnly) {
			continue
		}
		soFar[r.Incident] = append(soFar[r.Incident], r.Report)
		incident := ProfileOf(r.Incident, soFar[r.Incident])
		differs := func(other Report) {
			t.cases = append(t.cases, scorer.Question(t.compare(new(other.Profile()), &incident), false))
		}
		// Another incident of the same town, moved to this day.
		town := r.Type + r.Place.Region + r.Place.Town
		if other, found := inTown[town]; found && r.Place.Town != "" && other.Incident != r.Incident {
			other.Date, other.Published = r.Date, r.Published
			differs(other.Report)
		}
		// One of elsewhere that names other people, moved to this town too.
		if len(last.Sketch.People) > 0 && len(r.Sketch.People) > 0 && last.Incident != r.Incident && t.random.Float64() < 0.15 {
			last.Date, last.Published, last.Place, last.Sketch.Days = r.Date, r.Published, r.Place, r.Sketch.Days
			last.Sketch.Places = r.Sketch.Places
			differs(last.Report)
		}
		// The same stock phrases, with other people and streets.
		if twin, renamed := t.retold(r.Report, 1); renamed >= 2 && t.random.Float64() < 0.15 {
			differs(twin)
		}
		inTown[town], last = r, r
	}
}

// withSequels adds to incidents the next of their kind, such as a war's next attack: one of their reports as the news of a later day, with only some of its names.
func (t *trainer) withSequels(reports []Labelled) []Labelled {
	all, seen := slices.Clone(reports), map[string]int{}
	for _, r := range reports {
		if !r.Main || r.Published.IsZero() {
			continue
		}
		if seen[r.Incident]++; seen[r.Incident] != 2 {
			continue
		}
		sequel, _ := t.retold(r.Report, 0.3+0.6*t.random.Float64())
		wait := 3 + int(10*t.random.ExpFloat64())
		if r.Type != "Attack" {
			wait *= 10
		}
		sequel.ID, sequel.Published = r.ID+" sequel", r.Published.AddDate(0, 0, wait)
		sequel.Date, sequel.Sketch.Days = sequel.Published.AddDate(0, 0, -t.random.IntN(2)).Format(time.DateOnly), nil
		if t.random.Float64() < 0.3 {
			sequel.Date = ""
		}
		all = append(all, Labelled{sequel, sequel.ID})
	}
	return all
}

// retold returns a report with other figures and people, and with a share of its other rare terms changed. It counts the names that it changed.
func (t *trainer) retold(r Report, share float64) (twin Report, renamed int) {
	salt, town := t.random.Uint32(), termsOf(r.Place.Town)
	twin = r
	s := &twin.Sketch
	for _, b := range []*bag{&s.Words, &s.Names, &s.Text, &s.People, &s.Places, &s.Figures} {
		*b = slices.Clone(*b)
		for i, term := range *b {
			drawn := b == &s.People || b == &s.Figures || float64((term.Hash^salt)*2654435761) < share*(1<<32)
			if drawn && t.vocabulary.rarity(term.Hash) >= rare && !slices.Contains(town, term.Hash) {
				(*b)[i].Hash ^= salt
				if b == &s.People || b == &s.Places {
					renamed++
				}
			}
		}
		slices.SortFunc(*b, func(x, y term) int { return cmp.Compare(x.Hash, y.Hash) })
	}
	twin.Document, twin.Story, twin.Names = r.Document+" twin", "", nil
	if t.random.Float64() < 0.5 {
		twin.Site = "twin"
	}
	for i := range r.Names {
		twin.Names = append(twin.Names, Name{twin.Document + strconv.Itoa(i), r.Names[i].Type})
	}
	if t.random.Float64() < 0.5 {
		twin.Killed, twin.Injured = r.Injured, r.Killed
	}
	return twin, renamed
}
