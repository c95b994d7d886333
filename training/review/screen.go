package review

import (
	"fmt"
	"slices"
	"strings"

	"factmill/document"
)

var (
	mainKeys = []string{
		"Enter accept", "s skip", "u undo", "q quit", "? help", "←→ word", "↑↓ mark",
		"m mention", "e event", "l link", "x delete", "n name or not", "+ - < > resize",
	}
	linkKeys = []string{"Move to the mention to link to.", "←→ word", "↑↓ mark", "Enter choose", "Esc cancel"}
	menuKeys = []string{"Type a few letters.", "←→ move", "Enter choose", "Esc cancel"}
)

const help = `Mend the sentence until all its labels are right, then accept it.
Whatever you leave unmarked is learned as "no". If in doubt, skip.

Enter  accept and save the sentence
s      skip it, for good
u      undo a change, or go back to the last sentence
q      quit; the same command goes on from here
← →    move by a word;  ↑ ↓ or Tab: from mark to mark
m      make the words a mention, or change its type
n      switch between a name (PER) and any other mention (per)
e      make the word an event's trigger, or change its type
l      link: from a trigger a role, from a mention a relation.
       Choose (none) to remove one
x      delete the event or the mention, with its links
+ -    move the end of the words;  < > move their start

Mark a name whole, without title or "the", and any other mention
by its head word. A trigger is one word.

Press any key to go back.`

// screen returns at most height lines. The keys come first, then the sentence, then its links.
func (s *Session) screen(width, height int) []line {
	if s.help {
		var lines []line
		for text := range strings.Lines(help) {
			lines = append(lines, line{{strings.TrimSuffix(text, "\n"), plain}})
		}
		return around(lines, 0, height)
	}
	saved := fmt.Sprintf("%d labelled in %s", s.file.Labelled, s.file.file.Name())
	if s.finished() {
		return around(slices.Concat([]line{{{"That was the last sentence.", bold}}, {{saved, plain}}, nil}, keyLines(width, "Enter or q quit", "u undo")), 0, height)
	}
	top := []line{{{fmt.Sprintf("Sentence %d of %d", s.at+1, len(s.sentences)), bold}, {"  " + saved + "  from " + s.sheet.Document, dim}}, nil}
	bottom := s.prompt(width, height/3)
	room := max(height-len(top)-len(bottom), 2)
	sentence, cursorLine := s.sentence(width)
	sentence = around(sentence, cursorLine, room)
	links := s.links(width)
	if room -= len(sentence) + 1; room < 1 {
		links = nil
	} else if len(links) > room {
		links = append(links[:room-1], line{{"… move to a mark to see its links", dim}})
	}
	if len(links) > 0 {
		sentence = append(sentence, nil)
	}
	all := slices.Concat(top, sentence, links, bottom)
	return all[max(0, len(all)-height):]
}

// around keeps so many lines, among them the given one and the next.
func around(lines []line, at, count int) []line {
	first := max(0, min(at, at+2-count, len(lines)-count))
	return lines[first:min(len(lines), first+count)]
}

func keyLines(width int, keys ...string) []line {
	var pieces []piece
	for _, text := range keys {
		pieces = append(pieces, piece{text, dim})
	}
	lines, _ := flow(width, pieces, 0)
	return lines
}

// prompt is the foot of the screen. A menu gets menuHeight lines of it.
func (s *Session) prompt(width, menuHeight int) []line {
	notice := []line{{{s.notice, warning}}}
	if s.linkFrom != nil {
		return append(notice, keyLines(width, linkKeys...)...)
	}
	if s.menu == nil {
		return append(notice, keyLines(width, mainKeys...)...)
	}
	labels := []piece{{"No label of the model has these letters.", warning}}
	if matches := s.menu.matches(); len(matches) > 0 {
		labels = nil
		for _, label := range matches {
			labels = append(labels, piece{label, plain})
		}
		labels[s.menu.at].style = selected
	}
	lines, chosenLine := flow(width, labels, s.menu.at)
	title := line{{s.menu.title + ": ", bold}, {s.menu.typed + "_", plain}}
	return slices.Concat([]line{nil, title}, around(lines, chosenLine, max(menuHeight, 1)), keyLines(width, menuKeys...))
}

