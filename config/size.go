package config

import (
	"errors"
	"math"
	"slices"

	"github.com/dustin/go-humanize"
)

// Size is a number of bytes, written as 4194304, 4MiB or 4 MB.
type Size int

// The binary units.
const (
	KiB Size = 1 << 10
	MiB Size = 1 << 20
)

// String gives the size in binary units.
func (s Size) String() string { return humanize.IBytes(uint64(max(s, 0))) }

// UnmarshalText reads a size with or without a unit.
func (s *Size) UnmarshalText(text []byte) error {
	bytes, err := humanize.ParseBytes(string(text))
	// The library drops commas, and would read one and a half, "1,5MB", as fifteen.
	if err != nil || bytes > math.MaxInt || slices.Contains(text, ',') {
		return errors.New("expected a size such as 512KiB or 4MB")
	}
	*s = Size(bytes)
	return nil
}
