package incident

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"factmill/document"
	"factmill/stages/segment"
)

// tests/quality has the cases on real text. These documents are nonsense, with any tree and any events.

func pick[T any](random *rand.Rand, from ...T) T { return from[random.IntN(len(from))] }

func nonsense(random *rand.Rand, sentences, length int) *document.Document {
	vocabulary := strings.Fields("killed shot two 40 dozens no one of all but and Monday March 3 2017 people man police Kano overnight , the")
	doc := &document.Document{Published: time.Date(2026, 3, 4, 9, 0, 0, 0, time.UTC)}
	var text strings.Builder
	for range sentences {
		s := &document.Sentence{Span: document.Span{Start: text.Len()}, Quoted: random.IntN(10) == 0}
		n := 1 + random.IntN(length)
		for i := range n {
			word, here := pick(random, vocabulary...), document.Words{First: i, End: i + 1}
			s.Tokens = append(s.Tokens, document.Token{
				Span: document.Span{Start: text.Len(), End: text.Len() + len(word)}, Text: word, Head: random.IntN(n+1) - 1,
				Dep: pick(random, "nsubj", "obj", "conj", "nummod", "det"), POS: pick(random, "NOUN", "VERB"), Tag: pick(random, "NN", "NNP", "VBD"),
			})
			text.WriteString(word + " ")
			switch random.IntN(5) {
			case 0:
				s.Mentions = append(s.Mentions, document.Mention{Words: here, Type: pick(random, "PER", "GPE", "TIME", "ORG"), Kind: pick(random, document.Name, document.Nominal),
					Place: pick(random, nil, &document.Place{Country: "NG", Town: "Kano"}, &document.Place{Country: "PK"})})
			case 1:
				e := document.Event{Trigger: here, Type: pick(random, "Attack", "Die", "Injure", "Claim", "Arrest", "Contact", "Recall"), Confidence: random.Float64(),
					Factuality: pick(random, document.Asserted, document.Asserted, document.Future), Date: pick(random, "", "", "2017", "2026-03-02")}
				if len(s.Mentions) > 0 {
					e.Arguments = []document.Argument{{Role: pick(random, "victim", "agent", "place"), Mention: random.IntN(len(s.Mentions))}}
				}
				s.Events = append(s.Events, e)
			}
		}
		s.End = text.Len() - 1
		doc.Sentences = append(doc.Sentences, s)
	}
	doc.Text = text.String()
	return doc
}

func shipped(t testing.TB) *Finder {
	t.Helper()
	finder, err := Shipped()
	if err != nil {
		t.Fatal(err)
	}
	return finder
}

func TestAnyDocumentKeepsTheContract(t *testing.T) {
	random, found := rand.New(rand.NewPCG(1, 1)), 0
	for range 400 {
		doc := nonsense(random, random.IntN(12), 30)
		shipped(t).Document(doc)
		found += len(doc.Incidents)
		counted, mains := map[[2]string]int{}, 0
		for _, s := range doc.Sentences {
			for _, e := range s.Events {
				if e.Incident == "" {
					continue
				}
				incident := doc.Incidents[slices.IndexFunc(doc.Incidents, func(i document.Incident) bool { return i.ID == e.Incident })]
				if s.Quoted || e.Factuality != document.Asserted || e.Date == "" && incident.Date != "" || e.Place != incident.Place {
					t.Fatalf("%+v is part of %+v", e, incident)
				}
				if counted[[2]string{e.Incident, e.Type}] += 0; !e.Repeat {
					counted[[2]string{e.Incident, e.Type}]++
				}
			}
		}
		for key, n := range counted {
			if n != 1 {
				t.Fatalf("%v is counted %d times", key, n)
			}
		}
		for _, i := range doc.Incidents {
			if i.Main {
				mains++
			}
			given := map[string]bool{"date": i.Date != "", "place": i.PlaceName != "" || i.Place != nil, "killed": i.Killed != nil, "injured": i.Injured != nil}
			for field, has := range given {
				if _, shown := i.Evidence[field]; shown != has {
					t.Fatalf("the evidence for %s does not fit %+v", field, i)
				}
			}
			if mains > 1 || i.Type == "Contact" && !i.Main {
				t.Fatalf("got %+v", doc.Incidents)
			}
		}
	}
	if found < 400 {
		t.Errorf("only %d incidents were checked", found)
	}
}

