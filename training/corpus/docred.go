package corpus

// DocRED is a document as the JSON files of DocRED and Re-DocRED have it.
type DocRED struct {
	Title     string
	Sentences [][]string `json:"sents"`
	// Entities lists each entity's mentions.
	Entities [][]struct {
		Type     string
		Pos      [2]int
		Sentence int `json:"sent_id"`
	} `json:"vertexSet"`
	Facts []DocREDFact `json:"labels"`
}

// DocREDFact relates two of a document's Entities by a Wikidata property. Evidence lists sentences.
type DocREDFact struct {
	Property string `json:"r"`
	Head     int    `json:"h"`
	Tail     int    `json:"t"`
	Evidence []int
}
