package incidents

import (
	"slices"
	"strings"
)

func where(reports []*Report, holds func(*Report) bool) []*Report {
	return slices.DeleteFunc(slices.Clone(reports), func(r *Report) bool { return !holds(r) })
}

// witnesses returns the reports that give a value. A mention in passing is heard only if no main report gives one.
func witnesses(reports []*Report, gives func(*Report) bool) []*Report {
	giving := where(reports, gives)
	if mains := where(giving, func(r *Report) bool { return r.Main }); len(mains) > 0 {
		return mains
	}
	return giving
}

// commonest returns the first witness of the value that most give, or nil if all values are empty.
func commonest(reports []*Report, value func(*Report) string) (best *Report) {
	reports = witnesses(reports, func(r *Report) bool { return value(r) != "" })
	votes := map[string]int{}
	for _, r := range reports {
		votes[value(r)]++
	}
	for _, r := range reports {
		if best == nil || votes[value(r)] > votes[value(best)] {
			best = r
		}
	}
	return best
}

// agreedDate votes on the year, then among those who agree on the month, and then on the day.
func agreedDate(reports []*Report) (best *Report) {
	for _, length := range []int{len("2006"), len("2006-01"), len("2006-01-02")} {
		r := commonest(reports, func(r *Report) string {
			if len(r.Date) < length {
				return ""
			}
			return r.Date[:length]
		})
		if r == nil {
			break
		}
		best, reports = r, where(reports, func(other *Report) bool { return strings.HasPrefix(other.Date, r.Date[:length]) })
	}
	return best
}

// agreedPlace votes in the same way, from the country down to the name.
func agreedPlace(reports []*Report) (best *Report) {
	for _, part := range []func(*Report) string{
		func(r *Report) string { return r.Place.Country },
		func(r *Report) string { return r.Place.Region },
		func(r *Report) string { return r.Place.Town },
		func(r *Report) string { return NameKey(r.Place.Name) },
	} {
		if r := commonest(reports, part); r != nil {
			best, reports = r, where(reports, func(other *Report) bool { return part(other) == part(r) })
		}
	}
	return best
}

// spellings counts texts, taking those with one NameKey as one.
type spellings struct {
	// keys are in the order of their first use.
	keys []string
	uses map[string][]string
}

func (s *spellings) add(texts ...string) {
	if s.uses == nil {
		s.uses = map[string][]string{}
	}
	for _, text := range texts {
		key := NameKey(text)
		if s.uses[key] == nil {
			s.keys = append(s.keys, key)
		}
		s.uses[key] = append(s.uses[key], text)
	}
}

// commonest returns at most n texts, the most used first, each in its usual spelling.
func (s *spellings) commonest(n int) (texts []string) {
	slices.SortStableFunc(s.keys, func(a, b string) int { return len(s.uses[b]) - len(s.uses[a]) })
	for _, key := range s.keys[:min(n, len(s.keys))] {
		counts := map[string]int{}
		for _, text := range s.uses[key] {
			counts[text]++
		}
		texts = append(texts, slices.MaxFunc(s.uses[key], func(a, b string) int { return counts[a] - counts[b] }))
	}
	return texts
}
