package versions

import (
	"encoding/json"
	"os"
	"path/filepath"
	"time"
)

const (
	roundFile   = "round.json"
	roundFormat = 1
)

// Round is how a round of training ended.
type Round struct {
	Format  int       `json:"format"`
	Started time.Time `json:"started"`
	Base    string    `json:"base"`
	// Promoted names the new version, and is empty after a refusal.
	Promoted string `json:"promoted,omitempty"`
	Reason   string `json:"reason"`
}

// LastRound returns the zero Round if there is none on this base model. So it does for
// an unreadable file, which only brings the next round forward.
func (s Store) LastRound() (round Round) {
	data, err := os.ReadFile(filepath.Join(s.dir, roundFile))
	if err != nil || json.Unmarshal(data, &round) != nil || round.Format != roundFormat || round.Base != s.base {
		return Round{}
	}
	return round
}

// Record replaces the last round.
func (s Store) Record(round Round) error {
	round.Format, round.Base = roundFormat, s.base
	data, err := json.Marshal(round)
	if err != nil {
		return err
	}
	return s.write(roundFile, data)
}
