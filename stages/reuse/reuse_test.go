package reuse

import (
	"fmt"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"factmill/document"
)

func plain(text string) *document.Sentence {
	s := &document.Sentence{}
	for word := range strings.FieldsSeq(text) {
		s.Tokens = append(s.Tokens, document.Token{Text: word})
	}
	return s
}

func annotated(text string) *document.Sentence {
	s := plain(text)
	for i := range s.Tokens {
		s.Tokens[i].Head, s.Tokens[i].Dep, s.Tokens[i].POS, s.Tokens[i].Tag = i-1, "dep", "X", "FW"
	}
	s.Mentions = []document.Mention{{Type: "PER"}, {Type: "ORG"}}
	s.Relations = []document.Relation{{Tail: 1, Shares: &document.Shares{Context: 1}}}
	s.Events = []document.Event{{Type: "Attack", Arguments: []document.Argument{{Role: "target"}}}}
	s.Judged, s.Statuses, s.Notes = true, map[[2]document.Words]document.Status{{}: {Former: true}}, []string{"capped"}
	return s
}

func newCache(limit int) *Cache {
	c := &Cache{}
	c.SetLimit(limit)
	return c
}

func (c *Cache) put(text string) { c.Put(c.Epoch(), KeyOf("v1", plain(text)), annotated(text)) }

func (c *Cache) has(version, text string) bool {
	return c.Fill(KeyOf(version, plain(text)), plain(text))
}

func TestAResultIsWholeAndSharesNothing(t *testing.T) {
	const text = "Ana met Rui"
	c, key, s := newCache(1<<20), KeyOf("v1", plain(text)), annotated(text)
	c.Put(c.Epoch(), key, s)
	for range 2 {
		s.Tokens[0].Dep, s.Mentions[0].Canonical, s.Relations[0].Shares.Label, s.Events[0].Arguments[0].Mention, s.Notes[0] = "nsubj", "Ana Silva", 1, 1, ""
		clear(s.Statuses)
		if s = plain(text); !c.Fill(key, s) || !reflect.DeepEqual(s, annotated(text)) {
			t.Fatalf("got %+v", s)
		}
	}
}

func TestEveryFieldOfASentenceIsCopiedOrKnownNotToBeTheModels(t *testing.T) {
	others := map[string]bool{"Span": true, "Quoted": true, "Predicates": true}
	s := reflect.ValueOf(*annotated("Ana"))
	for i := range s.NumField() {
		if name := s.Type().Field(i).Name; s.Field(i).IsZero() != others[name] {
			t.Errorf("if a model writes Sentence.%s, add it to copyFacts and to this file's annotated", name)
		}
	}
}

func TestOnlyTheSameWordsAndVersionHit(t *testing.T) {
	c := newCache(1 << 20)
	c.put("Ana met Rui")
	if !c.has("v1", "Ana met Rui") || c.has("v2", "Ana met Rui") || c.has("v1", "ana met Rui") || c.has("v1", "Anam et Rui") || c.has("v1Ana", "met Rui") {
		t.Error("the key confuses sentences or versions")
	}
}

func TestClearAlsoDropsWhatWasOnItsWay(t *testing.T) {
	c := newCache(1 << 20)
	c.put("Ana met Rui")
	arrived := c.Epoch()
	c.Clear()
	c.Put(arrived, KeyOf("v1", plain("Rui left")), annotated("Rui left"))
	if c.has("v1", "Ana met Rui") || c.has("v1", "Rui left") {
		t.Error("a result outlived Clear")
	}
}

func TestMemoryStaysNearTheLimitAndWhatIsUsedStays(t *testing.T) {
	const limit = 2 << 20
	heap := func() int {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	before, c, long := heap(), newCache(limit), strings.Repeat(" word", 25)
	c.put("Read more")
	c.put("Seen once")
	for i := range 5000 {
		if c.put(fmt.Sprint(i, long)); i%100 == 0 && !c.has("v1", "Read more") {
			t.Fatalf("a sentence in use was dropped after %d others", i)
		}
	}
	if grown := heap() - before; grown > limit*5/4 || c.has("v1", "Seen once") {
		t.Errorf("the heap grew by %d bytes, or the oldest sentence is still there", grown)
	}
	c.SetLimit(0)
	if c.put("Read more"); c.has("v1", "Read more") {
		t.Error("a limit of zero keeps results")
	}
}
