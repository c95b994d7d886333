package recipe

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
)

// The sentences here are invented, and only their formats are the corpora's.

// tokens writes words as a JSON list.
func tokens(text string) string {
	list, _ := json.Marshal(strings.Fields(text))
	return string(list)
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") + "\n" }

// tagged writes word/TAG pairs as a sentence of columns.
func tagged(text string) string {
	var lines strings.Builder
	for pair := range strings.FieldsSeq(text) {
		word, tag, _ := strings.Cut(pair+"/O", "/")
		fmt.Fprintf(&lines, "%s\t%s\n", word, strings.TrimSuffix(tag, "/O"))
	}
	return lines.String() + "\n"
}

func TestWikiEvents(t *testing.T) {
	train, dev := files{
		"wikievents/train.rebuilt.jsonl.gz": oneLine(`{"doc_id": "a", "entity_mentions": null,
			"tokens": `+tokens("Rebels killed two , Mr . Li said . One died .")+`, "event_mentions": [
			{"event_type": "Life.Die", "trigger": {"start": 1, "end": 2},
				"arguments": [{"role": "Killer", "start": 0, "end": 1}, {"role": "Victim", "start": 9, "end": 10}]},
			{"event_type": "Contact.Contact", "trigger": {"start": 7, "end": 8}, "arguments": []}]}`) +
			oneLine(`{"doc_id": "b", "tokens": ["Bombings"], "entity_mentions": [], "event_mentions": []}`),
		"wikievents/dev.jsonl": oneLine(`{"doc_id": "c", "tokens": ` + tokens("The U . S . said it saw fuel") + `, "entity_mentions": [
			{"id": "1", "start": 0, "end": 4, "entity_type": "GPE"}, {"id": "2", "start": 8, "end": 9, "entity_type": "COM"}], "event_mentions": [
			{"event_type": "Contact.Contact.Broadcast", "trigger": {"start": 5, "end": 6},
				"arguments": [{"role": "Communicator", "entity_id": "1"}, {"role": "Topic", "entity_id": "2"}]},
			{"event_type": "Cognitive.Inspection.SensoryObserve", "trigger": {"start": 7, "end": 8}, "arguments": []}]}`),
	}.load(t, "wikievents")
	expect(t, train, "[Rebels] {killed/Die agent=Rebels} two , Mr. Li said?Contact .", "[One] died?Die .", "Bombings")
	expect(t, dev, "The [U.S./GPE] {said/Contact participant=U.S.} it saw fuel")
	if first := train[0].Marked; first.Names.Has("PER") || !first.Events.Has("Die") || first.Events.Has("Elect") {
		t.Errorf("a document without entities covers %+v", first)
	}
	if last := train[2].Marked; !last.Others.Has("PER") || last.Names.Has("OTHER") || last.Events.Has("Attack") {
		t.Errorf("a document without events covers %+v", last)
	}
}

func TestM2E2(t *testing.T) {
	sentence := func(event string) string {
		return `[{"sentence_id": "doc_1", "words": ` + tokens("Cuban police detained Ana ’s aide at a protest") + `, "golden-entity-mentions": [
			{"entity-type": "GPE", "start": 0, "end": 1}, {"entity-type": "ORG", "start": 1, "end": 2}, {"entity-type": "PER", "start": 3, "end": 5}],
			"golden-event-mentions": [` + event + `]}]`
	}
	train, _ := files{
		"m2e2/train.text_multimedia_event.json.gz": sentence(""),
		"m2e2/train.text_only_event.json.gz": sentence(`{"event_type": "Justice:Arrest-Jail", "trigger": {"start": 2, "end": 3},
			"arguments": [{"role": "Agent", "start": 1, "end": 2}, {"role": "Person", "start": 5, "end": 6}]}`),
		"m2e2/dev.text_only_event.json.gz": "[]",
	}.load(t, "m2e2")
	expect(t, train, "[Cuban/gpe] [police/per] {detained/Arrest agent=police person=aide} [Ana/PER] ’s [aide?] at a protest?Demonstrate")
}

func TestMAVENKeepsOnlyOurSenses(t *testing.T) {
	train, _ := files{"maven/v1-dev.json.gz": `[{"tokens": ` + tokens("The storm struck as she released a song and was acquitted") + `, "events": [
		{"event_type": "Catastrophe", "start": 1, "end": 2}, {"event_type": "Attack", "start": 2, "end": 3},
		{"event_type": "Publishing", "start": 5, "end": 6}, {"event_type": "Legal_rulings", "start": 10, "end": 11}]}]`,
	}.load(t, "maven")
	expect(t, train, "The {storm/Disaster} struck?Attack as she released a song and was {acquitted/Ruling}")
}

func TestGENEVANarrowsArgumentsToHeads(t *testing.T) {
	train, _ := files{"geneva/val.json.gz": oneLine(`{"tokens": ` + tokens("` ` Peru sold old trucks of steel ' '") + `,
		"entity_mentions": [{"id": "1", "start": 2, "end": 3}, {"id": "2", "start": 4, "end": 8}],
		"event_mentions": [{"event_type": "Commerce_sell", "trigger": {"start": 3, "end": 4},
			"arguments": [{"entity_id": "1", "role": "Seller"}, {"entity_id": "2", "role": "Goods"}]}]}`),
	}.load(t, "geneva")
	expect(t, train, `" [Peru?] {sold/Transaction giver=Peru artifact=trucks} old [trucks?] of steel "`)
}

func TestPropBankTellsSensesApart(t *testing.T) {
	trees, skeletons := "# newdoc id = answers-post\n", "ewt/answers/post.xml.gold_skel\n"
	for _, s := range [][3]string{
		{"killed", "kill.01", "soldiers"}, {"killed", "kill.01", "time"}, {"charged", "charge.05", "suspects"}, {"charged", "charge.06", "phones"},
	} {
		trees += fmt.Sprintf("1\tThey\t_\tPRON\tPRP\t_\t2\tnsubj\t_\t_\n2\t%s\t_\tVERB\tVBD\t_\t0\troot\t_\t_\n"+
			"3\tsome\t_\tDET\tDT\t_\t4\tdet\t_\t_\n4\t%s\t_\tNOUN\tNNS\t_\t2\tobj\t_\t_\n\n", s[0], s[2])
		skeletons += "f 0 0 [WORD] PRP * - - (ARG0*)\nf 0 1 [WORD] VBD * v " + s[1] + " (V*)\n" +
			"f 0 2 [WORD] DT * - - (ARG1*\nf 0 3 [WORD] NNS * - - *)\n\n"
	}
	train, _ := files{
		"ud-ewt/en_ewt-ud-train.conllu.gz": trees,
		"ud-ewt/en_ewt-ud-dev.conllu.gz":   "1\tHi\t_\tINTJ\tUH\t_\t0\troot\t_\t_\n",
		"propbank-ewt/gold_skel.tar.gz":    skeletons,
	}.load(t, "propbank")
	expect(t, train,
		"[They?] {killed/Die agent=They victim=soldiers} some [soldiers?]", "They killed?Die some time",
		"[They?] {charged/Charge agent=They person=suspects} some [suspects?]", "They charged some phones")
}

func TestReDocRED(t *testing.T) {
	doc := func(name string) string {
		return `{"title": "t", "sents": [` + tokens(name+" , born in Peru , chairs Andes Rail ( AR ) in Lima , Peru") + `], "vertexSet": [
			[{"type": "PER", "pos": [0, 1]}], [{"type": "LOC", "pos": [4, 5]}, {"type": "LOC", "pos": [15, 16]}],
			[{"type": "ORG", "pos": [7, 9]}, {"type": "ORG", "pos": [10, 11]}], [{"type": "LOC", "pos": [13, 14]}]],
			"labels": [{"r": "P108", "h": 0, "t": 2, "evidence": [0]}, {"r": "P488", "h": 2, "t": 0, "evidence": [0]},
				{"r": "P150", "h": 1, "t": 3}, {"r": "P27", "h": 0, "t": 1}]}`
	}
	train, dev := files{
		"redocred/dev_revised.json.gz": "[" + strings.Join(append(slices.Repeat([]string{doc("Ana")}, 4), doc("Eva")), ",") + "]",
	}.load(t, "redocred")
	const text = " , born in [Peru/GPE+LOC+FAC] , chairs [Andes Rail/ORG] ( [AR/ORG] ) in [Lima/GPE+LOC+FAC] , [Peru/GPE+LOC+FAC] | Alias Rail AR"
	expect(t, train, slices.Repeat([]string{"[Ana/PER]" + text + " | Leads Ana Rail | PartOf Lima Peru"}, 4)...)
	expect(t, dev, "[Eva/PER]"+text+" | Leads Eva Rail | PartOf Lima Peru | Citizenship Eva Peru")
	if train[0].Marked.Relations.Has("Citizenship") || !dev[0].Marked.Relations.Has("Citizenship") {
		t.Error("an inferred fact must be unknown in training, and must count in dev")
	}
}

func TestRe3d(t *testing.T) {
	entity := func(kind, value string, begin int) string {
		return fmt.Sprintf(`{"documentId": "d", "type": %q, "value": %q, "begin": %d, "end": %d, "confidence": 1}`, kind, value, begin, begin+len(value))
	}
	train, _ := files{
		"re3d/a/documents.json": `{"_id": "d", "text": "Café news\nThe rebel fighters are in Homs."}`,
		"re3d/a/entities.json":  entity("Organisation", "The rebel fighters", 10) + entity("Location", "Homs", 36) + entity("Person", "Ana", 2),
		"re3d/a/relations.json": `{"documentId": "d", "type": "CoLocated", "sourceBegin": 10, "sourceEnd": 28, "targetBegin": 36, "targetEnd": 40}`,
	}.load(t, "re3d")
	expect(t, train, "Café news", "The rebel [fighters/org+gpe+per] are in [Homs/GPE+LOC+FAC] . | LocatedIn fighters Homs")
}

func TestWorldwide(t *testing.T) {
	train, _ := files{"worldwide-ner/processed_annotated.tar.gz": "a.tsv\nhttp://example.org\tO\n\n" +
		tagged("Kenyan/B-NORP banks lent Cubans/B-NORP $/B-Money 5/I-Money last June/B-Date . "+
			"Sikh/B-NORP groups in Austin/B-Location ,/I-Location Texas/I-Location spoke in French/B-NORP ."),
	}.load(t, "worldwide")
	expect(t, train, "[Kenyan/gpe] banks lent [Cubans/per] [$ 5/money] [last June/time] .", "[Sikh?] groups in [Austin , Texas?] spoke in [French?] .")
}

func TestSocialCorpora(t *testing.T) {
	data := files{
		"btc/a.conll":                 tagged("@/B-PER ana/B-PER met bo/B-PER li/I-PER #fun"),
		"wnut17/wnut17train.conll":    tagged("my Pixel/B-product"),
		"wnut17/emerging.dev.conll":   tagged("go Lakers/B-group"),
		"uner-ewt/en_ewt-ud-dev.iob2": "# newdoc id = d\n1\tto\tO\t-\n2\ttampa\tB-LOC\t-\n",
	}
	for name, want := range map[string][]string{
		"btc":      {"[@ana?] met [bo li/PER] [#fun?]"},
		"wnut17":   {"my [Pixel/OTHER+VEH+WEA]", "go [Lakers/ORG]"},
		"uner-ewt": {"to [tampa/GPE+LOC+FAC]"},
	} {
		train, dev := data.load(t, name)
		expect(t, slices.Concat(train, dev), want...)
	}
}
