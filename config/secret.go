package config

import (
	"fmt"
	"io"
	"log/slog"
)

const redacted = "[hidden]"

// Secret is a password or key. However it is printed, logged or marshalled, it
// shows as "[hidden]"; only Reveal gives the value. The zero Secret is unset.
type Secret struct {
	// value is a pointer because fmt prints an unexported field that holds a
	// Secret by reflection, without calling its methods.
	value *string
}

// NewSecret wraps a value.
func NewSecret(value string) Secret {
	if value == "" {
		return Secret{}
	}
	return Secret{&value}
}

// Reveal returns the value, for the one call that sends it to its server.
func (s Secret) Reveal() string {
	if s.value == nil {
		return ""
	}
	return *s.value
}

// IsSet reports whether there is a value.
func (s Secret) IsSet() bool { return s.value != nil }

// String hides the value.
func (s Secret) String() string {
	if !s.IsSet() {
		return ""
	}
	return redacted
}

// Format hides the value under every verb.
func (s Secret) Format(f fmt.State, _ rune) { _, _ = io.WriteString(f, s.String()) }

// LogValue hides the value from slog.
func (s Secret) LogValue() slog.Value { return slog.StringValue(s.String()) }

// MarshalText hides the value from JSON and YAML.
func (s Secret) MarshalText() ([]byte, error) { return []byte(s.String()), nil }
