package spot

import "slices"

// maxFolds bounds the work of a check. A type with more sentences leaves out several at a time.
const maxFolds = 20

// Check is the confidence that a type gives one of its own sentences while that one is left out.
type Check struct {
	Example    string
	Counter    bool
	Confidence float64
	// Vetoed marks an example that is more like a counterexample than like the other examples.
	Vetoed bool
	// Missed lists the marked roles that the other examples do not lead to.
	Missed []string
}

// LeaveOneOut checks each example and counterexample. A single example cannot be checked.
func (t *Type) LeaveOneOut() ([]Check, error) {
	var examples, counters []Check
	if len(t.lessons) > 1 {
		examples = make([]Check, len(t.lessons))
	}
	for fold := range min(len(examples), maxFolds) {
		rest := *t
		rest.lessons = slices.DeleteFunc(slices.Clone(t.lessons), func(l *lesson) bool { return l.index%maxFolds == fold })
		rest.summarise()
		for i := fold; i < len(examples); i += maxFolds {
			l := t.lessons[i]
			verdict := rest.judge(l.use)
			found, _, err := rest.arguments(l.use, verdict.Trigger)
			if err != nil {
				return nil, err
			}
			examples[i] = Check{Example: string(t.Examples[i]), Confidence: verdict.Confidence, Vetoed: verdict.Vetoed}
			for _, f := range l.fillers {
				if !slices.ContainsFunc(found, func(a Argument) bool { return a.Role == f.role && a.Overlaps(oneWord(f.at)) }) {
					examples[i].Missed = append(examples[i].Missed, f.role)
				}
			}
		}
	}
	for i, counter := range t.Counterexamples {
		rest, check := *t, Check{Example: string(counter), Counter: true}
		rest.counters = slices.DeleteFunc(slices.Clone(t.counters), func(l *lesson) bool { return l.index == i })
		for _, l := range t.counters {
			if l.index == i {
				check.Confidence = max(check.Confidence, rest.judge(l.use).Confidence)
			}
		}
		counters = append(counters, check)
	}
	return append(examples, counters...), nil
}
