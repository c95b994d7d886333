package review

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// menu asks for one label, which is found by typing a part of it or with the arrows.
type menu struct {
	title  string
	labels []string
	choose func(label string)

	typed string
	at    int
}

// matches has the labels that start with what was typed, and then those that hold it.
func (m *menu) matches() []string {
	var starting, holding []string
	for _, label := range m.labels {
		switch at := strings.Index(strings.ToLower(strings.TrimPrefix(label, "(")), strings.ToLower(m.typed)); {
		case strings.EqualFold(label, m.typed):
			starting = slices.Insert(starting, 0, label)
		case at == 0:
			starting = append(starting, label)
		case at > 0:
			holding = append(holding, label)
		}
	}
	return append(starting, holding...)
}

// press reports whether the menu is still open.
func (m *menu) press(k key) bool {
	matches := m.matches()
	switch k {
	case escape:
		return false
	case enter:
		if len(matches) > 0 {
			m.choose(matches[m.at])
			return false
		}
	case right, down, tab:
		m.at = (m.at + 1) % max(1, len(matches))
	case left, up, backTab:
		m.at = (m.at + len(matches) - 1) % max(1, len(matches))
	case backspace:
		_, size := utf8.DecodeLastRuneInString(m.typed)
		m.typed, m.at = m.typed[:len(m.typed)-size], 0
	default:
		if utf8.RuneCountInString(string(k)) == 1 {
			m.typed, m.at = m.typed+string(k), 0
		}
	}
	return true
}
