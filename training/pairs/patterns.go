package pairs

import (
	_ "embed"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"

	"factmill/document"
	"factmill/models/causalgf"
)

//go:embed patterns.txt
var patternFile string

// fillings is how many sentences each pattern gives. New names each time leave only the wording to learn.
const fillings = 16

var (
	slot = regexp.MustCompile(`\b[A-Z][012]\b`)
	// personalSubject matches the patterns that may start with "he" or "she".
	personalSubject = regexp.MustCompile(`^P1 (was|is|has|\w+ed) `)
)

// Patterns returns invented news sentences over some forty types, with near misses.
// fillers holds the names for the slots that patterns.txt does not list itself.
func Patterns(fillers map[byte][]string) (Corpus, error) {
	w := patternWriter{Corpus: Corpus{Name: "patterns", Labels: map[string]string{}}, fillers: fillers, random: rand.New(rand.NewPCG(1, 1))}
	for number, line := range strings.Split(patternFile, "\n") {
		sign, rest, _ := strings.Cut(line, " ")
		name, value, _ := strings.Cut(rest, ": ")
		switch sign {
		case "", "#":
		case "@":
			w.fillers[name[0]] = strings.Split(value, " | ")
		case "=", "==":
			w.current, w.Labels[name] = name, causalgf.LabelText(name, value)
			if sign == "==" {
				w.Symmetric = append(w.Symmetric, name)
			}
		default:
			for range fillings {
				if err := w.fill(strings.TrimPrefix(line, "- "), sign == "-"); err != nil {
					return w.Corpus, fmt.Errorf("patterns.txt:%d: %w", number+1, err)
				}
			}
		}
	}
	return w.Corpus, nil
}

type patternWriter struct {
	Corpus
	fillers map[byte][]string
	random  *rand.Rand
	current string
}

// filled is a slot, such as "P1", and the words that fill it.
type filled struct {
	slot string
	document.Words
}

func (w *patternWriter) draw(letter byte) string {
	return w.fillers[letter][w.random.IntN(len(w.fillers[letter]))]
}

func (w *patternWriter) fill(pattern string, nearMiss bool) error {
	text := pattern
	if w.random.IntN(3) == 0 {
		text = w.draw('<') + " " + text
	}
	if w.random.IntN(2) == 0 {
		text += " " + w.draw('>')
	}
	around := slot.Split(text+".", -1)
	words := strings.Fields(around[0])
	var slots []filled
	for i, name := range slot.FindAllString(text, -1) {
		if len(w.fillers[name[0]]) == 0 {
			return fmt.Errorf("the slot %s has no fillers", name)
		}
		filler := strings.Fields(w.draw(name[0]))
		if i == 0 && personalSubject.MatchString(pattern) && strings.HasPrefix(text, pattern) && w.random.IntN(4) == 0 {
			filler = []string{[]string{"he", "she"}[w.random.IntN(2)]}
		}
		if filler[0] == "the" {
			words, filler = append(words, "the"), filler[1:]
		}
		if name[0] != 'D' && name[0] != 'M' {
			slots = append(slots, filled{name, document.Words{First: len(words), End: len(words) + len(filler)}})
		}
		words = slices.Concat(words, filler, strings.Fields(around[i+1]))
	}
	for i, a := range slots {
		for k, b := range slots {
			pair := causalgf.Pair{Marked: causalgf.Marked{Words: words, Head: a.Words, Tail: b.Words}, Sentence: pattern}
			focus := a.slot[1] == '1' && b.slot[1] == '2'
			switch {
			case w.current == "none" && i < k:
			case focus && !nearMiss:
				pair.Types = []string{w.current}
			case focus, w.current != "none" && !nearMiss && isDecoy(a, b, slots):
				pair.Lacks = w.current
			default:
				continue
			}
			w.Pairs = append(w.Pairs, pair)
		}
	}
	return nil
}

// isDecoy reports whether a pair is the true one with an end swapped for a bystander.
func isDecoy(a, b filled, slots []filled) bool {
	class := func(f filled) int { return strings.IndexByte("PG", f.slot[0]) } // people, places, and the rest
	replaces := func(bystander filled, end byte) bool {
		return bystander.slot[1] == '0' && slices.ContainsFunc(slots, func(f filled) bool { return f.slot[1] == end && class(f) == class(bystander) })
	}
	return a.slot[1] == '1' && replaces(b, '2') || b.slot[1] == '2' && replaces(a, '1')
}
