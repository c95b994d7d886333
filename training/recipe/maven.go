package recipe

import (
	"strconv"

	"factmill/document"
	"factmill/models/labelled"
	"factmill/training/corpus"
	"factmill/training/labels"
)

var (
	frameHarm   = roleTable{"Victim": "victim", "Deceased": "victim", "Killer": "agent", "Agent": "agent", "Instrument": "instrument"}
	frameThings = roleTable{
		"Patient": "artifact", "Product": "artifact", "Created_entity": "artifact",
		"Destroyer": "agent", "Producer": "agent", "Agent": "agent", "Place": "place",
	}
	frameMotion = roleTable{
		"Theme": "passenger", "Traveler": "passenger", "Traveller": "passenger", "Self_mover": "passenger", "Agent": "agent", "Sender": "agent",
		"Carrier": "vehicle", "Vehicle": "vehicle", "Source": "origin", "Goal": "destination", "Recipient": "destination", "Entity": "destination",
	}
	frameParties = roleTable{
		"Speaker": "participant", "Addressee": "participant", "Interlocutors": "participant", "Individuals": "participant",
		"Signatory": "participant", "Ratifier": "participant",
	}
	frameJustice = roleTable{"Authorities": "agent", "Investigator": "agent", "Suspect": "person"}
	frameTrade   = roleTable{"Seller": "giver", "Buyer": "recipient", "Goods": "artifact", "Money": "money"}
)

// frameTypes serves MAVEN and GENEVA, which share FrameNet's broad types: Attack has a
// storm that "struck", Protest an argument, and Motion a hurricane. Only GENEVA has roles.
var frameTypes = eventTable{
	"Attack":                 {"Attack", clearWord, roleTable{"Assailant": "attacker", "Victim": "target", "Weapon": "instrument"}},
	"Hostile_encounter":      {"Attack", clearWord, roleTable{"Side_1": "attacker", "Side_2": "attacker", "Sides": "attacker"}},
	"Use_firearm":            {"Attack", looseWord, nil},
	"Military_operation":     {"Attack", clearWord, nil},
	"Terrorism":              {"Attack", clearWord, nil},
	"Besieging":              {"Attack", clearWord, nil},
	"Violence":               {"Demonstrate Attack", clearWord, nil},
	"Killing":                {"Die", clearWord, frameHarm},
	"Death":                  {"Die", clearWord, frameHarm},
	"Bodily_harm":            {"Injure Attack", clearWord, frameHarm},
	"Destroying":             {"Destroy", clearWord, frameThings},
	"Damaging":               {"Destroy", clearWord, frameThings},
	"Building":               {"Manufacture", clearWord, frameThings},
	"Manufacturing":          {"Manufacture", clearWord, frameThings},
	"Catastrophe":            {"Disaster", looseWord, nil},
	"Traveling":              {"Transport", clearWord, frameMotion},
	"Arriving":               {"Transport", clearWord, frameMotion},
	"Departing":              {"Transport", clearWord, frameMotion},
	"Escaping":               {"Transport", looseWord, frameMotion},
	"Sending":                {"Transport", clearWord, frameMotion},
	"Bringing":               {"Transport", clearWord, frameMotion},
	"Motion":                 {"Transport", clearWord, frameMotion},
	"Motion_directional":     {"Transport", clearWord, frameMotion},
	"Self_motion":            {"Transport Demonstrate", clearWord, frameMotion},
	"Emptying":               {"Transport", clearWord, nil},
	"Extradition":            {"Transport", clearWord, nil},
	"Communication":          {"Contact", clearWord, frameParties},
	"Come_together":          {"Contact Demonstrate", clearWord, frameParties},
	"Telling":                {"Contact", never, nil},
	"Request":                {"Contact", never, nil},
	"Warning":                {"Contact", never, nil},
	"Protest":                {"Demonstrate", clearWord, nil},
	"Sign_agreement":         {"Agreement", looseWord, frameParties},
	"Ratification":           {"Agreement", looseWord, frameParties},
	"Agree_or_refuse_to_act": {"Agreement", clearWord, frameParties},
	"Arrest":                 {"Arrest", looseWord, frameJustice},
	"Conquering":             {"Arrest Attack", never, nil},
	"Prison":                 {"Sentence Arrest", clearWord, nil},
	"Criminal_investigation": {"Investigate Trial Charge Convict", looseWord, frameJustice},
	"Judgment_communication": {"Charge Sentence Ruling", clearWord, nil},
	"Legal_rulings":          {"Sentence Convict Ruling Trial", looseWord, nil},
	"Releasing":              {"Release", looseWord, nil},
	"Commerce_buy":           {"Transaction", looseWord, frameTrade},
	"Commerce_sell":          {"Transaction", looseWord, frameTrade},
	"Commerce_pay":           {"Transaction", looseWord, roleTable{"Buyer": "giver", "Seller": "recipient", "Money": "money"}},
	"Giving":                 {"Transaction", clearWord, roleTable{"Offerer": "giver", "Recipient": "recipient", "Theme": "artifact"}},
	"Getting":                {"Transaction", never, nil},
	"Supply":                 {"Transaction Transport", never, nil},
	"Choosing":               {"Elect StartPosition", clearWord, nil},
	"Change_of_leadership":   {"Elect EndPosition StartPosition", clearWord, roleTable{"Old_leader": "person", "New_leader": "person"}},
	"Employment":             {"StartPosition", clearWord, roleTable{"Employee": "person", "Employer": "organization"}},
	"Becoming_a_member":      {"StartPosition", never, nil},
}

// MAVEN has no type for diseases, and its nearest to Contact holds few of ours.
var mavenMarked = labelled.Coverage{Events: without(mappedEvents, "Contact", "Outbreak")}

type mavenSentence struct {
	Tokens []string
	Events []struct {
		Start, End int
		Type       string `json:"event_type"`
	}
}

func readMAVEN(folder string) (splits, error) {
	var s splits
	examples, err := mavenExamples(folder)
	for _, e := range examples {
		frameTypes.translateAndDoubt(&e)
		s.add(false, e)
	}
	return s, err
}

func mavenExamples(folder string) (examples []labelled.Example, err error) {
	sentences, err := corpus.ReadJSON[mavenSentence](folder, "v*.json.gz", corpus.JSONArray)
	seen := map[string]bool{}
	for i, sentence := range sentences {
		key := corpus.TextKey(sentence.Tokens)
		if seen[key] {
			continue
		}
		seen[key] = true
		e := labelled.Example{Document: "maven-" + strconv.Itoa(i), Words: sentence.Tokens, Marked: mavenMarked}
		for _, event := range sentence.Events {
			e.Events = append(e.Events, labelled.Event{Trigger: document.Words{First: event.Start, End: event.End}, Type: event.Type})
		}
		retokenize(&e)
		examples = append(examples, e)
	}
	return examples, err
}

func eventNames() []string {
	var names []string
	for _, event := range labels.Schema.Events {
		names = append(names, event.Name)
	}
	return names
}
