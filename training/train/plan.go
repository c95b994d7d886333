package train

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"hash/crc32"
	"maps"
	"math/rand/v2"
	"slices"

	"factmill/models/labelled"
)

// poolSize is how many neighbouring examples are sorted by length together.
const poolSize = 1500

// item is an example that fits a window, for one task.
type item struct {
	example labelled.Example
	pieces  int
	parse   bool
}

// deck deals a corpus in shuffled passes, and goes on across phases.
type deck struct {
	items  []item
	random *rand.Rand
	left   []int
}

func newDeck(items []item, seed uint64, name string) *deck {
	return &deck{items: items, random: rand.New(rand.NewPCG(seed, uint64(crc32.ChecksumIEEE([]byte(name)))))}
}

func (d *deck) deal() item {
	if len(d.left) == 0 {
		d.left = d.random.Perm(len(d.items))
	}
	next := d.items[d.left[0]]
	d.left = d.left[1:]
	next.example.Words = Recase(next.example.Words, d.random)
	return next
}

// plan returns a phase's batches. Each holds items of one task and similar length.
func plan(decks map[string]*deck, passes map[string]float64, budget int, random *rand.Rand) [][]item {
	type timed struct {
		item
		at float64
	}
	var all []timed
	for _, name := range slices.Sorted(maps.Keys(passes)) {
		count := int(passes[name] * float64(len(decks[name].items)))
		for i := range count {
			all = append(all, timed{decks[name].deal(), (float64(i) + 0.5) / float64(count)})
		}
	}
	slices.SortStableFunc(all, func(a, b timed) int { return cmp.Compare(a.at, b.at) })

	var batches [][]item
	for pool := range slices.Chunk(all, poolSize) {
		slices.SortStableFunc(pool, func(a, b timed) int { return cmp.Compare(a.pieces, b.pieces) })
		first := len(batches)
		for _, parse := range []bool{true, false} {
			current := -1
			for _, next := range pool {
				if next.parse != parse {
					continue
				}
				if current < 0 || (len(batches[current])+1)*next.pieces > budget {
					current, batches = len(batches), append(batches, nil)
				}
				batches[current] = append(batches[current], next.item)
			}
		}
		fresh := batches[first:]
		random.Shuffle(len(fresh), func(i, j int) { fresh[i], fresh[j] = fresh[j], fresh[i] })
	}
	return batches
}

// planByPass plans one pass after another, and goes on until there are leastSteps. Planned
// together, the passes over a small file would fill each batch with copies of one sentence.
func planByPass(decks map[string]*deck, passes map[string]float64, budget, leastSteps int, random *rand.Rand) (batches [][]item) {
	most := slices.Max(slices.Collect(maps.Values(passes)))
	for done := 0.0; done < most || len(batches) > 0 && len(batches) < leastSteps; done++ {
		shares := map[string]float64{}
		for name, count := range passes {
			if shares[name] = count / most; done < most {
				shares[name] *= min(1, most-done)
			}
		}
		batches = append(batches, plan(decks, shares, budget, random)...)
	}
	return batches
}

// fingerprint identifies batches by their words.
func fingerprint(batches [][]item) string {
	hash := sha256.New()
	for _, batch := range batches {
		for _, item := range batch {
			fmt.Fprintln(hash, len(batch), item.example.Words)
		}
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}
