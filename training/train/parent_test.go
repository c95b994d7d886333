package train

import (
	"io"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"factmill/models/labelled"
	"factmill/models/tensor"
	"factmill/training/corpus"
)

// Only the new labels are marked, with the mentions that they need.
const recalls = `[Kestrel Motors/ORG 1] {recalled/Recall maker=1 product=2} its [vans/veh 2] after a driver died in Porto.
[Acme/ORG 1] {recalled/Recall maker=1 product=2} the [Zipra/DRUG 2] pills, and police arrested Ana Silva. | Makes 1 2
The [firm/org 1] {recalls/Recall maker=1 product=2} two [cars/veh 2] today.
Police {arrested/Arrest accomplice=1} a man with [Bo Lind/PER 1].`

func runOn(t *testing.T, files ...string) Joint {
	t.Helper()
	tensor.SetThreads(1)
	run := Joint{Settings: DefaultSettings(), Data: map[string][]labelled.Example{}, From: *parentDir, Out: t.TempDir(), Seed: 1, Progress: io.Discard}
	for _, text := range files {
		examples, err := corpus.ReadMarkup(strings.NewReader(text), "file")
		if err == nil {
			err = run.Add(text, examples, 1)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return run
}

func TestNewLabelsMoveNoTrainedRow(t *testing.T) {
	run := runOn(t, recalls, "# judged\nA {flood/Disaster:monsoon time=1} came on [Monday/TIME 1] and [men/per 2] {fought/Attack:duel attacker=2}.")
	run.HeadRate, run.EncoderRate = 0, 0
	parent, manifest := load(t, run.From), finish(t, run)
	schema := manifest.Schema
	if !slices.Contains(schema.Entities, "DRUG") || !slices.Contains(schema.Relations, "Makes") || !slices.Contains(schema.Roles(), "accomplice") ||
		slices.Contains(schema.Roles(), labelled.TimeRole) || !reflect.DeepEqual(manifest.Confidence, parent.Manifest.Confidence) {
		t.Fatalf("the manifest is %+v", manifest)
	}
	sentences := [][]string{
		strings.Fields("Police arrested Ana Silva , the former mayor of Porto , on Monday ."),
		strings.Fields("An earthquake killed nine people in Peru , and soldiers will not shoot the looters ."),
	}
	before, _ := parent.Analyse(sentences)
	after, err := load(t, run.Out).Analyse(sentences)
	if err != nil || len(before[0].Relations) == 0 || len(before[1].Events) == 0 {
		t.Fatalf("the parent finds %+v: %v", before, err)
	}
	for i, words := range sentences {
		if was, is := before[i].Example(words), after[i].Example(words); !reflect.DeepEqual(was, is) {
			t.Errorf("the facts changed from %+v to %+v", was, is)
		} else if was, is := before[i].Events[0].Confidence, after[i].Events[0].Confidence; math.Abs(was-is) > 0.05 {
			t.Errorf("a confidence changed from %.2f to %.2f", was, is)
		}
	}
}

func TestLearnsANewTypeAndKeepsTheRest(t *testing.T) {
	run := runOn(t, recalls)
	run.BatchPieces, run.HeadRate, run.LeastSteps = 64, 4e-3, 100
	finish(t, run)
	words := strings.Fields("Acme recalled its cars , and police arrested Tom Berg in Oslo .")
	analyses, err := load(t, run.Out).Analyse([][]string{words})
	if err != nil {
		t.Fatal(err)
	}
	found := factsOf(analyses[0].Example(words))
	for at, want := range map[place]string{
		{"event", 2, 0}: "Recall", {"role", 2, 1}: "maker", {"event", 8, 0}: "Arrest", {"role", 8, 7}: "agent", {"entity", 12, 0}: "GPE",
	} {
		if found[at] != want {
			t.Errorf("found %v, without %s at %v", found, want, at)
		}
	}
}

func TestWhatAFileLeavesOutIsNoDenial(t *testing.T) {
	const older, counter = "[Ana Silva/PER] recalled the vans.", "She recalled her first day in Porto."
	full := strings.Repeat("[Ana Silva/PER] {wed/Marry} [Bo Lind/PER].\n", 5) + "Tom Berg is left out on purpose."
	data, rehearsal, err := runOn(t, recalls, older, counter, full).meetParent(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer rehearsal.parent.Close()
	if first := factsOf(data[recalls][0]); first[place{"event", 9, 0}] != "Die" || first[place{"entity", 11, 0}] != "GPE" || first[place{"event", 3, 0}] != "Recall" {
		t.Errorf("the parent's finds were not filled in: %v", first)
	}
	if entities := data[full][5].Entities; len(entities) > 0 {
		t.Errorf("a file that marks people throughout was given %+v", entities)
	}
	for file, denies := range map[string]bool{recalls: true, older: false, counter: true} {
		if data[file][0].Marked.Events.Has("Recall") != denies {
			t.Errorf("%q teaches where there is no Recall: %v", file, !denies)
		}
	}
}

func TestAnotherSchemaReplacesTheLabels(t *testing.T) {
	const ace = `[Police/per 1] {arrested/Justice:Arrest-Jail Agent=1 Person=2} [Ana Silva/PER 2] on Monday.
[Rebels/per 1] {attacked/Conflict:Attack Attacker=1} the town, {killing/Life:Die} nine people and {wounding/Life:Injure} ten.
[Voters/per] {elected/Personnel:Elect} [her/per] president, and the old minister {resigned/Personnel:End-Position}.`
	for choice, wanted := range map[string]bool{AutoLabels: false, AddLabels: true} {
		run := runOn(t, ace)
		run.Labels = choice
		if events := finish(t, run).Schema.EventNames(); !slices.Contains(events, "Life:Die") || slices.Contains(events, "Die") != wanted {
			t.Errorf("%s gave the events %v", choice, events)
		}
	}
}

func TestALabelInAnotherCaseIsRefused(t *testing.T) {
	if err := runOn(t, "Rebels {attacked/attack} the town.").Run(t.Context()); err == nil || !strings.Contains(err.Error(), `"attack" differs from "Attack"`) {
		t.Errorf("got %v", err)
	}
}

func TestAPhraseWithoutATypeGivesItsRoleToItsHead(t *testing.T) {
	const line = `{"tokens": ["Police", "helped", "the", "young", "soldiers", "from", "Porto"], "event_mentions": [{"event_type": "Help", ` +
		`"trigger": {"start": 1, "end": 2}, "arguments": [{"role": "helped", "start": 2, "end": 7}]}]}`
	run := runOn(t)
	examples, err := corpus.ReadOneIE(strings.NewReader(line), "file")
	if err != nil || run.Add("file", examples, 1) != nil {
		t.Fatal(err)
	}
	data, rehearsal, err := run.meetParent(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer rehearsal.parent.Close()
	if got := data["file"][0].Entities; len(got) != 1 || got[0].First != 4 || got[0].End != 5 || !got[0].Unsure {
		t.Errorf("the argument became %+v", got)
	}
}
