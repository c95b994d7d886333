package review

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"factmill/document"
	"factmill/models/labelled"
)

// Session is one sitting: it turns keys into changes of the sentence at hand, and into lines of the file.
type Session struct {
	schema    document.Schema
	sentences []labelled.Example
	file      *File

	// at counts the sentences that are done. sheet is the next one, if any is left.
	at      int
	sheet   sheet
	history []moment

	// linkFrom is the mark that a link starts at, while its other end is being chosen.
	linkFrom *document.Words
	menu     *menu
	help     bool
	// notice answers the last key, if that did nothing.
	notice string
}

// moment is what undo goes back to.
type moment struct {
	at    int
	sheet sheet
	file  File
}

// NewSession needs at least one sentence.
func NewSession(schema document.Schema, sentences []labelled.Example, file *File) *Session {
	return &Session{schema: schema, sentences: sentences, file: file, sheet: newSheet(sentences[0])}
}

func (s *Session) finished() bool { return s.at == len(s.sentences) }

// press handles a key, and reports whether the session goes on.
func (s *Session) press(k key) (goOn bool, err error) {
	before := moment{s.at, sheet{s.sheet.Clone(), s.sheet.cursor}, *s.file}
	command := key(strings.ToLower(string(k)))
	s.notice = ""
	switch {
	case k == interrupt:
		return false, nil
	case s.help:
		s.help = false
	case s.menu != nil:
		if !s.menu.press(k) {
			s.menu = nil
		}
	case s.linkFrom != nil:
		s.link(command)
	case command == "q":
		return false, nil
	case command == "u":
		return true, s.undo()
	case command == "?" || command == "h":
		s.help = true
	case s.finished():
		return k != enter, nil
	case k == enter:
		err = s.save(s.sheet.Example)
	case command == "s":
		err = s.save(labelled.Example{Document: s.sheet.Document, Words: s.sheet.Words})
	case !s.move(k):
		s.edit(command)
	}
	if s.at != before.at || !reflect.DeepEqual(s.sheet.Example, before.sheet.Example) {
		s.history = append(s.history, before)
	}
	return true, err
}

func (s *Session) save(example labelled.Example) error {
	if err := s.file.add(example); err != nil {
		return fmt.Errorf("the last sentence was not saved: %w", err)
	}
	if s.at++; !s.finished() {
		s.sheet = newSheet(s.sentences[s.at])
	}
	return nil
}

func (s *Session) undo() error {
	if len(s.history) == 0 {
		s.notice = "There is nothing to undo in this sitting."
		return nil
	}
	last := s.history[len(s.history)-1]
	s.at, s.sheet, s.history = last.at, last.sheet, s.history[:len(s.history)-1]
	return s.file.rewind(last.file)
}

// move reports whether the key was one that moves the cursor.
func (s *Session) move(k key) bool {
	switch k {
	case left, right:
		s.sheet.step(k == right)
	case up, down, tab, backTab:
		s.sheet.jump(k == down || k == tab)
	default:
		return false
	}
	return true
}

// resizes has what each key adds to the cursor's first word and to its end.
var resizes = map[key][2]int{"+": {0, 1}, "=": {0, 1}, "-": {0, -1}, "<": {-1, 0}, ">": {1, 0}}

func (s *Session) edit(k key) {
	sheet, words := &s.sheet, s.sheet.text(s.sheet.cursor)
	mention := sheet.mentionAt(sheet.cursor)
	by, resizing := resizes[k]
	switch {
	case resizing:
		sheet.resize(by[0], by[1])
	case k == "m":
		s.menu = &menu{title: fmt.Sprintf("Type of “%s”", words), labels: s.schema.Entities, choose: sheet.setMention}
	case k == "e":
		names := s.schema.EventNames()
		s.menu = &menu{title: fmt.Sprintf("Event of “%s”", words), labels: names, choose: func(name string) {
			sheet.setEvent(s.schema.Events[slices.Index(names, name)])
		}}
	case !slices.Contains([]key{"n", "l", "x", backspace}, k):
		s.notice = "That key does nothing here. Press ? for help."
	case !sheet.isMarked(sheet.cursor) || k == "n" && mention < 0:
		s.notice = "Move to a mention or an event first, or make one with m or e."
	case k == "n":
		sheet.setName(mention, sheet.Entities[mention].Kind != document.Name)
	case k == "l":
		s.linkFrom = new(sheet.cursor)
	default:
		sheet.remove()
	}
}

// link handles a key while the other end of a link is being chosen.
func (s *Session) link(k key) {
	sheet, from := &s.sheet, *s.linkFrom
	event, head, target := sheet.eventAt(from), sheet.mentionAt(from), sheet.mentionAt(sheet.cursor)
	title := fmt.Sprintf("From “%s” to “%s”", sheet.text(from), sheet.text(sheet.cursor))
	switch {
	case k == escape || k == "q":
		s.linkFrom = nil
	case k != enter && k != "l":
		s.move(k)
	case target < 0 || event < 0 && target == head:
		s.notice = "A link ends at another mention."
	case event >= 0:
		roles := s.schema.Events[slices.Index(s.schema.EventNames(), sheet.Events[event].Type)].Roles
		s.linkFrom, s.menu = nil, &menu{title: title, labels: append(slices.Clip(roles), noLink), choose: func(role string) {
			sheet.setRole(event, target, role)
		}}
	default:
		s.linkFrom, s.menu = nil, &menu{title: title, labels: append(slices.Clip(s.schema.Relations), noLink), choose: func(relation string) {
			sheet.setRelation(head, target, relation)
		}}
	}
}
