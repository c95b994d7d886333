package resolve

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"factmill/config"
	"factmill/document"
)

// judged is annotated by a model with heads, which ties every event of a sentence to its last time expression.
func judged(t *testing.T, factuality document.Factuality, lines ...string) *document.Document {
	doc := annotated(t, lines...)
	for _, s := range doc.Sentences {
		s.Judged = true
		for e := range s.Events {
			s.Events[e].Factuality = factuality
			for _, m := range s.Mentions {
				if m.IsTime() {
					s.Events[e].Time = m.Words
				}
			}
		}
	}
	return doc
}

func lastEvent(doc *document.Document) document.Event {
	return doc.Sentences[len(doc.Sentences)-1].Events[0]
}

func TestTheModelsTimeExpressionIsReadWhole(t *testing.T) {
	r := newResolver(t, config.Resolve{})
	for text, want := range map[string]string{
		"Thousands {protested/Demonstrate} on [Saturday/TIME].":                           "2026-02-28",
		"[Ten years ago/TIME] today, gunmen {killed/Die} two.":                            "2016-03-04",
		"Soldiers {killed/Die} marchers on Bloody [Sunday/TIME].":                         "",
		"Police {arrested/Arrest} him on [Friday/TIME], 2/13.":                            "2026-02-13",
		"Police {arrested/Arrest} him on [Monday/TIME] of last week.":                     "2026-02-23",
		"Police {arrested/Arrest} him in [February/TIME] of [last year/TIME].":            "2025-02",
		"Police {arrested/Arrest} him at [1830/TIME] on Monday.":                          "2026-03-02",
		"Police {arrested/Arrest} him at [1830/TIME].":                                    "",
		"Troops {shelled/Attack} it from [April 2/TIME] to [April 9, 2022/TIME].":         "2022-04",
		"Police {arrested/Arrest} two men after [Monday/TIME].":                           "",
		"He {died/Die} nearly [six months ago/TIME].":                                     "",
		"KABUL, [Feb 10/TIME] (Reuters) - Police {arrested/Arrest} him on [Monday/TIME].": "2026-02-09",
		"It was [July 7, 2005/TIME].\nPolice {arrested/Arrest} him on [July 7/TIME].":     "2005-07-07",
	} {
		doc := judged(t, document.Asserted, strings.Split(text, "\n")...)
		if r.Document(doc); lastEvent(doc).Date != want {
			t.Errorf("%s: got %q, want %q", text, lastEvent(doc).Date, want)
		}
	}
}

func TestADatelineStandsInForAPublicationTime(t *testing.T) {
	doc := judged(t, document.Asserted, "OSLO, [May 5, 2021/TIME] (AFP) - Police {arrested/Arrest} him [yesterday/TIME].")
	doc.Published = time.Time{}
	if newResolver(t, config.Resolve{}).Document(doc); lastEvent(doc).Date != "2021-05-04" {
		t.Errorf("got %q", lastEvent(doc).Date)
	}
}

func TestARelationTakesItsStatusFromTheWordsThatStateIt(t *testing.T) {
	r := newResolver(t, config.Resolve{})
	for _, c := range []struct{ text, parse, want string }{
		{"[Kovac/PER 1] works for [Nokia/ORG 2]. | Affiliation 1 2", "NNP/nsubj/2 VBZ/root/0 IN/case/4 NNP/obl/2 ./punct/2", "{asserted false}"},
		{"[Kovac/PER 1] never worked for [Nokia/ORG 2]. | Affiliation 1 2", "NNP/nsubj/3 RB/advmod/3 VBD/root/0 IN/case/5 NNP/obl/3 ./punct/3", ""},
		{"[Kovac/PER 1] is not a member of [Unite/ORG 2]. | Affiliation 1 2", "NNP/nsubj/5 VBZ/cop/5 RB/advmod/5 DT/det/5 NN/root/0 IN/case/7 NNP/nmod/5 ./punct/5", ""},
		{"[Kovac/PER 1] of [Nokia/ORG 2] never spoke. | Affiliation 1 2", "NNP/nsubj/5 IN/case/3 NNP/nmod/1 RB/advmod/5 VBD/root/0 ./punct/5", "{asserted false}"},
		{"[Kovac/PER 1] no longer leads [Nokia/ORG 2]. | Leads 1 2", "NNP/nsubj/4 RB/advmod/3 RBR/advmod/4 VBZ/root/0 NNP/obj/4 ./punct/4", "{asserted true}"},
		{"[Orbex/ORG 1] will {buy/Transaction} [Nokia/ORG 2]. | PartOf 2 1", "NNP/nsubj/3 MD/aux/3 VB/root/0 NNP/obj/3 ./punct/3", "{future false}"},
		{"[She/per 1] works for [Nokia/ORG 2]. | Affiliation 1 2", "PRP/nsubj/2 VBZ/root/0 IN/case/4 NNP/obl/2 ./punct/2", ""},
		{"[America/GPE 1] is in the [US/GPE 2]. | PartOf 1 2", "NNP/nsubj/5 VBZ/cop/5 IN/case/5 DT/det/5 NNP/root/0 ./punct/5", ""},
	} {
		doc := judged(t, document.Future, c.text, "\t"+c.parse)
		r.Document(doc)
		var got string
		for _, relation := range doc.Sentences[0].Relations {
			got += fmt.Sprint(relation.Status)
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", c.text, got, c.want)
		}
	}
}

