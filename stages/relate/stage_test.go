package relate

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"

	"factmill/config"
	"factmill/document"
	"factmill/stages/byexample"
	"factmill/stages/extract"
	"factmill/stages/segment"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var shared = sync.OnceValue(func() *Stage {
	return must(Open(must(extract.Open(extract.Options{Device: "cpu", Threads: 1})), config.Default()))
})

func configOf(types string) config.Config {
	cfg := config.Default()
	cfg.Relations, cfg.CausalGF.Starter = must(config.ParseRelations("test", types)), types == ""
	return cfg
}

// stageWith returns the stage with these types alone, or with the starter types.
func stageWith(t *testing.T, types string) *Stage {
	t.Helper()
	if err := shared().Configure(configOf(types)); err != nil {
		t.Fatal(err)
	}
	return shared()
}

func annotated(stage *Stage, text string) *document.Document {
	doc := &document.Document{Text: text}
	segment.Document(doc)
	return must(doc, stage.Annotate(doc.Sentences))
}

// hits returns the confidence of each "head type tail".
func hits(stage *Stage, text string) map[string]float64 {
	doc, found := annotated(stage, text), map[string]float64{}
	for _, s := range doc.Sentences {
		for _, r := range s.Relations {
			if r.Stage == document.CausalGF {
				found[fmt.Sprint(doc.Slice(s.SpanOf(s.Mentions[r.Head].Words)), " ", r.Type, " ", doc.Slice(s.SpanOf(s.Mentions[r.Tail].Words)))] = r.Confidence
			}
		}
	}
	return found
}

func expect(t *testing.T, stage *Stage, cases map[string]string) {
	t.Helper()
	for text, want := range cases {
		if got := hits(stage, text); want == "" && len(got) > 0 || want != "" && (len(got) != 1 || got[want] == 0) {
			t.Errorf("%s gave %v, want %q", text, got, want)
		}
	}
}

func TestTheStarterTypes(t *testing.T) {
	expect(t, stageWith(t, ""), map[string]string{
		"Microsoft was founded by Bill Gates.":                    "Bill Gates founded Microsoft",
		"Google acquired Motorola in 2012.":                       "Google acquired Motorola",
		"Google was acquired by Motorola in 2012.":                "Motorola acquired Google",
		"Audi is a subsidiary of Volkswagen.":                     "Volkswagen owns Audi",
		"Angela Merkel was born in Hamburg.":                      "Angela Merkel born_in Hamburg",
		"Barack Obama graduated from Columbia University.":        "Barack Obama educated_at Columbia University",
		"Samsung is the official sponsor of Chelsea.":             "Samsung sponsors Chelsea",
		"Nokia sued Samsung in 2009.":                             "Nokia sued Samsung",
		"Google did not acquire Motorola.":                        "",
		"Angela Merkel arrived in Hamburg on Monday.":             "",
		"Bill Gates told Reuters that the weather was improving.": "",
		"Shares of Google and Motorola fell.":                     "",
	})
}

// No type like these two is among those that the model was trained on.
const (
	apologised = `
- name: apologised_to
  description: the head said sorry to the tail
  examples:
    - "[Marta Ilves](head) apologised to [Daniel Okoro](tail) on Monday."
    - "[Peter Szabo](tail) received an apology from [Aiko Tanabe](head)."
    - "[Nadia Rahim](head) said sorry to [Tom Reyes](tail) for the remark."
    - "[Viktor Lanz](head) has offered an apology to [Maria Costa](tail)."
    - "In a letter, [John Mason](head) apologized to [Lena Berg](tail)."
`
	married = `
- name: married
  symmetric: true
  examples:
    - "[Marta Ilves](head) married [Daniel Okoro](tail) in 1990."
    - "[Peter Szabo](tail) is married to [Aiko Tanabe](head)."
    - "[Nadia Rahim](head) and her husband [Tom Reyes](tail) live here."
    - "[Viktor Lanz](head) arrived with his wife, [Maria Costa](tail)."
    - "[John Mason](head) wed [Lena Berg](tail) last spring."
`
	apology = "Tony Blair apologised to Gordon Brown."
)

func TestOneNewTypeAloneFindsItsPairsAndNoOthers(t *testing.T) {
	expect(t, stageWith(t, apologised), map[string]string{
		apology: "Tony Blair apologised_to Gordon Brown",
		"Tony Blair succeeded John Major in 1997.":  "",
		"Tony Blair flew home with Gordon Brown.":   "",
		"Microsoft apologised to France on Monday.": "", // the examples are of people
	})
}

