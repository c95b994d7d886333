package recipe

import (
	"path/filepath"
	"slices"
	"strings"

	"factmill/document"
	"factmill/models/labelled"
	"factmill/training/corpus"
	"factmill/training/labels"
)

var (
	kairosHarm    = roleTable{"Victim": "victim", "Killer": "agent", "Injurer": "agent", "Instrument": "instrument", "Place": "place"}
	kairosContact = roleTable{"Participant": "participant", "Communicator": "participant", "Recipient": "participant", "Place": "place"}
	kairosJustice = roleTable{
		"Jailer": "agent", "Investigator": "agent", "Prosecutor": "agent", "JudgeCourt": "agent",
		"Detainee": "person", "Defendant": "person", "Place": "place",
	}
	kairosJob   = roleTable{"Employee": "person", "PlaceOfEmployment": "organization", "Place": "place"}
	kairosTrade = roleTable{
		"Giver": "giver", "Recipient": "recipient", "AcquiredEntity": "artifact", "ArtifactMoney": "artifact",
		"PaymentBarter": "money", "Place": "place",
	}
)

// wikiEventTypes go by the first two levels of the KAIROS ontology. Their needs hold in
// training only, and keep out triggers that our conventions leave unmarked, such as "said".
var wikiEventTypes = eventTable{
	"Conflict.Attack": {"Attack", anyWord, roleTable{
		"Attacker": "attacker", "Target": "target", "Instrument": "instrument", "ExplosiveDevice": "instrument", "Place": "place",
	}},
	"Conflict.Demonstrate": {"Demonstrate", anyWord, roleTable{"Demonstrator": "participant", "Place": "place"}},
	"Life.Die":             {"Die", anyWord, kairosHarm},
	"Life.Injure":          {"Injure", anyWord, kairosHarm},
	"ArtifactExistence.DamageDestroyDisableDismantle": {"Destroy", anyWord, roleTable{
		"Damager": "agent", "Destroyer": "agent", "DamagerDestroyer": "agent", "Disabler": "agent", "Dismantler": "agent",
		"Artifact": "artifact", "Instrument": "instrument", "Place": "place",
	}},
	"ArtifactExistence.ManufactureAssemble": {"Manufacture", looseWord, roleTable{
		"ManufacturerAssembler": "agent", "Artifact": "artifact", "Instrument": "instrument", "Place": "place",
	}},
	"Movement.Transportation": {"Transport", looseWord, roleTable{
		"Transporter": "agent", "PassengerArtifact": "passenger", "Vehicle": "vehicle", "Origin": "origin", "Destination": "destination",
	}},
	"Contact.Contact":             {"Contact", looseWord, kairosContact},
	"Contact.RequestCommand":      {"Contact", looseWord, kairosContact},
	"Contact.ThreatenCoerce":      {"Contact", looseWord, kairosContact},
	"Contact.Negotiate":           {"Contact", looseWord, kairosContact},
	"Contact.Prevarication":       {"Contact", looseWord, kairosContact},
	"Justice.ArrestJailDetain":    {"Arrest", anyWord, kairosJustice},
	"Justice.InvestigateCrime":    {"Investigate", anyWord, kairosJustice},
	"Justice.ChargeIndict":        {"Charge", anyWord, kairosJustice},
	"Justice.TrialHearing":        {"Trial", anyWord, kairosJustice},
	"Justice.Convict":             {"Convict", anyWord, kairosJustice},
	"Justice.Sentence":            {"Sentence", anyWord, kairosJustice},
	"Justice.Acquit":              {"Ruling", anyWord, kairosJustice},
	"Justice.ReleaseParole":       {"Release", anyWord, kairosJustice},
	"Transaction.ExchangeBuySell": {"Transaction", anyWord, kairosTrade},
	"Transaction.Donation":        {"Transaction", anyWord, kairosTrade},
	"Personnel.StartPosition":     {"StartPosition", looseWord, kairosJob},
	"Personnel.EndPosition":       {"EndPosition", anyWord, kairosJob},
	"Disaster.Crash":              {"Disaster", anyWord, roleTable{"DriverPassenger": "victim", "Place": "place"}},
	"Disaster.FireExplosion":      {"Disaster", anyWord, roleTable{"Place": "place"}},
	"Disaster.DiseaseOutbreak":    {"Outbreak", looseWord, kairosHarm},
}

