package tune

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"
)

func (t Trial) String() string {
	return fmt.Sprintf("workers %d, threads %d, tokens %5d, queue %6s, wait %4s: %6.0f words/s, p99 %s",
		t.Workers, t.Threads, t.Tokens, t.QueueBytes, t.MaxWait, t.WordsPerSecond, t.P99.Round(time.Millisecond))
}

// Report is YAML for the first trial. The plot and the figures are its comments, so the whole can be saved as a config.
func Report(trials []Trial, latency time.Duration) string {
	best := trials[0]
	lines := append(plot(trials, latency), "",
		fmt.Sprintf("These settings gave %.0f words a second, with a p99 of %s at full load.", best.WordsPerSecond, best.P99.Round(time.Millisecond)))
	if best.P99 > latency {
		lines = append(lines, fmt.Sprintf("No setting met %s, and these came nearest. The longest documents need more time than that:", latency),
			"add cores, switch off relation types, or allow more latency.")
	}
	var text strings.Builder
	for _, line := range lines {
		fmt.Fprintln(&text, strings.TrimRight("# "+line, " "))
	}
	batch := best.batch()
	fmt.Fprintf(&text, "model:\n  workers: %d\n  threads: %d\nbatch:\n  tokens: %d\n  sentences: %d\n  max_wait: %s\n  queue_bytes: %s\n",
		best.Workers, best.Threads, batch.Tokens, batch.Sentences, batch.MaxWait, yamlSize(batch.QueueBytes))
	return text.String()
}

const plotWidth, plotHeight = 60, 12

// plot draws throughput from zero upwards, against latency on a logarithmic axis.
func plot(trials []Trial, latency time.Duration) []string {
	quickest, slowest, most := latency, latency, 1.0
	for _, t := range trials {
		quickest, slowest, most = min(quickest, max(t.P99, time.Microsecond)), max(slowest, t.P99), max(most, t.WordsPerSecond)
	}
	column := func(d time.Duration) int {
		return int(math.Round(plotWidth * math.Log(float64(max(d, quickest))/float64(quickest)) / max(math.Log(float64(slowest)/float64(quickest)), 1e-9)))
	}
	rows := make([][]byte, plotHeight+1)
	for i := range rows {
		rows[i] = slices.Repeat([]byte{' '}, plotWidth+1)
		rows[i][column(latency)] = ':'
	}
	for i, t := range slices.Backward(trials) {
		rows[int(math.Round(plotHeight*(1-t.WordsPerSecond/most)))][column(t.P99)] = "*o"[min(i, 1)]
	}
	lines := []string{" words/s"}
	for i, row := range rows {
		label := ""
		if i%4 == 0 {
			label = fmt.Sprintf("%.0f", most*float64(plotHeight-i)/plotHeight)
		}
		lines = append(lines, fmt.Sprintf("%8s |%s", label, row))
	}
	return append(lines, fmt.Sprintf("%8s +%s", "", strings.Repeat("-", plotWidth+1)),
		fmt.Sprintf("%10s%-8s%-*s%8s", "", quickest.Round(time.Millisecond), plotWidth-15, "p99 (* chosen, o tried, : your limit)", slowest.Round(time.Millisecond)))
}
