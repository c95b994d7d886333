package tune

import (
	"context"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"factmill/config"
)

// machine is a made-up host: each setting has its own effect on speed, and the queue decides the wait.
func machine(random *rand.Rand) func(context.Context, Settings) (Trial, error) {
	perBatch, perThread := 20+100*random.Float64(), 0.7+0.3*random.Float64()
	return func(_ context.Context, s Settings) (Trial, error) {
		queued := float64(s.QueueBytes) / 5
		fill := min(float64(s.Tokens), queued/float64(s.Workers))
		rate := 3000 * float64(s.Workers*s.Threads) * fill / (fill + perBatch) * (perThread + (1-perThread)/float64(s.Threads))
		return Trial{s, rate, s.MaxWait + time.Duration((queued+500)/rate*float64(time.Second))}, nil
	}
}

func TestTheSearchComesNearTheFullSweepInFewTrials(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 100 {
		latency := time.Duration(50+random.IntN(3000)) * time.Millisecond
		sweep := Sweep{Grid: NewGrid(false, 1+random.IntN(16), latency), Latency: latency, Measure: machine(random)}
		quick, _ := sweep.Run(t.Context())
		most := sweep.MostTrials()
		sweep.Full = true
		full, _ := sweep.Run(t.Context())
		if len(quick) > most || len(full) != sweep.MostTrials() || 2*most > len(full) {
			t.Fatalf("%d of at most %d trials, and %d of %d", len(quick), most, len(full), sweep.MostTrials())
		}
		if full[0].P99 <= latency && (quick[0].P99 > latency || quick[0].WordsPerSecond < 0.9*full[0].WordsPerSecond) {
			t.Errorf("within %v, chose\n%v, and the best is\n%v", latency, quick[0], full[0])
		}
	}
}

func TestTheReportIsAConfigAndSaysWhenNothingFits(t *testing.T) {
	for latency, met := range map[time.Duration]bool{time.Second: true, time.Millisecond: false} {
		trials, _ := Sweep{Grid: NewGrid(false, 2, latency), Latency: latency, Measure: machine(rand.New(rand.NewPCG(3, 4)))}.Run(t.Context())
		report, path := Report(trials, latency), filepath.Join(t.TempDir(), "tuned.yaml")
		if err := os.WriteFile(path, []byte(report), 0o600); err != nil {
			t.Fatal(err)
		}
		got, err := config.Load(path)
		if want := trials[0].Apply(config.Default()); err != nil || got.Batch != want.Batch || got.Model.Workers != want.Model.Workers || got.Model.Threads != want.Model.Threads {
			t.Errorf("%v from\n%s", err, report)
		}
		if strings.Contains(report, "No setting met") == met || strings.Count(report, "*") != 2 {
			t.Errorf("within %v:\n%s", latency, report)
		}
	}
}
