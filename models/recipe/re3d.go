package recipe

import (
	"cmp"
	"slices"

	"factmill/document"
	"factmill/models/corpus"
	"factmill/stages/segment"
)

// re3dTypes has ORG for any group of people, and for a state that acts.
var re3dTypes = nameTable{
	"PER": people, "ORG": {"ORG", "GPE", "PER"}, "LOC": places, "FAC": {"FAC", "LOC"}, "VEH": {"VEH", "WEA"}, "WEA": {"WEA", "VEH"},
}

var re3dLabels = map[string]string{
	"Person": "PER", "Organisation": "ORG", "Location": "LOC", "Nationality": "NORP",
	"Vehicle": "VEH", "MilitaryPlatform": "VEH", "Weapon": "WEA",
}

var re3dRelations = map[string]pairTable{
	"CoLocated": {
		"PER LOC": "LocatedIn", "ORG LOC": "LocatedIn", "VEH LOC": "LocatedIn", "FAC LOC": "LocatedIn", "LOC LOC": "PartOf",
		"PER FAC": "LocatedIn", "ORG FAC": "LocatedIn", "VEH FAC": "LocatedIn",
	},
	"BelongsTo":       {"PER ORG": "Affiliation", "ORG ORG": "PartOf", "LOC LOC": "PartOf"},
	"InChargeOf":      {"PER ORG": "Leads"},
	"FightingAgainst": {"ORG ORG": "Opposes", "PER ORG": "Opposes", "ORG PER": "Opposes", "PER PER": "Opposes"},
	"IsSynonymOf":     {"PER PER": "Alias", "ORG ORG": "Alias", "LOC LOC": "Alias", "FAC FAC": "Alias", "VEH VEH": "Alias"},
}

// re3dMarked covers no entities, since some were found by a program and left unchecked.
// Nor does it cover PartOf and Affiliation, which "Iraqi forces" leaves unmarked inside one phrase.
var re3dMarked = corpus.Coverage{Relations: corpus.Labels{"LocatedIn", "PartOf", "Affiliation", "Leads", "Opposes", "Alias"}}

// re3dItem is a document, an entity or a relation. Offsets count characters.
type re3dItem struct {
	ID                     string `json:"_id"`
	Document               string `json:"documentId"`
	Text, Type, Value      string
	Begin, End             int
	SourceBegin, SourceEnd int
	TargetBegin, TargetEnd int
	Confidence             float64
}

func readRe3d(folder string) (splits, error) {
	var s splits
	documents, documentsErr := readJSON[re3dItem](folder, "*/documents.json", jsonLines)
	entities, entitiesErr := readJSON[re3dItem](folder, "*/entities.json", jsonLines)
	relations, relationsErr := readJSON[re3dItem](folder, "*/relations.json", jsonLines)
	if err := cmp.Or(documentsErr, entitiesErr, relationsErr); err != nil {
		return s, err
	}
	for i, doc := range documents {
		elsewhere := func(item re3dItem) bool { return item.Document != doc.ID }
		s.add(everyFifth(i), re3dSentences(doc,
			slices.DeleteFunc(slices.Clone(entities), elsewhere), slices.DeleteFunc(slices.Clone(relations), elsewhere))...)
	}
	return s, nil
}

func re3dSentences(doc re3dItem, entities, relations []re3dItem) []corpus.Example {
	tokens := segment.Words(doc.Text)
	e := corpus.Example{Document: doc.ID, Words: (&document.Sentence{Tokens: tokens}).Words(), Marked: re3dMarked}
	characters := []rune(doc.Text)
	index := map[[2]int]int{}
	for _, item := range entities {
		label := re3dLabels[item.Type]
		if label == "" || item.Begin < 0 || item.End <= item.Begin || item.End > len(characters) || string(characters[item.Begin:item.End]) != item.Value {
			continue
		}
		start := len(string(characters[:item.Begin]))
		phrase := touching(tokens, document.Span{Start: start, End: start + len(item.Value)})
		head := headOf(e.Words, phrase)
		if isEmpty(head) || tokens[phrase.First].Start < start {
			continue
		}
		if label == "LOC" && (!hasCapital(e.Words[head.End-1]) && !areas.has(e.Words[head.End-1]) || facilities.has(e.Words[head.End-1])) {
			label = "FAC"
		}
		index[[2]int{item.Begin, item.End}] = len(e.Entities)
		e.Entities = append(e.Entities, corpus.Entity{Words: head, Types: []string{label}, Unsure: item.Confidence < minRe3dConfidence})
	}
	for _, item := range relations {
		head, hasHead := index[[2]int{item.SourceBegin, item.SourceEnd}]
		tail, hasTail := index[[2]int{item.TargetBegin, item.TargetEnd}]
		if !hasHead || !hasTail {
			continue
		}
		if name := re3dRelation(&e, item, head, tail); name != "" {
			e.Relations = append(e.Relations, corpus.Relation{Type: name, Head: head, Tail: tail})
		}
	}
	starts := sentenceStarts(e.Words)
	for i := 1; i < len(tokens); i++ {
		if slices.Contains([]byte(doc.Text[tokens[i-1].End:tokens[i].Start]), '\n') {
			starts = append(starts, i)
		}
	}
	slices.Sort(starts)
	sentences := e.Split(starts)
	for i := range sentences {
		sentence := &sentences[i]
		re3dTypes.translate(sentence)
		for j, entity := range sentence.Entities {
			sentence.Entities[j].Kind = kindOf(sentence.Words, entity.Words)
		}
	}
	return sentences
}

const minRe3dConfidence = 0.9

var areas = wordSet(`city cities town towns village villages capital province provinces district districts region regions area areas
	country countries territory territories neighborhood neighborhoods border valley coast`)

func re3dRelation(e *corpus.Example, item re3dItem, head, tail int) string {
	a, b := e.Entities[head], e.Entities[tail]
	name := re3dRelations[item.Type][a.Types[0]+" "+b.Types[0]]
	switch {
	case name == "Alias" && (kindOf(e.Words, a.Words) != document.Name || kindOf(e.Words, b.Words) != document.Name):
		return "" // a title beside a name
	case name == "PartOf" && item.Type == "BelongsTo" && a.Types[0] == "ORG" && humans.has(e.Words[a.End-1]):
		return "Affiliation"
	}
	return name
}
