package adapt

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"time"

	"factmill/adapt/buffer"
	"factmill/config"
	"factmill/document"
	"factmill/internal/channels"
	"factmill/sinks/elastic"
)

const (
	// Every editsEvery-th sweep also looks for edits, which takes a row for each document of the buffer.
	editsEvery = 10
	// unindexedFor is how long a document may be in a buffer and not in the index, where alone an erasure could find it.
	unindexedFor = time.Hour
)

func nameOf(e buffer.Entry) elastic.Name { return elastic.Name{Topic: e.Topic, ID: e.ID} }

func copyOf(e buffer.Entry) elastic.Copy {
	return elastic.Copy{Version: e.Version, Checksum: e.Checksum}
}

func copiesIn(b *buffer.Buffer) map[elastic.Name]elastic.Copy {
	copies := map[elastic.Name]elastic.Copy{}
	for _, e := range b.Entries() {
		copies[nameOf(e)] = copyOf(e)
	}
	return copies
}

// dropErased asks the indices, since `factmill delete` may have run anywhere, and the trainer may have skipped a deletion.
func dropErased(ctx context.Context, b *buffer.Buffer, indices *elastic.Indices) error {
	erased, err := indices.Erased(ctx, copiesIn(b))
	b.DropIf(func(e buffer.Entry) bool { return erased[nameOf(e)] })
	return err
}

// dropEdited takes out the versions that the indices have replaced, or do not have.
func dropEdited(ctx context.Context, b *buffer.Buffer, indices *elastic.Indices) error {
	asked := copiesIn(b)
	edited, err := indices.Edited(ctx, asked)
	if err != nil {
		return err
	}
	b.DropIf(func(e buffer.Entry) bool {
		replaced, indexed := edited[nameOf(e)]
		// The edit itself may have come in meanwhile.
		return asked[nameOf(e)] == copyOf(e) && (replaced || !indexed && time.Since(e.Added) > unindexedFor)
	})
	return nil
}

// sweep drops what was erased or is now on the skip list, and if asked what was edited.
func (h Host) sweep(ctx context.Context, b *buffer.Buffer, edits bool) error {
	b.DropIf(func(e buffer.Entry) bool { return h.Skips(&document.Document{Author: e.Author, Site: e.Site}) })
	if err := dropErased(ctx, b, h.Indices); err != nil || !edits {
		return err
	}
	return dropEdited(ctx, b, h.Indices)
}

// sweepFiles applies sweep to the buffer files in dir that have not been saved for so long.
func sweepFiles(dir string, idle time.Duration, sweep func(*buffer.Buffer) error) (faults error) {
	domains, _ := os.ReadDir(dir)
	for _, domain := range domains {
		path := buffer.Path(dir, domain.Name())
		if info, err := os.Stat(path); err != nil || idle > 0 && time.Since(info.ModTime()) < idle {
			continue
		}
		b, err := buffer.Load(path, buffer.Unlimited)
		if err == nil {
			before := b.Count(time.Time{})
			if err = sweep(b); b.Count(time.Time{}) < before {
				err = errors.Join(err, b.Save(path))
			}
		}
		faults = errors.Join(faults, err)
	}
	return faults
}

// sweepIdle looks after the buffers that no trainer saves, such as those of this replica's last term, until ctx ends.
func (o *Online) sweepIdle(ctx context.Context, host Host) {
	for turn := 0; channels.Sleep(ctx, o.tidyEvery) == nil; turn++ {
		thorough := turn%editsEvery == 0
		err := sweepFiles(o.dir, 2*o.tidyEvery, func(b *buffer.Buffer) error { return host.sweep(ctx, b, thorough) })
		if err != nil && thorough && ctx.Err() == nil {
			slog.Warn("cannot check an idle buffer for erased documents", "cause", err)
		}
	}
}

// Forget takes erased documents out of the buffers on this host, which a stopped service would keep.
func Forget(ctx context.Context, cfg config.Config, indices *elastic.Indices) error {
	dir, _ := cfg.AdaptDir() // A host with no such folder has no buffers.
	return sweepFiles(dir, 0, func(b *buffer.Buffer) error { return dropErased(ctx, b, indices) })
}
