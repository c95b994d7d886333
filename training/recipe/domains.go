package recipe

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"factmill/document"
	"factmill/models/labelled"
	"factmill/training/corpus"
	"factmill/training/labels"
)

// domains have gold names, and no shipped network learns from them. They are parts of CrossRE, or genres of GUM.
var domains = map[string]struct {
	read  func(dir string, parts []string) ([]labelled.Example, error)
	parts []string
}{
	"science":   {readCrossRE, []string{"ai", "science"}},
	"arts":      {readCrossRE, []string{"literature", "music"}},
	"politics":  {readCrossRE, []string{"politics"}},
	"interview": {readGUM, []string{"interview"}},
	"travel":    {readGUM, []string{"voyage"}},
}

// Domain returns the sentences of a domain for measuring adaptation, with their names in our types.
func Domain(dir, name string) ([]labelled.Example, error) {
	domain, known := domains[name]
	if !known {
		return nil, fmt.Errorf("there is no domain %q", name)
	}
	examples, err := domain.read(dir, domain.parts)
	var s splits
	for _, e := range examples {
		e.Marked.Names = without(labels.Schema.Entities, "TIME", "MONEY")
		retokenize(&e)
		domainTypes.translate(&e)
		s.add(true, e)
	}
	return s.dev, err
}

var (
	others = []string{"OTHER"}
	// Fields, genres, methods, substances, elections and the like may be names or not, so they are Unsure.
	domainTypes = nameTable{
		"person": people, "researcher": people, "writer": people, "musicalartist": people, "politician": people, "scientist": people,
		"organisation": bodies, "organization": bodies, "university": bodies, "band": bodies, "politicalparty": bodies,
		"country": {"GPE"}, "location": places, "place": places,
		"book": others, "poem": others, "song": others, "album": others, "award": others, "event": others, "programlang": others,
		"product": products, "magazine": {"ORG", "OTHER"}, "academicjournal": {"ORG", "OTHER"}, "conference": {"ORG", "OTHER"},
	}
)

// readCrossRE takes each sentence for a document, since the corpus does not tell where it is from.
func readCrossRE(dir string, parts []string) (all []labelled.Example, err error) {
	type line struct {
		Key      string   `json:"doc_key"`
		Sentence []string `json:"sentence"`
		NER      [][3]any `json:"ner"`
	}
	for _, part := range parts {
		lines, err := corpus.ReadJSON[line](filepath.Join(dir, "crossre"), part+"-*.json", corpus.JSONLines)
		if err != nil {
			return nil, err
		}
		for _, l := range lines {
			e := labelled.Example{Document: l.Key, Words: l.Sentence}
			for _, name := range l.NER {
				first, _ := name[0].(float64)
				last, _ := name[1].(float64)
				if first < 0 || first > last || int(last) >= len(e.Words) {
					return nil, fmt.Errorf("CrossRE's %s has a name outside its sentence", l.Key)
				}
				span, label := document.Words{First: int(first), End: int(last) + 1}, fmt.Sprint(name[2])
				if !slices.ContainsFunc(wordsOf(&e, span), hasCapital) {
					label = "no name"
				}
				e.Entities = append(e.Entities, labelled.Entity{Words: span, Types: []string{label}})
			}
			all = append(all, e)
		}
	}
	return all, nil
}

func readGUM(dir string, genres []string) (all []labelled.Example, err error) {
	err = corpus.EachInArchive(filepath.Join(dir, "gum", "dep.part.tar.gz"), func(name, text string) error {
		if slices.ContainsFunc(genres, func(genre string) bool { return strings.HasPrefix(name, "GUM_"+genre+"_") }) {
			for block := range strings.SplitSeq(text, "\n\n") {
				all = append(all, parseGUM(name, block))
			}
		}
		return nil
	})
	return all, err
}

// gumMarks finds the start of a mention, with its entity and type, or its end.
var gumMarks = regexp.MustCompile(`\((\d+)-([a-z]+)[^()]*(\)?)|(\d+)\)`)

// parseGUM reads a sentence. GUM marks whole phrases, one within another. A name is the widest of them that, less
// article and title, has only proper nouns and the words that join them. Any other proper noun is Unsure.
func parseGUM(name, block string) labelled.Example {
	e := labelled.Example{Document: name}
	var rows [][]string
	var mentions []labelled.Entity
	open := map[string][]int{}
	for line := range strings.SplitSeq(block, "\n") {
		row := strings.Split(line, "\t")
		if _, err := strconv.Atoi(row[0]); err != nil || len(row) < 10 {
			continue
		}
		_, marks, _ := strings.Cut("|"+row[9], "|Entity=")
		marks, _, _ = strings.Cut(marks, "|")
		for _, mark := range gumMarks.FindAllStringSubmatch(marks, -1) {
			id := mark[1] + mark[4]
			if mark[1] != "" {
				open[id] = append(open[id], len(mentions))
				mentions = append(mentions, labelled.Entity{Words: oneWord(len(rows)), Types: []string{mark[2]}})
			}
			if last := len(open[id]) - 1; last >= 0 && mark[3]+mark[4] != "" {
				mentions[open[id][last]].End, open[id] = len(rows)+1, open[id][:last]
			}
		}
		rows, e.Words = append(rows, row), append(e.Words, row[1])
	}
	isProper := func(row []string) bool { return strings.HasPrefix(row[4], "NNP") }
	add := func(entity labelled.Entity) {
		if !slices.ContainsFunc(e.Entities, func(other labelled.Entity) bool { return other.Overlaps(entity.Words) }) {
			e.Entities = append(e.Entities, entity)
		}
	}
	for _, mention := range mentions { // The wider come first.
		mention.Words = trim(e.Words, mention.Words)
		for i := mention.End - 2; i >= mention.First; i-- {
			if rows[i][7] == "nmod:desc" {
				mention.First = i + 1
			}
		}
		own := rows[mention.First:mention.End]
		foreign := func(row []string) bool { return !isProper(row) && !nameJoiners.has(row[1]) }
		if isProper(own[0]) && isProper(own[len(own)-1]) && !slices.ContainsFunc(own, foreign) {
			add(mention)
		}
	}
	for i, row := range rows {
		if isProper(row) {
			add(labelled.Entity{Words: oneWord(i), Types: []string{"no name"}})
		}
	}
	slices.SortFunc(e.Entities, func(a, b labelled.Entity) int { return a.First - b.First })
	return e
}

var nameJoiners = wordSet("of the -")
