package resolve

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"factmill/config"
	"factmill/document"
)

func readCases(t testing.TB, field string) [][]string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", field+".txt"))
	if err != nil {
		t.Fatal(err)
	}
	var cases [][]string
	for block := range strings.SplitSeq(strings.TrimSpace(string(data)), "\n\n") {
		cases = append(cases, strings.Split(block, "\n"))
	}
	return cases
}

// TestCases allows the learned scorers to miss one case in eight, but never to give a wrong name or date.
func TestCases(t *testing.T) {
	r := newResolver(t, config.Resolve{})
	learned := setOf("canonical phrase factuality date")
	for field, read := range fields {
		t.Run(field, func(t *testing.T) {
			var misses []string
			total := 0
			for _, lines := range readCases(t, field) {
				doc := annotated(t, lines...)
				r.Document(doc)
				for expectation := range strings.SplitSeq(strings.TrimPrefix(last(lines), "= "), "; ") {
					word, want, _ := strings.Cut(expectation, ": ")
					mention, event := lookUp(doc, word)
					if total++; mention == nil && event == nil {
						t.Fatalf("%s: nothing is marked at %q", doc.Text, word)
					}
					got := cmp.Or(fmt.Sprint(read(mention, event)), "-")
					fault := fmt.Sprintf("%s: %s got %q, want %q", doc.Text, word, got, want)
					switch {
					case got == want:
					case learned[field] && (field == "factuality" || got == "-" || strings.HasPrefix(strings.ToLower(word), strings.ToLower(got))):
						misses = append(misses, fault)
					default:
						t.Error(fault)
					}
				}
			}
			if t.Log(strings.Join(misses, "\n")); 8*len(misses) > total {
				t.Errorf("%d of %d are missed", len(misses), total)
			}
		})
	}
}

func aliasFile(t *testing.T, content string) config.Resolve {
	t.Helper()
	path := filepath.Join(t.TempDir(), "aliases.yaml")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return config.Resolve{Aliases: path}
}

