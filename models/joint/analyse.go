package joint

import (
	"factmill/document"
	"factmill/models/da4jie"
	"factmill/models/encoder"
	"factmill/models/tensor"
)

// Analysis is a sentence's tree and facts.
type Analysis struct {
	Tree []document.Arc
	da4jie.Facts
}

// Analyse parses sentences of any length, and extracts the facts that reach the thresholds.
func (m *Model) Analyse(sentences [][]string) ([]Analysis, error) {
	return m.AnalyseWith(sentences, make([][]document.Words, len(sentences)))
}

// AnalyseWith also judges some words of each sentence, which are given in order, as if they were triggers.
func (m *Model) AnalyseWith(sentences [][]string, predicates [][]document.Words) ([]Analysis, error) {
	analyses, err := m.propose(sentences, predicates)
	for i := range analyses {
		analyses[i].Facts = analyses[i].Confident(m.Manifest.Confidence)
	}
	return analyses, err
}

// Propose is Analyse before calibration and thresholds. It runs one padded batch;
// only long sentences, whose windows would multiply its size, take several.
func (m *Model) Propose(sentences [][]string) ([]Analysis, error) {
	return m.propose(sentences, make([][]document.Words, len(sentences)))
}

func (m *Model) propose(sentences [][]string, predicates [][]document.Words) ([]Analysis, error) {
	var inputs [][]encoder.Word
	var asked [][]document.Words
	layouts := make([][]window, len(sentences))
	for i, sentence := range sentences {
		words := m.encoder.Tokenizer.Words(sentence)
		layouts[i] = windows(words)
		for _, w := range layouts[i] {
			inputs, asked = append(inputs, words[w.First:w.End]), append(asked, w.own(predicates[i]))
		}
	}
	const leastRows = 8
	rows := max(len(sentences), leastRows)
	var parts []Analysis
	for start := 0; start < len(inputs); start += rows {
		err := tensor.Infer(m.Device, func() {
			e := m.encoder.Encode(inputs[start:min(start+rows, len(inputs))], m.encoder.Config.Layers)
			trees := m.parser.Parse(e)
			for i, facts := range m.extractor.Extract(e, trees, m.Manifest.Allowed, asked[start:start+len(trees)]) {
				parts = append(parts, Analysis{trees[i], facts})
			}
		})
		if err != nil {
			return nil, err
		}
	}
	analyses := make([]Analysis, len(sentences))
	for i, layout := range layouts {
		analyses[i], parts = merge(layout, parts[:len(layout)]), parts[len(layout):]
	}
	return analyses, nil
}
