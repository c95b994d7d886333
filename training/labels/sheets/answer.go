package main

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"factmill/document"
	"factmill/training/labels"
)

// answer is one document's lines, on their way to being labels.
type answer struct {
	draft
	// lines has each sentence's changes, events and relations.
	lines     map[int][3]string
	incidents []string

	byID   map[string]*mention
	index  map[*mention]int
	labels labels.Document
	faults []error
}

// parseAnswer returns the labels of the documents that have no fault, and all the faults.
func parseAnswer(name, text string, drafts []draft) (docs []labels.Document, err error) {
	answers := map[string]*answer{}
	for _, d := range drafts {
		answers[d.Text.Key()] = &answer{draft: d, lines: map[int][3]string{}}
	}
	var current *answer
	var faults []error
	for line := range strings.Lines(text) {
		first, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		number, notNumber := strconv.Atoi(first)
		switch {
		case first == "":
		case first == "@":
			key, _, _ := strings.Cut(rest, " ")
			if current = answers[key]; current == nil {
				faults = append(faults, fmt.Errorf("%s: the sheet has no document %q", name, key))
			}
		case current != nil && notNumber == nil && number >= 1 && number <= len(current.Sentences):
			var parts [3]string
			copy(parts[:], strings.SplitN(rest, "|", len(parts)))
			current.lines[number-1] = parts
		case current != nil && incidentTag.MatchString(first):
			current.incidents = append(current.incidents, line)
		default:
			faults = append(faults, fmt.Errorf("%s: %q is no sentence or incident of a document", name, strings.TrimSpace(line)))
		}
	}
	for _, d := range drafts {
		a := answers[d.Text.Key()]
		if a.parse(); len(a.faults) == 0 {
			docs = append(docs, a.labels)
		}
		for _, fault := range a.faults {
			faults = append(faults, fmt.Errorf("%s: %s: %w", name, d.Text.Key(), fault))
		}
	}
	return docs, errors.Join(faults...)
}

func (a *answer) parse() {
	a.labels = labels.Document{Format: labels.Format, Corpus: a.Text.Corpus, ID: a.Text.ID, Hash: a.Text.Hash(), End: a.end()}
	if len(a.lines) < len(a.Sentences) {
		a.faults = append(a.faults, fmt.Errorf("it has lines for %d of its %d sentences", len(a.lines), len(a.Sentences)))
		return
	}
	a.byID, a.index = map[string]*mention{}, map[*mention]int{}
	for _, m := range a.mentions() {
		a.byID[m.id] = m
	}
	a.eachItem(0, a.change)
	a.settleMentions()
	for _, line := range a.incidents {
		if err := a.addIncident(line); err != nil {
			a.faults = append(a.faults, fmt.Errorf("%q: %w", strings.TrimSpace(line), err))
		}
	}
	a.eachItem(1, a.addEvent)
	a.eachItem(2, a.addRelation)
}

func (a *answer) eachItem(part int, use func(sentence int, fields []string) error) {
	for sentence := range a.Sentences {
		for item := range strings.SplitSeq(a.lines[sentence][part], ";") {
			if fields := strings.Fields(item); len(fields) > 0 {
				if err := use(sentence, fields); err != nil {
					a.faults = append(a.faults, fmt.Errorf("sentence %d: %q: %w", sentence+1, strings.TrimSpace(item), err))
				}
			}
		}
	}
}

var occurrence = regexp.MustCompile(`^(.+)#(\d+)$`)

// find returns the tokens that spell some words, whatever the spacing and the kind of quotation marks.
func (a *answer) find(sentence int, fields []string) (document.Words, error) {
	plain := strings.NewReplacer("’", "'", "‘", "'", "“", `"`, "”", `"`).Replace
	wanted, skip := plain(strings.Join(fields, "")), 1
	if match := occurrence.FindStringSubmatch(wanted); match != nil {
		wanted = match[1]
		skip, _ = strconv.Atoi(match[2])
	}
	tokens := a.Sentences[sentence].Words()
	for first := range tokens {
		for end, spelt := first, ""; end < len(tokens) && strings.HasPrefix(wanted, spelt); {
			if spelt, end = spelt+plain(tokens[end]), end+1; spelt == wanted {
				if skip--; skip == 0 {
					return document.Words{First: first, End: end}, nil
				}
			}
		}
	}
	return document.Words{}, fmt.Errorf("no such words among the tokens: %s", strings.Join(tokens, " "))
}

func (a *answer) bytes(sentence int, w document.Words) labels.Bytes {
	span := a.Sentences[sentence].SpanOf(w)
	return labels.Bytes{span.Start, span.End}
}

// mention returns the index in the labels of one of a sentence's mentions.
func (a *answer) mention(sentence int, id string) (int, error) {
	m := a.byID[id]
	if m == nil || m.sentence != sentence {
		return 0, fmt.Errorf("the sentence has no mention %q (a new one removes those that it overlaps)", id)
	}
	return a.index[m], nil
}
