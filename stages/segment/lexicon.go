package segment

import (
	"strings"
	"sync"

	punkt "gopkg.in/neurosnap/sentences.v1"
	"gopkg.in/neurosnap/sentences.v1/data"
)

type wordSet map[string]bool

func setOf(words string) wordSet {
	set := wordSet{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

func (s wordSet) has(word string) bool { return s[word] }

func (s wordSet) hasFolded(word string) bool {
	const longest = 16
	return len(word) <= longest && s[strings.ToLower(word)]
}

// Punkt's own abbreviations come from the Wall Street Journal, lack most ranks
// and take "ill." and "wed." for abbreviations, so these lists replace them.
var (
	// A title leads into what follows, so it never ends a sentence.
	titles = setOf(`mr mrs ms mx messrs mme mlle dr drs prof sgt cpl pvt pfc lt lieut capt cmdr cdr brig supt insp
		msgr vs cf viz approx attn e.g i.e eg ie a.k.a`)
	capitalTitles = setOf(`gen col maj adm gov govs sen sens rep reps rev hon pres amb atty det spc spec fr mt ft asst assoc`)

	abbreviations = setOf(`etc inc corp ltd bros jr sr st ave blvd dept govt univ lbs lb oz yrs hrs mins esp feb aug sept oct nov dec`)
	// These are abbreviations only with a capital.
	capitalAbbreviations = setOf(`co cos esq rd hwy jan apr jun jul sep mon tue tues thu thur thurs fri sat wed
		ala ariz calif colo conn fla ga la ky md mich minn neb nev okla tenn va vt wis wyo`)
	beforeNumbers = setOf(`no nos vol vols fig figs p pp art sec ch ext tel est ca mar sun para rs op`)

	// The treebank splits at hyphens, except after these.
	boundPrefixes = setOf(`e non mid pre anti re post co over pro multi ex sub semi neo psycho socio counter intra inter
		micro macro un de bi tri ultra pseudo quasi trans vice`)
	// suffixes end host names and file names.
	suffixes = setOf(`com org net edu gov mil int info biz io co uk ca au nz de fr ru cn eu tv ly ai
		html htm php asp pdf doc docx xls xlsx ppt txt csv jpg jpeg png gif zip exe js`)
	units = setOf(`am pm a p k m b bn mn km cm mm kg mg g lb lbs oz ft mi mph kph kmh hr hrs h min mins sec yr yrs
		kb mb gb tb kw mw gw hz mhz ghz ml million billion percent day days week weeks month months year years`)
	dollars = setOf(`US A AU C CA NZ HK S R`)
	slashed = setOf(`w/o b/c n/a c/o a/c`)
	clitics = setOf(`s m d ll re ve`)

	// fused gives the length of the first part of two words that are written as one.
	fused = map[string]int{
		"cannot": 3, "gonna": 3, "wanna": 3, "gotta": 3, "outta": 3,
		"dont": 2, "doesnt": 4, "didnt": 3, "cant": 2, "wont": 2, "aint": 2, "isnt": 2, "arent": 3, "wasnt": 3, "werent": 4,
		"hasnt": 3, "havent": 4, "hadnt": 3, "couldnt": 5, "wouldnt": 5, "shouldnt": 6,
		"im": 1, "ive": 1, "youre": 3, "youve": 3, "youll": 3, "theyre": 4, "theyve": 4, "thats": 4, "whats": 4, "theres": 5,
	}

	// openers start sentences, and are no part of a name that follows an abbreviation.
	openers = setOf(`the a an this that these those he she it they we i you his her its their our my your there here
		but and so yet however meanwhile then now later also still in on at for as after before if when while although though since despite
		what who why how some many most both no not please thanks according`)
	// danglers cannot end a line that stands by itself.
	danglers = setOf(`the a an of to in on at by for from with and or but that as is was are were has have had its their his , & - (`)
)

// punktModel is the model behind prose's segmenter, loaded once.
var punktModel = sync.OnceValue(func() *punkt.Storage {
	model, err := punkt.LoadTraining(data.MustAsset("data/english.json"))
	if err != nil {
		panic("the built-in Punkt model is unreadable: " + err.Error())
	}
	return model
})

// IsEnglish reports whether a word in lower case occurs in the English news
// that the Punkt model was trained on.
func IsEnglish(word string) bool { return punktModel().OrthoContext[word] != 0 }

// startsSentence reports whether a capitalised word owes its capital to
// starting a sentence: Punkt saw it in lower case, and never with a capital
// inside a sentence.
func startsSentence(word string) bool {
	const (
		upperInside = 1 << 2
		anyLower    = 7 << 4
	)
	if openers.hasFolded(word) {
		return true
	}
	seen := punktModel().OrthoContext[strings.ToLower(word)]
	return seen&anyLower != 0 && seen&upperInside == 0
}
