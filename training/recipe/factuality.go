package recipe

import (
	"slices"

	"factmill/document"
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
				word := document.Words{First: predicate.Token, End: predicate.Token + 1}
				e.Predicates = append(e.Predicates, labelled.Predicate{Words: word, Happened: predicate.Votes[0][0] == true})
			}
		}
		if len(e.Predicates) > 0 {
			s.add(false, e)
		}
	}
	return s, err
}
