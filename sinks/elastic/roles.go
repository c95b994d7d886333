package elastic

import (
	"context"
	"maps"

	"factmill/sinks"
)

// learnRoles makes fields of the roles that the model's schema lacks. Event types from
// examples bring those, also while the service runs. The next write adds them to the index.
func (s *Sink) learnRoles(batch []sinks.Item) {
	for _, item := range batch {
		for _, sentence := range item.Document.Sentences {
			for _, event := range sentence.Events {
				for _, argument := range event.Arguments {
					if _, known := s.roles[argument.Role]; !known {
						s.roles = maps.Clone(s.roles) // a long write may be reading the old ones
						s.roles[argument.Role], s.checked = roleField(argument.Role), generation{}
					}
				}
			}
		}
	}
}

// withRoles returns the indices with the fields of all the roles seen so far.
func (s *Sink) withRoles() *Indices {
	x := *s.indices
	x.layout.roles = s.roles
	return &x
}

// shareRoles gives the incidents the fields of the roles that were learned. It only tries, since no document waits for that index.
func (s *Sink) shareRoles(ctx context.Context, g generation) {
	if len(s.roles) == len(s.indices.layout.roles) {
		return
	}
	x := s.withRoles().retryingFor(noRetry)
	missing, err := x.missingMergeFields(ctx, g)
	if err == nil {
		err = x.addFields(ctx, g, missing)
	}
	if err != nil {
		x.client.log.Warn("incidents cannot be searched by the new roles until the next start; participants has their names", "cause", err)
	}
}
