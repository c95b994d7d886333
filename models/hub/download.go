package hub

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/cenkalti/backoff/v4"
	"github.com/google/renameio/v2"
	"github.com/schollz/progressbar/v3"
)

const (
	retries = 3
	// patience is how long a download may go without a byte. Its whole length has no limit.
	patience = 5 * time.Minute
)

// download stores a file only once it is whole and has the wanted hash, if one is given.
func download(url, path, want string) (string, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return "", err
	}
	return backoff.RetryWithData(func() (string, error) { return downloadOnce(url, path, want) },
		backoff.WithMaxRetries(backoff.NewExponentialBackOff(backoff.WithMaxElapsedTime(0)), retries))
}

func downloadOnce(url, path, want string) (string, error) {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	stalled := watchdog{time.AfterFunc(patience, cancel)}
	defer stalled.Stop()

	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return "", backoff.Permanent(err)
	}
	reply, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", err
	}
	defer reply.Body.Close()
	if reply.StatusCode != http.StatusOK {
		err := fmt.Errorf("%s answered %s", url, reply.Status)
		if reply.StatusCode < http.StatusInternalServerError && reply.StatusCode != http.StatusTooManyRequests {
			return "", backoff.Permanent(err)
		}
		return "", err
	}
	file, err := renameio.NewPendingFile(path, renameio.WithPermissions(0o644))
	if err != nil {
		return "", backoff.Permanent(err)
	}
	defer func() { _ = file.Cleanup() }()
	bar := progressbar.DefaultBytes(reply.ContentLength, "downloading "+filepath.Base(path))
	got, err := copyHashed(io.MultiWriter(file, bar, stalled), reply.Body)
	if err != nil {
		return "", err
	}
	if want != "" && got != want {
		return "", backoff.Permanent(fmt.Errorf("%s has SHA-256 %s, and the model was trained with %s", url, got, want))
	}
	return got, file.CloseAtomicallyReplace()
}

// watchdog is a timer that each write puts off.
type watchdog struct{ *time.Timer }

func (w watchdog) Write(data []byte) (int, error) {
	w.Reset(patience)
	return len(data), nil
}
