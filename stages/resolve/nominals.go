package resolve

import (
	"cmp"
	"strings"

	"factmill/document"
	"factmill/stages/resolve/gazetteer"
)

// A phrase reaches at most so many tokens to either side of its head.
const phraseReach = 7

var (
	quantities = inflected("dozen score hundred thousand million group number handful couple pair team crowd member")
	keptDets   = setOf("no another several many some both all")
	namingVerb = setOf("named called identified known dubbed")
	// placeNouns take the name in "the city of Goma" and "Idlib province".
	placeNouns = setOf("city town village province state district region county island port governorate territory")
	// Words that head a group of people although they lack a plural ending.
	collectives = setOf("people police personnel staff crew family couple others both all some many several few")
)

// describeNominals gives each nominal its phrase, and the name that the text puts beside it.
func (r *Resolver) describeNominals(sentences []*sentence) {
	holders := titleHolders{}
	for _, s := range sentences {
		for m := range s.Mentions {
			mention := &s.Mentions[m]
			if mention.Kind != document.Nominal || s.class(m).isValue() || s.referents[m] != nil {
				continue
			}
			mention.Phrase = r.phrase(s, s.phraseWords(m))
			gender := genderOfNoun[s.word(mention.End-1)]
			if name := s.nameBeside(m); name != none {
				s.referents[m] = s.referents[name]
				s.referents[m].gender = cmp.Or(gender, s.referents[m].gender)
				holders.add(s, m)
				continue
			}
			if s.referents[m] = holders.find(s, m); s.referents[m] != nil {
				continue
			}
			s.referents[m] = &entity{phrase: mention.Phrase, class: s.class(m), gender: gender, plural: s.isPlural(m)}
		}
	}
}

// titleHolders knows who "the mayor" is after "Mayor Lee". A title that two people have holds nil.
type titleHolders map[string]*entity

var offices = setOf(`president minister premier chancellor mayor governor senator king queen prince princess emperor
	pope archbishop bishop ambassador judge general coach chairman chairwoman spokesman spokeswoman spokesperson`)

func (h titleHolders) add(s *sentence, m int) {
	title := s.word(s.Mentions[m].End - 1)
	if holder, taken := h[title]; taken && holder != s.referents[m] {
		h[title] = nil
	} else if offices[title] {
		h[title] = s.referents[m]
	}
}

func (h titleHolders) find(s *sentence, m int) *entity {
	w := s.Mentions[m].Words
	if s.word(w.First-1) == "prime" {
		w.First--
	}
	if s.word(w.First-1) != "the" || s.child(s.topOf(m), "nmod", "appos", "cop", "acl", "flat") != none || s.mentionAt(w.End) != none {
		return nil
	}
	return h[s.word(w.End-1)]
}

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

// nameBeside returns the name that a title, an apposition or a predicate stands for.
func (s *sentence) nameBeside(m int) int {
	w, head := s.Mentions[m].Words, s.topOf(m)
	if s.class(m) == person && s.isPlural(m) {
		return none
	}
	for _, token := range []int{s.titled(w, head), s.apposed(head), s.predicated(head), s.named(head), s.placeNamed(w, head)} {
		name := s.mentionAt(token)
		if name == none || s.Mentions[name].Kind != document.Name || s.isPlural(m) && s.child(s.topOf(name), "conj") != none {
			continue
		}
		if a, b := s.class(m), s.class(name); s.Mentions[m].Type == s.Mentions[name].Type || a.isPlace() && b.isPlace() {
			return name
		}
	}
	return none
}

// titled finds the name in "President Lee" and "Secretary of State Lee", but not in "told the judge Lee had left".
func (s *sentence) titled(w document.Words, head int) int {
	dep, governor := s.token(head).Dep, s.head(head)
	if (dep == "nmod:desc" || dep == "compound") && governor > head && s.mentionAt(governor) != none {
		if name := s.Mentions[s.mention[governor]]; dep == "nmod:desc" || name.First == w.End {
			return governor
		}
	}
	next := s.mentionAt(w.End)
	if next == none || s.class(next).isPlace() {
		return none
	}
	if top := s.topOf(next); s.dep(top) == "nsubj" && s.head(top) != governor && dep != "nmod:desc" && s.child(head, "det") != none {
		return none
	}
	return w.End
}

// apposed finds the name in "Lee, the president" and "the president, Lee".
func (s *sentence) apposed(head int) int {
	if s.dep(head) == "conj" && s.child(head, "det") == none && s.dep(s.head(head)) == "appos" {
		head = s.head(head) // "Lee, founder and chairman"
	}
	if s.dep(head) == "appos" && s.child(s.head(head), "conj") == none {
		return s.head(head)
	}
	return s.find(head, func(child int) bool { return s.dep(child) == "appos" && s.mention[child] != none })
}

// predicated finds the name in "Lee is the president" and "the president is Lee".
func (s *sentence) predicated(head int) int {
	predicate, name := head, s.child(head, "nsubj")
	if s.dep(head) == "nsubj" {
		predicate, name = s.head(head), s.head(head)
	}
	if s.child(predicate, "cop") == none || s.child(predicate, "case") != none || s.factuality(predicate, 0) != document.Asserted {
		return none
	}
	return name
}

// named finds the name in "a man named Lee" and "the man was identified as Lee".
func (s *sentence) named(head int) int {
	after := head + 1
	if s.word(after) == "," {
		after++
	}
	if namingVerb[s.word(after)] && s.word(after+1) == "as" {
		return after + 2
	}
	if s.word(after) == "named" && s.head(head) != after {
		return after + 1
	}
	verb := s.find(head, func(child int) bool { return s.dep(child) == "acl" && namingVerb[s.words[child]] })
	if s.token(head).Dep == "nsubj:pass" || s.dep(head) == "obj" {
		verb = s.head(head)
	}
	if !namingVerb[s.word(verb)] {
		return none
	}
	return s.find(verb, func(child int) bool {
		return child > verb && child != head && (s.dep(child) == "xcomp" || s.word(s.child(child, "case", "mark")) == "as")
	})
}

// placeNamed finds the name in "the city of Goma" and "Idlib province", but not in "a Texas town".
func (s *sentence) placeNamed(w document.Words, head int) int {
	switch {
	case !placeNouns[s.word(head)]:
		return none
	case s.word(w.End) == "of" && s.word(s.child(head, "det")) == "the" && s.word(head) != "region":
		return w.End + 1
	case s.child(head, "det") == none:
		return w.First - 1
	}
	return none
}
