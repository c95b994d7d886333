package recipe

import (
	"slices"
	"strings"

	"factmill/document"
	"factmill/models/labelled"
	"factmill/training/corpus"
)

var aceRoles = roleTable{
	"Attacker": "attacker", "Target": "target", "Instrument": "instrument", "Victim": "victim", "Agent": "agent",
	"Artifact": "passenger", "Vehicle": "vehicle", "Origin": "origin", "Destination": "destination", "Entity": "participant",
	"Person": "person", "Giver": "giver", "Recipient": "recipient", "Money": "money", "Place": "place",
}

var m2e2Types = eventTable{
	"Conflict:Attack":            {"Attack", anyWord, aceRoles},
	"Conflict:Demonstrate":       {"Demonstrate", anyWord, aceRoles},
	"Life:Die":                   {"Die", anyWord, aceRoles},
	"Movement:Transport":         {"Transport", anyWord, aceRoles},
	"Justice:Arrest-Jail":        {"Arrest Sentence", looseWord, aceRoles},
	"Contact:Meet":               {"Contact Demonstrate", looseWord, aceRoles},
	"Contact:Phone-Write":        {"Contact", looseWord, aceRoles},
	"Transaction:Transfer-Money": {"Transaction", looseWord, aceRoles},
}

// m2e2Marked lacks Contact and Transaction, of which the corpus marks only some kinds.
var m2e2Marked = labelled.Coverage{
	Names:  aceTypes,
	Events: labelled.Labels{"Attack", "Demonstrate", "Die", "Transport", "Arrest"},
	Roles:  labelled.All,
}

type m2e2Span struct {
	Start, End int
	Type       string `json:"entity-type"`
	Role       string
}

func (s m2e2Span) words() document.Words { return document.Words{First: s.Start, End: s.End} }

type m2e2Sentence struct {
	ID       string `json:"sentence_id"`
	Words    []string
	Entities []m2e2Span `json:"golden-entity-mentions"`
	Events   []struct {
		Type      string `json:"event_type"`
		Trigger   m2e2Span
		Arguments []m2e2Span
	} `json:"golden-event-mentions"`
}

func readM2E2(folder string) (splits, error) {
	var s splits
	for _, split := range []string{"train", "dev"} {
		sentences, err := corpus.ReadJSON[m2e2Sentence](folder, split+".text_*_event.json.gz", corpus.JSONArray)
		if err != nil {
			return s, err
		}
		// A sentence that is in both files has some of its events in each.
		var distinct []m2e2Sentence
		index := map[string]int{}
		for _, sentence := range sentences {
			key := strings.Join(sentence.Words, " ")
			if at, seen := index[key]; seen {
				distinct[at].Events = append(distinct[at].Events, sentence.Events...)
				continue
			}
			index[key] = len(distinct)
			distinct = append(distinct, sentence)
		}
		for _, sentence := range distinct {
			s.add(split == "dev", sentence.example(split == "dev"))
		}
	}
	return s, nil
}

func (s m2e2Sentence) example(dev bool) labelled.Example {
	e := labelled.Example{Document: s.ID[:max(0, strings.LastIndexByte(s.ID, '_'))], Words: s.Words, Marked: m2e2Marked}
	for _, span := range s.Entities {
		e.Mention(labelled.Entity{Words: span.words(), Types: []string{span.Type}})
	}
	for _, mention := range s.Events {
		event := labelled.Event{Trigger: mention.Trigger.words(), Type: mention.Type}
		for _, span := range mention.Arguments {
			entity := e.Mention(labelled.Entity{Words: span.words(), Unsure: true})
			event.Arguments = append(event.Arguments, labelled.Argument{Role: span.Role, Entity: entity})
		}
		e.Events = append(e.Events, event)
	}
	retokenize(&e)
	if dev { // a score must count the triggers that the corpus leaves out as errors
		m2e2Types.translate(&e)
	} else {
		m2e2Types.translateAndDoubt(&e)
	}
	for i := range e.Entities {
		entity := &e.Entities[i]
		entity.Words = trim(e.Words, entity.Words)
		entity.Kind = kindOf(e.Words, entity.Words)
		switch mention := wordsOf(&e, entity.Words); {
		case slices.Contains(entity.Types, "VALUE"):
			entity.Types, entity.Kind, entity.Unsure = []string{"MONEY"}, document.Nominal, mention[0] != "$"
		case len(mention) == 1 && strings.EqualFold(mention[0], "police"):
			entity.Types = people
		case len(mention) > 1 && entity.Kind != document.Name && !isDemonym(mention):
			entity.Unsure = true // a phrase, where we mark the head
		}
	}
	return e
}
