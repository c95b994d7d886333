package recipe

import (
	"fmt"
	"slices"
	"strings"

	"factmill/document"
	"factmill/models/labelled"
	"factmill/training/corpus"
	"factmill/training/labels"
)

var docredTypes = nameTable{
	"PER": people, "ORG": bodies, "LOC": places, "FAC": {"FAC", "LOC", "ORG"}, "TIME": {"TIME"}, "MISC": {"OTHER", "VEH", "WEA", "FAC", "ORG"},
}

// pairTable gives our relation for the labels of a head and a tail, written "PER ORG".
type pairTable map[string]string

var (
	docredWithin  = pairTable{"LOC LOC": "PartOf", "FAC LOC": "LocatedIn", "ORG LOC": "LocatedIn"}
	docredPart    = pairTable{"LOC LOC": "PartOf", "FAC LOC": "LocatedIn", "FAC FAC": "PartOf", "ORG ORG": "PartOf", "PER ORG": "Affiliation"}
	docredMember  = pairTable{"PER ORG": "Affiliation", "PER LOC": "Affiliation", "LOC ORG": "Affiliation"}
	docredUnit    = pairTable{"ORG ORG": "PartOf"}
	docredLeader  = pairTable{"PER LOC": "Leads", "PER ORG": "Leads"}
	docredKin     = pairTable{"PER PER": "Family"}
	docredDweller = pairTable{"PER LOC": "LocatedIn"}
)

// wikidataProperties translates each property, after swapping head and tail where it is reversed.
var wikidataProperties = map[string]struct {
	pairs    pairTable
	reversed bool
}{
	"P131":  {docredWithin, false},                                       // in the administrative unit
	"P17":   {docredWithin, false},                                       // country
	"P30":   {docredWithin, false},                                       // continent
	"P706":  {docredWithin, false},                                       // on the terrain feature
	"P1376": {docredWithin, false},                                       // capital of
	"P159":  {pairTable{"ORG LOC": "LocatedIn"}, false},                  // headquarters
	"P150":  {docredWithin, true},                                        // contains
	"P36":   {docredWithin, true},                                        // capital
	"P361":  {docredPart, false},                                         // part of
	"P527":  {docredPart, true},                                          // has part
	"P749":  {docredUnit, false},                                         // parent organization
	"P127":  {docredUnit, false},                                         // owned by
	"P355":  {docredUnit, true},                                          // subsidiary
	"P194":  {pairTable{"ORG LOC": "PartOf"}, true},                      // legislative body
	"P1001": {pairTable{"ORG LOC": "PartOf", "PER LOC": "Leads"}, false}, // jurisdiction
	"P27":   {pairTable{"PER LOC": "Citizenship"}, false},                // citizenship
	"P108":  {docredMember, false},                                       // employer
	"P463":  {docredMember, false},                                       // member of
	"P102":  {docredMember, false},                                       // party
	"P54":   {docredMember, false},                                       // sports team
	"P241":  {docredPart, false},                                         // military branch
	"P6":    {docredLeader, true},                                        // head of government
	"P35":   {docredLeader, true},                                        // head of state
	"P169":  {docredLeader, true},                                        // chief executive
	"P488":  {docredLeader, true},                                        // chairperson
	"P551":  {docredDweller, false},                                      // residence
	"P937":  {docredDweller, false},                                      // work location
	"P22":   {docredKin, false},                                          // father
	"P25":   {docredKin, false},                                          // mother
	"P26":   {docredKin, false},                                          // spouse
	"P40":   {docredKin, false},                                          // child
	"P3373": {docredKin, false},                                          // sibling
}

var docredMarked = labelled.Coverage{Names: basicNames, Relations: without(labels.Schema.Relations, "Opposes")}

type docredDocument corpus.DocRED

func readReDocRED(folder string) (splits, error) {
	var s splits
	documents, err := corpus.ReadJSON[docredDocument](folder, "*_revised*.json.gz", corpus.JSONArray)
	if err != nil {
		return s, err
	}
	for i, doc := range documents {
		for number := range doc.Sentences {
			sentence, err := doc.sentence(number)
			if err != nil {
				return s, err
			}
			for _, fact := range doc.Facts {
				sentence.addFact(fact, everyFifth(i))
			}
			sentence.addAliases()
			if !everyFifth(i) {
				sentence.doubtAddresses()
			}
			retokenize(&sentence.Example)
			docredTypes.translate(&sentence.Example)
			translateValues(&sentence.Example)
			s.add(everyFifth(i), sentence.Example)
		}
	}
	return s, nil
}

type docredSentence struct {
	labelled.Example
	number int
	// referents gives the document's entity for each of Entities.
	referents []int
}

