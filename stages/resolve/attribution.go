package resolve

var (
	authors   = setOf("i we")
	according = setOf("according per")
	hearsay   = setOf("reportedly allegedly purportedly supposedly apparently alleged reported suspected purported")
	// sources credit the clause or the event that depends on them.
	sources = inflected("report claim allegation statement accusation charge rumour rumor think thought")
)

// isAttributed reports whether the text credits an event to a source: a verb of
// speech above it, quotation marks around it, "according to" or "reportedly".
func (s *sentence) isAttributed(trigger int) bool {
	if s.isInSpeech(trigger) {
		return true
	}
	for i, steps := trigger, 0; i != none && steps < maxDepth; i, steps = s.head(i), steps+1 {
		if s.has(i, hearsay, "advmod") || i == trigger && s.has(i, hearsay, "amod") || s.find(i, s.isAside) != none {
			return true
		}
		governor := s.head(i)
		if !speechVerbs[s.word(governor)] && !sources[s.word(governor)] || s.has(governor, authors, "nsubj") {
			continue
		}
		switch preposition := s.word(s.child(i, "mark", "case")); s.dep(i) {
		case "ccomp", "xcomp", "parataxis", "csubj":
			return true
		case "obj":
			return s.isVerb(governor) && !s.isDefinite(i)
		case "advcl", "acl", "obl", "nmod":
			if preposition == "of" || preposition == "with" && s.isVerb(i) || preposition == "that" {
				return true
			}
		}
	}
	return false
}

// isAside is true of "police said" and "according to police" hung on a clause.
func (s *sentence) isAside(i int) bool {
	if dep := s.dep(i); dep == "parataxis" || dep == "advcl" && s.word(s.child(i, "mark")) == "as" {
		return speechVerbs[s.words[i]] && !s.has(i, authors, "nsubj")
	}
	return s.has(i, according, "case", "mark") && s.word(s.child(i, "case", "mark")) == "according" || s.words[i] == "according"
}

// isInSpeech tells a quoted statement from a word or a title in quotation marks.
func (s *sentence) isInSpeech(i int) bool {
	const shortest = 4
	length := 0
	for _, quotation := range s.quotation[max(i-shortest, 0):min(i+shortest+1, len(s.quotation))] {
		if quotation != 0 && quotation == s.quotation[i] {
			length++
		}
	}
	return length >= shortest
}

// endsInCredit finds ", officials said." by its words, since parsers often mistake its attachment.
func (s *sentence) endsInCredit() bool {
	const longest = 8
	said := false
	for i := len(s.words) - 1; i >= max(len(s.words)-longest, 1); i-- {
		switch s.words[i] {
		case ",":
			return said && s.tag(i+1) != "CC" && pronounSorts[s.word(i+1)] != "who" && !authors[s.word(i+1)]
		case "said", "says", "say", "reported", "according":
			said = s.child(i, "ccomp") < i
		}
	}
	return false
}
