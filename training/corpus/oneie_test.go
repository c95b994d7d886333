package corpus

import (
	"strings"
	"testing"

	"factmill/document"
	"factmill/models/labelled"
)

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

var aceLine = oneLine(`{"doc_id": "d", "sent_id": "d-0", "tokens": ["She", "left", "New", "York"], "pieces": [],
	"entity_mentions": [
		{"id": "a", "start": 0, "end": 1, "entity_type": "PER", "mention_type": "PRO"},
		{"id": "b", "start": 2, "end": 4, "entity_type": "GPE", "mention_type": "NAM"}],
	"relation_mentions": [{"relation_type": "PHYS", "arguments": [{"entity_id": "b", "role": "Arg-2"}, {"entity_id": "a", "role": "Arg-1"}]}],
	"event_mentions": [{"event_type": "Movement:Transport", "trigger": {"start": 1, "end": 2}, "arguments": [{"entity_id": "b", "role": "Origin"}]}]}`)

var wikiEventsLine = oneLine(`{"doc_id": "w", "tokens": ["Ana", "ran", "Bo", "fell"],
	"sentences": [[[["Ana", 0, 3], ["ran", 4, 7]], "Ana ran"], [[["Bo", 8, 10], ["fell", 11, 15]], "Bo fell"]],
	"entity_mentions": [
		{"id": "a", "start": 0, "end": 1, "entity_type": "PER", "mention_type": "UNK"},
		{"id": "b", "start": 2, "end": 3, "entity_type": "PER", "mention_type": "UNK"}],
	"relation_mentions": [],
	"event_mentions": [{"event_type": "Injure", "trigger": {"start": 3, "end": 4},
		"arguments": [{"entity_id": "a", "role": "Injurer"}, {"entity_id": "b", "role": "Victim"}]}]}`)

func TestOneIESentence(t *testing.T) {
	equal(t, mustRead(t, ReadOneIE, aceLine), []labelled.Example{{
		Document: "d",
		Words:    []string{"She", "left", "New", "York"},
		Entities: []labelled.Entity{
			{Words: span(0, 1), Types: []string{"PER"}, Kind: document.Pronoun},
			{Words: span(2, 4), Types: []string{"GPE"}, Kind: document.Name},
		},
		Relations: []labelled.Relation{{Type: "PHYS", Head: 0, Tail: 1}},
		Events:    []labelled.Event{{Trigger: span(1, 2), Type: "Movement:Transport", Arguments: []labelled.Argument{{Role: "Origin", Entity: 1}}}},
		Marked:    labelled.Complete,
	}})
}

func TestOneIEDocumentIsSplitIntoSentences(t *testing.T) {
	marked := labelled.Coverage{Names: labelled.All, Others: labelled.All, Events: labelled.All, Roles: labelled.All}
	person := []labelled.Entity{{Words: span(0, 1), Types: []string{"PER"}}}
	equal(t, mustRead(t, ReadOneIE, wikiEventsLine), []labelled.Example{
		{Document: "w", Words: []string{"Ana", "ran"}, Entities: person, Marked: marked},
		{
			Document: "w", Words: []string{"Bo", "fell"}, Entities: person, Marked: marked,
			Events: []labelled.Event{{Trigger: span(1, 2), Type: "Injure", Arguments: []labelled.Argument{{Role: "Victim", Entity: 0}}}},
		},
	})
}

func TestOneIEPartialLabels(t *testing.T) {
	for fields, want := range map[string]labelled.Coverage{
		`"entity_mentions": null`:                                                      {},
		`"entity_mentions": []`:                                                        {Names: labelled.All, Others: labelled.All},
		`"entity_mentions": [{"start": 0, "end": 1}]`:                                  {},
		`"relation_mentions": [], "event_mentions": []`:                                {Relations: labelled.All, Events: labelled.All, Roles: labelled.All},
		`"event_mentions": [{"event_type": "Die", "trigger": {"start": 0, "end": 1}}]`: {Events: labelled.All},
		`"event_mentions": [], "marked": {"names": ["PER"]}`:                           {Names: labelled.Labels{"PER"}},
	} {
		equal(t, mustRead(t, ReadOneIE, `{"tokens": ["a"], `+fields+`}`)[0].Marked, want)
	}
}

func TestOneIEFaults(t *testing.T) {
	changed := func(old, replacement string) string { return strings.Replace(aceLine, old, replacement, 1) }
	refuses(t, ReadOneIE, map[string]string{
		"[" + aceLine + "]":                                       "JSON Lines",
		aceLine + "\n" + aceLine[:40]:                             "file:2: not a line of OneIE JSON",
		`{"words": ["a"]}`:                                        `"tokens" is missing`,
		`{"tokens": ["a"], "sentence_starts": [0, 5]}`:            "must rise",
		`{"tokens": ["a"], "marked": {"name": ["PER"]}}`:          `"marked": json: unknown field "name"`,
		changed(`"end": 4`, `"end": 5`):                           `entity "b": start 2 and end 5`,
		changed(`"id": "b"`, `"id": "a"`):                         "used twice",
		changed(`"id": "b"`, `"id": "c"`):                         `no entity has the id "b"`,
		changed(`"trigger"`, `"anchor"`):                          "trigger of Movement:Transport",
		changed(`"role": "Origin"`, `"name": "Origin"`):           `no "role"`,
		strings.Replace(wikiEventsLine, `, ["ran", 4, 7]`, "", 1): "hold 3 tokens",
	})
}

func FuzzOneIE(f *testing.F) {
	fuzz(f, ReadOneIE, aceLine, wikiEventsLine, `{"tokens": ["a", "b"], "sentence_starts": [0, 1, 2], "marked": {"roles": ["*"]}}`)
}
