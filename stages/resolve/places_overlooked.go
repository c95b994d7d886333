package resolve

import (
	"slices"

	"factmill/document"
	"factmill/stages/resolve/gazetteer"
	"factmill/stages/resolve/geocode"
	"factmill/stages/resolve/spelling"
)

// overlooked is a proper noun that the model left unmarked, and that a town or a region bears.
type overlooked struct {
	s       *sentence
	words   document.Words
	meaning *toponym
}

// findOverlooked finds nothing for a model with a schema of its own, which may have no type for places.
func findOverlooked(sentences []*sentence, toponyms *toponymIndex, finder *finder) (found []overlooked) {
	if !slices.ContainsFunc(sentences, func(s *sentence) bool {
		return slices.ContainsFunc(s.Mentions, func(m document.Mention) bool { return m.Type == "GPE" || m.Type == "PER" })
	}) {
		return nil
	}
	for _, s := range sentences {
		isFree := func(i int) bool {
			return s.token(i).POS == "PROPN" && s.mentionAt(i) == none && isCapitalized(s.token(i).Text)
		}
		for first := range s.Tokens {
			if !isFree(first) || isFree(first-1) {
				continue
			}
			w := document.Words{First: first, End: first + 1}
			for isFree(w.End) {
				w.End++
			}
			places := finder.findExactly(s.surface(w))
			if len(places) == 0 || s.dep(s.top(w)) == "flat" || streets[s.bare(w.End)] {
				continue
			}
			meaning := toponyms.of(s.surface(w), places)
			if meaning.Use == geocode.Hint && s.standsLikePlace(w, finder) {
				meaning.Use = geocode.Feature
			}
			found = append(found, overlooked{s, w, meaning})
		}
	}
	return found
}

// mark adds a mention for each one that was placed. Its confidence is the probability of that place.
// It renumbers the mentions, so it comes after all else.
func (r *Resolver) mark(found []overlooked) {
	for _, o := range found {
		place := o.meaning.chosen
		if place == nil || place.Kind == gazetteer.Country {
			continue
		}
		name, _ := r.gazetteer.Usual(recase(o.s.surface(o.words), polity, false))
		if alias, ok := r.aliases[spelling.Key(name)]; ok {
			name = alias
		}
		insertMention(o.s.Sentence, document.Mention{
			Words: o.words, Type: "GPE", Kind: document.Name, Confidence: o.meaning.probability, Canonical: name, Place: r.pointOf(place),
		})
	}
}

func insertMention(s *document.Sentence, mention document.Mention) {
	at, _ := slices.BinarySearchFunc(s.Mentions, mention.First, func(m document.Mention, first int) int { return m.First - first })
	s.Mentions = slices.Insert(s.Mentions, at, mention)
	shift := func(m *int) {
		if *m >= at {
			*m++
		}
	}
	for i := range s.Relations {
		shift(&s.Relations[i].Head)
		shift(&s.Relations[i].Tail)
	}
	for _, event := range s.Events {
		for i := range event.Arguments {
			shift(&event.Arguments[i].Mention)
		}
	}
}
