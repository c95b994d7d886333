package resolve

import (
	"strings"

	"factmill/document"
	"factmill/stages/resolve/gazetteer"
)

// A phrase reaches at most so many tokens to either side of its head.
const phraseReach = 7

var (
	quantities = inflected("dozen score hundred thousand million group number handful couple pair team crowd member")
	keptDets   = setOf("no another several many some both all")
	// Words that head a group of people although they lack a plural ending.
	collectives = setOf("people police personnel staff crew family couple others both all some many several few")
)

func (s *sentence) isPlural(m int) bool {
	i := s.Mentions[m].End - 1
	tag := s.tag(i)
	return tag == "NNS" || tag == "NNPS" || collectives[s.words[i]] || tag == "CD" && s.words[i] != "one" && s.words[i] != "1"
}

// phraseWords grows a head word over its modifiers and a short "of" phrase.
func (s *sentence) phraseWords(m int) document.Words {
	w, head := s.Mentions[m].Words, s.topOf(m)
	if s.dep(head) == "amod" {
		return w
	}
	w.First = s.modifiersStart(head, w.First)
	if whole := s.head(head); s.word(w.First-1) == "of" && whole == w.First-2 && quantities[s.word(whole)] {
		w.First = s.modifiersStart(whole, whole)
	}
	if s.word(w.End) == "of" && s.dep(s.head(w.End)) == "nmod" && s.head(s.head(w.End)) == head {
		end := s.head(w.End) + 1
		if inner := s.mentionAt(end - 1); inner != none {
			end = s.Mentions[inner].End
		}
		if end > w.End && end-w.End <= phraseReach {
			w.End = end
		}
	}
	return w
}

// modifiersStart returns where the unbroken run of a noun's left modifiers begins.
func (s *sentence) modifiersStart(head, first int) int {
	start := first
	for i := first - 1; i >= max(first-phraseReach, 0); i-- {
		if s.words[i] == "-" {
			continue
		}
		if !s.modifies(i, head) || strings.ContainsAny(s.words[i], `"“”()[]`) {
			break
		}
		if inner := s.mentionAt(i); s.dep(i) != "punct" && s.dep(i) != "cc" && s.tag(i) != "POS" && (inner == none || s.Mentions[inner].First == i) {
			start = i
		}
	}
	return start
}

// modifies reports whether a token is part of an informative modifier of head.
func (s *sentence) modifies(i, head int) bool {
	if s.dep(i) == "det" && !keptDets[s.words[i]] {
		return false
	}
	for range phraseReach {
		if s.head(i) == head {
			dep := s.dep(i)
			return dep == "amod" || dep == "nummod" || dep == "compound" || dep == "det" || s.token(i).Dep == "nmod:poss"
		}
		i = s.head(i)
	}
	return false
}

// phrase drops the capitals that come from a headline or the start of a
// sentence, so that "Police" and "police" count as one.
func (r *Resolver) phrase(s *sentence, w document.Words) string {
	var phrase strings.Builder
	for i := w.First; i < w.End; i++ {
		if i > w.First && s.Tokens[i].Start > s.Tokens[i-1].End {
			phrase.WriteByte(' ')
		}
		if r.keepsCapitals(s, i) {
			phrase.WriteString(s.Tokens[i].Text)
		} else {
			phrase.WriteString(strings.ToLower(s.Tokens[i].Text))
		}
	}
	return phrase.String()
}

func (r *Resolver) keepsCapitals(s *sentence, i int) bool {
	token, m := s.Tokens[i], s.mention[i]
	if token.Text == s.words[i] || m != none && (s.Mentions[m].Kind == document.Name || s.class(m) == polity && token.POS == "ADJ") {
		return true
	}
	if token.Text != capitalize(s.words[i]) {
		return !s.isShouted(document.Words{First: i, End: i + 1})
	}
	if len(ofKinds(r.gazetteer.Find(strings.TrimSuffix(token.Text, "s")), gazetteer.Country)) > 0 {
		return true
	}
	if i == 0 || s.isHeadline() || s.tag(i-1) == "``" {
		return token.POS == "PROPN" && m == none
	}
	return true
}