func TestAliasesOverruleEveryOtherName(t *testing.T) {
	r := newResolver(t, aliasFile(t, "\ufeff# ours\r\nNorvik Group: [Norvik Motors, N.B.G.]\r\nUSA: U.S.\r\nAna Silva Reis:\r\n  - ana silva\r\n"))
	doc := annotated(t, "[Norvik Motors/ORG] or [nbg/ORG] hired [Ana Silva/PER] in [America/GPE], said [Silva/PER].", "[Norvik/ORG] said so too.")
	r.Document(doc)
	var got []string
	for _, m := range slices.Concat(doc.Sentences[0].Mentions, doc.Sentences[1].Mentions) {
		got = append(got, m.Canonical)
	}
	if want := []string{"Norvik Group", "Norvik Group", "Ana Silva Reis", "USA", "Ana Silva Reis", "Norvik Group"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestARenamedPlaceKeepsItsPoint(t *testing.T) {
	doc := annotated(t, "He left [Lagos/GPE].")
	newResolver(t, aliasFile(t, "Head office: [Lagos]")).Document(doc)
	if m := doc.Sentences[0].Mentions[0]; m.Canonical != "Head office" || m.Place == nil || m.Place.Country != "NG" {
		t.Errorf("got %+v", m)
	}
}

func TestABadAliasFileIsExplained(t *testing.T) {
	for content, want := range map[string]string{
		"A: [X]\nB: [x]": `"x" stands for both "A" and "B"`,
		"US,USA\nUK,GB":  "Name: [other name, another]",
	} {
		if _, err := New(aliasFile(t, content)); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "aliases.yaml") {
			t.Errorf("%q: got %v, want %q and the file's name", content, err, want)
		}
	}
}

func TestFactsThatResolveToOneAreKeptOnce(t *testing.T) {
	doc := annotated(t, "[Kenyan/gpe 1] [President/per 2] [Joy Mwangi/PER 3] {met/Contact participant=2,3,4} [farmers/per 4]. | Leads 2 1; Leads 3 1; Family 2 3")
	newResolver(t, config.Resolve{}).Document(doc)
	s := doc.Sentences[0]
	if len(s.Relations) != 1 || s.Relations[0].Head != 2 || s.Relations[0].Type != "Leads" {
		t.Errorf("got the relations %+v", s.Relations)
	}
	if want := []document.Argument{{Role: "participant", Mention: 2, Confidence: 1}, {Role: "participant", Mention: 3, Confidence: 1}}; !slices.Equal(s.Events[0].Arguments, want) {
		t.Errorf("got the arguments %+v", s.Events[0].Arguments)
	}
}

// scrambled joins some cases, and spoils their parses and labels as no model would, cycles included.
func scrambled(t testing.TB, cases [][]string, seed uint64) *document.Document {
	random := rand.New(rand.NewPCG(seed, 0))
	var lines []string
	for range 4 {
		lines = append(lines, cases[random.IntN(len(cases))]...)
	}
	doc := annotated(t, lines...)
	for _, s := range doc.Sentences {
		for i := range s.Tokens {
			if other := s.Tokens[random.IntN(len(s.Tokens))]; random.IntN(3) == 0 {
				s.Tokens[i].Head, s.Tokens[i].Dep, s.Tokens[i].Tag = random.IntN(len(s.Tokens)+1)-1, other.Dep, other.Tag
			}
		}
		for m := range s.Mentions {
			if random.IntN(4) == 0 {
				s.Mentions[m].Type = []string{"PER", "ORG", "GPE", "TIME", "Malware"}[random.IntN(5)]
				s.Mentions[m].Kind = []document.Kind{document.Name, document.Nominal, document.Pronoun}[random.IntN(3)]
			}
		}
	}
	return doc
}

func FuzzAnyParseIsResolvedAlike(f *testing.F) {
	var cases [][]string
	for _, field := range slices.Sorted(maps.Keys(fields)) {
		cases = append(cases, readCases(f, field)...)
	}
	r := newResolver(f, config.Resolve{})
	for seed := range uint64(300) {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, seed uint64) {
		doc, twin := scrambled(t, cases, seed), scrambled(t, cases, seed)
		r.Document(doc)
		r.Document(twin)
		if !reflect.DeepEqual(doc, twin) {
			t.Errorf("two runs differ on %s", doc.Text)
		}
		for _, s := range doc.Sentences {
			if slices.ContainsFunc(s.Mentions, func(m document.Mention) bool { return m.Kind == document.Name && m.Canonical == "" }) ||
				slices.ContainsFunc(s.Events, func(e document.Event) bool { return e.Factuality == "" }) {
				t.Errorf("a name or an event was left out in %s", doc.Slice(s.Span))
			}
		}
	})
}

// BenchmarkLongSentence shows whether time per word stays flat, on a wide tree and on a deep one.
func BenchmarkLongSentence(b *testing.B) {
	r := newResolver(b, config.Resolve{})
	for _, clauses := range []int{100, 1000} {
		var line strings.Builder
		for i := range clauses {
			fmt.Fprintf(&line, "[Ana%[1]d Silva/PER %[1]d] {shot/Attack attacker=%[1]d} [her/per] [guard/per] in [Paris/GPE] [Monday/TIME] ", i+1)
		}
		for shape, headOf := range map[string]func(int) int{"wide": func(int) int { return 2 }, "deep": func(i int) int { return i - 1 }} {
			doc := annotated(b, line.String())
			tokens := doc.Sentences[0].Tokens
			for i := range tokens {
				tokens[i].Head, tokens[i].Dep, tokens[i].POS = headOf(i), "conj", "VERB"
			}
			b.Run(fmt.Sprint(shape, len(tokens)), func(b *testing.B) {
				for b.Loop() {
					r.Document(doc)
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(tokens)), "ns/word")
			})
		}
	}
}
