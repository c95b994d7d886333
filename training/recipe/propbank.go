package recipe

import (
	"path/filepath"
	"slices"
	"strings"

	"factmill/document"
	"factmill/models/labelled"
	"factmill/training/corpus"
)

// PropBank gives the sense of every predicate, so a usual trigger in another sense is a true negative.
var propBankMarked = labelled.Coverage{Events: mappedEvents, Roles: labelled.All}

// The columns of a .gold_skel line. One column of arguments follows for each predicate.
const (
	skelTag       = 4
	skelSense     = 7
	skelArguments = 8
)

func readPropBank(folder string) (splits, error) { return readSkeletons(folder, propBankExample) }

// readSkeletons takes its words, trees and splits from the treebank in the next folder.
func readSkeletons(folder string, label func(e labelled.Example, rows [][]string) labelled.Example) (splits, error) {
	var s splits
	treebank, err := readEWT(filepath.Join(filepath.Dir(folder), "ud-ewt"))
	if err != nil {
		return s, err
	}
	documents, dev := map[string][]labelled.Example{}, map[string]bool{}
	for i, e := range slices.Concat(treebank.train, treebank.dev) {
		_, name, _ := strings.Cut(e.Document, "-") // after the genre
		documents[name], dev[name] = append(documents[name], e), i >= len(treebank.train)
	}
	err = corpus.EachInArchive(filepath.Join(folder, "gold_skel.tar.gz"), func(name, text string) error {
		name = strings.TrimSuffix(name, ".xml.gold_skel")
		skeletons := strings.Split(strings.TrimSpace(text), "\n\n")
		for i, e := range documents[name][:min(len(skeletons), len(documents[name]))] {
			var rows [][]string
			for line := range strings.Lines(skeletons[i]) {
				rows = append(rows, strings.Fields(line))
			}
			if aligned(rows, e.Tree) {
				s.add(dev[name], label(e, rows))
			}
		}
		return nil
	})
	return s, err
}

// aligned reports whether a skeleton, which has no words, is that of the tree's sentence.
// The treebank has corrected some tags since.
func aligned(rows [][]string, tree []document.Arc) bool {
	if len(rows) != len(tree) {
		return false
	}
	same := 0
	for i, row := range rows {
		if len(row) < skelArguments || len(row) != len(rows[0]) {
			return false
		}
		if row[skelTag] == tree[i].Tag {
			same++
		}
	}
	return 2*same >= len(tree)
}

func propBankExample(e labelled.Example, rows [][]string) labelled.Example {
	e.Marked = propBankMarked
	column := skelArguments
	for i, row := range rows {
		if row[skelSense] == "-" || column >= len(row) {
			continue
		}
		if sense, found := rolesets[row[skelSense]]; found {
			addPredicate(&e, i, sense, skeletonArguments(rows, column))
		}
		column++
	}
	doubt(&e, func(word int, f fit) bool { return f == clearWord || rows[word][skelSense] == "-" })
	keepEntities(&e, func(i int) bool { return serves(&e, i) })
	if len(e.Entities) > 0 {
		addBystanders(&e)
	}
	e.Tree = nil // the treebank teaches these trees already
	return e
}

// skeletonArguments reads a column of brackets such as "(ARG0*", "*" and "*)".
func skeletonArguments(rows [][]string, column int) map[string]document.Words {
	arguments := map[string]document.Words{}
	label, first := "", 0
	for i, row := range rows {
		if opened, found := strings.CutPrefix(row[column], "("); found {
			label, first = strings.TrimRight(opened, "*)"), i
		}
		if strings.HasSuffix(row[column], ")") {
			arguments[label] = document.Words{First: first, End: i + 1}
		}
	}
	return arguments
}

var propBankLabels = []string{"ARG0", "ARG1", "ARG2", "ARG3", "ARG4", "ARGM-GOL", "ARGM-LOC"}

