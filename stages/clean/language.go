package clean

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/abadojack/whatlanggo"

	"factmill/stages/segment"
)

// Taking English for foreign loses every fact, while the opposite adds a few
// wrong ones, so each threshold leans towards English.
const (
	// minForeignLetters of another script must outnumber the Latin ones two to one.
	minForeignLetters = 12
	// minWords in lower case are needed to judge text in Latin script.
	minWords = 6
	// Text is English if one lower-case word in englishShare is a common English one.
	englishShare = 14
	// minMargin is how surely the detector must prefer a language to English.
	minMargin       = 0.6
	sampleBytes     = 2000
	longestHeadline = 200
)

// foreignLanguage names the language of text, or is empty for English and for text too short to tell.
func foreignLanguage(text string) string {
	if isEnglishAroundNames(text) {
		return ""
	}
	if sample := otherScript(text); sample != "" {
		if name := whatlanggo.DetectLang(sample).String(); name != "" {
			return name
		}
		return "a language in another script"
	}
	// Text all in capitals that is too long for a headline has only its spelling to go by.
	if len(text) > longestHeadline && !strings.ContainsFunc(text, unicode.IsLower) {
		text = strings.ToLower(text)
	}
	sample, words, english := runningText(text)
	if words < minWords || english*englishShare >= words || hasEnglishVocabulary(sample) {
		return ""
	}
	best := whatlanggo.DetectLangWithOptions(sample, whatlanggo.Options{Whitelist: latinLanguages})
	if best == whatlanggo.Eng || best < 0 {
		return ""
	}
	// Spanish and Portuguese may be hard to tell apart, but only the lead over English matters.
	duel := whatlanggo.DetectWithOptions(sample, whatlanggo.Options{Whitelist: map[whatlanggo.Lang]bool{best: true, whatlanggo.Eng: true}})
	if duel.Lang == whatlanggo.Eng || duel.Confidence < minMargin {
		return ""
	}
	return best.String()
}

// ShowsEnglish is for text that had better be left out when in doubt. It asks for a sign of
// English, where foreignLanguage asks for one of another language. Tokens have spaces between them.
func ShowsEnglish(tokens string) bool {
	words, common, known, strange := 0, 0, 0, 0
	for token := range strings.FieldsSeq(tokens) {
		if strings.ContainsFunc(token, isNotSpelling) {
			continue
		}
		word := strings.ToLower(token)
		// "New York" stands in any language.
		if inName := words > 0 && token != word && token != strings.ToUpper(token); commonEnglish[word] && !inName {
			common++
		}
		if words++; commonEnglish[word] || segment.IsEnglish(word) {
			known++
		} else if token == word && !segment.IsEnglish(strings.TrimSuffix(word, "s")) {
			strange++
		}
	}
	return common > 0 && 2*known > words || words > 0 && 5*known >= 4*words && strange == 0
}

// otherScript returns a sample of the text's other letters, if most are not Latin.
func otherScript(text string) string {
	var sample strings.Builder
	latin, other := 0, 0
	for word := range strings.FieldsSeq(text) {
		if isAddress(word) {
			continue
		}
		before := other
		for _, r := range word {
			switch {
			case !unicode.IsLetter(r):
			case r < utf8.RuneSelf || unicode.In(r, unicode.Latin, unicode.Common): // Common has the styled letters of "𝐁𝐑𝐄𝐀𝐊𝐈𝐍𝐆"
				latin++
			case unicode.In(r, unicode.Han, unicode.Hangul):
				other += 2
			default:
				other++
			}
		}
		if other > before && sample.Len() < sampleBytes {
			sample.WriteString(word[:min(len(word), sampleBytes)] + " ")
		}
	}
	if other < minForeignLetters || other < 2*latin {
		return ""
	}
	return sample.String()
}

func isAddress(word string) bool {
	return word[0] == '#' || strings.Contains(word, "@") || strings.Contains(word, "://")
}

// runningText samples the clauses that read as sentences, which leaves out
// headlines and lists of names, and counts their words in lower case.
func runningText(text string) (sample string, words, english int) {
	var out strings.Builder
	for clause := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(",;|\n", r) }) {
		var kept []string
		lower, common := 0, 0
		for word := range strings.FieldsSeq(clause) {
			letters := strings.TrimFunc(word, unicode.IsPunct)
			if letters == "" || isAddress(word) || strings.ContainsFunc(letters, isNotSpelling) {
				continue
			}
			kept = append(kept, letters)
			folded := strings.ToLower(letters)
			if folded == letters {
				lower++
			}
			if commonEnglish[folded] {
				common++
			}
		}
		english += common
		if lower < 3 || len(kept) < 4 || lower*5 < len(kept)*2 {
			continue
		}
		words += lower
		for _, word := range kept {
			if out.Len() < sampleBytes {
				out.WriteString(word[:min(len(word), sampleBytes)] + " ")
			}
		}
	}
	return out.String(), words, english
}

// hasEnglishVocabulary keeps terse English, on which trigrams often fail, from the detector.
// Short words are left out, because languages share them by chance.
func hasEnglishVocabulary(sample string) bool {
	const shortest = 4
	long, known := 0, 0
	for word := range strings.FieldsSeq(sample) {
		if utf8.RuneCountInString(word) < shortest || word != strings.ToLower(word) {
			continue
		}
		long++
		if slices.ContainsFunc([]string{"", "s", "ly"}, func(ending string) bool { return segment.IsEnglish(strings.TrimSuffix(word, ending)) }) {
			known++
		}
	}
	// Over a longer text, chance gives no other language a half.
	return long < 3 || known*2 >= long || long < 8 && known*3 >= long
}

func isNotSpelling(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsMark(r) && !strings.ContainsRune("'’-", r)
}

// latinLanguages leaves out rare languages, whose profiles attract slang.
var latinLanguages = map[whatlanggo.Lang]bool{
	whatlanggo.Eng: true, whatlanggo.Spa: true, whatlanggo.Por: true, whatlanggo.Fra: true, whatlanggo.Deu: true,
	whatlanggo.Ita: true, whatlanggo.Nld: true, whatlanggo.Pol: true, whatlanggo.Ces: true, whatlanggo.Ron: true,
	whatlanggo.Hun: true, whatlanggo.Hrv: true, whatlanggo.Slv: true, whatlanggo.Swe: true, whatlanggo.Dan: true,
	whatlanggo.Nob: true, whatlanggo.Fin: true, whatlanggo.Est: true, whatlanggo.Lav: true, whatlanggo.Lit: true,
	whatlanggo.Tur: true, whatlanggo.Azj: true, whatlanggo.Ind: true, whatlanggo.Vie: true, whatlanggo.Tgl: true,
	whatlanggo.Afr: true, whatlanggo.Som: true, whatlanggo.Hau: true,
}

// commonEnglish has frequent English words that are not frequent in other
// languages, unlike "a", "in", "is", "was" and "die".
var commonEnglish = setOf(`the and that this with from have has had not but they you your she his him its it
		were been are being would could should can cannot what when where which who why how there their them these those
		than then about after before into out up off just like very more most some any all one two new now only other our
		said says say get got going know think want need make made good time people back because if or at by my does did
		it's i'm i'd i've i'll don't can't didn't that's it’s i’m don’t im dont cant didnt thats ur u gonna wanna lol lmao omg wtf idk
		tho yeah pls plz thx thanks please really too much love great
		monday tuesday wednesday thursday friday saturday sunday yesterday today tonight near against during`)
