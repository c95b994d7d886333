package incidents

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"factmill/document"
)

// Format is the version of the JSON of a Report and of a Profile.
const Format = 1

// Report is one document's incident, with all that merging and display need. Its size is bounded.
type Report struct {
	Format int `json:"format"`
	// ID is Document, a hyphen, and the incident's id within the document.
	ID string `json:"id"`
	// Document is the document's Identity, and DocumentID the id that its source gave it.
	Document   string `json:"document"`
	DocumentID string `json:"document_id"`
	URL        string `json:"url,omitempty"`
	Site       string `json:"site,omitempty"`
	Story      string `json:"story,omitempty"`
	Title      string `json:"title,omitempty"`
	// Published is the document's Timestamp, and zero when unknown.
	Published time.Time `json:"published,omitzero"`
	Facts
	// Sentences are the evidence, in the text's order.
	Sentences []Sentence `json:"sentences,omitempty"`
	Sketch    Sketch     `json:"sketch"`
}

// Sentence is a piece of evidence. All offsets count code points.
type Sentence struct {
	// Start and End are in the document's text.
	Start int    `json:"start"`
	End   int    `json:"end"`
	Text  string `json:"text"`
	// Gives lists what it is the evidence for: "type", "date", "place", "killed" or "injured".
	Gives []string `json:"gives"`
	// Marks are the triggers and participants in Text: in order, and never overlapping.
	Marks [][2]int `json:"marks,omitempty"`
}

const (
	// longestText is the most code points that a report keeps of a title or a sentence.
	longestText = 600
	mostNames   = 12
)

// mention is an event in its sentence.
type mention struct {
	document.Event
	in *document.Sentence
}

// ReportsOf returns a report for each incident of an analysed document. They keep no hold on its memory.
func ReportsOf(doc *document.Document) []Report {
	if len(doc.Incidents) == 0 {
		return nil
	}
	mentions := map[string][]mention{}
	for _, s := range doc.Sentences {
		for _, e := range s.Events {
			mentions[e.Incident] = append(mentions[e.Incident], mention{e, s})
		}
	}
	points, whole := document.NewCodePoints(doc.Text), sketchOfDocument(doc)
	source := Report{
		Format: Format, Document: doc.Identity(), DocumentID: doc.ID, URL: doc.URL, Story: doc.Story, Title: shortened(doc.Title),
		Site: cmp.Or(document.SiteName(doc.Site), document.Host(doc.URL)), Published: doc.Timestamp(),
	}
	reports := make([]Report, len(doc.Incidents))
	for i, incident := range doc.Incidents {
		r, own := source, mentions[incident.ID]
		r.ID, r.Facts, r.Sketch = r.Document+"-"+incident.ID, factsOf(incident), whole.about(own)
		r.Names, r.Sentences = namesIn(own), evidenceOf(doc, points, incident, own)
		reports[i] = r.detached()
	}
	return reports
}

// NewID returns the id of the incident that would start with this report. A replay gives the same one.
// An edit gives another, as the first may live on with other documents' reports.
func (r *Report) NewID() string {
	parts := []string{r.ID, r.Type, r.Date}
	for _, s := range r.Sentences {
		parts = append(parts, s.Text)
	}
	return "i" + document.Hash(parts...)[:19] // the letter keeps a spreadsheet from reading a number
}

// detached copies the strings that may be slices of a document's whole text.
func (r Report) detached() Report {
	cloned := func(texts []string) (copies []string) {
		for _, text := range texts {
			copies = append(copies, shortened(text))
		}
		return copies
	}
	r.Place.Name, r.ClaimedBy, r.Roles = shortened(r.Place.Name), cloned(r.ClaimedBy), maps.Clone(r.Roles)
	for role, fillers := range r.Roles {
		r.Roles[role] = cloned(fillers)
	}
	return r
}

func shortened(text string) string {
	if utf8.RuneCountInString(text) <= longestText {
		return strings.Clone(text)
	}
	return string([]rune(text)[:longestText-1]) + "…"
}

func namesIn(mentions []mention) (names []Name) {
	for _, m := range mentions {
		for _, a := range m.Arguments {
			entity := m.in.Mentions[a.Mention]
			name := Name{shortened(entity.Canonical), entity.Type}
			if name.Name != "" && (name.Type == "PER" || name.Type == "ORG") && len(names) < mostNames && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

func evidenceOf(doc *document.Document, points document.CodePoints, incident document.Incident, mentions []mention) (sentences []Sentence) {
	gives := map[document.Span][]string{}
	if len(mentions) > 0 {
		// The title is shown anyway, so a sentence of the body tells more.
		first := max(slices.IndexFunc(mentions, func(m mention) bool { return m.in.Start >= len(doc.Title) }), 0)
		gives[mentions[first].in.Span] = []string{"type"}
	}
	for _, field := range slices.Sorted(maps.Keys(incident.Evidence)) {
		gives[incident.Evidence[field]] = append(gives[incident.Evidence[field]], field)
	}
	for span, fields := range gives {
		s := Sentence{Text: shortened(doc.Slice(span)), Gives: fields}
		s.Start, s.End = points.Of(span)
		for _, marked := range marksIn(span, mentions) {
			if start, end := points.Of(marked); end-s.Start < longestText {
				s.Marks = append(s.Marks, [2]int{start - s.Start, end - s.Start})
			}
		}
		sentences = append(sentences, s)
	}
	slices.SortFunc(sentences, func(a, b Sentence) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
	return sentences
}

func marksIn(sentence document.Span, mentions []mention) (marks []document.Span) {
	var all []document.Span
	for _, m := range mentions {
		if m.in.Span != sentence {
			continue
		}
		all = append(all, m.in.SpanOf(m.Trigger))
		for _, a := range m.Arguments {
			all = append(all, m.in.SpanOf(m.in.Mentions[a.Mention].Words))
		}
	}
	slices.SortFunc(all, func(a, b document.Span) int { return cmp.Or(a.Start-b.Start, b.End-a.End) })
	for _, span := range all {
		if len(marks) == 0 || marks[len(marks)-1].End <= span.Start {
			marks = append(marks, span)
		}
	}
	return marks
}