func TestASymmetricTypeIsReportedOnceAndMovesNoOtherType(t *testing.T) {
	alone := hits(stageWith(t, apologised), apology)
	stage := stageWith(t, apologised+married)
	expect(t, stage, map[string]string{"Barack Obama married Michelle Robinson in 1992.": "Barack Obama married Michelle Robinson"})
	const hit = "Tony Blair apologised_to Gordon Brown"
	if beside := hits(stage, apology); alone[hit] == 0 || math.Abs(alone[hit]-beside[hit]) > 1e-4 {
		t.Errorf("alone %v, and beside another type %v", alone, beside)
	}
}

func TestAHitPastedAsACounterexampleGoesAwayWithItsLike(t *testing.T) {
	const wrong, like = "Tony Blair demanded an apology from Gordon Brown.", "Angela Merkel has demanded an apology from David Cameron."
	lenient := apologised + "  threshold: 0.05\n"
	stage, preview := stageWith(t, lenient), byexample.Preview{Limit: 5}
	doc := annotated(stage, wrong)
	preview.Add(doc, Hits(doc))
	_, pasted, _ := strings.Cut(preview.Report(stage.Types()[0].Name), "\n")
	if !strings.Contains(pasted, "[Gordon Brown](") || len(hits(stage, like)) == 0 {
		t.Fatalf("the test needs two wrong hits, and the preview shows %q", pasted)
	}
	expect(t, stageWith(t, lenient+"  counterexamples:\n"+pasted), map[string]string{wrong: "", like: "", apology: "Tony Blair apologised_to Gordon Brown"})
}

func TestACommonNounBecomesAMentionWithTheHit(t *testing.T) {
	stage := stageWith(t, `
- name: plays
  description: the head plays the musical instrument
  examples:
    - "[Marta Ilves](head) plays the [violin](tail)."
    - "[Tom Reyes](head) performed on [piano](tail) that night."
    - "[Lena Berg](head) has played [drums](tail) for years."
`)
	s := annotated(stage, "John Mason plays the guitar.").Sentences[0]
	at := slices.IndexFunc(s.Relations, func(r document.Relation) bool { return r.Type == "plays" })
	if at < 0 {
		t.Fatalf("no hit in %+v", s)
	}
	tail, shares := s.Mentions[s.Relations[at].Tail], s.Relations[at].Shares
	if tail.Type != byexample.NounType || s.Tokens[tail.First].Text != "guitar" || math.Abs(shares.Context+shares.Structure+shares.Entities+shares.Label-1) > 1e-6 {
		t.Errorf("the tail is %+v and the shares are %+v", tail, shares)
	}
}

func TestFaultyTypesLeaveTheOldOnesInForce(t *testing.T) {
	stage := stageWith(t, apologised)
	before := stage.Types()[0]
	err := stage.Configure(configOf(married + "  head: [PERSON]\n"))
	if err == nil || !strings.Contains(err.Error(), `"married": the model has no entity type "PERSON"`) || !slices.Equal(stage.Names(), []string{"apologised_to"}) {
		t.Errorf("got %v and the types %v", err, stage.Names())
	}
	if stageWith(t, apologised+married).Types()[0] != before {
		t.Error("an unchanged type lost its prototypes")
	}
}

func TestTheCheckPointsAtAStrayAndAReversedExample(t *testing.T) {
	stage := stageWith(t, apologised+`    - "[Ana Silva](head) drove past [Omar Haddad](tail)."
    - "[Paul Weber](tail) apologised to [Rita Moreno](head)."
`)
	lines := strings.Split(must(stage.Types()[0].CheckReport()), "\n")
	if !strings.Contains(lines[1], "found") || !strings.Contains(lines[6], "MISSED") || !strings.Contains(lines[7], "REVERSED") {
		t.Errorf("got\n%s", strings.Join(lines, "\n"))
	}
}

func TestTheScreenSparesTheEncoderPairsWithOtherWording(t *testing.T) {
	stage := stageWith(t, "")
	doc := annotated(stage, "Google acquired Motorola. Analysts at Barclays said that shares in Nokia would fall, while Tony Blair told Reuters that talks with Siemens had gone well.")
	set := stage.current.Load()
	questions := set.questions(doc.Sentences)
	left, _, err := set.screen(questions)
	if err != nil || len(left) == 0 || left[0].sentence != doc.Sentences[0] || len(questions) < 5 || len(left) > len(questions)/2 {
		t.Errorf("%d of %d pairs are left, with error %v", len(left), len(questions), err)
	}
}
