package spot

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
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

var shared = sync.OnceValue(func() *Stage { return New(must(extract.Open(extract.Options{Device: "cpu", Threads: 1}))) })

func configOf(t *testing.T, types string) config.Config {
	path := filepath.Join(t.TempDir(), "types.yaml")
	must(0, os.WriteFile(path, []byte(types), 0o600))
	return must(config.Load("", config.Override{Key: "events_file", Value: path}))
}

func stageWith(t *testing.T, types string) *Stage {
	t.Helper()
	if err := shared().Configure(configOf(t, types)); err != nil {
		t.Fatal(err)
	}
	return shared()
}

func samples() string { return string(must(os.ReadFile("../../samples/events.yaml"))) }

func annotated(stage *Stage, text string) *document.Document {
	doc := &document.Document{Text: text}
	segment.Document(doc)
	return must(doc, stage.Around(stage.extractor).Annotate(doc.Sentences))
}

// hits returns the events of the stage's types, as examples.
func hits(stage *Stage, text string) (found []string) {
	for _, hit := range Hits(annotated(stage, text)) {
		if slices.Contains(stage.Names(), hit.Type) {
			found = append(found, hit.Type+": "+hit.Example)
		}
	}
	return found
}

// expect takes "Type: marked sentence" for a hit, and a plain sentence for none.
func expect(t *testing.T, stage *Stage, cases ...string) {
	t.Helper()
	for _, want := range cases {
		_, marked, isHit := strings.Cut(want, ": ")
		text := want
		if isHit {
			text = must(config.ParseEvent(config.EventExample(marked))).Text
		}
		if got := hits(stage, text); isHit && !slices.Equal(got, []string{want}) || !isHit && got != nil {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestTheSampleTypes(t *testing.T) {
	expect(t, stageWith(t, samples()),
		"Recall: [Toyota](maker) [recalled](trigger) 5,000 [cars](product) in [Canada](place).",
		"Recall: The [strollers](product) were [recalled](trigger) by [Graco](maker).",
		"Ban: [France](authority) [banned](trigger) the [pesticide](subject).",
		"Cancel: The [festival](event) was [called off](trigger) because of the storm.",
		"Rescue: [Police](rescuer) [rescued](trigger) two [children](person) and their [mother](person).",
		"He recalled his childhood on the farm.",
		"She called her mother.",
		"The committee will publish its report next week.",
	)
}

const recall = `
- name: Recall
  examples:
    - "[Kestrel Motors](maker) [recalled](trigger) 40,000 [vans](product) on Monday."
    - "[Orbis Foods](Maker) is [recalling](trigger) frozen [pies](product)."
    - "The [heaters](product) were [recalled](trigger) by [Nimbus](MAKER)."
`

func TestAHitPastedAsACounterexampleGoesAwayWithItsLike(t *testing.T) {
	const wrong, like, right = "Spain recalled its ambassador from Rabat.", "Italy has recalled its ambassador.", "Recall: [Ford](maker) [recalled](trigger) 900 [trucks](product)."
	lenient := recall + "  threshold: 0.02\n"
	stage, preview := stageWith(t, lenient), byexample.Preview{Limit: 5}
	doc := annotated(stage, wrong)
	preview.Add(doc, Hits(doc))
	_, pasted, _ := strings.Cut(preview.Report("Recall"), "\n")
	if !strings.Contains(pasted, "[recalled](trigger)") || hits(stage, like) == nil {
		t.Fatalf("the test needs two wrong hits, and the preview shows %q", pasted)
	}
	for _, counterexample := range []string{pasted, "    - " + wrong} {
		expect(t, stageWith(t, lenient+"  counterexamples:\n"+counterexample), wrong, like, right)
	}
}

func TestATypeWithABuiltInNameAddsToThatType(t *testing.T) {
	stage := stageWith(t, `
- name: arrest
  examples:
    - "[Police](Agent) [pinched](trigger) the [thief](person) on Monday."
    - "The [robber](person) was [pinched](trigger) by [officers](Agent)."
    - "[Police](Agent) [arrested](trigger) a [man](person) for [fraud](crime)."
    - "[Detectives](Agent) have [arrested](trigger) two [women](person) for [theft](crime)."
`)
	expect(t, stage, "Arrest: [Police](agent) [pinched](trigger) the [burglar](person).")
	events := annotated(stage, "Police arrested Ana Silva for fraud.").Sentences[0].Events
	var roles []string
	for _, argument := range events[0].Arguments {
		roles = append(roles, argument.Role)
	}
	if slices.Sort(roles); len(events) != 1 || !slices.Equal(roles, []string{"agent", "crime", "person"}) {
		t.Errorf("got %d events, the first with %v", len(events), roles)
	}
}

func TestAReloadKeepsUnchangedTypesAndOutlivesAFault(t *testing.T) {
	stage := stageWith(t, recall)
	before := stage.Types()[0]
	stageWith(t, recall+"- {name: Ban, examples: 'Norway [banned](trigger) it.'}")
	for example, cause := range map[string]string{"It [...](trigger) ended.": "is no word", "[re](how)[called](trigger) it": "no word of its own"} {
		if err := stage.Configure(configOf(t, "- {name: Odd, examples: '"+example+"'}")); !strings.Contains(fmt.Sprint(err), cause) {
			t.Errorf("%s gave %v", example, err)
		}
	}
	if types := stage.Types(); len(types) != 2 || types[0] != before || !slices.Equal(before.Roles(), []string{"maker", "product", "place"}) {
		t.Errorf("the types are %v, and Recall has the roles %v", stage.Names(), before.Roles())
	}
	expect(t, stageWith(t, ""), "Ford recalled 900 trucks.")
}

func TestTheCheckShowsAnExampleThatIsLikeNoOther(t *testing.T) {
	report := must(stageWith(t, recall+"    - 'The [choir](maker) [sang](trigger) a [hymn](product).'\n  counterexamples: The sun rose.").Types()[0].CheckReport())
	lines := strings.Split(report, "\n")
	if !strings.Contains(lines[1], "found") || !strings.Contains(lines[4], "MISSED") || !strings.Contains(lines[5], "rejected anyway") {
		t.Error(report)
	}
}

// The text is a jumble, in sentences that may take several windows.
func TestHitsAreSoundAndIndependentOfOtherTypes(t *testing.T) {
	random, words := rand.New(rand.NewPCG(1, 1)), strings.Fields("Ford recalled recall the vans , and banned in Porto on Monday by called off was trucks")
	var text strings.Builder
	for _, length := range []int{1, 5, 12, 30, 250} {
		for range length {
			text.WriteString(words[random.IntN(len(words))] + " ")
		}
		text.WriteString("\n\n")
	}
	var found [2][]document.Words
	for i, more := range []string{"", "- {name: Ban, examples: '[Norway](agent) [banned](trigger) [vans](subject).'}"} {
		for _, s := range annotated(stageWith(t, recall+"  threshold: 0.05\n"+more), text.String()).Sentences {
			if !slices.IsSortedFunc(s.Events, func(a, b document.Event) int { return a.Trigger.First - b.Trigger.First }) || s.Predicates != nil {
				t.Errorf("events out of order, or predicates left: %v", s)
			}
			for _, e := range s.Events {
				if e.Type == "Recall" {
					found[i] = append(found[i], e.Trigger)
				}
				if s.Judged != (e.Factuality != "") || e.Time.End > 0 && s.WordsOf(s.SpanOf(e.Time)) != e.Time {
					t.Errorf("the event is judged wrongly: %v", e)
				}
			}
		}
	}
	if len(found[0]) < 5 || !reflect.DeepEqual(found[0], found[1]) {
		t.Errorf("alone the type has %v, and beside another %v", found[0], found[1])
	}
}

func TestWeightsSurviveStoringAndADamagedFileIsRefused(t *testing.T) {
	data := must(must(Shipped()).Encode())
	if !reflect.DeepEqual(must(Decode(data)), must(Shipped())) {
		t.Error("the weights changed")
	}
	if _, err := Decode(data[:len(data)/2]); err == nil {
		t.Error("half a file was taken")
	}
}
