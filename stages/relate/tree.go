package relate

import (
	"slices"
	"strings"

	"factmill/document"
)

// maxClimb bounds the walk from a word towards the root, which keeps time linear on any parse.
const maxClimb = 10

// tree answers how two words of a parsed sentence are linked.
type tree struct {
	sentence *document.Sentence
	tokens   []document.Token
	children [][]int
	// denied marks the words that a "not" or "never" hangs from, and named those of names.
	denied, named []bool
}

func newTree(sentence *document.Sentence) tree {
	count := len(sentence.Tokens)
	t := tree{sentence, sentence.Tokens, make([][]int, count), make([]bool, count), make([]bool, count)}
	for _, m := range sentence.Mentions {
		for word := m.First; word < m.End && m.Kind == document.Name; word++ {
			t.named[word] = true
		}
	}
	for i, token := range t.tokens {
		if token.Head != document.Root {
			t.children[token.Head] = append(t.children[token.Head], i)
		}
		notOnly := i+1 < len(t.tokens) && slices.Contains([]string{"only", "just", "until"}, strings.ToLower(t.tokens[i+1].Text))
		if token.Head != document.Root && !notOnly && slices.Contains([]string{"not", "n't", "n’t", "never"}, strings.ToLower(token.Text)) {
			t.denied[token.Head] = true
		}
	}
	return t
}

type path struct {
	// length counts the arcs, without those that only list or rename.
	length int
	// listed marks two items of one list, and negated a denial between the ends.
	listed, negated bool
	// joined marks a path that passes through a coordination anywhere.
	joined bool
}

func (t tree) ancestry(word int) []int {
	var line []int
	for ; word != document.Root && len(line) <= maxClimb; word = t.tokens[word].Head {
		line = append(line, word)
	}
	return line
}

// meet returns the lowest word above both a and b, and the words that lead up to it from each.
func (t tree) meet(a, b int) (top int, sides [][]int, found bool) {
	fromA, fromB := t.ancestry(a), t.ancestry(b)
	up := slices.IndexFunc(fromA, func(word int) bool { return slices.Contains(fromB, word) })
	if up < 0 {
		return 0, nil, false
	}
	return fromA[up], [][]int{fromA[:up], fromB[:slices.Index(fromB, fromA[up])]}, true
}

// way lists the words from a to b, or none if they are too far apart.
func (t tree) way(a, b int) []int {
	top, sides, found := t.meet(a, b)
	if !found {
		return nil
	}
	slices.Reverse(sides[1])
	return slices.Concat(sides[0], []int{top}, sides[1])
}

func (t tree) path(a, b int) (p path, found bool) {
	top, sides, found := t.meet(a, b)
	if !found {
		return p, false
	}
	// In "did not study but joined X", the denial stays with the first verb.
	p.listed, p.negated = true, t.denied[top] && top != a && top != b
	for _, side := range sides {
		for i, word := range side {
			dep := t.tokens[word].Dep
			if dep != "conj" && dep != "appos" && dep != "flat" {
				p.length++
			}
			p.listed, p.joined = p.listed && dep == "conj", p.joined || dep == "conj"
			if dep == "conj" && i == len(side)-1 {
				p.negated = false
			}
		}
	}
	p.negated = p.negated || slices.ContainsFunc(slices.Concat(sides...), func(word int) bool { return t.denied[word] })
	return p, true
}
