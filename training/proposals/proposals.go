// Package proposals runs the serving proposal step over labelled sentences, with types made of a few of them.
// The screen learns from all that it proposes, and CausalGF from the false pairs that pass the screen.
package proposals

import (
	"context"
	"math/rand/v2"
	"slices"
	"strings"

	"factmill/config"
	"factmill/document"
	"factmill/models/causalgf"
	"factmill/models/scorer"
	"factmill/stages/byexample"
	"factmill/stages/relate"
	"factmill/training/pairs"
)

const (
	// A type needs leastSentences. It is made of 3 to mostExamples, and then looks in some of its others and in strangers.
	leastSentences, mostExamples = 12, 8
	ownSentences, strangers      = 20, 50
)

// Source is a corpus, and how much of it to use.
type Source struct {
	pairs.Corpus
	// PerType sentences of each type are parsed, and Rounds types are made of them.
	PerType, Rounds int
}

// Proposal is a screened pair with the corpus's answer.
type Proposal struct {
	relate.Screening
	Type string
	// Holds is for this direction, and HoldsReversed for the other.
	Holds, HoldsReversed bool
	key                  string
}

// parsed is a sentence with all its labelled pairs.
type parsed struct {
	*document.Sentence
	pairs []causalgf.Pair
}

// Each calls use with every proposal.
func (s Source) Each(ctx context.Context, stage *relate.Stage, use func(Proposal)) error {
	random := rand.New(rand.NewPCG(1, 5))
	_, types := s.ByType(leastSentences)
	types = slices.DeleteFunc(types, pairs.IsExtracted) // the extractor gives their answers away
	all, byType := s.draw(types, random)
	if err := byexample.Annotate(stage.Extractor, sentencesOf(all)); err != nil {
		return err
	}
	for _, name := range slices.Repeat(types, s.Rounds) {
		if err := ctx.Err(); err != nil {
			return err
		}
		own, count := sample(byType[name], mostExamples+ownSentences, random), 3+random.IntN(mostExamples-2)
		var examples []relate.Example
		for _, p := range own[:count] {
			pair := p.pairs[slices.IndexFunc(p.pairs, func(pair causalgf.Pair) bool { return slices.Contains(pair.Types, name) })]
			examples = append(examples, relate.Example{Sentence: p.Sentence, Head: pair.Head, Tail: pair.Tail})
		}
		others := slices.DeleteFunc(sample(all, strangers, random), func(p *parsed) bool { return slices.Contains(own, p) })
		if err := s.study(stage, name, examples, slices.Concat(own[count:], others), use); err != nil {
			return err
		}
	}
	return nil
}

func (s Source) study(stage *relate.Stage, name string, examples []relate.Example, texts []*parsed, use func(Proposal)) error {
	definition := config.RelationType{Symmetric: slices.Contains(s.Symmetric, name)}
	definition.Name, definition.Description, _ = strings.Cut(s.Label(name), ": ")
	screenings, err := stage.Study(definition, examples, sentencesOf(texts))
	for _, screening := range screenings {
		text := texts[slices.IndexFunc(texts, func(p *parsed) bool { return p.Sentence == screening.Sentence })]
		forward, backward := text.holds(name, screening.Head, screening.Tail), text.holds(name, screening.Tail, screening.Head)
		use(Proposal{screening, name, forward || backward && definition.Symmetric, backward, text.pairs[0].Sentence})
	}
	return err
}

func (p *parsed) holds(name string, head, tail document.Words) bool {
	return slices.ContainsFunc(p.pairs, func(pair causalgf.Pair) bool {
		return slices.Contains(pair.Types, name) && pair.Head.Overlaps(head) && pair.Tail.Overlaps(tail)
	})
}

// draw takes some sentences of each type, and some with a near miss or no relation.
func (s Source) draw(types []string, random *rand.Rand) (all []*parsed, byType map[string][]*parsed) {
	var texts []*parsed
	byText := map[string]*parsed{}
	for _, pair := range s.Pairs {
		// Two copies of a sentence may be split into other words.
		text := strings.Join(pair.Words, " ")
		if byText[text] == nil {
			byText[text] = &parsed{Sentence: sentenceOf(pair.Words)}
			texts = append(texts, byText[text])
		}
		byText[text].pairs = append(byText[text].pairs, pair)
	}
	byType, unrelated := map[string][]*parsed{}, 0
	for _, p := range sample(texts, len(texts), random) {
		var wanted, related bool
		for _, pair := range p.pairs {
			for _, name := range pair.Types {
				if related = true; slices.Contains(types, name) && len(byType[name]) < s.PerType && !slices.Contains(byType[name], p) {
					byType[name], wanted = append(byType[name], p), true
				}
			}
		}
		if !related && unrelated < len(all)/3 {
			unrelated, wanted = unrelated+1, true
		}
		if wanted {
			all = append(all, p)
		}
	}
	return all, byType
}

func sentenceOf(words []string) *document.Sentence {
	s := &document.Sentence{}
	for _, word := range words {
		s.Tokens = append(s.Tokens, document.Token{Span: document.Span{Start: s.End, End: s.End + len(word)}, Text: word})
		s.End += len(word) + 1
	}
	return s
}

func sentencesOf(texts []*parsed) (sentences []*document.Sentence) {
	for _, p := range texts {
		sentences = append(sentences, p.Sentence)
	}
	return sentences
}

func sample[T any](items []T, count int, random *rand.Rand) (drawn []T) {
	for _, i := range random.Perm(len(items))[:min(count, len(items))] {
		drawn = append(drawn, items[i])
	}
	return drawn
}

// Screen fits the screen's scorer.
func Screen(ctx context.Context, stage *relate.Stage, sources []Source) (*scorer.Model, error) {
	var cases []scorer.Case
	for _, s := range sources {
		if err := s.Each(ctx, stage, func(p Proposal) { cases = append(cases, scorer.Question(p.Features, p.Holds)) }); err != nil {
			return nil, err
		}
	}
	return scorer.Fit(cases, scorer.Settings{Passes: 4, Rate: 0.04, LeastCases: 30, Dropout: 0.05, Seed: 1}), nil
}

// WithFalseHits returns a fully labelled corpus, with each false pair that passes the screen as a near miss of its type.
func (s Source) WithFalseHits(ctx context.Context, stage *relate.Stage) (pairs.Corpus, error) {
	type hit struct {
		relate.Example
		name string
	}
	c, seen := s.Corpus, map[hit]bool{}
	c.Pairs = slices.Clone(c.Pairs)
	err := s.Each(ctx, stage, func(p Proposal) {
		if key := (hit{p.Example, p.Type}); !p.Holds && !p.HoldsReversed && p.Chance >= relate.LeastChance && !seen[key] {
			seen[key] = true
			c.Pairs = append(c.Pairs, causalgf.Pair{Marked: causalgf.Marked{Words: p.Words(), Head: p.Head, Tail: p.Tail}, Sentence: p.key, Lacks: p.Type})
		}
	})
	return c, err
}
