// Package recipe maps public corpora to the default model's labels, and splits
// them into training and development sentences.
package recipe

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"factmill/models/labelled"
	"factmill/training/corpus"
	"factmill/training/sentences"
)

// Names lists the corpora that Load knows.
var Names = []string{
	"ud-ewt", "wikievents", "m2e2", "maven", "geneva", "propbank", "redocred", "re3d",
	"worldwide", "uner-ewt", "btc", "wnut17", "uds", "uw", "wikievents-unsaid", "sentences", "judged", "real", "world-news",
}

type source struct {
	// folder is the corpus's place in the data folder.
	folder string
	read   func(folder string) (splits, error)
	// ownDev is false where the dev split is empty or repeats another corpus's text.
	ownDev bool
}

var sources = map[string]source{
	"ud-ewt":            {"ud-ewt", readEWT, true},
	"wikievents":        {"wikievents", readWikiEvents, true},
	"m2e2":              {"m2e2", readM2E2, true},
	"maven":             {"maven", readMAVEN, false},
	"geneva":            {"geneva", readGENEVA, false},
	"propbank":          {"propbank-ewt", readPropBank, false},
	"redocred":          {"redocred", readReDocRED, true},
	"re3d":              {"re3d", readRe3d, true},
	"worldwide":         {"worldwide-ner", readWorldwide, true},
	"uner-ewt":          {"uner-ewt", readUNER, false},
	"btc":               {"btc", readBTC, true},
	"wnut17":            {"wnut17", readWNUT, true},
	"uds":               {"factuality", readUDS, false},
	"uw":                {"factuality", readUW, false},
	"wikievents-unsaid": {"wikievents", readWikiEventsUnsaid, false},
	"real":              {"raw", readReal, true},
	"world-news":        {"raw", readWorldNews, false},
	"judged":            {"", readJudged, false},
	"sentences":         {"", readSentences, true},
}

// Load reads one corpus from its folder in dir, with Schema's labels. No training
// sentence has the text of a dev sentence of any corpus in dir.
//
// Entities never overlap, and an ordered pair has one relation at most. Triggers
// overlap only where a word is an Unsure trigger of several types.
func Load(dir, name string) (train, dev []labelled.Example, err error) {
	source, known := sources[name]
	if !known {
		return nil, nil, fmt.Errorf("the recipe has no corpus %q (it has %s)", name, strings.Join(Names, ", "))
	}
	loaded, err := source.read(filepath.Join(dir, source.folder))
	if errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("%w (docs/training-data.md shows the folder's layout)", err)
	}
	if err != nil {
		return nil, nil, fmt.Errorf("corpus %s: %w", name, err)
	}
	heldOut, err := heldOutTexts(dir)
	if err != nil {
		return nil, nil, err
	}
	train = slices.DeleteFunc(loaded.train, func(e labelled.Example) bool { return heldOut[corpus.TextKey(e.Words)] })
	addSubtypes(train)
	return train, loaded.dev, nil
}

// Dev returns the dev split of a corpus, or of several that are named as "a+b".
func Dev(dir, names string) (all []labelled.Example, err error) {
	for name := range strings.SplitSeq(names, "+") {
		_, dev, err := Load(dir, name)
		if err != nil {
			return nil, err
		}
		if len(dev) == 0 {
			return nil, fmt.Errorf("corpus %s has no dev split", name)
		}
		all = append(all, dev...)
	}
	return all, nil
}

// devTexts keeps readDevTexts' result for each data folder, since every Load needs it.
var devTexts sync.Map

func heldOutTexts(dir string) (map[string]bool, error) {
	once, _ := devTexts.LoadOrStore(dir, sync.OnceValues(func() (map[string]bool, error) { return readDevTexts(dir) }))
	return once.(func() (map[string]bool, error))()
}

func readDevTexts(dir string) (map[string]bool, error) {
	texts := map[string]bool{}
	for _, name := range Names {
		source := sources[name]
		folder := filepath.Join(dir, source.folder)
		if _, err := os.Stat(folder); !source.ownDev || source.folder != "" && errors.Is(err, fs.ErrNotExist) {
			continue
		}
		loaded, err := source.read(folder)
		if err != nil {
			return nil, fmt.Errorf("corpus %s, whose dev sentences training must leave out: %w", name, err)
		}
		for _, example := range slices.Concat(loaded.dev, loaded.heldOut) {
			texts[corpus.TextKey(example.Words)] = true
		}
	}
	delete(texts, "")
	return texts, nil
}

// splits may have sentences that are heldOut for another measure than those of dev.
type splits struct{ train, dev, heldOut []labelled.Example }

// add puts finished examples in a split.
func (s *splits) add(dev bool, examples ...labelled.Example) {
	for _, example := range examples {
		corpus.Settle(&example)
		switch {
		case len(example.Words) == 0:
		case dev:
			s.dev = append(s.dev, example)
		default:
			s.train = append(s.train, example)
		}
	}
}

// everyFifth picks the dev documents of a corpus that has no split of its own.
func everyFifth(index int) bool { return index%5 == 4 }

func readSentences(string) (s splits, err error) {
	s.train, s.dev, err = sentences.Read()
	return s, err
}

func readJudged(string) (s splits, err error) {
	s.train, err = sentences.Judged()
	return s, err
}