func (d docredDocument) sentence(number int) (*docredSentence, error) {
	s := &docredSentence{Example: labelled.Example{Document: d.Title, Words: d.Sentences[number], Marked: docredMarked}, number: number}
	for referent, mentions := range d.Entities {
		for _, mention := range mentions {
			if mention.Sentence != number || mention.Type == "NUM" {
				continue
			}
			words, label := document.Words{First: mention.Pos[0], End: mention.Pos[1]}, mention.Type
			if words.First < 0 || isEmpty(words) || words.End > len(s.Words) {
				return nil, fmt.Errorf("document %q: a mention lies outside sentence %d", d.Title, number)
			}
			if label == "LOC" && words.End-words.First > 1 && slices.ContainsFunc(wordsOf(&s.Example, words), facilities.has) {
				label = "FAC"
			}
			s.Entities = append(s.Entities, labelled.Entity{Words: words, Types: []string{label}})
			s.referents = append(s.referents, referent)
		}
	}
	return s, nil
}

// How many words may part the ends of a fact that lists no evidence, and an adjective from what it places.
const (
	maxUnattestedGap = 12
	maxAdjectiveGap  = 4
)

// addFact links the closest mentions of a fact's ends. In training, a fact that this
// sentence probably does not state is neither taught nor denied.
func (s *docredSentence) addFact(fact corpus.DocREDFact, dev bool) {
	property := wikidataProperties[fact.Property]
	if property.reversed {
		fact.Head, fact.Tail = fact.Tail, fact.Head
	}
	closest, gap := labelled.Relation{}, len(s.Words)
	for head, a := range s.Entities {
		for tail, b := range s.Entities {
			apart := max(a.First-b.End, b.First-a.End)
			if s.referents[head] == fact.Head && s.referents[tail] == fact.Tail && apart >= 0 && apart < gap {
				closest, gap = labelled.Relation{Type: property.pairs[a.Types[0]+" "+b.Types[0]], Head: head, Tail: tail}, apart
			}
		}
	}
	switch {
	case closest.Type == "":
	case dev || s.states(fact, closest, gap):
		s.Relations = append(s.Relations, closest)
	default:
		s.Marked.Relations = without(s.Marked.Relations, closest.Type)
	}
}

func (s *docredSentence) states(fact corpus.DocREDFact, relation labelled.Relation, gap int) bool {
	adjective := isDemonym(wordsOf(&s.Example, s.Entities[relation.Tail].Words))
	switch {
	case gap <= 1:
		return true
	case relation.Type == "Citizenship" && !adjective:
		return false // "born in Munich, Germany"
	case adjective && relation.Type != "Citizenship" && gap > maxAdjectiveGap:
		return false // "born in Saverne, is a French artist"
	}
	return slices.Contains(fact.Evidence, s.number) || len(fact.Evidence) == 0 && gap <= maxUnattestedGap
}

// doubtAddresses does not deny a PartOf that is missing from a pair such as "Boston, Massachusetts".
func (s *docredSentence) doubtAddresses() {
	for head, a := range s.Entities {
		for tail, b := range s.Entities {
			if a.Types[0] == "LOC" && b.Types[0] == "LOC" && a.End+1 == b.First && s.Words[a.End] == "," &&
				!slices.Contains(s.Relations, labelled.Relation{Type: "PartOf", Head: head, Tail: tail}) && !s.inList(b) {
				s.Marked.Relations = without(s.Marked.Relations, "PartOf")
			}
		}
	}
}

// inList reports whether "and" or "or" soon follows a mention.
func (s *docredSentence) inList(entity labelled.Entity) bool {
	return slices.ContainsFunc(s.Words[entity.End:min(entity.End+5, len(s.Words))], func(word string) bool { return word == "and" || word == "or" })
}

// addAliases links two names of one entity where the words between them say that they are one.
func (s *docredSentence) addAliases() {
	for head, a := range s.Entities {
		for tail, b := range s.Entities {
			if a.End >= b.First || a.Types[0] == "TIME" || !statesAlias(s.Words[a.End:b.First]) ||
				slices.Equal(wordsOf(&s.Example, a.Words), wordsOf(&s.Example, b.Words)) {
				continue
			}
			if s.referents[head] == s.referents[tail] {
				s.Relations = append(s.Relations, labelled.Relation{Type: "Alias", Head: head, Tail: tail})
			} else if a.Types[0] == b.Types[0] {
				// The corpus often lists one entity's two names as two entities.
				s.Marked.Relations = without(s.Marked.Relations, "Alias")
			}
		}
	}
}

var (
	aliasCues    = wordSet("( or known called named renamed nicknamed formerly originally officially abbreviated aka a.k.a. born referred")
	aliasFillers = wordSet(`, ; : " ) the as also often commonly better best sometimes simply now later previously is was to by its his her name stage`)
)

func statesAlias(between []string) bool {
	return len(between) <= 8 && slices.ContainsFunc(between, aliasCues.has) &&
		!slices.ContainsFunc(between, func(word string) bool {
			return !aliasCues.has(word) && !aliasFillers.has(word) && strings.TrimSpace(word) != ""
		})
}
