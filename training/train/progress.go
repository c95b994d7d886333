package train

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"time"
)

const reportEvery = 30 * time.Second

// progress prints whole lines, since a run is long and its output usually goes to a log.
type progress struct {
	out                io.Writer
	name               string
	first, step, steps int
	started, reported  time.Time
	losses             map[string][]float64
}

func newProgress(out io.Writer, name string, step, steps int) *progress {
	return &progress{out, name, step, step, steps, time.Now(), time.Time{}, map[string][]float64{}}
}

func (p *progress) add(task string, loss float64) {
	p.step++
	p.losses[task] = append(p.losses[task], loss)
	if time.Since(p.reported) < reportEvery && p.step < p.steps {
		return
	}
	line := fmt.Sprintf("%s, step %d of %d", p.name, p.step, p.steps)
	for _, task := range slices.Sorted(maps.Keys(p.losses)) {
		mean := 0.0
		for _, loss := range p.losses[task] {
			mean += loss / float64(len(p.losses[task]))
		}
		line += fmt.Sprintf(", %s loss %.3g", task, mean)
	}
	left := time.Since(p.started) / time.Duration(p.step-p.first) * time.Duration(p.steps-p.step)
	fmt.Fprintf(p.out, "%s, %s left\n", line, left.Round(time.Second))
	p.reported = time.Now()
	clear(p.losses)
}
