package labels

import "factmill/document"

// Schema holds the labels of the default model.
var Schema = document.Schema{
	Entities:  []string{"PER", "ORG", "GPE", "LOC", "FAC", "VEH", "WEA", "OTHER", "TIME", "MONEY"},
	Relations: []string{"LocatedIn", "PartOf", "Affiliation", "Leads", "Citizenship", "Family", "Opposes", "Alias"},
	Events: []document.EventType{
		withSubtypes(eventType("Attack", "attacker", "target", "instrument"),
			"shooting", "bombing", "airstrike", "shelling", "stabbing", "clash", "abduction", "arson", "assault"),
		eventType("Die", "victim", "agent", "instrument"),
		eventType("Injure", "victim", "agent", "instrument"),
		eventType("Destroy", "agent", "artifact", "instrument"),
		eventType("Manufacture", "agent", "artifact", "instrument"),
		eventType("Transport", "agent", "passenger", "vehicle", "origin", "destination"),
		eventType("Contact", "participant"),
		eventType("Demonstrate", "participant"),
		eventType("Agreement", "participant"),
		eventType("Arrest", "agent", "person"),
		eventType("Investigate", "agent", "person"),
		eventType("Charge", "agent", "person"),
		eventType("Trial", "agent", "person"),
		eventType("Convict", "agent", "person"),
		eventType("Sentence", "agent", "person"),
		eventType("Ruling", "agent", "person"),
		eventType("Release", "agent", "person"),
		withSubtypes(eventType("Transaction", "giver", "recipient", "artifact", "money"), "acquisition"),
		eventType("Elect", "person", "organization"),
		eventType("StartPosition", "person", "organization"),
		eventType("EndPosition", "person", "organization"),
		withSubtypes(eventType("Disaster", "victim"),
			"earthquake", "flood", "storm", "fire", "explosion", "crash", "sinking", "collapse", "landslide", "eruption"),
		eventType("Outbreak", "victim"),
		eventType("Cyberattack", "attacker", "target"),
		eventType("Sue", "plaintiff", "defendant"),
		eventType("Sanction", "agent", "target", "money"),
		eventType("Bankruptcy", "organization"),
		eventType("Layoff", "organization", "person"),
		eventType("Launch", "organization", "artifact"),
		eventType("Claim", "agent"),
	},
	Judges: true,
}

func eventType(name string, roles ...string) document.EventType {
	return document.EventType{Name: name, Roles: append(roles, "place")}
}

func withSubtypes(event document.EventType, subtypes ...string) document.EventType {
	event.Subtypes = subtypes
	return event
}
