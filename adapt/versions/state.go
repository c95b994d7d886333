// Package versions keeps a domain's adapted models in the search cluster, where one replica
// publishes them and all follow, and copies of them on each replica's disk. It needs no libtorch.
package versions

import (
	"errors"
	"slices"
	"strings"
	"time"

	"factmill/sinks/elastic"
)

const (
	stateFormat = 2
	timeLayout  = "20060102T150405Z"
	// Base stands for the model that is not adapted.
	Base = "base"
)

// State is all that the replicas share of a domain, apart from the weights.
type State struct {
	// Format is 0 in a state that was never stored.
	Format int `json:"format"`
	// Versions has the newest first.
	Versions []Version `json:"versions,omitempty"`
	// Pin names the version that must serve, or Base.
	Pin   string `json:"pin,omitempty"`
	Round Round  `json:"round,omitzero"`
	// Resets counts them, so that a round can tell that one came while it ran.
	Resets int `json:"resets,omitempty"`
	// Carried identifies the folders of format 1 that were taken up, so that none brings back what was removed since.
	Carried []string `json:"carried,omitempty"`
}

// Version is a published model.
type Version struct {
	Name string `json:"name"`
	// Base is the hash of the model that it was adapted from.
	Base      string       `json:"base"`
	Withdrawn bool         `json:"withdrawn,omitempty"`
	Manifest  elastic.File `json:"manifest"`
	Weights   elastic.File `json:"weights"`
	Evidence
}

// Round is how a round of training ended.
type Round struct {
	Started time.Time `json:"started"`
	Base    string    `json:"base"`
	// Labels is a hash of the operator's labels that it had.
	Labels string `json:"labels,omitempty"`
	// Promoted names the new version, and is empty after a refusal.
	Promoted string `json:"promoted,omitempty"`
	Reason   string `json:"reason"`
}

// ErrOtherBase is why a version that an earlier base model led to cannot serve.
var ErrOtherBase = errors.New("adapted from another base model")

// created also tells whether a name is fit for a folder.
func created(domain, name string) (time.Time, bool) {
	stamp, found := strings.CutPrefix(name, domain+"-")
	at, err := time.Parse(timeLayout, stamp)
	return at, found && err == nil
}

func (s State) find(name string) int {
	return slices.IndexFunc(s.Versions, func(v Version) bool { return v.Name == name })
}

// add leaves a version of the same name as it is.
func (s *State) add(v Version) {
	if s.find(v.Name) < 0 {
		s.Versions = append(s.Versions, v)
		slices.SortFunc(s.Versions, func(a, b Version) int { return strings.Compare(b.Name, a.Name) })
	}
}

// Choices returns the versions of a base model that may serve, the first choice first. The base model comes after them all.
func (s State) Choices(base string) []Version {
	// If a pinned version fails, an older one stands in: the operator has ruled out the newer ones.
	return slices.DeleteFunc(slices.Clone(s.Versions), func(v Version) bool {
		return v.Base != base || v.Name != s.Pin && (v.Withdrawn || s.Pin == Base || s.Pin != "" && v.Name > s.Pin)
	})
}

func (s State) firstChoice(base string) string {
	if choices := s.Choices(base); len(choices) > 0 {
		return choices[0].Name
	}
	return Base
}

// LastRound returns the zero Round if there is none on this base model.
func (s State) LastRound(base string) Round {
	if s.Round.Base != base {
		return Round{}
	}
	return s.Round
}

// prune leaves the newest keep versions, the pinned one and the first two choices.
func (s *State) prune(base string, keep int) {
	choices := s.Choices(base)
	spared := State{Versions: slices.Concat(s.Versions[:min(keep, len(s.Versions))], choices[:min(2, len(choices))])}
	s.Versions = slices.DeleteFunc(s.Versions, func(v Version) bool { return spared.find(v.Name) < 0 && v.Name != s.Pin })
}

func (s State) hasFile(hash string) bool {
	return slices.ContainsFunc(s.Versions, func(v Version) bool { return v.Manifest.SHA256 == hash || v.Weights.SHA256 == hash })
}
