package jsonl

import (
	"time"

	"factmill/document"
)

// line is the users' contract: add to it freely, and keep what is there.
type line struct {
	ID        string     `json:"id"`
	Text      string     `json:"text"`
	Published *time.Time `json:"published"`
	Model     string     `json:"model"`
	Notes     []string   `json:"notes"`
	Entities  []entity   `json:"entities"`
	Relations []relation `json:"relations"`
	Events    []event    `json:"events"`
	Incidents []incident `json:"incidents"`

	Title   string            `json:"title,omitempty"`
	URL     string            `json:"url,omitempty"`
	Author  string            `json:"author,omitempty"`
	Site    string            `json:"site,omitempty"`
	Topic   string            `json:"topic,omitempty"`
	Domain  string            `json:"domain,omitempty"`
	Fields  map[string]string `json:"fields,omitempty"`
	Story   string            `json:"story,omitempty"`
	Foreign bool              `json:"foreign,omitempty"`
	Deleted bool              `json:"deleted,omitempty"`
}

// offsets count code points in the line's text, end exclusive.
type offsets struct {
	Start int `json:"start"`
	End   int `json:"end"`
}

type excerpt struct {
	Text string `json:"text"`
	offsets
}

type entity struct {
	ID   string        `json:"id"`
	Type string        `json:"type"`
	Kind document.Kind `json:"kind"`
	excerpt
	Canonical  string    `json:"canonical,omitempty"`
	Confidence float64   `json:"confidence"`
	Phrase     string    `json:"phrase,omitempty"`
	Town       string    `json:"town,omitempty"`
	Region     string    `json:"region,omitempty"`
	Country    string    `json:"country,omitempty"`
	Location   *location `json:"location,omitempty"`
}

type location struct {
	Lat float64 `json:"lat"`
	Lon float64 `json:"lon"`
}

type relation struct {
	Type       string              `json:"type"`
	Head       string              `json:"head"`
	Tail       string              `json:"tail"`
	Stage      document.Stage      `json:"stage"`
	Confidence float64             `json:"confidence"`
	Factuality document.Factuality `json:"factuality,omitempty"`
	Former     bool                `json:"former,omitempty"`
	Quoted     bool                `json:"quoted"`
	Sentence   offsets             `json:"sentence"`

	Shares *document.Shares `json:"shares,omitempty"`
}

type event struct {
	Type       string              `json:"type"`
	Subtype    string              `json:"subtype,omitempty"`
	Trigger    excerpt             `json:"trigger"`
	Confidence float64             `json:"confidence"`
	Factuality document.Factuality `json:"factuality"`
	Quoted     bool                `json:"quoted"`
	Date       string              `json:"date,omitempty"`
	Arguments  []argument          `json:"arguments"`
	Attributed bool                `json:"attributed"`
	Repeat     bool                `json:"repeat"`
	Incident   string              `json:"incident,omitempty"`
	Sentence   offsets             `json:"sentence"`
}

type argument struct {
	Role       string  `json:"role"`
	Entity     string  `json:"entity"`
	Confidence float64 `json:"confidence"`
}
