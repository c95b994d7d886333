package html

// A term is a label that the page uses, with its meaning in plain words.
type term struct{ Label, Meaning string }

// entityTerms are the default model's entity types. Those of another model are shown bare.
var entityTerms = []term{
	{"PER", "person"}, {"ORG", "organization"}, {"GPE", "country, state or town"}, {"LOC", "other place"},
	{"FAC", "building or road"}, {"VEH", "vehicle"}, {"WEA", "weapon"}, {"TIME", "date or time"},
	{"MONEY", "sum"}, {"OTHER", "any other name"},
}

// cardTerms are what a card says of its fact.
var cardTerms = []term{
	{"asserted", "The text says that it happened"},
	{"negated", "The text denies it"},
	{"hypothetical", "It is feared, wished or only possible"},
	{"future", "It is planned or expected"},
	{"generic", "It is said of such events in general"},
	{"former", "The text says that the relation has ended"},
	{"attributed", "The text credits the claim to someone"},
	{"quoted", "It stands in a quoted reply or a block quotation"},
	{"repeat", "Another card of the document is the same event"},
	{"confidence", "The number on a card, from 0 to 1. It ranks facts, and is not the odds that one is right"},
}

// meaningOf is empty for a label that the page cannot explain.
func meaningOf(label string) string {
	for _, terms := range [][]term{entityTerms, cardTerms} {
		for _, t := range terms {
			if t.Label == label {
				return t.Meaning
			}
		}
	}
	return ""
}
