package versions

import (
	"fmt"
	"strings"

	"factmill/document"
	"factmill/sinks/terminal"
)

// Evidence is what the gates measured of a version. One of the first release has none.
type Evidence struct {
	// Over names the model that it was measured against: the one that served.
	Over string `json:"over,omitempty"`
	// Teacher goes by the teacher's answers, and Labels by the operator's.
	Teacher Gain     `json:"teacher,omitzero"`
	Labels  Gain     `json:"labels,omitzero"`
	Changes []Change `json:"changes,omitempty"`
}

// Gain compares the F1 of two models on held-out sentences. It is zero if nothing was measured.
type Gain struct {
	Before float64 `json:"before"`
	After  float64 `json:"after"`
	// Error is the standard error of the difference.
	Error     float64 `json:"error"`
	Sentences int     `json:"sentences"`
}

// Points is the rise in F1.
func (g Gain) Points() float64 { return g.After - g.Before }

func (g Gain) String() string {
	if g.Sentences == 0 {
		return "-"
	}
	return fmt.Sprintf("%+.1f ± %.1f (%.1f to %.1f)", g.Points(), g.Error, g.Before, g.After)
}

// Change is a sentence whose entities or triggers changed. Only hashes are stored: the words are
// looked up in the documents index each time, so that what is erased or edited there is gone here.
type Change struct {
	// Document is the Hash of an elastic.Name, and Sentence a SentenceHash.
	Document string   `json:"document"`
	Sentence string   `json:"sentence"`
	Lost     []Span   `json:"lost,omitempty"`
	Found    []Span   `json:"found,omitempty"`
	Words    []string `json:"-"`
}

// Span is an entity or a trigger.
type Span struct {
	First int    `json:"first"`
	End   int    `json:"end"`
	Type  string `json:"type"`
}

// SentenceHash finds a sentence again in its document.
func SentenceHash(words []string) string { return document.Hash(strings.Join(words, " "))[:16] }

// shownChanges is how many are printed. More are stored, since documents come and go.
const shownChanges = 3

// DescribeChanges gives two lines for each of the first changes that have their Words. They are safe for a terminal.
func DescribeChanges(changes []Change) string {
	var lines []string
	for _, c := range changes {
		var spans []string
		describe := func(sign string, all []Span) {
			for _, s := range all {
				if 0 <= s.First && s.First < s.End && s.End <= len(c.Words) {
					spans = append(spans, fmt.Sprintf("%s %s “%s”", sign, s.Type, strings.Join(c.Words[s.First:s.End], " ")))
				}
			}
		}
		describe("-", c.Lost)
		describe("+", c.Found)
		if len(spans) > 0 && len(lines) < shownChanges {
			lines = append(lines, fmt.Sprintf("  %s\n    %s\n", terminal.Harmless(strings.Join(c.Words, " ")), terminal.Harmless(strings.Join(spans, "   "))))
		}
	}
	return strings.Join(lines, "")
}
