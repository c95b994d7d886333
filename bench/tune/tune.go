// Package tune looks for the settings that give the most throughput within a latency.
package tune

import (
	"cmp"
	"context"
	"slices"
	"time"

	"factmill/config"
)

// Settings are what a sweep varies.
type Settings struct {
	Workers, Threads int
	Tokens           int
	QueueBytes       config.Size
	MaxWait          time.Duration
}

// Apply returns a config with the settings.
func (s Settings) Apply(cfg config.Config) config.Config {
	cfg.Model.Workers, cfg.Model.Threads = s.Workers, s.Threads
	reuse := cfg.Batch.Reuse
	cfg.Batch = s.batch()
	cfg.Batch.Reuse = reuse
	return cfg
}

// batch allows so many sentences that only the tokens bound a batch.
func (s Settings) batch() config.Batch {
	return config.Batch{Tokens: s.Tokens, Sentences: s.Tokens / 8, QueueBytes: s.QueueBytes, MaxWait: s.MaxWait}
}

// Trial is a measurement at full load.
type Trial struct {
	Settings
	WordsPerSecond float64
	P99            time.Duration
}

// The dimensions of a grid, in the order that a search takes them: the queue decides latency.
const (
	queue = iota
	tokens
	layout
	wait
	dimensions
)

type point [dimensions]int

// Grid is the values to try.
type Grid struct {
	// layouts are workers and threads, and queues are bytes per core or, on a GPU, per worker.
	layouts [][2]int
	tokens  []int
	queues  []config.Size
	waits   []time.Duration
	start   point
}

// NewGrid suits a device with so many cores.
func NewGrid(gpu bool, cores int, latency time.Duration) Grid {
	g := Grid{waits: []time.Duration{0, min(latency/25, time.Second).Truncate(time.Millisecond)}}
	if gpu {
		g.layouts, g.tokens = [][2]int{{2, 1}, {4, 1}, {8, 1}}, []int{2048, 4096, 8192, 16384, 32768}
		g.queues, g.start = []config.Size{32 * config.KiB, 128 * config.KiB, 512 * config.KiB, 2 * config.MiB}, point{tokens: 2, layout: 1}
		return g
	}
	for threads := 1; threads <= min(cores, 4); threads *= 2 {
		g.layouts = append(g.layouts, [2]int{cores / threads, threads})
	}
	g.tokens, g.queues = []int{256, 512, 1024, 2048}, []config.Size{config.KiB, 2 * config.KiB, 4 * config.KiB, 8 * config.KiB, 32 * config.KiB}
	g.start = point{tokens: 1}
	return g
}

func (g Grid) sizes() point {
	return point{queue: len(g.queues), tokens: len(g.tokens), layout: len(g.layouts), wait: len(g.waits)}
}

func (g Grid) at(p point) Settings {
	workers, threads := g.layouts[p[layout]][0], g.layouts[p[layout]][1]
	return Settings{workers, threads, g.tokens[p[tokens]], g.queues[p[queue]] * config.Size(workers*threads), g.waits[p[wait]]}
}

// Start is where a search begins.
func (g Grid) Start() Settings { return g.at(g.start) }

// Sweep measures settings of a grid.
type Sweep struct {
	Grid
	// Latency is the most that a document may take, at p99.
	Latency time.Duration
	// Full tries every combination, in place of one dimension at a time.
	Full    bool
	Measure func(context.Context, Settings) (Trial, error)
}

// MostTrials bounds the calls of Measure.
func (s Sweep) MostTrials() int {
	sum, product := 1+len(s.queues)-1, 1
	for _, size := range s.sizes() {
		sum, product = sum+size-1, product*size
	}
	if s.Full {
		return product
	}
	return sum
}

// Run returns the trials, the best one first.
func (s Sweep) Run(ctx context.Context) ([]Trial, error) {
	measured := map[point]Trial{}
	var tried []point
	try := func(points []point) (err error) {
		for _, p := range points {
			if _, done := measured[p]; !done && err == nil {
				measured[p], err = s.Measure(ctx, s.at(p))
				tried = append(tried, p)
			}
		}
		slices.SortStableFunc(tried, func(a, b point) int { return s.compare(measured[a], measured[b]) })
		return err
	}
	from := []point{s.start}
	// The queue comes again at the end, since the other settings change what it may be.
	for _, dimension := range []int{queue, tokens, layout, wait, queue} {
		var line []point
		for _, p := range from {
			for p[dimension] = 0; p[dimension] < s.sizes()[dimension]; p[dimension]++ {
				line = append(line, p)
			}
		}
		if err := try(line); err != nil {
			return nil, err
		}
		if from = slices.Clone(tried); !s.Full {
			from = from[:1]
		}
	}
	trials := make([]Trial, len(tried))
	for i, p := range tried {
		trials[i] = measured[p]
	}
	return trials, nil
}

// compare puts the faster of two trials within the latency first, and otherwise the one that waits less.
func (s Sweep) compare(a, b Trial) int {
	return cmp.Or(cmp.Compare(max(a.P99, s.Latency), max(b.P99, s.Latency)), cmp.Compare(b.WordsPerSecond, a.WordsPerSecond))
}
