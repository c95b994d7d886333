// Package trial scores the whole path from raw text: types made of a few FewRel
// instances are looked for in other instances, mixed with text that has no labels.
package trial

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"factmill/config"
	"factmill/document"
	"factmill/models/causalgf"
	"factmill/stages/relate"
	"factmill/stages/segment"
	"factmill/training/pairs"
)

const batchSentences = 24

// Trial is a seeded draw of types and sentences.
type Trial struct {
	Types     config.Relations
	sentences []*document.Sentence
	// gold has the one labelled pair of each sentence that is not from the stream.
	gold map[*document.Sentence]fact
}

type fact struct {
	name       string
	head, tail document.Words
}

// New draws shots examples and perType other sentences of each type, and mixed sentences of the stream.
func New(corpus pairs.Corpus, shots, perType int, stream []*document.Sentence, mixed int, seed uint64) (*Trial, error) {
	t, random := &Trial{gold: map[*document.Sentence]fact{}}, rand.New(rand.NewPCG(seed, 4))
	members, types := corpus.ByType(1)
	used := map[string]bool{}
	for _, id := range types {
		name, description, _ := strings.Cut(corpus.Label(id), ": ")
		definition, drawn := config.RelationType{Name: name, Description: description, Symmetric: slices.Contains(corpus.Symmetric, id)}, 0
		for _, i := range random.Perm(len(members[id])) {
			pair := corpus.Pairs[members[id][i]]
			if drawn == shots+perType || used[pair.Sentence] || pair.Gap() < 0 {
				continue
			}
			text, head, tail := rawText(pair.Marked)
			sentence := &document.Sentence{Span: document.Span{End: len(text)}, Tokens: segment.Words(text)}
			gold := fact{name, sentence.WordsOf(head), sentence.WordsOf(tail)}
			if gold.head.Overlaps(gold.tail) {
				continue
			}
			used[pair.Sentence] = true
			if drawn++; drawn <= shots {
				definition.Examples = append(definition.Examples, config.MarkExample(text, head, tail))
			} else {
				t.sentences, t.gold[sentence] = append(t.sentences, sentence), gold
			}
		}
		if drawn < shots+perType {
			return nil, fmt.Errorf("type %q has %d usable sentences, and the trial needs %d: lower --per-type", name, drawn, shots+perType)
		}
		t.Types = append(t.Types, definition)
	}
	for _, i := range random.Perm(len(stream))[:min(mixed, len(stream))] {
		t.sentences = append(t.sentences, stream[i])
	}
	slices.SortStableFunc(t.sentences, func(a, b *document.Sentence) int { return len(a.Tokens) - len(b.Tokens) })
	return t, nil
}

// rawText undoes a corpus's tokenisation, so that the trial starts where a user's text does.
func rawText(m causalgf.Marked) (text string, head, tail document.Span) {
	spans, glued, quoted := make([]document.Span, len(m.Words)), true, false
	for i, word := range m.Words {
		if word = strings.TrimSpace(word); word == `"` {
			quoted = !quoted
		}
		if !glued && (word != `"` || quoted) && !slices.Contains([]string{"", ",", ".", ";", ":", "?", "!", ")", "%", "-", "'s", "n't", "'"}, word) {
			text += " "
		}
		spans[i] = document.Span{Start: len(text), End: len(text) + len(word)}
		text, glued = text+word, word == "(" || word == "-" || word == "$" || word == `"` && quoted
	}
	spanOf := func(w document.Words) document.Span {
		return document.Span{Start: spans[w.First].Start, End: spans[w.End-1].End}
	}
	return text, spanOf(m.Head), spanOf(m.Tail)
}

// Run judges all sentences with a stage that has the trial's Types.
func (t *Trial) Run(ctx context.Context, stage *relate.Stage) (*Result, error) {
	result := &Result{trial: t}
	for batch := range slices.Chunk(t.sentences, batchSentences) {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if err := stage.Extractor.Annotate(batch); err != nil {
			return nil, err
		}
		verdicts, err := stage.Judge(batch)
		if err != nil {
			return nil, err
		}
		result.verdicts = append(result.verdicts, verdicts...)
	}
	return result, nil
}
