package main

import (
	"reflect"
	"strings"
	"testing"

	"factmill/stages/segment"
	"factmill/training/labels"
)

const goodAnswer = `@ news/a1
1 a wea Bomb; b per five; c GPE Quetta | Bomb Attack:bombing instrument=a target=b place=c i1; kills Die victim=b n=5 i1
2 d PER Ali Raza; e GPE Quetta; f=d per he#2; g TIME Tuesday | blast Attack hyp time=g | Leads d e former
i1 Attack:bombing main date=2026-03-03 at="Quetta" country=PK killed=5+
`

func blankDraft() []draft {
	text := labels.Text{Corpus: "news", ID: "a1", Title: "Bomb kills five in Quetta",
		Body: "Bomb kills five in Quetta\n\nAli Raza of Quetta said he thought he saw a blast on Tuesday."}
	doc := text.Document()
	segment.Document(doc)
	return []draft{{text, doc.Sentences}}
}

func TestAnAnswerBecomesOffsets(t *testing.T) {
	docs, err := parseAnswer("a", goodAnswer, blankDraft())
	if err != nil {
		t.Fatal(err)
	}
	got := docs[0]
	want := labels.Document{Format: labels.Format, Corpus: "news", ID: "a1", Hash: got.Hash, End: 88,
		Mentions: []labels.Mention{
			{At: labels.Bytes{0, 4}, Type: "wea"}, {At: labels.Bytes{11, 15}, Type: "per"}, {At: labels.Bytes{19, 25}, Type: "GPE", Entity: 3},
			{At: labels.Bytes{27, 35}, Type: "PER", Entity: 4}, {At: labels.Bytes{39, 45}, Type: "GPE", Entity: 3},
			{At: labels.Bytes{62, 64}, Type: "per", Entity: 4}, {At: labels.Bytes{80, 87}, Type: "TIME"},
		},
		Relations: []labels.Relation{{Type: "Leads", Head: 3, Tail: 4, Former: true}},
		Events: []labels.Event{
			{At: labels.Bytes{0, 4}, Type: "Attack", Subtype: "bombing", Incident: 1, Roles: map[string][]int{"instrument": {0}, "target": {1}, "place": {2}}},
			{At: labels.Bytes{5, 10}, Type: "Die", Count: "5", Incident: 1, Roles: map[string][]int{"victim": {1}}},
			{At: labels.Bytes{71, 76}, Type: "Attack", Factuality: "hypothetical", Roles: map[string][]int{"time": {6}}},
		},
		Incidents: []labels.Incident{{ID: 1, Main: true, Type: "Attack", Subtype: "bombing", Date: "2026-03-03", Place: labels.Bytes{19, 25}, Country: "PK", Killed: "5+"}},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestAFaultIsNamedAndKeepsItsDocumentOut(t *testing.T) {
	for _, c := range []struct{ old, mistake, cause string }{
		{"victim=b", "victim=d", `no mention "d"`},
		{"victim=b", "attacker=b", "its roles are"},
		{"Ali Raza", "Ali Reza", "no such words"},
		{"c GPE Quetta", "c GPE Quetta; c GPE Quet", "no such words"},
		{"time=g", "time=d", "takes a TIME"},
		{"n=5 i1", "n=5 i2", "no line describes i2"},
		{"Attack hyp", "Attack:flood", "no event type"},
		{"country=PK", "country=Pakistan", "wrong form"},
	} {
		docs, err := parseAnswer("a", strings.Replace(goodAnswer, c.old, c.mistake, 1), blankDraft())
		if len(docs) > 0 || err == nil || !strings.Contains(err.Error(), c.cause) {
			t.Errorf("%s: got %d documents and %v", c.mistake, len(docs), err)
		}
	}
}

func FuzzAnswer(f *testing.F) {
	f.Add(goodAnswer)
	drafts := blankDraft()
	f.Fuzz(func(t *testing.T, text string) {
		docs, _ := parseAnswer("a", text, drafts)
		for _, doc := range docs {
			doc.Text = drafts[0].Text
			for _, example := range labels.Examples([]labels.Document{doc}) {
				if err := example.Check(labels.Schema); err != nil {
					t.Error(err)
				}
			}
		}
	})
}
