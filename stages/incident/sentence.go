package incident

import (
	"slices"
	"strconv"
	"strings"

	"factmill/document"
)

const (
	// none is the index of something that is not there.
	none = -1
	// A walk up the tree takes at most maxDepth steps, and a token shows at most
	// maxChildren children. That keeps time linear on any parse.
	maxDepth    = 12
	maxChildren = 16
	// A sentence offers at most so many dates, places or counts.
	maxPerSentence = 16
)

// sentence is a document's sentence, indexed for the features.
type sentence struct {
	*document.Sentence
	index, paragraph int
	// part is "title", "lead" or "body".
	part string
	// The next four have an item per token. words are in lower case, and entity has indices of Mentions.
	words    []string
	children [][]int
	entity   []int
	// nearest is the event that is closest in the tree.
	nearest []*mention
	// content has the stems of the first nouns, names and verbs, and names has the first entities that have one.
	content, names []string

	mentions []*mention
	dates    []date
	places   []place
	people   []*people
}

func newSentence(source *document.Sentence) *sentence {
	n := len(source.Tokens)
	s := &sentence{Sentence: source, words: make([]string, n), children: make([][]int, n), entity: slices.Repeat([]int{none}, n)}
	for i, token := range s.Tokens {
		s.words[i] = strings.ReplaceAll(strings.ToLower(token.Text), "’", "'")
		if head := s.head(i); head != none && token.Dep != "punct" && len(s.children[head]) < maxChildren {
			s.children[head] = append(s.children[head], i)
		}
		if pos := token.POS; (pos == "NOUN" || pos == "PROPN" || pos == "VERB") && len(s.content) < 24 {
			s.content = append(s.content, stem(s.words[i]))
		}
	}
	for m, mention := range s.Mentions {
		for i := mention.First; i < mention.End; i++ {
			s.entity[i] = m
		}
		if name := mention.Canonical; name != "" && len(s.names) < maxPerSentence && !slices.Contains(s.names, name) {
			s.names = append(s.names, name)
		}
	}
	return s
}

// findNearest spreads out from all the triggers at once.
func (s *sentence) findNearest() {
	s.nearest = make([]*mention, len(s.Tokens))
	var queue []int
	for _, m := range s.mentions {
		s.nearest[m.at], queue = m, append(queue, m.at)
	}
	for ; len(queue) > 0; queue = queue[1:] {
		reach := func(next int) {
			if next != none && s.nearest[next] == nil {
				s.nearest[next], queue = s.nearest[queue[0]], append(queue, next)
			}
		}
		for _, child := range s.children[queue[0]] {
			reach(child)
		}
		reach(s.head(queue[0]))
	}
}

var blank = document.Token{Head: document.Root}

// token gives a blank one outside the sentence, so that features can look around freely.
func (s *sentence) token(i int) *document.Token {
	if i < 0 || i >= len(s.Tokens) {
		return &blank
	}
	return &s.Tokens[i]
}

func (s *sentence) word(i int) string {
	if i < 0 || i >= len(s.words) {
		return ""
	}
	return s.words[i]
}

// form is a word as a feature sees it. Names and numbers would only be learned by heart.
func (s *sentence) form(i int) string {
	if tag := s.token(i).Tag; tag == "CD" || strings.HasPrefix(tag, "NNP") && s.entity[i] != none {
		return tag
	}
	return s.word(i)
}

func (s *sentence) head(i int) int {
	if token := s.token(i); token.Dep != "" && token.Head >= 0 && token.Head < len(s.Tokens) && token.Head != i {
		return token.Head
	}
	return none
}

func (s *sentence) dep(i int) string { return s.token(i).Dep }

// child returns the first child with one of the relations.
func (s *sentence) child(head int, deps ...string) int {
	if head != none {
		for _, child := range s.children[head] {
			if slices.Contains(deps, s.dep(child)) {
				return child
			}
		}
	}
	return none
}

// top returns the token of a range that governs the others.
func (s *sentence) top(w document.Words) int {
	for i := w.First; i < w.End; i++ {
		if head := s.head(i); (head < w.First || head >= w.End) && s.dep(i) != "punct" && s.dep(i) != "case" {
			return i
		}
	}
	return w.End - 1
}

// ancestors returns a token and those above it.
func (s *sentence) ancestors(i int, into []int) []int {
	for ; i != none && len(into) < maxDepth; i = s.head(i) {
		into = append(into, i)
	}
	return into
}

// verbAbove returns the nearest verb that governs a token, or else the highest word.
func (s *sentence) verbAbove(i int) int {
	for range maxDepth {
		if s.head(i) == none {
			break
		}
		if i = s.head(i); s.token(i).POS == "VERB" {
			break
		}
	}
	return i
}

// path spells the way through the tree from one token to another, and counts its steps. A long way is "far".
func (s *sentence) path(from, to int) (way string, steps int) {
	const longest = 3
	up, down := s.ancestors(from, make([]int, 0, maxDepth)), s.ancestors(to, make([]int, 0, maxDepth))
	for u, token := range up {
		d := slices.Index(down, token)
		if d < 0 {
			continue
		}
		if u+d > longest {
			return "far", u + d
		}
		for _, i := range up[:u] {
			way += s.dep(i) + "<"
		}
		for _, i := range slices.Backward(down[:d]) {
			way += ">" + s.dep(i)
		}
		return way, u + d
	}
	return "far", maxDepth
}

// stem is enough to match "arrests" with "arrested".
func stem(word string) string {
	for _, ending := range []string{"ings", "ing", "ed", "es", "s", "e"} {
		if len(word) >= len(ending)+3 && strings.HasSuffix(word, ending) {
			return word[:len(word)-len(ending)]
		}
	}
	return word
}

// bucket names a number's size: exactly up to 3, and then ever more roughly.
func bucket(n int) string {
	if n < 0 {
		return "-" + bucket(-n)
	}
	for _, limit := range []int{0, 1, 2, 3, 6, 12, 30, 99} {
		if n <= limit {
			return strconv.Itoa(limit)
		}
	}
	return "many"
}

// fifth names the fifth of 0 to 1 that a share lies in.
func fifth(share float64) string { return strconv.Itoa(min(int(share*5), 4)) }

func yes(holds bool) string { return strconv.FormatBool(holds) }

func distance(a, b int) int { return max(a-b, b-a) }

// shared counts the items of a that b has too.
func shared(a, b []string) (n int) {
	for _, item := range a {
		if slices.Contains(b, item) {
			n++
		}
	}
	return n
}
