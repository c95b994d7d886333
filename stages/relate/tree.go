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
	tokens []document.Token
	// denied marks the words that a "not" or "never" hangs from.
	denied []bool
}

func newTree(sentence *document.Sentence) tree {
	t := tree{sentence.Tokens, make([]bool, len(sentence.Tokens))}
	for i, token := range t.tokens {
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

func (t tree) path(a, b int) (p path, found bool) {
	fromA, fromB := t.ancestry(a), t.ancestry(b)
	up := slices.IndexFunc(fromA, func(word int) bool { return slices.Contains(fromB, word) })
	if up < 0 {
		return p, false
	}
	top := fromA[up]
	sides := [][]int{fromA[:up], fromB[:slices.Index(fromB, top)]}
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
