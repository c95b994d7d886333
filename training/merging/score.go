package merging

import (
	"fmt"
	"io"
	"math/rand/v2"

	"factmill/incidents"
	"factmill/training/labels"
	"factmill/training/shootings"
)

// Evaluate prints a Matcher's scores on the splits that nothing trained on.
func Evaluate(out io.Writer, dir string, analyse Analyse, matcher *incidents.Matcher) error {
	for _, split := range []struct {
		name string
		read func() (set, error)
	}{
		{"shootings dev, by main incident", func() (set, error) {
			articles, err := shootings.Read(dir, shootings.Dev)
			if err != nil {
				return set{}, err
			}
			return shootingsOf(articles, analyse)
		}},
		{"ECB+, by main incident", func() (set, error) { return readECB(dir, analyse) }},
		{"world-news series dev, every labelled report", func() (set, error) { return readSeries(dir, labels.Dev, analyse) }},
	} {
		s, err := split.read()
		if err != nil {
			return err
		}
		fmt.Fprintf(out, "%s: %d articles, %d reports scored\n", split.name, s.documents, len(s.labelled))
		fmt.Fprintf(out, "  files, in any order    %s\n", s.score(matcher.Sorted(s.reports)))
		for seed := range uint64(3) {
			store := incidents.NewMemory(matcher)
			for _, i := range rand.New(rand.NewPCG(seed, 0)).Perm(len(s.reports)) {
				store.Add(s.reports[i])
			}
			fmt.Fprintf(out, "  a shuffled stream      %s\n", s.score(store))
		}
	}
	return nil
}

// pairs counts the pairs of reports that are together in truth, in the result, and in both.
type pairs struct{ gold, found, right int }

func (s set) score(store *incidents.Memory) (p pairs) {
	gold, found, both := map[string]int{}, map[string]int{}, map[[2]string]int{}
	for _, truth := range s.missed {
		p.gold += gold[truth]
		gold[truth]++
	}
	for _, r := range s.labelled {
		id := store.IncidentOf(r.ID)
		p = pairs{p.gold + gold[r.Incident], p.found + found[id], p.right + both[[2]string{r.Incident, id}]}
		gold[r.Incident]++
		found[id]++
		both[[2]string{r.Incident, id}]++
	}
	return p
}

func (p pairs) String() string {
	share := func(part, whole int) float64 { return 100 * float64(part) / float64(max(whole, 1)) }
	return fmt.Sprintf("pairwise F1 %.1f  precision %.1f  recall %.1f of %d pairs",
		share(2*p.right, p.gold+p.found), share(p.right, p.found), share(p.right, p.gold), p.gold)
}
