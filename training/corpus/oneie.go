package corpus

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"factmill/document"
	"factmill/models/labelled"
)

// ReadOneIE reads JSON Lines as OneIE's preprocessing writes them, a sentence a
// line, or as WikiEvents has them, a document a line. A list that is null or
// absent leaves its task unmarked, unless a "marked" object gives the Coverage.
// The name stands for the file in errors, and for a document without an id.
func ReadOneIE(reader io.Reader, name string) ([]labelled.Example, error) {
	file := source{reader: reader, name: name}
	var examples []labelled.Example
	for line := range file.lines() {
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		if line[0] != '{' {
			file.fault(errors.New("the line is not a JSON object; write JSON Lines, one whole object a line, with no array around them"))
			break
		}
		sentences, err := parseOneIE(line, name)
		if err != nil {
			file.fault(err)
		}
		examples = append(examples, sentences...)
	}
	return file.result(examples)
}

type oneieLine struct {
	Document string   `json:"doc_id"`
	Tokens   []string `json:"tokens"`
	// Sentences is WikiEvents' list of [tokens, text] pairs.
	Sentences [][]json.RawMessage `json:"sentences"`
	Starts    []int               `json:"sentence_starts"`
	Entities  []struct {
		oneieSpan
		ID   string `json:"id"`
		Type string `json:"entity_type"`
		Kind string `json:"mention_type"`
	} `json:"entity_mentions"`
	Relations []struct {
		Type      string          `json:"relation_type"`
		Arguments []oneieArgument `json:"arguments"`
	} `json:"relation_mentions"`
	Events []struct {
		Type      string          `json:"event_type"`
		Trigger   oneieSpan       `json:"trigger"`
		Arguments []oneieArgument `json:"arguments"`
	} `json:"event_mentions"`
	Marked *strictCoverage `json:"marked"`
}

// strictCoverage refuses an unknown key, since a misspelt one would silently leave a task unmarked.
type strictCoverage struct{ labelled.Coverage }

func (c *strictCoverage) UnmarshalJSON(text []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&c.Coverage); err != nil {
		return fmt.Errorf(`"marked": %w (it takes lists named names, others, relations, events and roles)`, err)
	}
	return nil
}

type oneieSpan struct {
	Start int `json:"start"`
	End   int `json:"end"`
}

// oneieArgument names an entity by id, or else gives its span.
type oneieArgument struct {
	oneieSpan
	Entity string `json:"entity_id"`
	Role   string `json:"role"`
}

var oneieKinds = map[string]document.Kind{"NAM": document.Name, "NOM": document.Nominal, "PRO": document.Pronoun}

type oneieParser struct {
	labelled.Example
	line oneieLine
	ids  map[string]int
}

func parseOneIE(text, name string) ([]labelled.Example, error) {
	p := oneieParser{ids: map[string]int{}}
	if err := json.Unmarshal([]byte(text), &p.line); err != nil {
		return nil, fmt.Errorf("not a line of OneIE JSON: %w", err)
	}
	if len(p.line.Tokens) == 0 {
		return nil, errors.New(`"tokens" is missing or empty`)
	}
	p.Example = labelled.Example{Document: cmp.Or(p.line.Document, name), Words: p.line.Tokens, Marked: p.line.coverage()}
	for _, add := range []func() error{p.addEntities, p.addRelations, p.addEvents} {
		if err := add(); err != nil {
			return nil, err
		}
	}
	starts, err := p.line.sentenceStarts()
	if err != nil {
		return nil, err
	}
	return p.Split(starts), nil
}

func (l *oneieLine) coverage() labelled.Coverage {
	if l.Marked != nil {
		return l.Marked.Coverage
	}
	var marked labelled.Coverage
	if l.Entities != nil {
		marked.Names, marked.Others = labelled.All, labelled.All
	}
	for _, entity := range l.Entities {
		if entity.Type == "" {
			marked.Names, marked.Others = nil, nil // bare spans, there to serve as arguments
		}
	}
	// WikiEvents never marks relations, yet writes an empty list of them.
	if len(l.Relations) > 0 || l.Relations != nil && l.Sentences == nil {
		marked.Relations = labelled.All
	}
	if l.Events != nil {
		marked.Events, marked.Roles = labelled.All, labelled.All
	}
	for _, event := range l.Events {
		if event.Arguments == nil {
			marked.Roles = nil
		}
	}
	return marked
}

