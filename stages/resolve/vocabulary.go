package resolve

import "strings"

// set holds lower-case words or labels.
type set map[string]bool

func setOf(words string) set {
	s := set{}
	for word := range strings.FieldsSeq(words) {
		s[word] = true
	}
	return s
}

// inflected adds each word's regular forms, since tokens carry no lemma.
// Forms that English lacks never occur, so they do no harm.
func inflected(words string) set {
	s := setOf(words)
	for word := range strings.FieldsSeq(words) {
		stem, last := word[:len(word)-1], word[len(word)-1:]
		forms := []string{word + "s", word + "es", word + "ed", word + "ing", word + last + "ed", word + last + "ing"}
		switch last {
		case "e":
			forms = []string{word + "s", word + "d", stem + "ing", word + "ing"}
		case "y":
			forms = append(forms, stem+"ies", stem+"ied")
		}
		for _, form := range forms {
			s[form] = true
		}
	}
	return s
}

// class is what the rules need to know of an entity type.
type class int

const (
	unclassed class = iota
	person
	organization
	polity
	location
	moment
	amount
)

// classes covers the default schema and the usual labels of ACE-05, OntoNotes
// and CASIE. Any other type is resolved as a plain name.
var classes = map[string]class{
	"PER": person, "PERSON": person,
	"ORG": organization, "ORGANIZATION": organization, "ORGANISATION": organization,
	"GPE": polity, "LOC": location, "LOCATION": location,
	"MONEY": amount, "NUMBER": amount, "PERCENT": amount,
}

func (c class) isPlace() bool { return c == polity || c == location }
func (c class) isValue() bool { return c == moment || c == amount }

// speechVerbs credit a claim to their subject.
var speechVerbs = inflected(`say said tell told report claim state announce confirm allege add write wrote
	written tweet post note explain insist warn admit acknowledge testify argue assert declare reveal recall
	estimate believe suspect accuse blame deny suggest indicate maintain comment stress quote describe
	contend conclude confess mention reply respond remark disclose ask`)