func TestAModelWithoutHeadsStillTellsAFormerPost(t *testing.T) {
	doc := annotated(t, "Former [Nokia/ORG 1] [chairman/per] [Ivo Kovac/PER 2] spoke. | Leads 2 1",
		"\tJJ/amod/3 NNP/compound/3 NN/nmod:desc/4 NNP/nsubj/6 NNP/flat/4 VBD/root/0 ./punct/6")
	newResolver(t, config.Resolve{}).Document(doc)
	if got := doc.Sentences[0].Relations[0].Status; got != (document.Status{Factuality: document.Asserted, Former: true}) {
		t.Errorf("got %+v", got)
	}
}

func TestADoubtfulSuspectIsNamedOnlyIfTheDocumentBearsItOut(t *testing.T) {
	doc := judged(t, document.Asserted,
		"Police {arrested/Arrest person=1} [Ivo Kovac/PER 1].", "[Ivo Kovac/PER 1], [Ana Roos/PER 2] and a [man/per 3] {fought/Attack attacker=1,2,3}.")
	doc.Sentences[1].Events[0].Confidence = 0.5
	newResolver(t, config.Resolve{}).Document(doc)
	if got := lastEvent(doc).Arguments; len(got) != 2 || got[0].Mention != 0 || got[1].Mention != 2 {
		t.Errorf("got %+v, want Kovac and the man", got)
	}
}

func TestTrainingLearnsWhatItsLessonsSay(t *testing.T) {
	// Against all usage, "she" is the object here, and "left" never happens.
	read := func() *document.Document {
		return annotated(t, "[Ana Roos/PER] met [Eva Lind/PER].", "\tNNP/nsubj/3 NNP/flat/1 VBD/root/0 NNP/obj/3 NNP/flat/4 ./punct/3",
			"[She/per] {left/Transport}.", "\tPRP/nsubj/2 VBD/root/0 ./punct/2")
	}
	var lessons []Lesson
	for range 100 {
		lessons = append(lessons, Lesson{read(), []Truth{{Entities: []int{1, 1, 0, 2, 2, 0}}, {
			Entities: []int{2, 0, 0}, Events: []document.Event{{Trigger: document.Words{First: 1, End: 2}, Type: "Transport", Factuality: document.Negated}},
		}}})
	}
	trained, err := Train(lessons)
	if err != nil {
		t.Fatal(err)
	}
	data, err := trained.Encode()
	if err != nil {
		t.Fatal(err)
	}
	if _, err := Decode(data[:len(data)/2]); err == nil {
		t.Error("half a file was read")
	}
	weights, err := Decode(data)
	if err != nil {
		t.Fatal(err)
	}
	r, err := With(config.Resolve{}, weights)
	if err != nil {
		t.Fatal(err)
	}
	doc := read()
	r.Document(doc)
	if name, f := doc.Sentences[1].Mentions[0].Canonical, lastEvent(doc).Factuality; name != "Eva Lind" || f != document.Negated {
		t.Errorf("got %q and %s", name, f)
	}
}
