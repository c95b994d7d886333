package incidents

import (
	"math"
	"slices"
	"strconv"

	"factmill/models/scorer"
)

// compare describes two profiles of one family. It has no feature for a word, so that what is learned on some kinds of news holds for others.
func (m *Matcher) compare(p, q *Profile) scorer.Features {
	if p.Outlines[0].Main && !q.Outlines[0].Main {
		p, q = q, p
	}
	f := make(scorer.Features, 0, 96)
	standing := strconv.FormatBool(p.Outlines[0].Main) + strconv.FormatBool(q.Outlines[0].Main)
	f.Add("bias")
	f.Add("standing", standing)
	f.Add("sizes", step(min(len(p.Outlines), len(q.Outlines)), 1, 2), step(max(len(p.Outlines), len(q.Outlines)), 1, 3))

	// Each pair of reports has its share in the features of the facts.
	for i := range p.Outlines {
		for j := range q.Outlines {
			first := len(f)
			compareFacts(&f, &p.Outlines[i], &q.Outlines[j])
			for k := first; k < len(f); k++ {
				f[k].Value /= float32(len(p.Outlines) * len(q.Outlines))
			}
		}
	}
	f = summed(f)

	// A site repeats its own name and menus, and the reports of one town its name, which the facts have counted already.
	w := wording{vocabulary: m.vocabulary, features: &f}
	for _, a := range p.Outlines {
		for _, b := range q.Outlines {
			if match(a.Site, b.Site) == "same" && a.Document != b.Document {
				w.oneSite += 1 / float64(len(p.Outlines)*len(q.Outlines))
			}
			if w.town == nil && match(a.Place.Town, b.Place.Town) == "same" {
				w.town = termsOf(a.Place.Town)
			}
		}
	}
	f.AddValue(w.oneSite, "site")
	f.Add("names the other's place", standing, strconv.FormatBool(p.namesPlaceOf(q)), strconv.FormatBool(q.namesPlaceOf(p)))
	a, b := &p.Sketch, &q.Sketch
	w.compare("words", a.Words, b.Words)
	w.compare("names", a.Names, b.Names)
	// What a document says elsewhere is about its main incident, and much less about the others.
	w.compare(standing+"text", a.Text, b.Text)
	w.compare(standing+"people", a.People, b.People)
	w.compare(standing+"places", a.Places, b.Places)
	w.compare(standing+"figures", a.Figures, b.Figures)
	if len(a.Days) > 0 && len(b.Days) > 0 {
		f.AddValue(2*m.vocabulary.overlap(a.Days, b.Days, nil).cosine-1, standing, "days")
	}
	if !p.Outlines[0].Main && q.Outlines[0].Main {
		f.AddValue(2*m.vocabulary.overlap(a.Words, b.Text, w.town).covered, "retold")
	}
	return f
}

func sharesParty(a, b *outline) bool {
	return slices.ContainsFunc(a.Parties, func(name uint32) bool { return slices.Contains(b.Parties, name) })
}

func summed(f scorer.Features) scorer.Features {
	kept := f[:0]
	for _, feature := range f {
		if at := slices.IndexFunc(kept, func(k scorer.Feature) bool { return k.ID == feature.ID }); at >= 0 {
			kept[at].Value += feature.Value
		} else {
			kept = append(kept, feature)
		}
	}
	return kept
}

// wording adds the features of bags.
type wording struct {
	vocabulary
	features *scorer.Features
	// oneSite is the share of the pairs of reports that come from one site, and town has the terms of the town that they share.
	oneSite float64
	town    []uint32
}

func (w wording) compare(name string, a, b bag) {
	f := w.features
	if len(a) == 0 || len(b) == 0 {
		f.Add(name, "empty")
		return
	}
	o := w.overlap(a, b, w.town)
	f.AddValue(3*math.Sqrt(o.cosine), name, "cosine")
	f.AddValue(math.Sqrt(o.cosine)*w.oneSite, name, "cosine on one site")
	f.AddValue(math.Log1p(float64(o.rareShared)), name, "rare shared")
	f.AddValue(math.Log1p(float64(o.rareApart))/2, name, "rare apart")
	f.AddValue(math.Log1p(float64(o.rareSurplus))/2, name, "rare surplus")
	f.AddIf(o.rareShared == 0 && o.rareApart > 0, name, "conflict")
}

