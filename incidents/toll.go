package incidents

import (
	"cmp"
	"slices"

	"factmill/document"
)

// toll reads one of a report's two figures.
type toll func(*Report) (*int, document.Bound)

var (
	killed  toll = func(r *Report) (*int, document.Bound) { return r.Killed, r.KilledBound }
	injured toll = func(r *Report) (*int, document.Bound) { return r.Injured, r.InjuredBound }
)

// figure is a report's toll.
type figure struct {
	document.Toll
	from *Report
	// near and same count the stories whose figure is within a factor of two of this, and equal to it.
	near, same int
}

func (t toll) figures(reports []*Report) (figures []figure) {
	for _, r := range witnesses(reports, func(r *Report) bool { count, _ := t(r); return count != nil }) {
		count, bound := t(r)
		figures = append(figures, figure{Toll: document.Toll{Count: *count, Bound: bound}, from: r})
	}
	return figures
}

func (t toll) span(reports []*Report) (least, most *int) {
	figures := t.figures(reports)
	if len(figures) == 0 {
		return nil, nil
	}
	byCount := func(a, b figure) int { return cmp.Compare(a.Count, b.Count) }
	return new(slices.MinFunc(figures, byCount).Count), new(slices.MaxFunc(figures, byCount).Count)
}

// credible returns the latest report whose figure the others give no reason to doubt, or nil if none has a figure.
// Of reports with the same time, as when only days are known, the best backed comes first, and then the highest.
func (t toll) credible(reports []*Report) *Report {
	figures := t.figures(reports)
	if len(figures) == 0 {
		return nil
	}
	for i, f := range figures {
		figures[i].near = stories(figures, func(n int) bool { return n == f.Count || n < 2*f.Count && f.Count < 2*n })
		figures[i].same = stories(figures, func(n int) bool { return n == f.Count })
	}
	slices.SortStableFunc(figures, func(a, b figure) int {
		return cmp.Or(b.from.Published.Compare(a.from.Published), b.same-a.same, b.Count-a.Count)
	})
	return figures[max(slices.IndexFunc(figures, func(f figure) bool { return !f.doubted(figures) }), 0)].from
}

func stories(figures []figure, agrees func(count int) bool) int {
	seen := map[string]bool{}
	for _, f := range figures {
		if agrees(f.Count) {
			seen[cmp.Or(f.from.Story, f.from.Document)] = true
		}
	}
	return len(seen)
}

// greatestLeap is how many times all other figures a lone one may be. Beyond that it is likelier another disaster's.
const greatestLeap = 20

func (f figure) doubted(all []figure) bool {
	highest := 0
	for _, other := range all {
		if other.from != f.from {
			highest = max(highest, other.Count)
		}
		// Half of a better backed figure is likelier a part of the toll than a correction, and "dozens" corrects no "31".
		partial := 2*f.Count <= other.Count && other.near > f.near
		vaguer := f.Bound == document.AtLeast && other.Bound == "" && f.Count < other.Count && other.Count < 2*f.Count
		if partial || vaguer {
			return true
		}
	}
	return f.near == 1 && len(all) > 2 && f.Count > greatestLeap*max(highest, 1)
}
