package adapt

import (
	"errors"
	"fmt"
	"time"

	"factmill/adapt/buffer"
	"factmill/config"
	"factmill/ingest/files"
	"factmill/models/labelled"
)

// leastFromFiles is the fewest sentences that leave the gates something to judge by.
const leastFromFiles = 50

// FromFiles prepares a round on the text in files, and counts its target sentences. source may name no files.
func FromFiles(settings config.Adapt, target, source files.Source) (attempt Attempt, sentences int, err error) {
	unknown, err := readFiles(settings, target)
	if err != nil {
		return attempt, 0, err
	}
	if sentences = unknown.Count(time.Time{}); sentences < leastFromFiles {
		return attempt, 0, fmt.Errorf("the input has %d distinct English sentences outside quotes, and adapting needs %d; a few thousand work well", sentences, leastFromFiles)
	}
	known, err := readFiles(settings, source)
	return Attempt{Method: settings.Method, Target: unknown.Entries(), Source: known.Entries()}, sentences, err
}

// Sentences returns a sample of the sentences in files.
func Sentences(settings config.Adapt, source files.Source) (examples []labelled.Example, err error) {
	b, err := readFiles(settings, source)
	for _, entry := range b.Entries() {
		examples = append(examples, entry.Examples()...)
	}
	if err == nil && len(source.Paths) > 0 && len(examples) == 0 {
		err = errors.New("--target has no English sentences")
	}
	return examples, err
}

// readFiles reads files into a buffer. The user chose them, so no author or site is held back.
func readFiles(settings config.Adapt, source files.Source) (*buffer.Buffer, error) {
	limits := buffer.Unlimited
	limits.Sentences = settings.Buffer.Sentences
	b := buffer.New(limits)
	return b, source.Each(b.Offer)
}
