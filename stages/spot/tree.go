package spot

import (
	"slices"
	"strings"

	"factmill/document"
)

const (
	none = -1
	// maxClimb bounds each walk towards the root, which keeps time linear on any parse.
	maxClimb = 6
)

// tree answers how the words of a parsed sentence are linked.
type tree struct {
	*document.Sentence
	children [][]int
	// mentions has, for each word, the index of its mention or none.
	mentions []int
}

func newTree(s *document.Sentence) *tree {
	t := &tree{s, make([][]int, len(s.Tokens)), slices.Repeat([]int{none}, len(s.Tokens))}
	for i, token := range s.Tokens {
		if token.Head != document.Root {
			t.children[token.Head] = append(t.children[token.Head], i)
		}
	}
	for m, mention := range s.Mentions {
		for i := mention.First; i < mention.End; i++ {
			t.mentions[i] = m
		}
	}
	return t
}

// dep is a word's relation without its subtype.
func (t *tree) dep(word int) string {
	dep, _, _ := strings.Cut(t.Tokens[word].Dep, ":")
	return dep
}

func (t *tree) child(word int, deps ...string) int {
	for _, child := range t.children[word] {
		if slices.Contains(deps, t.dep(child)) || slices.Contains(deps, t.Tokens[child].Dep) {
			return child
		}
	}
	return none
}

// arc names a word's link to its head. A preposition says more than the relation.
func (t *tree) arc(word int) string {
	if marker := t.child(word, "case"); marker != none && t.Tokens[word].Dep != "nmod:poss" {
		return formOf(t.Tokens[marker])
	}
	return t.Tokens[word].Dep
}

// frame lists what hangs from a word. It tells "recalled the vans" from "recalled that" and "recalled as".
func (t *tree) frame(word int) (arcs []string) {
	for _, child := range t.children[word] {
		switch t.dep(child) {
		case "nsubj", "obj", "iobj", "ccomp", "xcomp", "obl", "nmod", "acl":
			arcs = append(arcs, t.arc(child))
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(arcs)))
}

func (t *tree) ancestry(word int) (line []int) {
	for ; word != document.Root && len(line) <= maxClimb; word = t.Tokens[word].Head {
		line = append(line, word)
	}
	return line
}

// path lists the arcs from one word to another, with "^" before those that lead up.
func (t *tree) path(from, to int) (arcs []string, found bool) {
	ups, downs := t.ancestry(from), t.ancestry(to)
	top := slices.IndexFunc(ups, func(word int) bool { return slices.Contains(downs, word) })
	if top < 0 {
		return nil, false
	}
	for _, word := range ups[:top] {
		arcs = append(arcs, "^"+t.Tokens[word].Dep)
	}
	for _, word := range slices.Backward(downs[:slices.Index(downs, ups[top])]) {
		arcs = append(arcs, t.arc(word))
	}
	return arcs, true
}

func (t *tree) isPassive(word int) bool {
	return t.Tokens[word].Tag == "VBN" && (t.child(word, "aux:pass", "nsubj:pass") != none || t.child(word, "aux", "obj") == none)
}

// subject finds a word's own, or the one that it takes over, as in "Kestrel, which plans to announce a recall".
func (t *tree) subject(word int) int {
	for _, at := range t.ancestry(word) {
		head := t.Tokens[at].Head
		if own := t.child(at, "nsubj"); own != none {
			if t.dep(at) == "acl" && strings.HasPrefix(t.Tokens[own].Tag, "W") {
				return head
			}
			return own
		}
		switch t.dep(at) {
		case "acl", "amod":
			return head
		case "xcomp":
			if head != document.Root && t.child(head, "obj", "iobj") != none {
				return t.child(head, "obj", "iobj")
			}
		case "conj", "advcl", "obj", "obl":
		default:
			return none
		}
	}
	return none
}

// slot names a word's link to a trigger so that the active, the passive and the noun agree: "Kestrel recalled
// vans", "vans were recalled by Kestrel" and "Kestrel's van recall" have the same doer and the same undergoer.
func (t *tree) slot(trigger, word int, path []string) string {
	const doer, undergoer = "doer", "undergoer"
	switch arc := strings.Join(path, " "); {
	case word == t.subject(trigger) && t.isPassive(trigger):
		return undergoer
	case word == t.subject(trigger), arc == "by", arc == "nmod:poss":
		return doer
	case arc == "obj", arc == "compound", arc == "of" && t.Tokens[trigger].POS != "VERB":
		return undergoer
	case arc == "^acl:relcl" && t.child(trigger, "obj") == none:
		return undergoer
	default:
		return arc
	}
}
