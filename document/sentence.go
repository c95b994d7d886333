package document

import "sort"

// Sentence is the unit that models work on. It owns its facts, so sentences of
// different documents can share a batch.
type Sentence struct {
	Span
	Tokens []Token
	// Quoted is set when the sentence is part of a quoted reply.
	Quoted bool

	Mentions  []Mention
	Relations []Relation
	Events    []Event
	// Judged is set by a model that gives its relations a Status.
	Judged bool
	// Statuses has the Status that a relation between two names would have, where that is not the usual one.
	Statuses map[[2]Words]Status `json:"-"`
	// Predicates are words that may turn out to be triggers. An extractor that judges events gives them a Factuality and a Time.
	Predicates []Event `json:"-"`
	// Notes say what a model capped here; the runner copies them to the document.
	Notes []string
}

// Root is the Head of the token that a sentence's tree hangs from.
const Root = -1

// Token is a word or a punctuation mark, split as in Universal Dependencies'
// English Web Treebank. The parser fills in all but Span and Text.
type Token struct {
	Span
	Text string
	// POS is the universal part of speech and Tag the Penn Treebank one.
	POS, Tag string
	// Head is the index of the governing token, or Root.
	Head int
	// Dep is the Universal Dependencies relation to Head, such as "nsubj:pass".
	Dep string
}

// Words returns the text of each token.
func (s *Sentence) Words() []string {
	words := make([]string, len(s.Tokens))
	for i, token := range s.Tokens {
		words[i] = token.Text
	}
	return words
}

// SpanOf returns the bytes that a range of tokens covers.
func (s *Sentence) SpanOf(w Words) Span {
	return Span{s.Tokens[w.First].Start, s.Tokens[w.End-1].End}
}

// WordsOf returns the tokens that a range of bytes touches.
func (s *Sentence) WordsOf(span Span) Words {
	return Words{
		sort.Search(len(s.Tokens), func(i int) bool { return s.Tokens[i].End > span.Start }),
		sort.Search(len(s.Tokens), func(i int) bool { return s.Tokens[i].Start >= span.End }),
	}
}

// Arc is a word's place in a dependency tree, as in Token.
type Arc struct {
	Head          int
	Dep, POS, Tag string
}
