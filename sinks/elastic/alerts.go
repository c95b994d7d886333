package elastic

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/elastic/go-elasticsearch/v8/esapi"

	"factmill/document"
)

const alertsFormat = 1

// AlertState is what one watch has told of one incident, and has yet to. It holds no word of any document.
type AlertState struct {
	Watch    string `json:"watch"`
	Incident string `json:"incident"`
	// Sources are hashes of the incident's first reports.
	Sources []string `json:"sources,omitempty"`
	// Told is the highest toll that the receiver has taken. It is nil before the first alert.
	Told    *Toll         `json:"told,omitempty"`
	Pending *PendingAlert `json:"pending,omitempty"`
	// Began is when the watch came into force. It is set only in the watch's own row, which has no Incident.
	Began time.Time `json:"began,omitzero"`

	// seqNo and term are 0 for a state that is not stored.
	seqNo, term int
}

// Toll counts people. An unknown figure is 0.
type Toll struct {
	Killed  int `json:"killed"`
	Injured int `json:"injured"`
}

// PendingAlert is one that no receiver has confirmed.
type PendingAlert struct {
	Key  string `json:"key"`
	Toll Toll   `json:"toll"`
	// Due is when any replica may try it next.
	Due      time.Time `json:"due"`
	Attempts int       `json:"attempts"`
	// Missed says that the last try did not find the incident.
	Missed bool `json:"missed,omitempty"`
}

// IsStored reports whether the state was read from a row, or written to one.
func (s *AlertState) IsStored() bool { return s.term != 0 }

func (s *AlertState) id() string { return document.Hash("alert", s.Watch, s.Incident) }

var alertFields = fields{
	"watch": keywordField, "incident": keywordField, "sources": keywordField, "told": storedField, "began": dateField, "indexed_at": dateField,
	"pending.key": keywordField, "pending.toll": storedField, "pending.due": dateField, "pending.attempts": integerField, "pending.missed": booleanField,
}

// Alerts is the index of AlertStates. It belongs to no generation, since a receiver remembers across them.
type Alerts struct{ *standalone }

// Alerts does not contact the server. Its methods give up on one that stays in trouble.
func (x *Indices) Alerts() *Alerts { return &Alerts{x.standalone("alerts", alertsFormat, alertFields)} }

// Check tests the permission to read and write, changes nothing, and says what it found.
func (a *Alerts) Check(ctx context.Context) (string, error) {
	if found, err := a.found(ctx); err != nil {
		return "", err
	} else if !found {
		return a.checkCreation(ctx)
	}
	if _, err := a.Read(ctx, probeID, probeID); err != nil {
		return "", err
	}
	if err := a.Write(ctx, &AlertState{Watch: probeID, term: math.MaxInt32}); !errors.Is(err, ErrConflict) {
		return "", err
	}
	return fmt.Sprintf("index %s takes writes", a.alias()), nil
}

// Read returns a watch's state for each incident, stored or not. It sees every write.
func (a *Alerts) Read(ctx context.Context, watch string, incidents ...string) ([]*AlertState, error) {
	states, ids := make([]*AlertState, len(incidents)), make([]string, len(incidents))
	for i, incident := range incidents {
		states[i] = &AlertState{Watch: watch, Incident: incident}
		ids[i] = states[i].id()
	}
	rows, err := a.x.client.fetch(ctx, a.alias(), ids)
	for i, row := range rows {
		if row.Found {
			err = errors.Join(err, json.Unmarshal(row.Source, states[i]))
			states[i].seqNo, states[i].term = int(row.SeqNo), int(row.Term)
		}
	}
	return states, a.failed(err)
}

// Write stores a state, or fails with ErrConflict if its row is no longer as it was read.
func (a *Alerts) Write(ctx context.Context, s *AlertState) error {
	row := struct {
		*AlertState
		IndexedAt string `json:"indexed_at"`
	}{s, indexedNow()}
	request := esapi.IndexRequest{Index: a.alias(), DocumentID: s.id(), Body: body(row), RequireAlias: new(true), OpType: "create"}
	if s.IsStored() {
		request.OpType, request.IfSeqNo, request.IfPrimaryTerm = "", &s.seqNo, &s.term
	}
	var reply fetched
	if err := a.x.client.once(ctx, request, &reply); err != nil {
		return a.failed(err)
	}
	s.seqNo, s.term = int(reply.SeqNo), int(reply.Term)
	return nil
}

// Delete removes a stored state, on the same condition as Write.
func (a *Alerts) Delete(ctx context.Context, s *AlertState) error {
	return a.failed(a.x.client.once(ctx, esapi.DeleteRequest{Index: a.alias(), DocumentID: s.id(), IfSeqNo: &s.seqNo, IfPrimaryTerm: &s.term}, nil))
}

// Refresh lets the searches below see every write so far. Otherwise they are about a second behind.
func (a *Alerts) Refresh(ctx context.Context) error {
	return a.failed(a.x.client.refresh(ctx, a.alias()))
}

func dueNow() object {
	return object{"range": object{"pending.due": object{"lte": time.Now().UTC().Format(time.RFC3339Nano)}}}
}

// DueWatches returns those of some watches that have an alert due.
func (a *Alerts) DueWatches(ctx context.Context, watches []string) ([]string, error) {
	return a.find(ctx, "watch", object{"query": allOf(terms("watch", watches), dueNow()), "collapse": object{"field": "watch"}})
}

// Due returns incidents for which a watch has an alert due, the longest due first.
func (a *Alerts) Due(ctx context.Context, watch string) ([]string, error) {
	return a.find(ctx, "incident", object{"query": allOf(term("watch", watch), dueNow()), "sort": []string{"pending.due"}})
}

// WithSources returns the incidents whose states under a watch have any of these sources.
func (a *Alerts) WithSources(ctx context.Context, watch string, sources []string) ([]string, error) {
	if len(sources) == 0 {
		return nil, nil
	}
	if err := a.Refresh(ctx); err != nil {
		return nil, err
	}
	return a.find(ctx, "incident", object{"query": allOf(term("watch", watch), terms("sources", sources))})
}

func (a *Alerts) find(ctx context.Context, field string, search object) (values []string, err error) {
	search["size"], search["_source"] = pageSize, []string{field}
	hits, err := a.x.client.search(ctx, a.alias(), search)
	for _, h := range hits {
		var row map[string]string
		if json.Unmarshal(h.Source, &row) == nil && !slices.Contains(values, row[field]) {
			values = append(values, row[field])
		}
	}
	return values, a.failed(err)
}