func (l *oneieLine) sentenceStarts() ([]int, error) {
	if len(l.Sentences) == 0 {
		if len(l.Starts) > 0 && (!slices.IsSorted(l.Starts) || l.Starts[0] < 0 || slices.Max(l.Starts) > len(l.Tokens)) {
			return nil, fmt.Errorf(`"sentence_starts" must rise from 0 to %d at most`, len(l.Tokens))
		}
		return l.Starts, nil
	}
	var starts []int
	count := 0
	for i, sentence := range l.Sentences {
		var tokens []json.RawMessage
		if len(sentence) == 0 || json.Unmarshal(sentence[0], &tokens) != nil {
			return nil, fmt.Errorf(`item %d of "sentences" does not begin with a list of tokens`, i)
		}
		starts = append(starts, count)
		count += len(tokens)
	}
	if count != len(l.Tokens) {
		return nil, fmt.Errorf(`"sentences" hold %d tokens, but "tokens" has %d`, count, len(l.Tokens))
	}
	return starts, nil
}

func (p *oneieParser) addEntities() error {
	for _, mention := range p.line.Entities {
		words, err := p.words(mention.oneieSpan)
		if err != nil {
			return fmt.Errorf("entity %q: %w", mention.ID, err)
		}
		if earlier, taken := p.ids[mention.ID]; taken && mention.ID != "" && p.Entities[earlier].Words != words {
			return fmt.Errorf("entity id %q is used twice", mention.ID)
		}
		entity := labelled.Entity{Words: words, Kind: oneieKinds[strings.ToUpper(mention.Kind)]}
		if mention.Type != "" {
			entity.Types = []string{mention.Type}
		}
		p.ids[mention.ID] = len(p.Entities)
		p.Entities = append(p.Entities, entity)
	}
	return nil
}

func (p *oneieParser) addRelations() error {
	for _, relation := range p.line.Relations {
		if relation.Type == "" || len(relation.Arguments) != 2 {
			return errors.New(`a relation needs a "relation_type" and two "arguments"`)
		}
		first, second := relation.Arguments[0], relation.Arguments[1]
		if strings.EqualFold(first.Role, "Arg-2") {
			first, second = second, first
		}
		head, headErr := p.entity(first)
		tail, tailErr := p.entity(second)
		if err := cmp.Or(headErr, tailErr); err != nil {
			return fmt.Errorf("relation %s: %w", relation.Type, err)
		}
		p.Relations = append(p.Relations, labelled.Relation{Type: relation.Type, Head: head, Tail: tail})
	}
	return nil
}

func (p *oneieParser) addEvents() error {
	for _, mention := range p.line.Events {
		if mention.Type == "" {
			return errors.New(`an event has no "event_type"`)
		}
		trigger, err := p.words(mention.Trigger)
		if err != nil {
			return fmt.Errorf("trigger of %s: %w", mention.Type, err)
		}
		event := labelled.Event{Trigger: trigger, Type: mention.Type}
		for _, argument := range mention.Arguments {
			if argument.Role == "" {
				return fmt.Errorf(`an argument of %s has no "role"`, mention.Type)
			}
			entity, err := p.entity(argument)
			if err != nil {
				return fmt.Errorf("%s of %s: %w", argument.Role, mention.Type, err)
			}
			event.Arguments = append(event.Arguments, labelled.Argument{Role: argument.Role, Entity: entity})
		}
		p.Events = append(p.Events, event)
	}
	return nil
}

func (p *oneieParser) entity(argument oneieArgument) (int, error) {
	if argument.Entity == "" {
		words, err := p.words(argument.oneieSpan)
		return p.Mention(labelled.Entity{Words: words}), err
	}
	index, found := p.ids[argument.Entity]
	if !found {
		return 0, fmt.Errorf("no entity has the id %q", argument.Entity)
	}
	return index, nil
}

func (p *oneieParser) words(span oneieSpan) (document.Words, error) {
	if span.Start < 0 || span.End <= span.Start || span.End > len(p.Words) {
		return document.Words{}, fmt.Errorf("start %d and end %d are no range of the %d tokens (count tokens from 0, end exclusive)", span.Start, span.End, len(p.Words))
	}
	return document.Words{First: span.Start, End: span.End}, nil
}
