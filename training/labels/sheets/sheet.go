package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"factmill/document"
	"factmill/training/corpus"
	"factmill/training/labels"
)

// draft is a text, cut to the sentences to label, with what the model found in them.
type draft struct {
	Text      labels.Text
	Sentences []*document.Sentence
}

func (d draft) words(s *document.Sentence, w document.Words) string {
	span := s.SpanOf(w)
	return d.Text.Body[span.Start:span.End]
}

func (d draft) end() int { return d.Sentences[len(d.Sentences)-1].End }

// mention is a mention as a sheet shows it, and as an answer changes it.
type mention struct {
	document.Words
	sentence       int
	id, kind, link string
	// linked is set if the answer gave the link, and not the draft.
	linked bool
}

// mentions numbers the draft's mentions, and links each to the first name that the resolver gave its canonical name.
func (d draft) mentions() (all []*mention) {
	first := map[string]string{}
	var canonical []string
	for i, s := range d.Sentences {
		for _, m := range s.Mentions {
			next := &mention{Words: m.Words, sentence: i, id: strconv.Itoa(len(all) + 1), kind: m.Type}
			if m.Kind == document.Name {
				first[m.Canonical] = cmp.Or(first[m.Canonical], next.id)
			} else if !isValue(m.Type) {
				next.kind = strings.ToLower(m.Type)
			}
			if s.Tokens[m.First].POS == "ADJ" && m.Kind != document.Name {
				m.Canonical = ""
			}
			all, canonical = append(all, next), append(canonical, m.Canonical)
		}
	}
	for i, m := range all {
		if link := first[canonical[i]]; canonical[i] != "" && link != m.id {
			m.link = link
		}
	}
	return all
}

func isValue(kind string) bool { return kind == "TIME" || kind == "MONEY" }

// contextBytes is how much of an article is shown below a headline that is labelled alone.
const contextBytes = 250

func (d draft) write(sheet *strings.Builder) {
	date := "undated"
	if !d.Text.Published.IsZero() {
		date = d.Text.Published.Format("Monday 2006-01-02")
	}
	fmt.Fprintf(sheet, "\n@ %s %s\n", d.Text.Key(), date)
	mentions := d.mentions()
	for i, s := range d.Sentences {
		own := mentions[:len(s.Mentions)]
		mentions = mentions[len(own):]
		fmt.Fprintln(sheet, i+1, d.markedUp(s, own))
		if len(s.Events)+len(s.Relations) > 0 {
			fmt.Fprintln(sheet, "  >", d.facts(s, own))
		}
	}
	if rest := strings.Join(strings.Fields(d.Text.Body[d.end():]), " "); rest != "" {
		fmt.Fprintf(sheet, "(not to label: %.*s)\n", contextBytes, rest)
	}
}

func (d draft) markedUp(s *document.Sentence, mentions []*mention) string {
	var line strings.Builder
	at := s.Start
	for _, m := range slices.SortedFunc(slices.Values(mentions), func(a, b *mention) int { return a.First - b.First }) {
		span := s.SpanOf(m.Words)
		fmt.Fprintf(&line, "%s[%s/%s %s]", d.Text.Body[at:span.Start], d.words(s, m.Words), m.kind, strings.TrimSuffix(m.id+"="+m.link, "="))
		at = span.End
	}
	return strings.Join(strings.Fields(line.String()+d.Text.Body[at:s.End]), " ")
}

func (d draft) facts(s *document.Sentence, mentions []*mention) string {
	var events, relations []string
	for _, e := range s.Events {
		item := strings.TrimSpace(d.words(s, e.Trigger) + " " + e.Type + " " + corpus.FactualityMarks[e.Factuality])
		for _, a := range e.Arguments {
			item += " " + a.Role + "=" + mentions[a.Mention].id
		}
		events = append(events, item)
	}
	for _, r := range s.Relations {
		relations = append(relations, r.Type+" "+mentions[r.Head].id+" "+mentions[r.Tail].id)
	}
	return strings.Join(events, "; ") + " | " + strings.Join(relations, "; ")
}

// sheetSentences is about how many sentences a sheet has.
const sheetSentences = 220

func writeSheets(dir, split string, drafts []draft) error {
	for number := 1; len(drafts) > 0; number++ {
		var sheet strings.Builder
		count := 0
		for sentences := 0; count < len(drafts) && sentences < sheetSentences; count++ {
			drafts[count].write(&sheet)
			sentences += len(drafts[count].Sentences)
		}
		name := filepath.Join(dir, fmt.Sprintf("%s-%02d", split, number))
		stored, err := json.Marshal(drafts[:count])
		if err = errors.Join(err, os.WriteFile(name+".drafts", stored, 0o600), os.WriteFile(name+".sheet", []byte(sheet.String()), 0o600)); err != nil {
			return err
		}
		drafts = drafts[count:]
	}
	return nil
}
