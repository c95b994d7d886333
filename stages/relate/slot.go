package relate

import (
	"fmt"
	"slices"
	"strings"

	"factmill/document"
	"factmill/stages/byexample"
)

// nounWord stands for common nouns in a type's head or tail list.
const nounWord = "noun"

// Slot says what may be one end of a type.
type Slot struct {
	types []string
	// nominals admits "the bank" beside "Norvik Bank", and pronouns any pronoun beside "he" and "she".
	nominals, pronouns bool
	// nouns admits what is no entity to the extractor, such as "insulin" or "football".
	nouns bool
	// listed says that the user gave the types, so that no doubt about a name lets it in.
	listed bool
}

func (s Slot) String() string {
	text := strings.Join(s.types, ", ")
	if s.nouns {
		text = strings.TrimPrefix(text+", "+nounWord, ", ")
	}
	return text
}

func (s Slot) admits(e end) bool {
	switch {
	case e.unsure && !s.listed:
		return true
	case e.Type == "":
		return s.nouns
	case !slices.Contains(s.types, e.Type):
		return false
	case e.Kind == document.Nominal:
		return s.nominals || e.isValue()
	case e.Kind == document.Pronoun:
		return s.pronouns || e.personal
	}
	return true
}

// readSlots goes by what the extractor found where the examples have their marks.
func (t *Type) readSlots(examples []Example, schema document.Schema) {
	var heads, tails []end
	for _, e := range examples {
		head, tail := endAt(e.Sentence, e.Head), endAt(e.Sentence, e.Tail)
		heads, tails = append(heads, head), append(tails, tail)
		if path, found := newTree(e.Sentence).path(head.top, tail.top); found {
			t.negated, t.listed, t.reach = t.negated || path.negated, t.listed || path.listed, max(t.reach, min(path.length, longestReach))
		}
	}
	t.head, t.tail = slotOf(heads, schema), slotOf(tails, schema)
}

// slotOf takes the entity types that the marks have. A name that the extractor missed tells nothing, unless it missed them all.
func slotOf(marks []end, schema document.Schema) Slot {
	var s Slot
	for _, mark := range marks {
		if mark.Type != "" {
			s.types = append(s.types, mark.Type)
		}
		s.nominals, s.pronouns = s.nominals || mark.Kind == document.Nominal, s.pronouns || mark.Kind == document.Pronoun && !mark.personal
		s.nouns = s.nouns || mark.Type == "" && mark.common
	}
	if len(s.types) == 0 && !s.nouns {
		s.types, s.nouns = slices.Clone(schema.Entities), true
	}
	if s.nouns && slices.Contains(schema.Entities, byexample.NounType) {
		s.types = append(s.types, byexample.NounType) // "Aspirin" at the start of a sentence may pass for a name
	}
	s.types = slices.Compact(slices.Sorted(slices.Values(s.types)))
	return s
}

// restrict replaces the types with those that the user listed, if any.
func (s *Slot) restrict(listed []string, schema document.Schema) (err error) {
	if len(listed) == 0 {
		return nil
	}
	named := slices.DeleteFunc(slices.Clone(listed), func(name string) bool { return strings.EqualFold(name, nounWord) })
	s.nouns, s.listed = len(named) < len(listed), true
	s.types, err = entityTypes(named, schema)
	return err
}

// entityTypes spells names as the schema does.
func entityTypes(names []string, schema document.Schema) ([]string, error) {
	types := make([]string, len(names))
	for i, name := range names {
		at := slices.IndexFunc(schema.Entities, func(known string) bool { return strings.EqualFold(known, name) })
		if at < 0 {
			return nil, fmt.Errorf("the model has no entity type %q (head and tail take %s and %s)", name, strings.Join(schema.Entities, ", "), nounWord)
		}
		types[i] = schema.Entities[at]
	}
	return types, nil
}
