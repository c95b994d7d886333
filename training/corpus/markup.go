package corpus

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"factmill/document"
	"factmill/models/labelled"
	"factmill/stages/segment"
)

// ReadMarkup reads one fully labelled sentence a line, as ParseMarkup takes them.
// It skips blank lines and those that start with #. The name stands for the file in
// errors and, with the line number, for each sentence's document.
// Below a line "# judged", sentences also have subtypes, factuality and times.
func ReadMarkup(reader io.Reader, name string) ([]labelled.Example, error) {
	file := source{reader: reader, name: name}
	var examples []labelled.Example
	judged := false
	for line := range file.lines() {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			judged = judged || strings.EqualFold(strings.TrimLeft(line, "# "), "judged")
			continue
		}
		example, err := parseMarkup(line, judged)
		if err != nil {
			file.fault(err)
			continue
		}
		example.Document = fmt.Sprintf("%s:%d", name, file.line)
		examples = append(examples, example)
	}
	return file.result(examples)
}

// ParseMarkup reads a sentence whose labels stand in its text:
//
//	[Police/per 1] {held/Arrest agent=1 person=2} [Ana Silva/PER 2] in [Porto/GPE 3]. | LocatedIn 2 3
func ParseMarkup(line string) (labelled.Example, error) { return parseMarkup(line, false) }

func parseMarkup(line string, judged bool) (labelled.Example, error) {
	marked, relations, _ := strings.Cut(line, "|")
	text, marks, err := stripMarks(marked)
	if err != nil {
		return labelled.Example{}, err
	}
	tokens := tokenize(text, marks)
	if len(tokens) == 0 {
		return labelled.Example{}, errors.New("the line has no words")
	}
	parser := markupParser{Example: labelled.Example{Marked: labelled.Complete}, ids: map[string]int{}}
	parser.Marked.Judged = judged
	for _, token := range tokens {
		parser.Words = append(parser.Words, text[token.Start:token.End])
	}
	// Mentions come first, since a trigger may refer to a later one.
	for _, triggers := range []bool{false, true} {
		for _, mark := range marks {
			if mark.trigger != triggers {
				continue
			}
			if err := parser.addMark(mark, wordsWithin(tokens, mark.Span)); err != nil {
				return labelled.Example{}, fmt.Errorf("%s: %w", mark.written, err)
			}
		}
	}
	for relation := range strings.SplitSeq(relations, ";") {
		if err := parser.addRelation(strings.Fields(relation)); err != nil {
			return labelled.Example{}, fmt.Errorf("relation %q: %w", strings.TrimSpace(relation), err)
		}
	}
	return parser.Example, nil
}

// mark is one [mention] or {trigger}, with its place in the plain text.
type mark struct {
	document.Span
	written string
	trigger bool
	label   string
	// fields follow the label: a mention's id, or a trigger's arguments.
	fields []string
}

const brackets = "[]{}"

func stripMarks(rest string) (string, []mark, error) {
	var text strings.Builder
	var marks []mark
	for {
		open := strings.IndexAny(rest, brackets)
		if open < 0 {
			return text.String() + rest, marks, nil
		}
		text.WriteString(rest[:open])
		rest = rest[open:]
		length := strings.IndexAny(rest[1:], brackets) + 2
		if pair := rest[:1] + rest[length-1:length]; pair != "[]" && pair != "{}" {
			return "", nil, fmt.Errorf("the bracket at %.30q has no partner (marks cannot nest)", rest)
		}
		written := rest[:length]
		slash := max(strings.LastIndexByte(written, '/'), 1)
		fields := strings.Fields(strings.TrimPrefix(written[slash:length-1], "/"))
		if written[slash] != '/' || len(fields) == 0 {
			return "", nil, fmt.Errorf("%s has no type; write it after a slash", written)
		}
		start := text.Len()
		text.WriteString(written[1:slash])
		marks = append(marks, mark{document.Span{Start: start, End: text.Len()}, written, written[0] == '{', fields[0], fields[1:]})
		rest = rest[length:]
	}
}

