package document

// Incident is one thing that happened, as one document reports it. A value that the text does not give is empty.
type Incident struct {
	// ID is "i0", "i1" and so on, within the document.
	ID string
	// Main marks the incident that the document is about.
	Main          bool
	Type, Subtype string
	Confidence    float64
	// Date is written as an Event's is.
	Date string
	// PlaceName is the place as the text has it. Place is nil if the gazetteer cannot tell where that is.
	PlaceName       string
	Place           *Place
	Killed, Injured *Toll
	// Roles has the names, or else the phrases, of those who took part.
	Roles     map[string][]string
	ClaimedBy []string
	// Evidence has the sentence behind "date", "place", "killed" and "injured".
	Evidence map[string]Span
}

// Toll is a number of people.
type Toll struct {
	Count int
	Bound Bound
}

// Bound says how a toll is not exact. It is empty for one that is.
type Bound string

// The bounds.
const (
	AtLeast Bound = "at_least"
	About   Bound = "about"
	AtMost  Bound = "at_most"
)
