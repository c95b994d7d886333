package resolve

import (
	"unicode"
	"unicode/utf8"

	"factmill/document"
)

// nameParticles cannot end a person's name.
var nameParticles = setOf("al bin bint ibn da de del della der di dos el la van von -")

// completeNames adds the word that a name such as "Omar bin Said" lacks when the model stops at its particle.
func (s *sentence) completeNames() {
	for m := range s.Mentions {
		name := &s.Mentions[m]
		if name.Kind != document.Name || s.class(m) != person || name.End-name.First < 2 {
			continue
		}
		for name.End < len(s.Tokens) && nameParticles[s.word(name.End-1)] && s.mentionAt(name.End) == none {
			if first, _ := utf8.DecodeRuneInString(s.Tokens[name.End].Text); !unicode.IsUpper(first) {
				break
			}
			s.mention[name.End] = m
			name.End++
		}
	}
}
