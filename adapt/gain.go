package adapt

import (
	"math"
	"slices"

	"factmill/adapt/versions"
	"factmill/models/da4jie"
	"factmill/models/joint"
	"factmill/models/labelled"
	"factmill/models/weights"
	"factmill/training/score"
)

// folds is the number of parts for the jackknife. Each is a run of sentences, so most documents lie within one.
const folds = 20

// gainOf scores two models' raw analyses of the same sentences.
func gainOf(gold []labelled.Example, before, after []joint.Analysis, confidence weights.Confidence) versions.Gain {
	f1Without := func(raw []joint.Analysis, first, end int) float64 {
		return score.Count(slices.Concat(gold[:first], gold[end:]), slices.Concat(raw[:first], raw[end:]), confidence).MeanF1()
	}
	gain := versions.Gain{Before: f1Without(before, 0, 0), After: f1Without(after, 0, 0), Sentences: len(gold)}
	parts := min(folds, len(gold))
	for part := range parts {
		first, end := part*len(gold)/parts, (part+1)*len(gold)/parts
		shift := f1Without(after, first, end) - f1Without(before, first, end) - gain.Points()
		gain.Error += shift * shift * float64(parts-1) / float64(parts)
	}
	gain.Error = math.Sqrt(gain.Error)
	return gain
}

const (
	keptChanges = 12
	// changeWords keeps a sentence to a line or two of a terminal.
	changeWords = 40
)

// changesIn returns the first sentences whose entities or triggers differ, for better or worse, and one of each document at most.
func changesIn(text []labelled.Example, before, after []da4jie.Facts) (changes []versions.Change) {
	for i, example := range text {
		old, now := spansOf(before[i]), spansOf(after[i])
		change := versions.Change{
			Document: example.Document, Sentence: versions.SentenceHash(example.Words), Words: example.Words,
			Lost: missingFrom(now, old), Found: missingFrom(old, now),
		}
		repeats := slices.ContainsFunc(changes, func(c versions.Change) bool { return c.Document == change.Document })
		if len(change.Lost)+len(change.Found) > 0 && !repeats && len(example.Words) <= changeWords && len(changes) < keptChanges {
			changes = append(changes, change)
		}
	}
	return changes
}

func spansOf(facts da4jie.Facts) (spans []versions.Span) {
	for _, mention := range facts.Mentions {
		spans = append(spans, versions.Span{First: mention.First, End: mention.End, Type: mention.Type})
	}
	for _, event := range facts.Events {
		spans = append(spans, versions.Span{First: event.Trigger.First, End: event.Trigger.End, Type: event.Type})
	}
	return spans
}

// missingFrom returns the spans that list lacks.
func missingFrom(list, spans []versions.Span) []versions.Span {
	return slices.DeleteFunc(slices.Clone(spans), func(span versions.Span) bool { return slices.Contains(list, span) })
}
