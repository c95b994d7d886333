package bench

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"factmill/config"
	"factmill/stages"
)

// Report is what Run measured. Words are split at white space, and times are in seconds.
type Report struct {
	// The caller, who loaded the model, sets these.
	Model          string  `json:"model"`
	Device         string  `json:"device"`
	Precision      string  `json:"precision"`
	Threads        int     `json:"threads"`
	StartupSeconds float64 `json:"startup_seconds"`

	Workers     int `json:"workers"`
	BatchTokens int `json:"batch_tokens"`

	Documents          int     `json:"documents"`
	Sentences          int     `json:"sentences"`
	Words              int     `json:"words"`
	Seconds            float64 `json:"seconds"`
	CPUSeconds         float64 `json:"cpu_seconds"`
	WordsPerSecond     float64 `json:"words_per_second"`
	WordsPerCPUSecond  float64 `json:"words_per_cpu_second"`
	DocumentsPerSecond float64 `json:"documents_per_second"`

	// Loaded is the latency with the queue kept full, and Alone with one document at a time.
	Loaded          Latency `json:"latency_loaded"`
	Alone           Latency `json:"latency_alone"`
	PeakMemoryBytes int64   `json:"peak_memory_bytes"`

	Batches int `json:"batches"`
	// Padding is the share of the model's input that was padding.
	Padding float64     `json:"padding"`
	Stages  []StageTime `json:"stages"`
}

// Latency is the time from a document entering the stages to its result.
type Latency struct {
	Documents int     `json:"documents"`
	P50       float64 `json:"p50_seconds"`
	P99       float64 `json:"p99_seconds"`
}

// StageTime is a stage's wall time, summed over its workers, and the mean wait for it.
type StageTime struct {
	Name     string  `json:"name"`
	Compute  float64 `json:"compute_seconds"`
	MeanWait float64 `json:"mean_wait_seconds"`
}

func (r *Report) setRates(wall, cpu time.Duration) {
	r.Seconds, r.CPUSeconds = wall.Seconds(), max(cpu, time.Microsecond).Seconds()
	r.WordsPerSecond, r.WordsPerCPUSecond = float64(r.Words)/r.Seconds, float64(r.Words)/r.CPUSeconds
	r.DocumentsPerSecond = float64(r.Documents) / r.Seconds
}

func (r *Report) setStages(runner *stages.Runner, decoding, writing time.Duration) {
	stats := runner.Stats()
	r.Workers, r.BatchTokens = runner.Workers(), runner.Batch().Tokens
	r.Sentences, r.Batches = stats.Sentences, stats.Batches
	r.Padding = float64(stats.Padding) / float64(max(1, stats.Tokens+stats.Padding))
	for _, stage := range slices.Concat(
		[]stages.StageStats{{Name: "decode", Compute: decoding}}, stats.Stages, []stages.StageStats{{Name: "write", Compute: writing}},
	) {
		r.Stages = append(r.Stages, StageTime{stage.Name, stage.Compute.Seconds(), stage.MeanWait.Seconds()})
	}
}

// WriteText writes the report for a person.
func (r Report) WriteText(w io.Writer) error {
	var text strings.Builder
	row := func(label, format string, args ...any) {
		fmt.Fprintf(&text, "%-14s%s\n", label, fmt.Sprintf(format, args...))
	}
	whole := func(n float64) string { return humanize.Comma(int64(n + 0.5)) }
	latency := func(label string, l Latency, how string) {
		if l.Documents > 0 {
			row(label, "p50 %s ms, p99 %s ms %s", whole(1000*l.P50), whole(1000*l.P99), how)
		}
	}
	row("model", "%s on %s in %s, loaded in %.1f s; workers %d, threads each %d", r.Model, r.Device, r.Precision, r.StartupSeconds, r.Workers, r.Threads)
	row("input", "%s documents, %s sentences, %s words", whole(float64(r.Documents)), whole(float64(r.Sentences)), whole(float64(r.Words)))
	row("time", "%.2f s, with %.2f s of CPU", r.Seconds, r.CPUSeconds)
	row("throughput", "%s words/s, %.1f documents/s, %s words per CPU second", whole(r.WordsPerSecond), r.DocumentsPerSecond, whole(r.WordsPerCPUSecond))
	latency("latency", r.Loaded, "with the queue full")
	latency("", r.Alone, fmt.Sprintf("for the first %d documents, one at a time", r.Alone.Documents))
	row("peak memory", "%s", config.Size(r.PeakMemoryBytes))
	row("batches", "%d of up to %d tokens, %.1f%% padding", r.Batches, r.BatchTokens, 100*r.Padding)

	total := 0.0
	for _, stage := range r.Stages {
		total += stage.Compute
	}
	text.WriteString("\n")
	row("stage", "%9s %7s %12s", "compute", "share", "mean wait")
	for _, stage := range r.Stages {
		row(stage.Name, "%7.2f s %6.1f%% %9.1f ms", stage.Compute, 100*stage.Compute/total, 1000*stage.MeanWait)
	}
	_, err := io.WriteString(w, text.String())
	return err
}