// wikiEventsMarked leaves out the types that the ontology lacks, or that have under ten triggers.
var wikiEventsMarked = labelled.Labels{
	"Attack", "Die", "Injure", "Destroy", "Manufacture", "Transport", "Contact", "Demonstrate",
	"Arrest", "Investigate", "Charge", "Trial", "Convict", "Sentence", "Release", "Transaction",
}

// kairosThings are the roles whose fillers are often of no entity type of ours.
var kairosThings = []string{
	"Components", "Topic", "BodyPart", "Disease", "Subject", "IdentifiedObject", "IdentifiedRole", "ObservedEntity", "AcquiredEntity",
}

// A sentence longer than longSentence is usually several. What cannot be split to twice
// that length is a page's script or menu.
const longSentence = 80

func readWikiEvents(folder string) (splits, error) {
	var s splits
	for _, file := range []string{"train.rebuilt.jsonl.gz", "dev.jsonl"} {
		examples, err := corpus.Read(filepath.Join(folder, file))
		if err != nil {
			return s, err
		}
		dev, hasEvents := file == "dev.jsonl", map[string]bool{}
		for _, example := range examples {
			hasEvents[example.Document] = hasEvents[example.Document] || len(example.Events) > 0
		}
		for _, example := range examples {
			s.add(dev, wikiEventsSentences(example, hasEvents[example.Document], dev)...)
		}
	}
	return s, nil
}

// readWikiEventsUnsaid is the dev split without its Contact events on a form of "say", which our conventions leave unmarked.
func readWikiEventsUnsaid(folder string) (splits, error) {
	s, err := readWikiEvents(folder)
	for i, e := range s.dev {
		s.dev[i].Events = slices.DeleteFunc(e.Events, func(event labelled.Event) bool {
			return slices.Contains([]string{"say", "says", "said", "saying"}, strings.ToLower(e.Words[event.Trigger.First]))
		})
	}
	return splits{dev: s.dev}, err
}

// wikiEventsSentences takes a sentence, or a whole document if it came without entities.
func wikiEventsSentences(e labelled.Example, hasEvents, dev bool) []labelled.Example {
	hasEntities := len(e.Marked.Names) > 0
	e.Marked = labelled.Coverage{}
	if hasEntities {
		e.Marked.Names, e.Marked.Others = aceTypes, aceTypes
	}
	if hasEvents {
		e.Marked.Events, e.Marked.Roles = wikiEventsMarked, labelled.All
	}
	retokenize(&e)
	translateWikiEvents(&e, dev)
	sentences := []labelled.Example{e}
	if !hasEntities || !dev && len(e.Words) > longSentence {
		sentences = e.Split(sentenceStarts(e.Words))
	}
	for i := range sentences {
		translateWikiEntities(&sentences[i])
	}
	return slices.DeleteFunc(sentences, func(e labelled.Example) bool { return !dev && len(e.Words) > 2*longSentence })
}

func translateWikiEvents(e *labelled.Example, dev bool) {
	var events []labelled.Event
	for _, event := range e.Events {
		for _, argument := range event.Arguments {
			if entity := &e.Entities[argument.Entity]; entity.Types == nil && slices.Contains(kairosThings, argument.Role) {
				entity.Unsure = true
			}
		}
		levels := strings.Split(event.Type, ".")
		rule := wikiEventTypes[strings.Join(levels[:min(2, len(levels))], ".")]
		if dev {
			rule.needs = anyWord
		}
		events = append(events, rule.translate(e.Words, event)...)
	}
	e.Events = events
	if !dev {
		// A repeated "killed" or "attack" is often left unmarked.
		doubt(e, func(_ int, f fit) bool { return f == clearWord })
	}
}

func translateWikiEntities(e *labelled.Example) {
	for i := range e.Entities {
		entity := &e.Entities[i]
		entity.Words = trim(e.Words, entity.Words)
		entity.Kind = kindOf(e.Words, entity.Words)
		if slices.Contains(entity.Types, "MON") {
			entity.Types, entity.Kind = []string{"MONEY"}, document.Nominal
		}
	}
	keepEntities(e, func(i int) bool {
		types := e.Entities[i].Types
		return types == nil || slices.Contains(labels.Schema.Entities, types[0])
	})
}
