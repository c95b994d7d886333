package adapt

import (
	"cmp"
	"hash/maphash"
	"slices"
	"strings"

	"factmill/adapt/buffer"
	"factmill/document"
	"factmill/models/labelled"
	"factmill/sinks/elastic"
	"factmill/training/corpus"
)

const (
	// An eighth of the text is kept from training for the gates: at least leastHeldOut sentences, if that is under a quarter, and at most mostHeldOut.
	heldOutEvery, leastHeldOut, mostHeldOut = 8, 200, 600
	// leastDocuments is how many it takes to hold whole ones out.
	leastDocuments = 32
)

// examplesOf gives each sentence its document's hash.
func examplesOf(entries []buffer.Entry) (all []labelled.Example) {
	for _, entry := range entries {
		name := elastic.Name{Topic: entry.Topic, ID: entry.ID}.Hash()
		for _, example := range entry.Examples() {
			example.Document = name
			all = append(all, example)
		}
	}
	return all
}

// holdOut goes by a hash of the document, so that the gates see no neighbour of a training sentence, and none
// that an earlier round trained on. Few or long documents are split themselves.
func holdOut(all []labelled.Example) (training, heldOut []labelled.Example) {
	count := min(max(len(all)/heldOutEvery, min(len(all)/4, leastHeldOut)), mostHeldOut)
	documents := map[string]bool{}
	for _, example := range all {
		documents[example.Document] = true
	}
	whole := len(documents) >= leastDocuments && len(all)/len(documents) <= mostHeldOut/heldOutEvery
	keys, order := make([]string, len(all)), make([]int, len(all))
	for i, example := range all {
		if keys[i], order[i] = example.Document, i; !whole {
			keys[i] = document.Hash(corpus.TextKey(example.Words))
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(keys[a], keys[b]) })
	for rank, i := range order {
		if rank < count || count > 0 && keys[i] == keys[order[count-1]] && rank < mostHeldOut {
			heldOut = append(heldOut, all[i])
		} else {
			training = append(training, all[i])
		}
	}
	return training, heldOut
}

// varied leaves out each sentence that is mostly made of runs of three words which earlier ones have.
// Spam from a template differs in every sentence, and would otherwise pass for text worth learning.
func varied(all []labelled.Example) (kept []labelled.Example) {
	seed, seen := maphash.MakeSeed(), map[uint64]bool{}
	for _, example := range all {
		var fresh []uint64
		runs := len(example.Words) - 2
		for i := range max(runs, 0) {
			if run := maphash.String(seed, strings.ToLower(strings.Join(example.Words[i:i+3], " "))); !seen[run] {
				fresh = append(fresh, run)
			}
		}
		if 2*len(fresh) >= runs {
			kept = append(kept, example)
			for _, run := range fresh {
				seen[run] = true
			}
		}
	}
	return kept
}

// without leaves out the sentences that others has too.
func without(all, others []labelled.Example) []labelled.Example {
	known := map[string]bool{}
	for _, example := range others {
		known[corpus.TextKey(example.Words)] = true
	}
	return slices.DeleteFunc(all, func(e labelled.Example) bool { return known[corpus.TextKey(e.Words)] })
}