// tokenize splits the text as serving does, and also wherever a mark begins or ends.
func tokenize(text string, marks []mark) []document.Span {
	var cuts []int
	for _, mark := range marks {
		cuts = append(cuts, mark.Start, mark.End)
	}
	var tokens []document.Span
	for _, token := range segment.Words(text) {
		for ; len(cuts) > 0 && cuts[0] < token.End; cuts = cuts[1:] {
			if cuts[0] > token.Start {
				tokens = append(tokens, document.Span{Start: token.Start, End: cuts[0]})
				token.Start = cuts[0]
			}
		}
		tokens = append(tokens, token.Span)
	}
	return tokens
}

func wordsWithin(tokens []document.Span, span document.Span) document.Words {
	firstFrom := func(offset int) int {
		i, _ := slices.BinarySearchFunc(tokens, offset, func(token document.Span, offset int) int { return token.Start - offset })
		return i
	}
	return document.Words{First: firstFrom(span.Start), End: firstFrom(span.End)}
}

type markupParser struct {
	labelled.Example
	ids map[string]int
}

func (p *markupParser) addMark(m mark, words document.Words) error {
	switch {
	case words.First == words.End:
		return errors.New("it marks no word")
	case m.trigger:
		return p.addEvent(m, words)
	default:
		return p.addMention(m, words)
	}
}

func (p *markupParser) addMention(m mark, words document.Words) error {
	if len(m.fields) > 1 {
		return errors.New("a mention takes one id at most; a trigger is written in { }")
	}
	for _, id := range m.fields {
		if _, taken := p.ids[id]; taken {
			return fmt.Errorf("id %s is used twice", id)
		}
		p.ids[id] = len(p.Entities)
	}
	if m.label != strings.ToUpper(m.label) && m.label != strings.ToLower(m.label) {
		return errors.New("write the type in upper case for a name, else in lower case")
	}
	p.Entities = append(p.Entities, labelled.Entity{Words: words, Types: []string{strings.ToUpper(m.label)}, Kind: KindOf(m.label, p.Words[words.First:words.End])})
	return nil
}

// KindOf reads a mention's kind from its words and its type, which is in upper case for a name or a value.
func KindOf(label string, words []string) document.Kind {
	switch upper := strings.ToUpper(label); {
	case upper == "TIME" || upper == "MONEY":
	case label == upper:
		return document.Name
	case IsPronoun(words):
		return document.Pronoun
	}
	return document.Nominal
}

func (p *markupParser) addEvent(m mark, words document.Words) error {
	event := labelled.Event{Trigger: words, Type: m.label}
	if p.Marked.Judged {
		event.Type, event.Subtype, _ = strings.Cut(m.label, ":")
		event.Factuality = document.Asserted
	}
	for _, field := range m.fields {
		if factuality := FactualityOf(field); factuality != "" && p.Marked.Judged {
			event.Factuality = factuality
			continue
		}
		role, ids, found := strings.Cut(field, "=")
		if !found || role == "" {
			return fmt.Errorf("write the argument %q as role=id or role=id,id", field)
		}
		for id := range strings.SplitSeq(ids, ",") {
			entity, err := p.entity(id)
			if err != nil {
				return err
			}
			event.Arguments = append(event.Arguments, labelled.Argument{Role: role, Entity: entity})
		}
	}
	p.Events = append(p.Events, event)
	return nil
}

func (p *markupParser) addRelation(fields []string) error {
	if len(fields) == 0 {
		return nil
	}
	if len(fields) < 3 || len(fields) > 3 && !p.Marked.Judged {
		return errors.New("write it as Type head tail, with ; between relations")
	}
	head, err := p.entity(fields[1])
	if err != nil {
		return err
	}
	tail, err := p.entity(fields[2])
	if err != nil {
		return err
	}
	if head == tail {
		return errors.New("it links a mention to itself")
	}
	relation := labelled.Relation{Type: fields[0], Head: head, Tail: tail}
	if p.Marked.Judged {
		relation.Status, err = StatusOf(fields[3:])
	}
	p.Relations = append(p.Relations, relation)
	return err
}

func (p *markupParser) entity(id string) (int, error) {
	index, found := p.ids[id]
	if !found {
		return 0, fmt.Errorf("no mention has the id %q", id)
	}
	return index, nil
}
