package document

import (
	"slices"
	"strings"
)

// Kind says how a mention refers to its entity.
type Kind string

// An adjective such as "Russian", and a value such as a time, is Nominal.
const (
	Name    Kind = "name"
	Nominal Kind = "nominal"
	Pronoun Kind = "pronoun"
)

// Mention is a whole name or value, or the head word of any other reference to an entity.
type Mention struct {
	Words
	Type       string
	Kind       Kind
	Confidence float64
	// Canonical is the full name that the mention stands for; empty when unsure.
	Canonical string
	// Phrase is a nominal with its informative words, such as "three Syrian soldiers".
	Phrase string
	// Place is set for a place that the gazetteer knows.
	Place *Place
}

// IsTime is true of a date or a time of day, under the usual labels of our schema, ACE-05, OntoNotes and TimeML.
func (m Mention) IsTime() bool {
	return slices.Contains([]string{"TIME", "DATE", "TIMEX", "TIMEX2", "TIMEX3"}, strings.ToUpper(m.Type))
}

// Place locates a town, a region or a country. Town and Region are empty where they are unknown.
type Place struct {
	Country      string // ISO 3166-1 alpha-2
	Region, Town string
	Lat, Lon     float64
}

// Precision says what the point stands for: "town", "region" or "country".
func (p Place) Precision() string {
	switch {
	case p.Town != "":
		return "town"
	case p.Region != "":
		return "region"
	}
	return "country"
}

// Stage names the model that found a relation.
type Stage string

// The two neural stages.
const (
	DA4JIE   Stage = "da4jie"
	CausalGF Stage = "causalgf"
)

// Relation links two of a sentence's Mentions, by index.
type Relation struct {
	Type       string
	Head, Tail int
	Stage      Stage
	Confidence float64
	Status
	// Shares is set on the relations of CausalGF.
	Shares *Shares
}

// Status says whether a relation holds. A model that does not judge this leaves it empty.
type Status struct {
	Factuality Factuality
	// Former is set where the text says that the relation has ended.
	Former bool
}

// Shares split a relation's score by its cause, and add up to 1.
type Shares struct {
	Context   float64 `json:"context"`
	Structure float64 `json:"structure"`
	Entities  float64 `json:"entities"`
	Label     float64 `json:"label"`
}

// Rounded returns the shares as an output writes them, or nil if there are none.
func (s *Shares) Rounded(round func(float64) float64) *Shares {
	if s == nil {
		return nil
	}
	return &Shares{round(s.Context), round(s.Structure), round(s.Entities), round(s.Label)}
}

// Factuality says whether the text presents an event as having happened.
type Factuality string

// The degrees of factuality.
const (
	Asserted     Factuality = "asserted"
	Negated      Factuality = "negated"
	Hypothetical Factuality = "hypothetical"
	Future       Factuality = "future"
	Generic      Factuality = "generic"
)

// Factualities lists them all.
var Factualities = []Factuality{Asserted, Negated, Hypothetical, Future, Generic}

// Event is a trigger with its arguments.
type Event struct {
	Trigger    Words
	Type       string
	Confidence float64
	Arguments  []Argument

	// Subtype is one of the Subtypes of Type, or empty.
	Subtype    string
	Factuality Factuality
	// Time is the expression that tells when it happened. It is empty if the sentence has none.
	Time Words
	// Attributed is set when the text credits the claim to someone ("officials said").
	Attributed bool
	// Date is when the event happened, as precisely as the text tells:
	// "1998", "1998-03" or "1998-03-02". It is empty when the text does not say.
	Date string
	// Repeat is set on all but the fullest of a document's mentions of one event.
	Repeat bool
	// Incident is the ID of the document's incident that this is a mention of, if any.
	Incident string
	// Place is that incident's. Locate falls back on it.
	Place *Place
}

// Argument gives one of a sentence's Mentions, by index, a role in an event.
type Argument struct {
	Role       string
	Mention    int
	Confidence float64
}
