package offline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"log/slog"

	"factmill/document"
	"factmill/ingest/files"
	"factmill/stages"
)

// ErrIncomplete means that some records failed and all the others were handled.
var ErrIncomplete = errors.New("the log gives the place and cause of each")

// Extract analyses a source, and passes each document to write in input order,
// as soon as it is done. A record that cannot be used is logged with its file
// and line, the rest go on, and the result is then ErrIncomplete. An error from
// write ends the run.
func Extract(ctx context.Context, runner *stages.Runner, source Source, write func(*document.Document) error) error {
	return analyse(ctx, runner, source, source.entries, func(done item) error { return write(done.Document) })
}

func analyse(ctx context.Context, runner *stages.Runner, source Source, entries iter.Seq2[files.Entry, error], use func(item) error) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	in := make(chan item)
	// Nothing waits for this goroutine, because a read of standard input cannot be interrupted.
	go func() {
		defer close(in)
		for entry, err := range entries {
			select {
			case in <- source.item(entry, err):
			case <-ctx.Done():
				return
			}
		}
	}()

	var fatal error
	records, failed := 0, 0
	for done := range stages.Run(ctx, runner, in) {
		records++
		switch {
		case ctx.Err() != nil:
		case done.Err != nil:
			failed++
			if !done.Ack.unread {
				done.Err = fmt.Errorf("%s: %w", done.Ack.position, done.Err)
			}
			slog.Error("skipped", "cause", done.Err)
		default:
			if fatal = use(done); fatal != nil {
				stop()
			}
		}
	}
	switch {
	case ctx.Err() != nil:
		return cmp.Or(fatal, ctx.Err())
	case failed > 0:
		return fmt.Errorf("%d of %d records could not be used: %w", failed, records, ErrIncomplete)
	case records == 0:
		slog.Warn("the input holds no records")
	}
	return nil
}
