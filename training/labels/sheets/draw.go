package main

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"

	"factmill/config"
	"factmill/document"
	"factmill/pipeline"
	"factmill/stages/segment"
	"factmill/training/corpus"
	"factmill/training/labels"
)

// stratum is a kind of text, and how many of its sentences go into the dev and training splits.
type stratum struct {
	corpus string
	// sections may be empty, for all.
	sections []string
	// headlines are labelled without their articles.
	headlines  bool
	dev, train int
}

// The BBC's articles are for scoring only.
var strata = []stratum{
	{corpus: "wikinews", sections: []string{"politics"}, dev: 170, train: 2400},
	{corpus: "wikinews", sections: []string{"economy"}, dev: 130, train: 2300},
	{corpus: "tdg", dev: 90, train: 1100},
	{corpus: "us-outlets", dev: 120, train: 1700},
	{corpus: "shootings", dev: 100, train: 1200},
	{corpus: "casie", dev: 60, train: 700},
	{corpus: "bbc", sections: []string{"business", "tech"}, dev: 170},
	{corpus: "reddit", dev: 110, train: 1300},
	{corpus: "reddit", headlines: true, dev: 50, train: 1100},
	{corpus: "wikinews", headlines: true, train: 500},
	{corpus: "us-outlets", headlines: true, train: 350},
	{corpus: "shootings", headlines: true, train: 150},
}

// worldNews finds the articles of that split by their headlines, so that no model has a say in it.
var worldNews = []string{
	`attack|bomb|kill|gunm|clash|shot |air ?strike`,
	`quake|flood|crash|\bfire\b|storm|hurricane|typhoon|cyclone|sinks|collapse|slide|erupt|derail|explosion|tornado`,
	`protest|rally|riot|demonstrat|on strike`,
	`arrest|detain|captured`,
	`\bbuys?\b|acqui|merge|takeover|\bdeal\b|\bsigns?\b|purchase`,
}

// rareCues point to the event types that the drafting model lacks or seldom finds. They only choose documents.
var rareCues = regexp.MustCompile(`(?i)\b(su(e|es|ed|ing)|lawsuits?|sanction\w*|fined|embargo|banned|bankrupt\w*|insolven\w+|receivership|` +
	`la(y|id|ying)[ -]?offs?|redundanc\w+|job cuts|\d jobs|unveil\w*|launche[sd]|claim\w* responsibility|hack(ed|ers?)|breach\w*|acqui(re|si)\w+|takeover|` +
	`\w*quake|flood\w*|landslide|erupt\w*|sank|capsiz\w+|crash\w*|kidnap\w*|abduct\w*|stabb\w+|arson|shell(ed|ing)|air ?strikes?|` +
	`blaze|wildfires?|storms?|hurricane|typhoon|cyclone|tornado\w*|collapsed|derail\w+|mudslides?|avalanche|chapter 11|job losses|responsibility for)\b`)

const (
	// Longer documents are passed over, so that the labels cover many.
	mostDevSentences, mostSentences = 40, 24
	worldNewsPerKind                = 33
	// The model reads poolFactor times the sentences that are wanted, and the most instructive are kept.
	poolFactor = 1.25
	// randomShare of the training documents are taken as they come.
	randomShare = 0.2
)

type drawing struct {
	texts map[string][]labels.Text
	// taken has the headlines of the documents in any split, since the corpora overlap.
	taken    map[string]bool
	pipeline *pipeline.Pipeline
}

func draw(corpora, work string) (err error) {
	d := drawing{texts: map[string][]labels.Text{}, taken: map[string]bool{}}
	if d.pipeline, err = pipeline.Open(config.Default()); err != nil {
		return err
	}
	defer d.pipeline.Close()
	random := rand.New(rand.NewPCG(1, 1))
	// The splits for scoring are drawn while they are empty. Later draws add to the training split.
	labelled, isEmpty := map[string]bool{}, map[string]bool{}
	for _, split := range []string{labels.Train, labels.Dev, labels.WorldNews} {
		docs, err := labels.Read(split)
		if err != nil {
			return err
		}
		isEmpty[split] = len(docs) == 0
		for _, doc := range docs {
			labelled[doc.Corpus+"/"+doc.ID] = true
		}
	}
	var dev, world, train []draft
	for _, s := range strata {
		if d.texts[s.corpus] == nil {
			texts, err := labels.Texts(corpora, s.corpus)
			if err != nil {
				return err
			}
			random.Shuffle(len(texts), func(i, j int) { texts[i], texts[j] = texts[j], texts[i] })
			d.texts[s.corpus] = texts
			for _, text := range texts {
				d.taken[titleKey(text)] = d.taken[titleKey(text)] || labelled[text.Key()]
			}
		}
		if isEmpty[labels.Dev] {
			dev = append(dev, d.take(d.candidates(s, mostDevSentences), s.dev)...)
		}
	}
	for _, pattern := range worldNews {
		if !isEmpty[labels.WorldNews] {
			break
		}
		headline := regexp.MustCompile("(?i)" + pattern)
		found := slices.Concat(d.candidates(stratum{corpus: "tdg"}, mostSentences), d.candidates(stratum{corpus: "wikinews"}, mostSentences))
		found = slices.DeleteFunc(found, func(c draft) bool { return !headline.MatchString(c.Text.Title) })
		world = append(world, d.take(found[:min(len(found), worldNewsPerKind)], math.MaxInt)...)
	}
	random.Shuffle(len(world), func(i, j int) { world[i], world[j] = world[j], world[i] })
	if err := errors.Join(d.annotate(world), writeSheets(work, labels.WorldNews, world),
		writeSheets(work, labels.DevA, dev), writeSheets(work, labels.DevB, dev), writeSheets(work, labels.Dev, dev)); err != nil {
		return err
	}
	for _, s := range strata {
		chosen, err := d.choose(s)
		if err != nil {
			return err
		}
		train = append(train, chosen...)
	}
	random.Shuffle(len(train), func(i, j int) { train[i], train[j] = train[j], train[i] })
	return writeSheets(work, labels.Train, train)
}

