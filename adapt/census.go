package adapt

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"factmill/models/da4jie"
)

// census counts facts by kind and type.
type census map[string]map[string]float64

func censusOf(all []da4jie.Facts) census {
	c := census{"entities": {}, "events": {}, "relations": {}, "arguments": {}}
	for _, facts := range all {
		for _, mention := range facts.Mentions {
			c["entities"][mention.Type]++
		}
		for _, relation := range facts.Relations {
			c["relations"][relation.Type]++
		}
		for _, event := range facts.Events {
			c["events"][event.Type]++
			for _, argument := range event.Arguments {
				c["arguments"][argument.Role]++
			}
		}
	}
	return c
}

func (c census) total(kind string) (total float64) {
	for _, count := range c[kind] {
		total += count
	}
	return total
}

func compare(base, candidate census) Verdict {
	var counts []string
	for _, kind := range slices.Sorted(maps.Keys(base)) {
		before, after := base.total(kind), candidate.total(kind)
		low, high := min(before, after), max(before, after)
		if high > maxRateChange*low+chance*math.Sqrt(high) {
			return verdict(Rates, false, "it finds %.0f %s in target text where the base model finds %.0f", after, kind, before)
		}
		for _, label := range slices.Sorted(maps.Keys(candidate[kind])) {
			count, share := candidate[kind][label], base[kind][label]/max(before, 1)
			if count > (share+maxShareGain)*after+chance*math.Sqrt(count) {
				return verdict(Takeover, false, "%s is %.0f%% of its %s in target text, and %.0f%% of the base model's", label, 100*count/after, kind, 100*share)
			}
		}
		counts = append(counts, fmt.Sprintf("%.0f %s (%.0f)", after, kind, before))
	}
	return verdict(Rates, true, "in target text it finds, beside the base model, %s", strings.Join(counts, ", "))
}
