package recipe

import (
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"factmill/models/labelled"
	"factmill/training/corpus"
)

// sureVote is the least confidence, of 4, at which a vote of UDS counts.
const sureVote = 3

// readUDS takes the predicates on which the votes are sure and agree. Its text is the treebank's.
func readUDS(folder string) (s splits, err error) {
	sentences, err := corpus.ReadJSON[struct {
		Tokens     []string
		Predicates []struct {
			Token int
			Votes [][2]any
		}
	}](folder, "uds-train.rebuilt.jsonl.gz", corpus.JSONLines)
	for _, sentence := range sentences {
		e := labelled.Example{Document: "uds", Words: sentence.Tokens}
		for _, predicate := range sentence.Predicates {
			unfit := func(vote [2]any) bool {
				confidence, _ := vote[1].(float64)
				return confidence < sureVote || vote[0] != predicate.Votes[0][0]
			}
			if len(predicate.Votes) > 0 && !slices.ContainsFunc(predicate.Votes, unfit) && predicate.Token < len(e.Words) {
				e.Predicates = append(e.Predicates, labelled.Predicate{Words: oneWord(predicate.Token), Happened: predicate.Votes[0][0] == true})
			}
		}
		if len(e.Predicates) > 0 {
			s.add(false, e)
		}
	}
	return s, err
}

// happenedFrom is halfway between "unknown" and "certainly happened" on UW's scale of -3 to 3.
const happenedFrom = 1.5

// readUW has a dev split only, since its text is for scoring only.
func readUW(folder string) (s splits, err error) {
	err = corpus.WithFile(filepath.Join(folder, "uw-train.conll.gz"), func(file io.Reader) error {
		text, err := io.ReadAll(file)
		for sentence := range strings.SplitSeq(string(text), "\n\n") {
			e := labelled.Example{Document: "uw"}
			for line := range strings.Lines(sentence) {
				columns := strings.Split(line, "\t")
				if len(columns) < 3 {
					continue
				}
				if degree, err := strconv.ParseFloat(strings.TrimSpace(columns[2]), 64); err == nil {
					e.Predicates = append(e.Predicates, labelled.Predicate{Words: oneWord(len(e.Words)), Happened: degree >= happenedFrom})
				}
				e.Words = append(e.Words, columns[1])
			}
			s.add(true, e)
		}
		return err
	})
	return s, err
}
