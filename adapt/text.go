package adapt

import (
	"crypto/sha256"
	"hash/maphash"
	"slices"
	"strings"

	"factmill/adapt/buffer"
	"factmill/models/labelled"
	"factmill/training/corpus"
)

const (
	// One part in heldOutEvery of the text is kept from training, and twice that of fewer than littleText sentences. The gates read up to mostHeldOut.
	heldOutEvery, littleText, mostHeldOut = 8, 1600, 600
	// leastDocuments is how many it takes to hold whole ones out.
	leastDocuments = 32
)

// examplesOf gives each sentence its document's hash.
func examplesOf(entries []buffer.Entry) (all []labelled.Example) {
	for _, entry := range entries {
		name := nameOf(entry).Hash()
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
	every := byte(heldOutEvery)
	if len(all) < littleText {
		every /= 2
	}
	documents := map[string]bool{}
	for _, example := range all {
		documents[example.Document] = true
	}
	whole := len(documents) >= leastDocuments && len(all)/len(documents) <= mostHeldOut/heldOutEvery
	return splitBy(all, every, func(e labelled.Example) string {
		if whole {
			return e.Document
		}
		return wordsKey(e)
	})
}

func wordsKey(e labelled.Example) string { return corpus.TextKey(e.Words) }

// splitBy holds one in so many keys out of training. An example stays on its side whatever others come and go.
func splitBy(all []labelled.Example, every byte, key func(labelled.Example) string) (training, heldOut []labelled.Example) {
	for _, example := range all {
		if sha256.Sum256([]byte(key(example)))[0]%every != 0 {
			training = append(training, example)
		} else if len(heldOut) < mostHeldOut {
			heldOut = append(heldOut, example)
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
		known[wordsKey(example)] = true
	}
	return slices.DeleteFunc(all, func(e labelled.Example) bool { return known[wordsKey(e)] })
}
