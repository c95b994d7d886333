// Package labels holds the project's model-labelled documents. They are offsets into public
// texts, which stay in the corpora folder. docs/labelling.md defines every label.
package labels

import (
	"bytes"
	"embed"
	"encoding/json"
	"fmt"

	"factmill/document"
)

// Format is the version of the files in data.
const Format = 1

// The splits. Nothing trains on any but Train.
const (
	Train = "train"
	// Dev is the real dev set, reconciled from the independent labellings DevA and DevB.
	Dev, DevA, DevB = "dev", "dev-a", "dev-b"
	// WorldNews is articles on attacks, disasters, protests, arrests and deals, for scoring incidents.
	WorldNews = "world-news"
)

// Document is the labels of one text.
type Document struct {
	Format int    `json:"format"`
	Corpus string `json:"corpus"`
	ID     string `json:"id"`
	Hash   string `json:"hash"`
	// End is how many bytes of the text are labelled: all, or its headline.
	End       int        `json:"end"`
	Mentions  []Mention  `json:"mentions,omitempty"`
	Relations []Relation `json:"relations,omitempty"`
	Events    []Event    `json:"events,omitempty"`
	Incidents []Incident `json:"incidents,omitempty"`

	// Text is filled in by Load.
	Text Text `json:"-"`
}

// Bytes is the start and end of a stretch of text.
type Bytes [2]int

// Span converts it.
func (b Bytes) Span() document.Span { return document.Span{Start: b[0], End: b[1]} }

// Mention has its Type in upper case for a name or a value, and otherwise in lower case.
type Mention struct {
	At   Bytes  `json:"at"`
	Type string `json:"type"`
	// Entity is shared by a name and all that refers to it. It is 0 for a mention of something without a name.
	Entity int `json:"entity,omitempty"`
}

// Relation links two Mentions, by index. An empty Factuality means asserted.
type Relation struct {
	Type       string              `json:"type"`
	Head       int                 `json:"head"`
	Tail       int                 `json:"tail"`
	Factuality document.Factuality `json:"factuality,omitempty"`
	Former     bool                `json:"former,omitempty"`
}

// Event is a trigger. An empty Factuality means asserted.
type Event struct {
	At         Bytes               `json:"at"`
	Type       string              `json:"type"`
	Subtype    string              `json:"subtype,omitempty"`
	Factuality document.Factuality `json:"factuality,omitempty"`
	// Roles has indices of Mentions, and the event's time expression under "time".
	Roles map[string][]int `json:"roles,omitempty"`
	// Count is a number, followed by + for at least, ~ for about or - for at most.
	Count string `json:"count,omitempty"`
	// Incident is the ID of one of the Incidents. An asserted event with none is an incident by itself.
	Incident int `json:"incident,omitempty"`
}

// Incident is a happening with several mentions or a toll, or the main one. Tolls are written as Event.Count is.
type Incident struct {
	ID      int    `json:"id"`
	Main    bool   `json:"main,omitempty"`
	Type    string `json:"type"`
	Subtype string `json:"subtype,omitempty"`
	Date    string `json:"date,omitempty"`
	// Place is where the text names its town, or else its region or country.
	Place   Bytes  `json:"place,omitzero"`
	Country string `json:"country,omitempty"`
	Killed  string `json:"killed,omitempty"`
	Injured string `json:"injured,omitempty"`
}

//go:embed data
var data embed.FS

// Read returns a split's labels, without their texts.
func Read(split string) (docs []Document, err error) {
	file, err := data.ReadFile("data/" + split + ".jsonl")
	if err != nil {
		return nil, err
	}
	for line := range bytes.Lines(file) {
		var doc Document
		if err := json.Unmarshal(line, &doc); err != nil {
			return nil, fmt.Errorf("labels of %s: %w", split, err)
		}
		docs = append(docs, doc)
	}
	return docs, nil
}

// Load returns a split's labels with their texts, from the corpora in dir.
func Load(dir, split string) ([]Document, error) {
	docs, err := Read(split)
	texts, read := map[string]Text{}, map[string]bool{}
	for i := range docs {
		doc := &docs[i]
		if !read[doc.Corpus] {
			all, err := Texts(dir, doc.Corpus)
			if err != nil {
				return nil, err
			}
			for _, text := range all {
				texts[text.Key()] = text
			}
			read[doc.Corpus] = true
		}
		if doc.Text = texts[doc.Corpus+"/"+doc.ID]; doc.Text.Hash() != doc.Hash {
			return nil, fmt.Errorf("document %s of corpus %s in %s is missing, or is not the text that was labelled", doc.ID, doc.Corpus, dir)
		}
	}
	return docs, err
}
