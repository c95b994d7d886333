package resolve

import (
	"slices"
	"strings"

	"factmill/document"
)

const (
	// none is the index of a token or mention that is not there.
	none = -1
	// A walk up the tree takes at most maxDepth steps, and a token shows at most
	// maxSiblings children of one relation. That keeps time linear on any parse.
	maxDepth    = 12
	maxSiblings = 6
)

// sentence is a document's sentence, indexed.
type sentence struct {
	*document.Sentence
	// text is the whole document's.
	text string
	// number counts the sentences before it.
	number int
	// The next four have an item per token. words are in lower case.
	words    []string
	children [][]int
	mention  []int
	// quotation numbers the stretches in quotation marks; it is 0 outside them.
	quotation []int
	// times are the time expressions, in order.
	times []document.Words
	// referents has an item per mention, nil until something is known of it.
	referents []*entity
	// truth is empty but in training.
	truth Truth
}

func sentencesOf(doc *document.Document) []*sentence {
	sentences := make([]*sentence, len(doc.Sentences))
	for i, source := range doc.Sentences {
		s := newSentence(doc.Text, source)
		s.completeNames()
		s.number, s.times, sentences[i] = i, s.findTimes(), s
	}
	markQuotations(sentences)
	return sentences
}

func newSentence(text string, source *document.Sentence) *sentence {
	n := len(source.Tokens)
	s := &sentence{
		Sentence: source, text: text,
		words: make([]string, n), children: make([][]int, n), mention: slices.Repeat([]int{none}, n),
		quotation: make([]int, n), referents: make([]*entity, len(source.Mentions)),
	}
	for i, token := range s.Tokens {
		s.words[i] = strings.ReplaceAll(strings.ToLower(token.Text), "’", "'")
		if head := s.head(i); head != none && token.Dep != "punct" && s.countChildren(head, token.Dep) < maxSiblings {
			s.children[head] = append(s.children[head], i)
		}
	}
	for m, mention := range s.Mentions {
		for i := mention.First; i < mention.End; i++ {
			s.mention[i] = m
		}
	}
	return s
}

func (s *sentence) countChildren(head int, dep string) int {
	count := 0
	for _, child := range s.children[head] {
		if s.Tokens[child].Dep == dep {
			count++
		}
	}
	return count
}

// token gives a blank one outside the sentence, so that rules can look around freely.
func (s *sentence) token(i int) *document.Token {
	if i < 0 || i >= len(s.Tokens) {
		return &blank
	}
	return &s.Tokens[i]
}

var blank = document.Token{Head: document.Root}

func (s *sentence) word(i int) string {
	if i < 0 || i >= len(s.words) {
		return ""
	}
	return s.words[i]
}

func (s *sentence) mentionAt(i int) int {
	if i < 0 || i >= len(s.mention) {
		return none
	}
	return s.mention[i]
}

func (s *sentence) head(i int) int {
	if token := s.token(i); token.Dep != "" && token.Head >= 0 && token.Head < len(s.Tokens) && token.Head != i {
		return token.Head
	}
	return none
}

// dep returns a token's relation without its subtype.
func (s *sentence) dep(i int) string {
	dep, _, _ := strings.Cut(s.token(i).Dep, ":")
	return dep
}

func (s *sentence) tag(i int) string { return s.token(i).Tag }

// find returns the first child that matches, or none.
func (s *sentence) find(head int, matches func(child int) bool) int {
	if head == none {
		return none
	}
	if at := slices.IndexFunc(s.children[head], matches); at >= 0 {
		return s.children[head][at]
	}
	return none
}

// child returns the first child with one of the relations, whatever its subtype.
func (s *sentence) child(head int, deps ...string) int {
	return s.find(head, func(child int) bool { return slices.Contains(deps, s.dep(child)) })
}

// has reports whether one of the words is a child with one of the relations.
func (s *sentence) has(head int, words set, deps ...string) bool {
	return s.find(head, func(child int) bool { return words[s.words[child]] && slices.Contains(deps, s.dep(child)) }) != none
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

func (s *sentence) topOf(m int) int { return s.top(s.Mentions[m].Words) }

func (s *sentence) class(m int) class {
	if s.Mentions[m].IsTime() {
		return moment
	}
	return classes[strings.ToUpper(s.Mentions[m].Type)]
}

// surface returns words as the text has them, on one line.
func (s *sentence) surface(w document.Words) string {
	span := s.SpanOf(w)
	return strings.Join(strings.Fields(s.text[span.Start:span.End]), " ")
}

func (s *sentence) isVerb(i int) bool {
	return s.token(i).POS == "VERB" || s.token(i).POS == "AUX"
}

// isPredicate reports whether a token heads a clause.
func (s *sentence) isPredicate(i int) bool {
	return s.isVerb(i) || s.child(i, "cop", "nsubj", "aux") != none
}

// tense returns the Penn tag of a clause's first verb, which is the one that carries tense.
func (s *sentence) tense(i int) string {
	for range maxDepth {
		if first := s.child(i, "aux", "cop"); first != none {
			return s.tag(first)
		}
		if !s.sharesAuxiliaries(i) {
			break
		}
		i = s.head(i)
	}
	return s.tag(i)
}

// sharesAuxiliaries is true of "charge" in "did not arrest or charge him".
func (s *sentence) sharesAuxiliaries(i int) bool {
	if s.dep(i) != "conj" || s.child(i, "aux", "cop", "nsubj") != none {
		return false
	}
	tag, first := s.tag(i), s.tag(s.head(i))
	return tag == first || tag == "VB" || tag == "VBN" || tag == "VBG" || tag == "VBD" && first == "VBN"
}

// isHeadline is true of a line with no full stop, where the present tense tells of the past.
func (s *sentence) isHeadline() bool {
	last := len(s.words) - 1
	return !strings.ContainsAny(s.word(last), ".!?") && !strings.ContainsAny(s.word(last-1), ".!?")
}

// markQuotations follows double quotation marks across the sentences of each paragraph.
func markQuotations(sentences []*sentence) {
	count, open, end := 0, false, 0
	for _, s := range sentences {
		for i, token := range s.Tokens {
			gap := s.text[min(end, token.Start):token.Start]
			if strings.Contains(gap, "\n") {
				open = false
			}
			end = token.End
			switch {
			case token.Text == "“", token.Text == "``", token.Text == `"` && !open && (gap != "" || i == 0 || s.word(i-1) == "("):
				count, open = count+1, true
			case token.Text == "”", token.Text == "''", token.Text == `"`:
				open = false
			case open:
				s.quotation[i] = count
			}
		}
	}
}