func addPredicate(e *labelled.Example, word int, sense roleset, arguments map[string]document.Words) {
	event := labelled.Event{Trigger: oneWord(word)}
	proven := len(sense.proof) == 0
	for _, label := range propBankLabels {
		phrase, found := arguments[label]
		role := sense.roles[label]
		if !found || role == "" {
			continue
		}
		for _, head := range treeHeads(e.Tree, phrase) {
			isPlace := role == "place" || role == "origin" || role == "destination"
			if head == word || isPlace && !mayBePlace(e, head) {
				continue
			}
			proven = proven || proves(e, head, sense, label)
			// Our conventions give the role to a relative pronoun rather than its antecedent.
			if relative, found := arguments["R-"+label]; found {
				head = relative.End - 1
			}
			entity := e.Mention(labelled.Entity{Words: mentionAt(e, head), Unsure: true})
			event.Arguments = append(event.Arguments, labelled.Argument{Role: label, Entity: entity})
		}
	}
	if !proven || word > 0 && e.Tree[word].POS == "PROPN" {
		sense.needs = never
	}
	e.Events = append(e.Events, sense.translate(e.Words, event)...)
}

var personalPronouns = wordSet("i me we us you he him she her they them")

func proves(e *labelled.Example, head int, sense roleset, label string) bool {
	word, role := e.Words[head], sense.roles[label]
	literal := e.Tree[head].POS == "PROPN" || e.Tree[head].POS == "NUM" || humans.has(word) || facilities.has(word) || areas.has(word)
	// People say that they are killed, attacked and destroyed far more often than they are.
	if sense.types == "Contact" || sense.types == "Transaction" {
		literal = literal || personalPronouns.has(word)
	}
	return literal && (slices.Contains(sense.proof, role) || slices.Contains(sense.proof, "addressee") && role == "participant" && label != "ARG0")
}

func mayBePlace(e *labelled.Example, head int) bool {
	word := e.Words[head]
	return e.Tree[head].POS == "PROPN" || facilities.has(word) || areas.has(word) || word == "home"
}

var nominalTags = []string{"NOUN", "PROPN", "PRON", "NUM"}

// treeHeads returns a phrase's head and its conjuncts, or nothing for a clause.
func treeHeads(tree []document.Arc, phrase document.Words) []int {
	var heads []int
	for i := phrase.First; i < phrase.End; i++ {
		arc := tree[i]
		isHead := len(heads) == 0 && (arc.Head < phrase.First || arc.Head >= phrase.End) && slices.Contains(nominalTags, arc.POS)
		if isHead || arc.Dep == "conj" && slices.Contains(heads, arc.Head) && slices.Contains(nominalTags, arc.POS) {
			heads = append(heads, i)
		}
	}
	return heads
}

// mentionAt returns the whole name that a word is part of, or else the word.
func mentionAt(e *labelled.Example, head int) document.Words {
	mention := oneWord(head)
	if e.Tree[head].POS != "PROPN" {
		return mention
	}
	inName := func(i int) bool {
		return i >= 0 && i < len(e.Tree) && e.Tree[i].Head == head && (e.Tree[i].POS == "PROPN" || isCapital(e.Words[i]) && e.Tree[i].POS == "ADJ") &&
			slices.Contains([]string{"compound", "flat", "amod"}, e.Tree[i].Dep)
	}
	for inName(mention.First - 1) {
		mention.First--
	}
	for inName(mention.End) {
		mention.End++
	}
	return withoutTitle(e.Words, mention)
}

// addBystanders adds the names and pronouns that have no role, from which a model learns to say no.
func addBystanders(e *labelled.Example) {
	for i, arc := range e.Tree {
		if arc.POS != "PROPN" && !personalPronouns.has(e.Words[i]) || !slices.Contains([]string{"nsubj", "obj", "obl", "nmod"}, arc.Dep) {
			continue
		}
		mention := mentionAt(e, i)
		if !slices.ContainsFunc(e.Entities, func(other labelled.Entity) bool { return other.Overlaps(mention) }) {
			e.Entities = append(e.Entities, labelled.Entity{Words: mention, Unsure: true})
		}
	}
}
