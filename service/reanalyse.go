package service

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"factmill/document"
	"factmill/internal/channels"
	"factmill/sinks"
	"factmill/sinks/elastic"
	"factmill/stages"
)

// Reanalysis is the job that reads the stored documents instead of the topics.
type Reanalysis struct {
	// Restart ignores how far an earlier run got.
	Restart bool
	// Progress, unless it is nil, is called at the start, about once a second, and at the end.
	Progress func(done, total int)
}

const markInterval = time.Second

// passName is shared by the runs that would give the same facts, and so may resume each other.
func passName(model Model) string {
	return document.Hash(model.Version(), fmt.Sprint(model.Schema()))
}

// reanalyse sends the stored documents through the runner and the sinks.
func (s *Service) reanalyse(ctx context.Context) error {
	archive, err := s.indices.Archive(ctx, s.passName, s.job.Reanalysis.Restart)
	if err != nil {
		return err
	}
	p := &pass{archive: archive, report: s.job.Reanalysis.Progress, done: archive.Done}
	if err := p.mark(ctx); err != nil {
		return err
	}

	steps, working := errgroup.WithContext(ctx)
	loaded, writes, ended := make(chan stages.Item[*passEntry]), make(chan sinks.Item), make(chan struct{})
	steps.Go(func() error {
		defer close(loaded)
		return archive.Each(working, func(doc *document.Document) {
			channels.Send(working, loaded, stages.Item[*passEntry]{Document: doc, Ack: p.begin(doc.Stored.Row)})
		})
	})
	steps.Go(func() error {
		defer close(writes)
		for item := range stages.Run(working, s.runner, loaded) {
			finish := func(err error) {
				s.countReanalysed(item.Document, err)
				p.finish(item.Ack)
			}
			if item.Err != nil {
				finish(item.Err)
				continue
			}
			channels.Send(working, writes, sinks.Item{Document: item.Document, Ack: finish})
		}
		return s.runner.Err()
	})
	steps.Go(func() error {
		defer close(ended)
		return s.sink.Run(working, writes)
	})
	steps.Go(func() error {
		for {
			select {
			case <-ended:
				return nil
			case <-time.After(markInterval):
				if err := p.mark(working); err != nil {
					return err
				}
			}
		}
	})
	err = cmp.Or(steps.Wait(), ctx.Err())

	last, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
	defer cancel()
	if err = cmp.Or(err, p.mark(last)); err != nil {
		return err
	}
	return archive.Finish(ctx)
}

func (s *Service) countReanalysed(doc *document.Document, err error) {
	outcome := Indexed
	if err != nil {
		outcome = Failed
		slog.Warn("a stored document failed", "topic", doc.Topic, "document", doc.Stored.Row, "cause", err)
	}
	s.tally.add(doc.Topic, outcome)
}

// pass keeps the bookmark behind every unfinished document, since those may pass each other.
type pass struct {
	archive *elastic.Archive
	report  func(done, total int)

	mu      sync.Mutex
	waiting []*passEntry
	done    int
	last    string
}

type passEntry struct {
	row      string
	finished bool
}

func (p *pass) begin(row string) *passEntry {
	p.mu.Lock()
	defer p.mu.Unlock()
	entry := &passEntry{row: row}
	p.waiting = append(p.waiting, entry)
	return entry
}

func (p *pass) finish(entry *passEntry) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for entry.finished = true; len(p.waiting) > 0 && p.waiting[0].finished; p.done++ {
		p.last, p.waiting = p.waiting[0].row, p.waiting[1:]
	}
}

func (p *pass) mark(ctx context.Context) error {
	p.mu.Lock()
	done, last := p.done, p.last
	p.mu.Unlock()
	if p.report != nil {
		p.report(done, max(done, p.archive.Total))
	}
	if last == "" {
		return nil
	}
	return p.archive.Mark(ctx, last)
}
