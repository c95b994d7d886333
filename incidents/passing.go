package incidents

import (
	"cmp"
	"time"
)

// staleAfter is the age at which an incident is background to the document that first mentions it.
const staleAfter = 8 * 24 * time.Hour

// IsDefinite reports whether some document is about the incident, or it has a day and either a toll or two stories.
func (i *Incident) IsDefinite() bool {
	toll := *cmp.Or(i.Killed, new(0)) + *cmp.Or(i.Injured, new(0))
	return i.Main || len(i.Date) == len(time.DateOnly) && (toll > 0 || i.Stories > 1)
}

// IsPassing reports whether it is background: no document is about it, and it is old, undated or barely described.
func (i *Incident) IsPassing() bool {
	start, _ := i.Period()
	return !i.Main && (!i.IsDefinite() || i.FirstReported.IsZero() || i.FirstReported.Sub(start) >= staleAfter)
}
