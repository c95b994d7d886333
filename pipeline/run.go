package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"log/slog"

	"factmill/document"
	"factmill/stages"
)

// ErrIncomplete means that some records failed and all the others were handled.
var ErrIncomplete = errors.New("the log gives the place and cause of each")

// Result is an analysed document and the time at which it entered the stages.
type Result = stages.Item[struct{}]

// Run is Analyse on a runner of the caller's.
func Run(ctx context.Context, runner *stages.Runner, docs iter.Seq2[*document.Document, error], use func(Result) error) error {
	items := func(yield func(Result) bool) {
		for doc, err := range docs {
			if !yield(Result{Document: doc, Err: err}) {
				return
			}
		}
	}
	records, failed := 0, 0
	for done := range stages.Each(ctx, runner, items) {
		if records++; done.Err == nil {
			if err := use(done); err != nil {
				return err
			}
			continue
		}
		if failed++; done.Document != nil {
			done.Err = fmt.Errorf("%s: %w", cmp.Or(done.Document.Origin, done.Document.ID), done.Err)
		}
		slog.Error("skipped", "cause", done.Err)
	}
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case runner.Err() != nil:
		return runner.Err()
	case failed > 0:
		return fmt.Errorf("%d of %d records could not be used: %w", failed, records, ErrIncomplete)
	case records == 0:
		slog.Warn("the input holds no records")
	}
	return nil
}
