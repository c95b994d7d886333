package tune

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"factmill/config"
)

// server is made up: a request costs 20 ms and each document 1 ms more, and a request holds 25 documents to the MiB.
func server(_ context.Context, bulk config.Bulk, pace float64) (BulkTrial, error) {
	if pace > 0 {
		return BulkTrial{bulk, pace, bulk.Wait + 70*time.Millisecond}, nil
	}
	requests := 1 + (bulk.Documents-1)/(25*int(bulk.Size/config.MiB))
	took := time.Duration(20*requests+bulk.Documents) * time.Millisecond
	return BulkTrial{bulk, 500 * float64(bulk.Documents) / took.Seconds(), took}, nil
}

func TestTheBulkSweepTakesTheFastestAndTheLongestWaitThatFit(t *testing.T) {
	for latency, want := range map[time.Duration]config.Bulk{
		100 * time.Millisecond: {Documents: 50, Size: 4 * config.MiB, Wait: 20 * time.Millisecond},
		time.Second:            {Documents: 500, Size: 16 * config.MiB, Wait: 500 * time.Millisecond},
		time.Millisecond:       {Documents: 10, Size: config.MiB},
	} {
		sweep := BulkSweep{Latency: latency, Pace: 5000, Measure: server}
		choice, _ := sweep.Run(t.Context())
		report, path := sweep.Report(choice), filepath.Join(t.TempDir(), "tuned.yaml")
		if err := os.WriteFile(path, []byte(report), 0o600); err != nil {
			t.Fatal(err)
		}
		if got, err := config.Load(path); err != nil || got.Search.Bulk != want || strings.Contains(report, "No bulk setting") != (latency == time.Millisecond) {
			t.Errorf("within %v, want %+v, and got %v from\n%s", latency, want, err, report)
		}
	}
}

func TestTheBulkSweepStopsAtAnError(t *testing.T) {
	refused, calls := errors.New("refused"), 0
	_, err := BulkSweep{Latency: time.Second, Measure: func(context.Context, config.Bulk, float64) (BulkTrial, error) {
		calls++
		return BulkTrial{}, refused
	}}.Run(t.Context())
	if !errors.Is(err, refused) || calls != 1 {
		t.Errorf("got %v after %d trials", err, calls)
	}
}
