package adapt

import (
	"context"
	"errors"
	"os"
	"time"

	"factmill/adapt/buffer"
	"factmill/config"
	"factmill/sinks/elastic"
)

// dropErased asks the indices, since `factmill delete` may have run anywhere, and leaves no record in Kafka.
func dropErased(ctx context.Context, b *buffer.Buffer, indices *elastic.Indices) error {
	versions := map[elastic.Name]time.Time{}
	for _, e := range b.Entries() {
		versions[elastic.Name{Topic: e.Topic, ID: e.ID}] = e.Version
	}
	erased, err := indices.Erased(ctx, versions)
	b.DropIf(func(e buffer.Entry) bool { return erased[elastic.Name{Topic: e.Topic, ID: e.ID}] })
	return err
}

// Forget takes erased documents out of the buffers on this host, which a stopped service would keep.
func Forget(ctx context.Context, cfg config.Config, indices *elastic.Indices) error {
	var faults []error
	dir, _ := cfg.AdaptDir() // A host with no such folder has no buffers.
	domains, _ := os.ReadDir(dir)
	for _, domain := range domains {
		path := buffer.Path(dir, domain.Name())
		if _, err := os.Stat(path); err != nil {
			continue
		}
		b, err := buffer.Load(path, buffer.Unlimited)
		if err == nil {
			err = errors.Join(dropErased(ctx, b, indices), b.Save(path))
		}
		faults = append(faults, err)
	}
	return errors.Join(faults...)
}
