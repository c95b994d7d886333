package relate

import (
	"slices"

	"factmill/document"
	"factmill/models/causalgf"
)

const (
	// gateOdds is the least that a pair's structure must promise, in log-odds, for the rest of it to be encoded.
	gateOdds = -3.0
	// heldPairs is how many pairs are encoded together, which bounds the memory of their vectors.
	heldPairs = 256
)

// Verdict is the answer to one proposed pair and type.
type Verdict struct {
	Sentence   *document.Sentence
	Type       *Type
	Head, Tail document.Words
	// Gated marks a pair that the screen or its structure ruled out. Its Confidence is zero.
	Gated      bool
	Confidence float64
	Shares     document.Shares
}

// question is a pair, in the order of the text, with all the types proposed for it.
type question struct {
	sentence *document.Sentence
	causalgf.Marked
	// wordings are those of its two directions.
	wordings  [2]wording
	proposals []proposal
}

// Judge answers every proposal in sentences that the extractor has annotated. It changes only their Notes.
func (s *Stage) Judge(sentences []*document.Sentence) ([]Verdict, error) {
	set := s.current.Load()
	if len(set.types) == 0 {
		return nil, nil
	}
	questions, verdicts, err := set.screen(set.questions(sentences))
	if err != nil {
		return nil, err
	}
	for chunk := range slices.Chunk(questions, heldPairs) {
		answers, err := answer(set.model, chunk)
		if err != nil {
			return nil, err
		}
		verdicts = append(verdicts, answers...)
	}
	dropOutdone(verdicts)
	return verdicts, nil
}

func (set *typeSet) questions(sentences []*document.Sentence) (questions []question) {
	for _, sentence := range sentences {
		proposals := set.propose(sentence)
		if len(proposals) == 0 {
			continue
		}
		words, t, asked := sentence.Words(), newTree(sentence), map[[2]document.Words]int{}
		for _, p := range proposals {
			key := [2]document.Words{p.first.Words, p.second.Words}
			if _, found := asked[key]; !found {
				asked[key] = len(questions)
				questions = append(questions, question{
					sentence: sentence, Marked: causalgf.Marked{Words: words, Head: key[0], Tail: key[1]},
					wordings: [2]wording{t.wordingOf(p.first, p.second), t.wordingOf(p.second, p.first)},
				})
			}
			questions[asked[key]].proposals = append(questions[asked[key]].proposals, p)
		}
	}
	return questions
}

// screen keeps the directions that have a chance, and answers the proposals that are left with none.
func (set *typeSet) screen(questions []question) (left []question, verdicts []Verdict, err error) {
	like, err := compareWords(set.model, questions, set.types)
	if err != nil {
		return nil, nil, err
	}
	for _, q := range questions {
		var kept []proposal
		for _, p := range q.proposals {
			for direction, fits := range p.directions {
				if fits {
					p.chances[direction] = p.screener.Probability(p.screen.features(q.wordings[p.reading(direction)], like[p.Type]))
					p.directions[direction] = p.chances[direction] >= LeastChance
				}
			}
			if p.directions != [2]bool{} {
				kept = append(kept, p)
			} else {
				verdicts = append(verdicts, Verdict{Sentence: q.sentence, Type: p.Type, Head: q.Head, Tail: q.Tail, Gated: true})
			}
		}
		if q.proposals = kept; len(kept) > 0 {
			left = append(left, q)
		}
	}
	return left, verdicts, nil
}

// compareWords compares all the questions' words with all the types' cues in one product.
func compareWords(model *causalgf.Model, questions []question, types []*Type) (map[*Type]likeness, error) {
	var words, cues []string
	rowOf := map[string]int{}
	for _, q := range questions {
		for _, word := range slices.Concat(q.wordings[0].words[:]...) {
			if _, known := rowOf[word]; !known {
				rowOf[word], words = len(words), append(words, word)
			}
		}
	}
	var rows [][]float32
	like := map[*Type]likeness{}
	for _, t := range types {
		first := len(cues)
		cues, like[t] = append(cues, t.screen.cues...), func(word string) []float32 { return rows[rowOf[word]][first:] }
	}
	rows, err := model.Cosines(words, cues)
	return like, err
}

func answer(model *causalgf.Model, questions []question) ([]Verdict, error) {
	marked := make([]causalgf.Marked, len(questions))
	for i, q := range questions {
		marked[i] = q.Marked
	}
	sketches, err := model.Sketch(marked)
	if err != nil {
		return nil, err
	}
	var promising []*causalgf.Encoded
	var wanted []causalgf.Marked
	passed := make([][]bool, len(questions))
	for i, q := range questions {
		for _, p := range q.proposals {
			passes, err := p.passesGate(sketches[i])
			if err != nil {
				return nil, err
			}
			passed[i] = append(passed[i], passes)
		}
		if slices.Contains(passed[i], true) {
			promising, wanted = append(promising, sketches[i]), append(wanted, q.Marked)
		}
	}
	if err := model.Complete(promising, wanted); err != nil {
		return nil, err
	}
	var verdicts []Verdict
	for i, q := range questions {
		for k, p := range q.proposals {
			v := Verdict{Sentence: q.sentence, Type: p.Type, Head: q.Head, Tail: q.Tail, Gated: !passed[i][k]}
			if err := p.decide(&v, sketches[i]); err != nil {
				return nil, err
			}
			verdicts = append(verdicts, v)
		}
	}
	return verdicts, nil
}

// reading gives the direction in which a pair is read. A symmetric type reads both in the order of the text.
func (t *Type) reading(direction int) int {
	if t.Symmetric {
		return 0
	}
	return direction
}

func (p proposal) passesGate(sketch *causalgf.Encoded) (bool, error) {
	prototype, err := p.sketches.get()
	for direction, fits := range p.directions {
		if err == nil && fits && p.model.Gate(sketch[p.reading(direction)], prototype) >= gateOdds {
			return true, nil
		}
	}
	return false, err
}

// decide fills in the likelier of the directions that fit.
func (p proposal) decide(v *Verdict, pair *causalgf.Encoded) error {
	if v.Gated {
		return nil
	}
	examples, err := p.whole.get()
	if err != nil {
		return err
	}
	ends := [2]document.Words{v.Head, v.Tail}
	for direction, fits := range p.directions {
		if !fits {
			continue
		}
		if confidence, shares := examples.judge(p.model, pair[p.reading(direction)], p.chances[direction]); confidence > v.Confidence {
			v.Head, v.Tail, v.Confidence, v.Shares = ends[direction], ends[1-direction], confidence, shares
		}
	}
	return nil
}
