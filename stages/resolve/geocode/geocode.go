// Package geocode chooses among the places that bear a document's names.
//
// It assumes that a document has a focus, and that each name is of a place near the focus,
// in the same country, or anywhere, or of one that the gazetteer lacks. It weighs every
// candidate as the focus by how well that explains all the names, and then every candidate
// as the meaning of its name. The result is a probability, so it can abstain.
package geocode

import (
	"cmp"
	"math"
	"slices"

	"factmill/stages/resolve/gazetteer"
)

// Name is a name in a document, however often it occurs.
type Name struct {
	Candidates []gazetteer.Place
	Use        Use
}

// Use is what the text shows of a name, apart from its spelling.
type Use int

// The uses of a name.
const (
	Plain Use = iota
	// A Certain name is one of its candidates: the text says where it lies.
	Certain
	// A Feature was taken for a river, a hill or something else that the gazetteer lacks.
	Feature
	// A Hint is a part of another name, as in "Dayton Police Department", and may be no place.
	Hint
	// A Code such as "PA" is a place only where the rest of the document bears it out.
	Code
)

const (
	// mostFoci keeps time linear in the number of names.
	mostFoci = 400
	// Candidates within sameSpot kilometres are as good as one.
	sameSpot = 50
	// A place is chosen if it is at least this probable.
	sure = 0.5
	// A country, or a metropolis or a large region abroad, is not passed over while its probability is above doubt.
	doubt, metropolis = 0.1, 1_000_000
)

// Choice is what a name means. Place is nil where that is in doubt.
type Choice struct {
	Place       *gazetteer.Place
	Probability float64
}

// Choose returns a choice for each name.
func Choose(names []Name, site Site) []Choice {
	readings := make([]*reading, len(names))
	for i, name := range names {
		readings[i] = newReading(name)
	}
	liftNamedAreas(readings)
	site.learnNames(names)
	foci := fociOf(readings, site)
	weigh(foci, readings)

	chosen := make([]Choice, len(names))
	for i, r := range readings {
		if len(r.candidates) > 0 {
			chosen[i] = r.choose(foci)
		}
	}
	return chosen
}

// focus is a place that a document may be about. It has no place if that is none of those named.
type focus struct {
	*candidate
	probability float64
}

func fociOf(readings []*reading, site Site) []focus {
	var foci []focus
	seen := map[gazetteer.Place]bool{}
	for _, r := range readings {
		for i := range r.candidates {
			if c := &r.candidates[i]; r.use != Code && !seen[c.Place] {
				seen[c.Place] = true
				foci = append(foci, focus{c, c.asFocus * site.favour(&c.Place)})
			}
		}
	}
	for _, home := range site.named {
		if c := newCandidate(home); !seen[home] {
			seen[home] = true
			foci = append(foci, focus{&c, c.asFocus * site.favour(&home) * itself}) // a text mostly names its focus
		}
	}
	slices.SortStableFunc(foci, func(a, b focus) int { return cmp.Compare(b.probability, a.probability) })
	foci = append(foci[:min(len(foci), mostFoci)], focus{nil, noFocus})
	if site.Country != "" {
		foci = append(foci, focus{&candidate{Place: gazetteer.Place{Kind: gazetteer.Country, Country: site.Country}}, siteFocus})
	}
	return foci
}

// weigh turns the foci's prior probabilities into those given all the names.
func weigh(foci []focus, readings []*reading) {
	logs := make([]float64, len(foci))
	for i, f := range foci {
		logs[i] = math.Log(f.probability)
		for _, r := range readings {
			if len(r.candidates) > 0 {
				logs[i] += math.Log(r.likelihood(f.candidate))
			}
		}
	}
	top, total := slices.Max(logs), 0.0
	for i := range foci {
		foci[i].probability = math.Exp(logs[i] - top)
		total += foci[i].probability
	}
	for i := range foci {
		foci[i].probability /= total
	}
}

func (r *reading) choose(foci []focus) Choice {
	const negligible = 1e-3
	shares := make([]float64, len(r.candidates))
	for _, f := range foci {
		if f.probability < negligible {
			continue
		}
		total := r.likelihood(f.candidate)
		for i := range r.candidates {
			shares[i] += f.probability * r.candidates[i].given(f.candidate) / total
		}
	}
	best, share := &r.candidates[slices.Index(shares, slices.Max(shares))].Place, 0.0
	for i := range r.candidates {
		switch c := &r.candidates[i]; {
		case best.Distance(&c.Place) <= sameSpot:
			share += shares[i]
		case shares[i] > doubt && (c.Kind == gazetteer.Country || c.Kind != gazetteer.District && c.People >= metropolis && c.Country != best.Country):
			return Choice{}
		}
	}
	if share < sure {
		return Choice{}
	}
	return Choice{best, min(share, 1)}
}