// longestWord is how much of a word, such as a URL, is shown.
const longestWord = 30

// sentence lays the words out with each label on a line under its first word, and a rule under the others.
func (s *Session) sentence(width int) (lines []line, cursorLine int) {
	var words, labels line
	for i, word := range s.sheet.Words {
		here := document.Words{First: i, End: i + 1}
		label, look, goesOn := s.labelAt(here)
		text := piece{shorten(word, longestWord), look}
		cells := max(text.width(), piece{text: label}.width())
		if len(words) > 0 && words.width()+cells > width {
			lines, words, labels = append(lines, words, labels), nil, nil
		}
		if s.linkFrom != nil && s.linkFrom.Overlaps(here) {
			text.style = underlined
		}
		if s.sheet.cursor.Overlaps(here) {
			text.style, cursorLine = selected, len(lines)
		}
		rule, gap := " ", " "
		if look != plain {
			rule = "─"
		}
		if goesOn {
			gap = rule
		}
		words = append(words, text, piece{strings.Repeat(" ", cells+1-text.width()), plain})
		labels = append(labels, piece{label + strings.Repeat(rule, cells-piece{text: label}.width()) + gap, look})
	}
	return append(lines, words, labels), cursorLine
}

// labelAt names the marks that start at a word, and tells whether one goes on after it.
func (s *Session) labelAt(word document.Words) (label string, look style, goesOn bool) {
	var names []string
	if i := s.sheet.mentionAt(word); i >= 0 {
		entity := s.sheet.Entities[i]
		if look, goesOn = mention, entity.End > word.End; entity.First == word.First {
			// As in inline markup, lower case shows a mention that could be a name and is none.
			name := strings.ToUpper(entity.Types[0])
			if entity.Kind != document.Name && kindOf(name, s.sheet.Words[entity.First:entity.End], true) == document.Name {
				name = strings.ToLower(name)
			}
			names = append(names, name)
		}
	}
	if i := s.sheet.eventAt(word); i >= 0 {
		event := s.sheet.Events[i]
		if look, goesOn = trigger, goesOn || event.Trigger.End > word.End; event.Trigger.First == word.First {
			names = append(names, event.Type)
		}
	}
	return strings.Join(names, "+"), look, goesOn
}

// links lists the events' roles and the relations. Those under the cursor come first.
func (s *Session) links(width int) []line {
	sheet := &s.sheet
	quote := func(words document.Words) string { return "“" + shorten(sheet.text(words), longestWord) + "”" }
	var near, far []line
	add := func(pieces []piece, ends ...document.Words) {
		const indent = "    "
		lines, _ := flow(width-len(indent), pieces, 0)
		for i := 1; i < len(lines); i++ {
			lines[i] = slices.Insert(lines[i], 0, piece{indent, plain})
		}
		if slices.ContainsFunc(ends, sheet.cursor.Overlaps) {
			near = append(near, lines...)
		} else {
			far = append(far, lines...)
		}
	}
	for _, event := range sheet.Events {
		pieces, ends := []piece{{event.Type + " " + quote(event.Trigger), trigger}}, []document.Words{event.Trigger}
		for _, argument := range event.Arguments {
			words := sheet.Entities[argument.Entity].Words
			pieces, ends = append(pieces, piece{argument.Role + " " + quote(words), plain}), append(ends, words)
		}
		add(pieces, ends...)
	}
	for _, r := range sheet.Relations {
		head, tail := sheet.Entities[r.Head].Words, sheet.Entities[r.Tail].Words
		add([]piece{{r.Type, relation}, {quote(head) + " → " + quote(tail), plain}}, head, tail)
	}
	return append(near, far...)
}
