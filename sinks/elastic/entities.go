package elastic

import (
	"strings"

	"factmill/document"
)

type entityRow struct {
	fact
	offsets
	Name string `json:"name"`
	// Kind is name, or nominal for a thing that the document only describes.
	Kind     document.Kind `json:"kind"`
	Forms    []string      `json:"forms,omitempty"`
	Mentions int           `json:"mentions"`
	Country  string        `json:"country,omitempty"`
	Location *point        `json:"location,omitempty"`
}

// entity gathers the mentions of one name.
type entity struct {
	row *entityRow
	// votes sums the confidence of the mentions of each type.
	votes map[string]float64
	forms map[string]bool
	// shown is the rank of the mention that gave the evidence.
	shown int
}

// entityRows returns one row for each name, in order of first mention. "Monday" is no thing to count.
func (src source) entityRows() []*entityRow {
	type key struct {
		kind document.Kind
		name string
	}
	var rows []*entityRow
	byName := map[key]*entity{}
	for _, s := range src.Sentences {
		for _, m := range s.Mentions {
			name := src.name(s, m)
			if name == "" || m.IsTime() {
				continue
			}
			k := key{document.Name, name}
			if !named(m) { // "Police" opens a sentence, and is still "police"
				k = key{document.Nominal, strings.ToLower(name)}
			}
			if byName[k] == nil {
				row := &entityRow{Name: name, Kind: k.kind}
				byName[k] = &entity{row: row, votes: map[string]float64{}, forms: map[string]bool{}, shown: -1}
				rows = append(rows, row)
			}
			byName[k].add(src, s, m)
		}
	}
	return rows
}

func named(m document.Mention) bool { return m.Kind == document.Name || m.Canonical != "" }

func (e *entity) add(src source, s *document.Sentence, m document.Mention) {
	row := e.row
	row.Mentions++
	label, confidence := row.Type, max(row.Confidence, rounded(m.Confidence))
	e.votes[m.Type] += m.Confidence
	if label == "" || e.votes[m.Type] > e.votes[label] {
		label = m.Type
	}
	if rank := evidenceRank(s, m); rank > e.shown {
		row.fact, row.offsets, e.shown = src.fact(s, m.Words, label, confidence), src.offsets(s, m.Words), rank
	}
	row.Type, row.Confidence = label, confidence
	if form := src.text(s, m.Words); m.Kind != document.Pronoun && !e.forms[form] {
		e.forms[form] = true
		row.Forms = append(row.Forms, form)
	}
	if m.Place != nil && row.Location == nil {
		row.Country, row.Location = m.Place.Country, pointOf(m.Place)
	}
}

// evidenceRank prefers the author's own words, so that a row is quoted only if
// every mention is, and then a mention that spells the name out.
func evidenceRank(s *document.Sentence, m document.Mention) (rank int) {
	if !s.Quoted {
		rank += 2
	}
	if m.Kind == document.Name {
		rank++
	}
	return rank
}
