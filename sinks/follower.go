package sinks

import (
	"context"
	"time"

	"factmill/document"
	"factmill/incidents"
)

// Change is what the live index has made of one document.
type Change struct {
	// Identity is that of the document's first version. Its edits and its deletion have the same.
	Identity string
	// Document is the version that the index took, or nil if the document is gone.
	Document *document.Document
	// Rejected is set by a follower that can never take this version. It belongs in the dead letters.
	Rejected error
}

// Follower is an output that mirrors the index, which alone can tell a stale
// version from a new one, and which documents a tombstone deletes. A record is
// acknowledged only after its followers have its changes. If another writer has
// changed a document meanwhile, the follower is then given the newer state.
type Follower interface {
	// Follow stores changes in order, and tries without limit until ctx ends. Any
	// change may reach it more than once. It is safe for concurrent use.
	Follow(ctx context.Context, changes []*Change) error
}

// IncidentChange is what the live index has made of one incident.
type IncidentChange struct {
	ID string
	// Incident is nil if the id is gone: it has no report left, or was absorbed.
	Incident *incidents.Incident
	// Absorbed are the ids that have just become part of it.
	Absorbed []string
	// News is when the latest record behind the change was sent. It is zero for a backfill, a reanalysis or a promotion.
	News time.Time
	// Repeat marks a state that is told only so that no copy stays behind. Whoever made it tells of it too.
	Repeat bool
	// Postponed marks a change that comes again because the follower postponed it.
	Postponed bool
}

// IncidentFollower is Follower for incidents. Merging waits for it, and documents do not.
type IncidentFollower interface {
	// FollowIncidents stores changes. Any may reach it more than once, and all come again after an error.
	// Those that it postpones come again some seconds later, and merging goes on meanwhile.
	FollowIncidents(ctx context.Context, changes []IncidentChange) (postponed []IncidentChange, err error)
}
