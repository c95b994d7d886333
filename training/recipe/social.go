package recipe

import (
	"slices"
	"strings"

	"factmill/models/labelled"
	"factmill/training/corpus"
)

var socialTypes = nameTable{
	"PER": people, "ORG": bodies, "LOC": places,
	"person": people, "corporation": bodies, "group": bodies, "location": places, "product": products, "creative-work": {"OTHER"},
}

// readUNER gives names on the treebank's dev sentences, with their gold words.
func readUNER(folder string) (splits, error) {
	var s splits
	examples, err := readBIO(folder, "en_ewt-ud-dev.iob2", 1)
	for _, e := range examples {
		e.Marked.Names = basicNames
		socialTypes.translate(&e)
		s.add(true, e)
	}
	return s, err
}

func readBTC(folder string) (splits, error) {
	var s splits
	posts, err := readBIO(folder, "*.conll", 0)
	for _, post := range posts {
		s.add(corpus.EveryTenth(post.Words), translatePost(post))
	}
	return s, err
}

func readWNUT(folder string) (splits, error) {
	var s splits
	for _, file := range []string{"wnut17train.conll", "emerging.dev.conll"} {
		posts, err := readBIO(folder, file, 0)
		if err != nil {
			return s, err
		}
		for _, post := range posts {
			s.add(file == "emerging.dev.conll", translatePost(post))
		}
	}
	return s, nil
}

// translatePost makes handles and hashtags Unsure, since one corpus marks them as names and the other does not.
func translatePost(e labelled.Example) labelled.Example {
	e.Marked.Names = basicNames
	retokenize(&e)
	socialTypes.translate(&e)
	isTag := func(word string) bool { return len(word) > 1 && strings.ContainsAny(word[:1], "@#") }
	for i, entity := range e.Entities {
		e.Entities[i].Unsure = entity.Unsure || slices.ContainsFunc(wordsOf(&e, entity.Words), isTag)
	}
	for i, word := range e.Words {
		if isTag(word) && !slices.ContainsFunc(e.Entities, func(entity labelled.Entity) bool { return entity.Overlaps(oneWord(i)) }) {
			e.Entities = append(e.Entities, labelled.Entity{Words: oneWord(i), Unsure: true})
		}
	}
	return e
}