// recall has an event of a type that no weights know.
func recall() *document.Document {
	doc := &document.Document{Text: "Kestrel recalled vans in Leeds on Monday.", Published: time.Date(2026, 3, 4, 9, 0, 0, 0, time.UTC)}
	segment.Document(doc)
	s := doc.Sentences[0]
	for i, arc := range []document.Arc{
		{Head: 1, Dep: "nsubj", POS: "PROPN", Tag: "NNP"}, {Head: document.Root, Dep: "root", POS: "VERB", Tag: "VBD"}, {Head: 1, Dep: "obj", POS: "NOUN", Tag: "NNS"},
		{Head: 4, Dep: "case", POS: "ADP", Tag: "IN"}, {Head: 1, Dep: "obl", POS: "PROPN", Tag: "NNP"},
		{Head: 6, Dep: "case", POS: "ADP", Tag: "IN"}, {Head: 1, Dep: "obl", POS: "PROPN", Tag: "NNP"}, {Head: 1, Dep: "punct", POS: "PUNCT", Tag: "."},
	} {
		token := &s.Tokens[i]
		token.Head, token.Dep, token.POS, token.Tag = arc.Head, arc.Dep, arc.POS, arc.Tag
	}
	word := func(i int) document.Words { return document.Words{First: i, End: i + 1} }
	s.Mentions = []document.Mention{
		{Words: word(0), Type: "ORG", Kind: document.Name, Canonical: "Kestrel", Confidence: 1},
		{Words: word(4), Type: "GPE", Kind: document.Name, Canonical: "Leeds", Confidence: 1, Place: &document.Place{Country: "GB", Town: "Leeds"}},
		{Words: word(6), Type: "TIME", Kind: document.Nominal, Confidence: 1},
	}
	s.Events = []document.Event{{
		Type: "Recall", Trigger: word(1), Confidence: 0.85, Factuality: document.Asserted, Date: "2026-03-02", Time: word(6),
		Arguments: []document.Argument{{Role: "maker", Mention: 0}, {Role: "place", Mention: 1}},
	}}
	return doc
}

func TestAUsersOwnEventTypeMakesAnIncident(t *testing.T) {
	doc := recall()
	shipped(t).Document(doc)
	if len(doc.Incidents) != 1 {
		t.Fatalf("got %+v", doc.Incidents)
	}
	if i := doc.Incidents[0]; !i.Main || i.Type != "Recall" || i.Confidence != 0.85 || i.Date != "2026-03-02" || i.PlaceName != "Leeds" || !slices.Equal(i.Roles["maker"], []string{"Kestrel"}) {
		t.Errorf("got %+v", i)
	}
}

func TestTrainingLearnsItsLessonsAndRepeats(t *testing.T) {
	undated := func() *document.Document {
		doc := recall()
		doc.Sentences[0].Events[0].Date = ""
		return doc
	}
	train := func(date string) *Finder {
		var lessons []Lesson
		for range 60 {
			doc := undated()
			truth := &Truth{Main: true, Type: "Recall", Date: date}
			lessons = append(lessons, Lesson{Document: doc, Events: []TrueEvent{{Trigger: doc.Sentences[0].Tokens[1].Span, Type: "Recall", Asserted: true, Incident: truth}}})
		}
		return Train(lessons)
	}
	for _, date := range []string{"2026-03-02", ""} {
		stored := train(date).Encode()
		finder, err := Decode(stored)
		if err != nil || !bytes.Equal(stored, train(date).Encode()) {
			t.Fatalf("a second run gave other weights, or: %v", err)
		}
		doc := undated()
		if finder.Document(doc); len(doc.Incidents) != 1 || doc.Incidents[0].Date != date {
			t.Errorf("taught %q, got %+v", date, doc.Incidents)
		}
		if _, err := Decode(stored[:len(stored)-1]); err == nil {
			t.Error("a cut file was read")
		}
	}
}

// BenchmarkHugeDocuments should take ten times as long for ten times the tokens, in many sentences or in a few.
func BenchmarkHugeDocuments(b *testing.B) {
	for name, size := range map[string][2]int{"1000 sentences": {1000, 40}, "10000 sentences": {10000, 40}, "10 long": {10, 4000}, "10 very long": {10, 40000}} {
		b.Run(name, func(b *testing.B) {
			doc := nonsense(rand.New(rand.NewPCG(1, 1)), size[0], size[1])
			for b.Loop() {
				shipped(b).Document(doc)
			}
		})
	}
}