var markdown = regexp.MustCompile(`\]\(|\*\*|(?m)^>|https?://|[|\[\]]`)

func titleKey(t labels.Text) string { return corpus.TextKey([]string{t.Title}) }

func (d drawing) candidates(s stratum, most int) (found []draft) {
	const mostBytesPerSentence = 250
	for _, text := range d.texts[s.corpus] {
		doc := text.Document()
		if s.headlines {
			doc.Text = text.Title
		}
		if d.taken[titleKey(text)] || len(s.sections) > 0 && !slices.Contains(s.sections, text.Section) || len(doc.Text) > most*mostBytesPerSentence ||
			!s.headlines && text.Body == text.Title || s.corpus == "reddit" && markdown.MatchString(doc.Text) {
			continue
		}
		if segment.Document(doc); len(doc.Sentences) > 0 && len(doc.Sentences) <= most {
			found = append(found, draft{text, doc.Sentences})
		}
	}
	return found
}

// first returns the drafts that make up so many sentences.
func first(drafts []draft, sentences int) []draft {
	count := 0
	for ; count < len(drafts) && sentences > 0; count++ {
		sentences -= len(drafts[count].Sentences)
	}
	return drafts[:count:count]
}

func (d drawing) take(drafts []draft, sentences int) (taken []draft) {
	for _, next := range drafts {
		if key := titleKey(next.Text); sentences > 0 && !d.taken[key] {
			d.taken[key], taken, sentences = true, append(taken, next), sentences-len(next.Sentences)
		}
	}
	return taken
}

// choose takes some documents at random, and the rest by their worth from a pool that is half rich in rare cues.
func (d drawing) choose(s stratum) ([]draft, error) {
	all := d.candidates(s, mostSentences)
	half := int(float64(s.train) * poolFactor / 2)
	plain := first(all, half)
	rest := all[len(plain):]
	slices.SortStableFunc(rest, func(a, b draft) int { return cmp.Compare(b.cues(), a.cues()) })
	pool := slices.Concat(plain, first(rest, half))
	if err := d.annotate(pool); err != nil {
		return nil, err
	}
	ranked := pool[len(first(pool, int(randomShare*float64(s.train)))):]
	slices.SortStableFunc(ranked, func(a, b draft) int { return cmp.Compare(b.worth(), a.worth()) })
	return d.take(pool, s.train), nil
}

func (d drawing) annotate(drafts []draft) error {
	if len(drafts) == 0 {
		return nil
	}
	docs := func(yield func(*document.Document, error) bool) {
		for _, next := range drafts {
			doc := next.Text.Document()
			if doc.Text = doc.Text[:next.end()]; !yield(doc, nil) {
				return
			}
		}
	}
	done := 0
	return d.pipeline.Analyse(context.Background(), docs, func(doc *document.Document) error {
		drafts[done].Sentences = doc.Sentences
		done++
		return nil
	})
}

func (d draft) cues() float64 {
	return float64(len(rareCues.FindAllString(d.Text.Body[:d.end()], -1))) / float64(len(d.Sentences))
}

// worth counts, for each sentence, the model's doubt, the hits of CausalGF where DA4JIE sees nothing, and rare cues.
func (d draft) worth() float64 {
	total := 0.0
	for _, s := range d.Sentences {
		for _, event := range s.Events {
			total += 2 * (1 - event.Confidence)
			for _, argument := range event.Arguments {
				total += 1 - argument.Confidence
			}
		}
		for _, r := range s.Relations {
			if r.Stage == document.CausalGF && len(s.Events) == 0 {
				total++
			}
		}
	}
	return total/float64(len(d.Sentences)) + 2*d.cues()
}
