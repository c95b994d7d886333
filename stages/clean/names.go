package clean

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"factmill/stages/segment"
)

// isEnglishAroundNames reports whether a short text reads as English once its names are set aside.
// In a headline, two long names outweigh all else for a detector.
func isEnglishAroundNames(text string) bool {
	const longest, lettersPerName = 300, 24
	if utf8.RuneCountInString(text) > longest {
		return false
	}
	var words []string
	for word := range strings.FieldsSeq(text) {
		if letters := strings.TrimFunc(word, unicode.IsPunct); letters != "" && !isAddress(word) {
			words = append(words, letters)
		}
	}
	english, foreign, caseless := 0, 0, 0
	for _, word := range words {
		first, _ := utf8.DecodeRuneInString(word)
		switch folded := strings.ToLower(word); {
		case !unicode.IsLetter(first):
		case !unicode.IsLower(first) && !unicode.IsUpper(first):
			caseless += len(word) / 2
		case commonEnglish[folded] && strings.HasSuffix(folded, "day"):
			english++
		case word != folded, nameParticles[word]:
		case isPlainEnglish(word):
			english++
		case len(word) > 2:
			foreign++
		}
	}
	return english > 0 && english >= foreign && caseless <= english*lettersPerName
}

// isPlainEnglish leaves out the short words that languages share by chance.
func isPlainEnglish(word string) bool {
	return commonEnglish[word] || len(word) >= 4 && (segment.IsEnglish(word) || segment.IsEnglish(strings.TrimSuffix(word, "s")))
}

// nameParticles are written in lower case inside names.
var nameParticles = setOf(`de da das do dos del della des di du la las le los van von der den ter bin ibn al el`)

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}
