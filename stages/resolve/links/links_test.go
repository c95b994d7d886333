// Package links_test scores the resolver's links against WikiEvents' coreference,
// on the real model's mentions. It stands apart because it links libtorch.
package links_test

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode"

	"factmill/config"
	"factmill/document"
	"factmill/stages/extract"
	"factmill/stages/resolve"
	"factmill/stages/resolve/spelling"
	"factmill/stages/segment"
)

var (
	folder   = flag.String("wikievents", "", "folder with WikiEvents' dev.jsonl and coref/dev.jsonlines")
	modelDir = flag.String("model", "", "model folder, if not the shipped one")
)

type article struct {
	ID     string `json:"doc_id"`
	Tokens []string
	// Each sentence is a pair of its tokens and its text.
	Sentences [][2]any
	Mentions  []struct {
		ID         string
		Start, End int
	} `json:"entity_mentions"`
}

type coreference struct {
	ID       string `json:"doc_key"`
	Clusters [][]string
}

func readLines[T any](t *testing.T, path string) []T {
	t.Helper()
	file, err := os.Open(filepath.Join(*folder, path))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	var items []T
	for decoder := json.NewDecoder(file); decoder.More(); {
		var item T
		if err := decoder.Decode(&item); err != nil {
			t.Fatal(err)
		}
		items = append(items, item)
	}
	return items
}

// letters measures text in what both tokenizations keep.
func letters(text string) int {
	count := 0
	for _, r := range text {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			count++
		}
	}
	return count
}

// goldEntities names the entity of each marked mention, by the letter at which it ends.
func goldEntities(a article, clusters [][]string) map[int]string {
	ends := make([]int, len(a.Tokens)+1)
	for i, token := range a.Tokens {
		ends[i+1] = ends[i] + letters(token)
	}
	entities := map[int]string{}
	for _, m := range a.Mentions {
		entities[ends[m.End]] = m.ID
		for _, cluster := range clusters {
			if slices.Contains(cluster, m.ID) {
				entities[ends[m.End]] = cluster[0]
			}
		}
	}
	return entities
}

// text restores the breaks that the corpus drops, taking a line without a full stop for a heading.
func (a article) text() string {
	var text strings.Builder
	for _, pair := range a.Sentences {
		sentence := strings.TrimSpace(pair[1].(string))
		text.WriteString(sentence + " ")
		if !strings.HasSuffix(strings.TrimRight(sentence, `"”`), ".") {
			text.WriteString("\n\n")
		}
	}
	return text.String()
}

// mention is one that both the model and the corpus have.
type mention struct {
	document.Mention
	key, gold, sentence string
}

type score struct{ right, links, linkable int }

// tally counts a link for each mention that takes its name from another spelling.
// It is right if the corpus puts the mention with one of that name's longest spelling.
func tally(t *testing.T, mentions []mention, scores map[document.Kind]*score) {
	t.Helper()
	longest, named := map[string]string{}, map[string]bool{}
	for _, m := range mentions {
		if m.Kind == document.Name {
			named[m.gold] = true
			if len(m.key) > len(longest[m.Canonical]) {
				longest[m.Canonical] = m.key
			}
		}
	}
	for _, m := range mentions {
		s, full := scores[m.Kind], longest[m.Canonical]
		isFull := func(other mention) bool { return other.Kind == document.Name && other.key == full }
		if m.Kind == document.Pronoun && named[m.gold] {
			s.linkable++
		}
		if full == "" || isFull(m) {
			continue
		}
		s.links++
		if slices.ContainsFunc(mentions, func(other mention) bool { return isFull(other) && other.gold == m.gold }) {
			s.right++
		} else {
			t.Logf("wrong: %s -> %s in: %s", m.key, m.Canonical, m.sentence)
		}
	}
}

// TestLinksArePrecise reports the figures in docs/meaning.md.
func TestLinksArePrecise(t *testing.T) {
	if *folder == "" {
		t.Skip("measures only: pass -wikievents FOLDER")
	}
	model, err := extract.Open(extract.Options{Dir: *modelDir, Device: "cpu", Threads: 1})
	if err != nil {
		t.Fatal(err)
	}
	defer model.Close()
	resolver, err := resolve.New(config.Resolve{})
	if err != nil {
		t.Fatal(err)
	}
	clusters := map[string][][]string{}
	for _, c := range readLines[coreference](t, "coref/dev.jsonlines") {
		clusters[c.ID] = c.Clusters
	}

	scores := map[document.Kind]*score{document.Name: {}, document.Pronoun: {}, document.Nominal: {}}
	for _, a := range readLines[article](t, "dev.jsonl") {
		doc := &document.Document{Text: a.text()}
		segment.Document(doc)
		for batch := range slices.Chunk(doc.Sentences, 16) {
			if err := model.Annotate(batch); err != nil {
				t.Fatal(err)
			}
		}
		resolver.Document(doc)
		tally(t, marked(doc, goldEntities(a, clusters[a.ID])), scores)
	}
	for kind, s := range scores {
		t.Logf("%s: %d of %d links are right", kind, s.right, s.links)
	}
	names, pronouns := scores[document.Name], scores[document.Pronoun]
	t.Logf("the corpus ties %d of the pronouns to a name", pronouns.linkable)
	if right, links := names.right+pronouns.right, names.links+pronouns.links; links == 0 || right*100 < links*85 {
		t.Errorf("%d of %d name and pronoun links are right, which is under 85%%", right, links)
	}
}

func marked(doc *document.Document, gold map[int]string) []mention {
	var mentions []mention
	for _, s := range doc.Sentences {
		for _, m := range s.Mentions {
			span := s.SpanOf(m.Words)
			if entity, ok := gold[letters(doc.Text[:span.End])]; ok {
				mentions = append(mentions, mention{m, spelling.Key(doc.Slice(span)), entity, doc.Slice(s.Span)})
			}
		}
	}
	return mentions
}
