// Package labelled holds sentences with their right answers, as losses and scores take them.
package labelled

import (
	"slices"

	"factmill/document"
)

// Example is a sentence with whatever labels its corpus gives.
type Example struct {
	// Document names the text that the sentence comes from.
	Document string
	Words    []string
	// Tree has one entry per word, or none.
	Tree []document.Arc

	Entities  []Entity
	Relations []Relation
	Events    []Event
	// Statuses are further related pairs, of types that the extractor does not give. Only their Status is learned.
	Statuses []Relation
	// Predicates are words of any kind whose factuality is known in part.
	Predicates []Predicate
	// Marked says where a missing label means "no" and not "unknown".
	Marked Coverage
}

// Clone returns a copy whose entities, relations and events may be changed.
func (e Example) Clone() Example {
	e.Entities, e.Relations, e.Events = slices.Clone(e.Entities), slices.Clone(e.Relations), slices.Clone(e.Events)
	for i := range e.Events {
		e.Events[i].Arguments = slices.Clone(e.Events[i].Arguments)
	}
	return e
}

// Entity is a labelled mention.
type Entity struct {
	document.Words
	// Types holds the types that the mention may have: one if the corpus tells,
	// several if its label is coarser than ours, none if it gives no type.
	Types []string
	// Kind is empty if unknown.
	Kind document.Kind
	// Unsure marks a span that serves in relations and roles, but whose bounds
	// or standing as an entity are not to be learned.
	Unsure bool
}

// Relation links two Entities, by index.
type Relation struct {
	Type       string
	Head, Tail int
	document.Status
}

// Event is a labelled trigger.
type Event struct {
	Trigger document.Words
	Type    string
	// Unsure marks a word that may or may not be a trigger of Type.
	Unsure    bool
	Arguments []Argument
	// An empty Subtype means none where the Coverage is Judged, and is otherwise unknown, as an empty Factuality is.
	Subtype    string
	Factuality document.Factuality
}

// Predicate is a word that names something which did or did not happen.
type Predicate struct {
	document.Words
	Happened bool
}

// Argument gives one of the Entities, by index, a role.
type Argument struct {
	Role   string
	Entity int
}

// Coverage lists the labels that a corpus marks wherever they occur.
type Coverage struct {
	// Names and Others are the entity types whose names, and whose nominals,
	// pronouns and values, are all marked.
	Names  Labels `json:"names"`
	Others Labels `json:"others"`
	// Relations are the types that are all marked between the given entities.
	Relations Labels `json:"relations"`
	Events    Labels `json:"events"`
	// Roles are all marked for the given events.
	Roles Labels `json:"roles"`
	// Judged is set if the given events have their subtype, factuality and time, and the relations their status.
	Judged bool `json:"-"`
}

// Labels is a set of labels, in which "*" stands for every label.
type Labels []string

// All is the set of every label.
var All = Labels{"*"}

// Complete is the coverage of a corpus that marks all entities, relations, events and roles.
var Complete = Coverage{Names: All, Others: All, Relations: All, Events: All, Roles: All}

// Has reports whether the set holds a label.
func (l Labels) Has(label string) bool {
	return slices.Contains(l, "*") || slices.Contains(l, label)
}

// Unlabelled makes examples of sentences.
func Unlabelled(sentences [][]string) []Example {
	examples := make([]Example, len(sentences))
	for i, words := range sentences {
		examples[i].Words = words
	}
	return examples
}

// WordsOf returns the examples' sentences.
func WordsOf(examples []Example) [][]string {
	sentences := make([][]string, len(examples))
	for i, example := range examples {
		sentences[i] = example.Words
	}
	return sentences
}

// TimeRole is the Role of the time expression that dates an event. It is no role of a schema.
const TimeRole = "time"
