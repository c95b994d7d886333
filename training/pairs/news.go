package pairs

import (
	"slices"
	"strings"

	"factmill/document"
	"factmill/models/causalgf"
	"factmill/models/labelled"
)

// newsRelations are the extractor's relations that serve as types. Family,
// PartOf and Affiliation would teach the held-out spouse, part of and member of.
var newsRelations = map[string]string{
	"LocatedIn": "the head is in the tail", "Leads": "the head is in charge of the tail", "Citizenship": "the head is a national of the tail",
	"Opposes": "the head is in conflict with the tail", "Alias": "the tail is another name for the head",
}

// starters are the starter types, which our labels on real text mark between names.
var starters = map[string]string{
	"founded": "founded: the head founded or set up the tail", "acquired": "acquired: the head bought or took over the tail",
	"owns": "owns: the head owns the tail", "born_in": "born in: the head was born in the tail", "educated_at": "educated at: the head studied at the tail",
	"sponsors": "sponsors: the head pays to support the tail", "sued": "sued: the head took the tail to court",
}

const talked, agreed = "talked with: the head met or spoke with the tail", "agreed with: the head made a deal with the tail"

// newsRoles make a type of two roles of an event, which is given by its type or subtype.
var newsRoles = []struct{ event, head, tail, label string }{
	{"Attack", "attacker", "target", "attacked: the head used force against the tail"},
	{"Die", "agent", "victim", "killed: the head caused the death of the tail"},
	{"Arrest", "agent", "person", "arrested: the head detained the tail"},
	{"Charge", "agent", "person", "charged: the head accused the tail of a crime"},
	{"Sentence", "agent", "person", "sentenced: the head set the punishment of the tail"},
	{"Release", "agent", "person", "released: the head set the tail free"},
	{"Investigate", "agent", "person", "investigates: the head inquires into the tail"},
	{"Transaction", "giver", "recipient", "paid: the head gave or sold something to the tail"},
	{"Transport", "passenger", "destination", "went to: the head travelled to the tail"},
	{"Transport", "passenger", "origin", "left: the head departed from the tail"},
	{"Manufacture", "agent", "artifact", "built: the head made the tail"},
	{"StartPosition", "person", "organization", "joined: the head took a job at the tail"},
	{"EndPosition", "person", "organization", "quit: the head left a job at the tail"},
	{"Disaster", "victim", "place", "struck in: the head suffered a disaster in the tail"},
	{"Sue", "plaintiff", "defendant", starters["sued"]},
	{"acquisition", "recipient", "artifact", starters["acquired"]},
	{"Sanction", "agent", "target", "sanctioned: the head fined or banned the tail"},
	{"Launch", "organization", "artifact", "launched: the head brought out the tail"},
	{"Cyberattack", "attacker", "target", "hacked: the head broke into the computers of the tail"},
	{"Elect", "person", "organization", "elected to: the head won a vote for a seat in the tail"},
	{"Contact", "participant", "participant", talked},
	{"Agreement", "participant", "participant", agreed},
}

// News turns fully labelled sentences into pairs. Two names with no relation and no event in common are unrelated.
func News(name string, examples []labelled.Example) Corpus {
	c := Corpus{Name: name, Labels: map[string]string{}, Symmetric: []string{"Opposes", "Alias", talked, agreed}}
	for name, description := range newsRelations {
		c.Labels[name] = causalgf.LabelText(name, description)
	}
	for _, roles := range newsRoles {
		c.Labels[roles.label] = roles.label
	}
	for _, label := range starters {
		c.Labels[label] = label
	}
	for _, example := range examples {
		for head, a := range example.Entities {
			for tail, b := range example.Entities {
				pair := causalgf.Pair{Marked: causalgf.Marked{Words: example.Words, Head: a.Words, Tail: b.Words}, Sentence: keyOf(example.Words)}
				if head == tail || pair.Gap() > maxFactGap || a.Kind != document.Name && b.Kind != document.Name {
					continue
				}
				var linked bool
				pair.Types, linked = typesBetween(example, head, tail)
				if len(pair.Types) > 0 || !linked && head < tail && a.Kind == b.Kind {
					c.Pairs = append(c.Pairs, pair)
				}
			}
		}
	}
	return c
}

func typesBetween(example labelled.Example, head, tail int) (types []string, linked bool) {
	for _, r := range slices.Concat(example.Relations, example.Statuses) {
		forward := r.Head == head && r.Tail == tail
		linked = linked || forward || r.Head == tail && r.Tail == head
		switch {
		case !forward || r.Factuality == document.Negated:
		case newsRelations[r.Type] != "":
			types = append(types, r.Type)
		case starters[r.Type] != "":
			types = append(types, starters[r.Type])
		}
	}
	for _, event := range example.Events {
		plays := func(entity int, role string) bool {
			return slices.ContainsFunc(event.Arguments, func(a labelled.Argument) bool { return a.Entity == entity && (role == "" || a.Role == role) })
		}
		linked = linked || plays(head, "") && plays(tail, "")
		for _, roles := range newsRoles {
			if (roles.event == event.Type || roles.event == event.Subtype) && plays(head, roles.head) && plays(tail, roles.tail) {
				types = append(types, roles.label)
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(types))), linked
}

// Fillers gathers the sentences' names and values for the slots of Patterns.
func Fillers(examples []labelled.Example) map[byte][]string {
	letters := map[string]byte{"PER": 'P', "ORG": 'O', "GPE": 'G', "FAC": 'F', "TIME": 'D', "MONEY": 'M'}
	fillers := map[byte][]string{}
	for _, example := range examples {
		for _, entity := range example.Entities {
			letter, words := letters[entity.Types[0]], example.Words[entity.First:entity.End]
			if entity.Kind == document.Name || letter == 'M' || letter == 'D' && len(words) == 1 && words[0] != strings.ToLower(words[0]) {
				fillers[letter] = append(fillers[letter], strings.Join(words, " "))
			}
		}
	}
	return fillers
}

// IsExtracted reports whether a type of News is one of the extractor's own relations.
func IsExtracted(name string) bool { return newsRelations[name] != "" }