// step names the first limit that a number does not pass.
func step[T int | day | float64](n T, limits ...T) string {
	at, _ := slices.BinarySearch(limits, n)
	return strconv.Itoa(at)
}

// match compares two values that may be unknown.
func match[T comparable](a, b T) string {
	var unknown T
	switch {
	case a == unknown || b == unknown:
		return "unknown"
	case a == b:
		return "same"
	}
	return "differ"
}

// extent tells the incidents that last for days and spread over a map from those that have one hour and one spot.
func extent(a, b *outline) string {
	wide := func(o *outline) bool { return o.Type == "Disaster" || o.Type == "Outbreak" || o.Type == "Demonstrate" }
	switch {
	case wide(a) || wide(b):
		return "wide"
	case family(a.Type) == "harm":
		return "harm"
	}
	return "other"
}

func compareFacts(f *scorer.Features, a, b *outline) {
	if a.Published > b.Published {
		a, b = b, a
	}
	kind := extent(a, b)
	f.Add("kind", kind)
	f.AddIf(a.Type == "Contact" || a.Type == "Transport", "routine")
	f.Add("type", match(a.Type, b.Type), strconv.FormatBool(isConsequence(a.Type) || isConsequence(b.Type)))
	f.Add("subtype", match(a.Subtype, b.Subtype))
	f.AddIf(a.Document == b.Document, "document")
	f.AddIf(a.Document != b.Document && match(a.Story, b.Story) == "same", "story")

	when := compareTimes(f, a, b)
	where := comparePlaces(f, &a.Place, &b.Place)
	f.Add("when", when)
	f.Add("when", when, kind)
	f.Add("where", where)
	f.Add("where", where, kind)
	f.Add("killed", compareTolls(a.Killed, b.Killed))
	f.Add("killed", compareTolls(a.Killed, b.Killed), kind)
	f.Add("injured", compareTolls(a.Injured, b.Injured))
	if len(a.Parties) > 0 && len(b.Parties) > 0 {
		shared := strconv.FormatBool(sharesParty(a, b))
		f.Add("parties", shared)
		f.Add("parties", shared, kind)
	}
}

// compareTimes takes the earlier report first, and returns how their dates agree.
func compareTimes(f *scorer.Features, a, b *outline) string {
	if a.Published == 0 {
		f.Add("published", "unknown")
	} else {
		f.AddValue(math.Log1p(float64(b.Published-a.Published))/3, "published", strconv.FormatBool(a.Main && b.Main))
		f.Add("published", step(b.Published-a.Published, 0, 1, 3, 10, 45))
	}
	if a.Dated.First == 0 {
		a, b = b, a
	}
	switch exact := a.Dated.First == a.Dated.Last && b.Dated.First == b.Dated.Last; {
	case a.Dated.First == 0:
		return "neither"
	case b.Dated.First != 0 && exact:
		return "days" + step(max(a.Dated.First-b.Dated.First, b.Dated.First-a.Dated.First), 0, 1, 3, 7, 31)
	case b.Dated.First != 0:
		return "periods" + step(max(a.Dated.First-b.Dated.Last, b.Dated.First-a.Dated.Last), 0, 31)
	case b.Published == 0:
		return "one"
	}
	// One is undated. It cannot have been reported before it happened.
	return "age" + step(b.Published-a.Dated.First, -2, 1, 4, 14, 60)
}

func comparePlaces(f *scorer.Features, a, b *Place) string {
	f.Add("place name", match(a.Name, b.Name), match(a.Town, b.Town))
	switch country := match(a.Country, b.Country); {
	case country != "same":
		return country
	case a.Town != "" && b.Town != "":
		return "km" + step(a.Location.distance(b.Location), 1, 30, farApart)
	}
	return "region " + match(a.Region, b.Region)
}

// compareTolls takes the earlier report's first, as tolls rise more often than they fall.
func compareTolls(earlier, later *int) string {
	switch {
	case earlier == nil && later == nil:
		return "neither"
	case earlier == nil || later == nil:
		return "one"
	case *earlier == *later:
		return "same" + step(*earlier, 1, 4)
	}
	return "changed" + step(float64(*later+1)/float64(*earlier+1), 0.5, 1, 2) + step(max(*earlier, *later), 9)
}
