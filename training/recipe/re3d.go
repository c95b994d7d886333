package recipe

import (
	"cmp"
	"slices"
	"strings"

	"factmill/document"
	"factmill/models/labelled"
	"factmill/stages/segment"
	"factmill/training/corpus"
	"factmill/training/labels"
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
// Training covers only the relations that are not routinely missed inside one phrase,
// as in "Iraqi forces". Dev covers all, so that no wrong answer goes uncounted.
func re3dMarked(dev bool) labelled.Coverage {
	if dev {
		return labelled.Coverage{Relations: without(labels.Schema.Relations, "Citizenship", "Family")}
	}
	return labelled.Coverage{Relations: labelled.Labels{"LocatedIn", "Opposes", "Alias"}}
}

// Below this confidence an entity is a program's guess.
const minRe3dConfidence = 0.9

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
	documents, documentsErr := corpus.ReadJSON[re3dItem](folder, "*/documents.json", corpus.JSONLines)
	entities, entitiesErr := corpus.ReadJSON[re3dItem](folder, "*/entities.json", corpus.JSONLines)
	relations, relationsErr := corpus.ReadJSON[re3dItem](folder, "*/relations.json", corpus.JSONLines)
	if err := cmp.Or(documentsErr, entitiesErr, relationsErr); err != nil {
		return s, err
	}
	// Where a span is listed twice, the surer label must come last.
	slices.SortStableFunc(entities, func(a, b re3dItem) int { return cmp.Compare(a.Confidence, b.Confidence) })
	for i, item := range documents {
		doc := newRe3dDocument(item, re3dMarked(everyFifth(i)))
		for _, entity := range entities {
			if entity.Document == item.ID {
				doc.addEntity(entity)
			}
		}
		for _, relation := range relations {
			if relation.Document == item.ID {
				doc.addRelation(relation)
			}
		}
		s.add(everyFifth(i), doc.sentences()...)
	}
	return s, nil
}

type re3dDocument struct {
	labelled.Example
	text   string
	tokens []document.Token
	// entities finds an entity by its first and end character.
	entities map[[2]int]int
}

func newRe3dDocument(item re3dItem, marked labelled.Coverage) *re3dDocument {
	sentence := document.Sentence{Tokens: segment.Words(item.Text)}
	return &re3dDocument{labelled.Example{Document: item.ID, Words: sentence.Words(), Marked: marked}, item.Text, sentence.Tokens, map[[2]int]int{}}
}

// addEntity adds a phrase's head, unless its offsets are wrong or begin inside a word.
func (d *re3dDocument) addEntity(item re3dItem) {
	label, characters := re3dLabels[item.Type], []rune(d.text)
	start := len(string(characters[:min(max(item.Begin, 0), len(characters))]))
	if label == "" || !strings.HasPrefix(d.text[start:], item.Value) {
		return
	}
	phrase := touching(d.tokens, document.Span{Start: start, End: start + len(item.Value)})
	head := headOf(d.Words, phrase)
	if isEmpty(head) || d.tokens[phrase.First].Start < start {
		return
	}
	if last := d.Words[head.End-1]; label == "LOC" && (facilities.has(last) || !hasCapital(last) && !areas.has(last)) {
		label = "FAC"
	}
	d.entities[[2]int{item.Begin, item.End}] = len(d.Entities)
	d.Entities = append(d.Entities, labelled.Entity{Words: head, Types: []string{label}, Unsure: item.Confidence < minRe3dConfidence})
}

func (d *re3dDocument) addRelation(item re3dItem) {
	head, hasHead := d.entities[[2]int{item.SourceBegin, item.SourceEnd}]
	tail, hasTail := d.entities[[2]int{item.TargetBegin, item.TargetEnd}]
	if !hasHead || !hasTail {
		return
	}
	a, b := d.Entities[head], d.Entities[tail]
	isName := func(entity labelled.Entity) bool { return kindOf(d.Words, entity.Words) == document.Name }
	name := re3dRelations[item.Type][a.Types[0]+" "+b.Types[0]]
	switch {
	case name == "":
		return
	case name == "Alias" && (!isName(a) || !isName(b)):
		return // a title beside a name
	case item.Type == "BelongsTo" && !isName(b) && (corpus.IsPronoun(wordsOf(&d.Example, b.Words)) || strings.HasSuffix(d.Words[b.End-1], "s")):
		return // one of several, as France is of "nations"
	case item.Type == "BelongsTo" && humans.has(d.Words[a.End-1]):
		name = "Affiliation"
	}
	d.Relations = append(d.Relations, labelled.Relation{Type: name, Head: head, Tail: tail})
}

func (d *re3dDocument) sentences() []labelled.Example {
	starts := sentenceStarts(d.Words)
	for i := 1; i < len(d.tokens); i++ {
		if strings.Contains(d.text[d.tokens[i-1].End:d.tokens[i].Start], "\n") {
			starts = append(starts, i)
		}
	}
	slices.Sort(starts)
	sentences := d.Split(starts)
	for i := range sentences {
		sentence := &sentences[i]
		re3dTypes.translate(sentence)
		for j, entity := range sentence.Entities {
			sentence.Entities[j].Kind = kindOf(sentence.Words, entity.Words)
		}
	}
	return sentences
}
