// Package segment splits text into sentences and tokens, as Universal
// Dependencies' English Web Treebank does, on which the parser is trained.
//
// Every character but white space lands in exactly one token, a token's Text is
// the slice that its Span covers, and time is linear in the text.
//
// prose supplies the emoticons, and its Punkt model the facts about how English
// sentences start. Its own splitting cannot be used: the tokenizer gives no
// offsets, drops the end of "O'Sullivan", rewrites curly quotes, panics on
// letters whose lower case is longer and is quadratic on runs of "!", and the
// segmenter reloads its model on every call.
package segment

import (
	"slices"

	"factmill/document"
)

// maxTokens bounds memory. The largest record holds fewer, unless it is mostly punctuation.
const maxTokens = 1_000_000

// Document fills in the Sentences of a cleaned document. A foreign or deleted
// document gets none. It is safe for concurrent use.
func Document(d *document.Document) {
	d.Sentences = nil
	if d.Foreign || d.Deleted {
		return
	}
	words, whole := firstWords(d.Text, maxTokens)
	if !whole {
		d.Note("only the first %d tokens were analysed", maxTokens)
	}
	quotes := d.Quotes
	for paragraph := range paragraphs(d.Text, words) {
		for tokens := range bounded(d, sentences(d.Text, paragraph)) {
			span := document.Span{Start: tokens[0].Start, End: tokens[len(tokens)-1].End}
			for len(quotes) > 0 && quotes[0].End <= span.Start {
				quotes = quotes[1:]
			}
			d.Sentences = append(d.Sentences, &document.Sentence{
				Span:   span,
				Tokens: slices.Clip(tokens),
				Quoted: len(quotes) > 0 && quotes[0].Start <= span.Start,
			})
		}
	}
}
