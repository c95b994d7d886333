package review

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"regexp"
	"strings"
	"syscall"

	"golang.org/x/term"
)

// key is a character, or the name of another key.
type key string

const (
	enter     key = "enter"
	escape    key = "escape"
	backspace key = "backspace"
	tab       key = "tab"
	backTab   key = "back-tab"
	left      key = "left"
	right     key = "right"
	up        key = "up"
	down      key = "down"
	interrupt key = "interrupt"
)

var keyNames = map[string]key{
	"\r": enter, "\n": enter, "\x1b": escape, "\x7f": backspace, "\b": backspace, "\x1b[3~": backspace, "\t": tab, "\x1b[Z": backTab,
	"\x1b[A": up, "\x1b[B": down, "\x1b[C": right, "\x1b[D": left, "\x1bOA": up, "\x1bOB": down, "\x1bOC": right, "\x1bOD": left,
	"\x03": interrupt, "\x04": interrupt,
}

// oneKey matches an escape sequence or a character. A terminal sends a sequence in one piece.
var oneKey = regexp.MustCompile(`(?s)\x1b\[[0-?]*[@-~]|\x1bO.|.`)

// keysOf drops the control characters and sequences that have no name.
func keysOf(typed []byte) (keys []key) {
	for _, text := range oneKey.FindAllString(string(typed), -1) {
		if name, named := keyNames[text]; named {
			keys = append(keys, name)
		} else if text[0] >= ' ' {
			keys = append(keys, key(text))
		}
	}
	return keys
}

const (
	// The review has a screen of its own, with no cursor and no wrapping, and leaves the shell's as it was.
	enterScreen = "\x1b[?1049h\x1b[?25l\x1b[?7l"
	leaveScreen = "\x1b[?7h\x1b[?25h\x1b[?1049l"

	// readableWidth keeps lines short enough to read on a wide screen.
	readableWidth = 120
)

// Run holds the session on a terminal, until the person quits, the terminal closes or ctx ends.
func (s *Session) Run(ctx context.Context, in, out *os.File) (err error) {
	before, err := term.MakeRaw(int(in.Fd()))
	if err != nil {
		return err
	}
	defer func() {
		_, unwritten := out.WriteString(leaveScreen)
		err = errors.Join(err, unwritten, term.Restore(int(in.Fd()), before))
	}()
	if _, err := out.WriteString(enterScreen); err != nil {
		return err
	}
	resized := make(chan os.Signal, 1)
	signal.Notify(resized, syscall.SIGWINCH)
	defer signal.Stop(resized)
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	keys := make(chan key)
	go readKeys(ctx, in, keys)
	for goOn := true; goOn && err == nil; {
		if err := s.draw(out); err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-resized:
		case k := <-keys:
			goOn, err = s.press(k)
		}
	}
	return err
}

func readKeys(ctx context.Context, in *os.File, keys chan<- key) {
	for typed := make([]byte, 4096); ; {
		count, err := in.Read(typed)
		pressed := keysOf(typed[:count])
		if err != nil {
			pressed = []key{interrupt}
		}
		for _, k := range pressed {
			select {
			case keys <- k:
			case <-ctx.Done():
				return
			}
		}
	}
}

func (s *Session) draw(out *os.File) error {
	width, height, err := term.GetSize(int(out.Fd()))
	if err != nil || width == 0 || height == 0 {
		width, height = 80, 24
	}
	width = min(width-1, readableWidth)
	var lines []string
	for _, l := range s.screen(width, height) {
		lines = append(lines, l.paint(width, os.Getenv("NO_COLOR") == "")+"\x1b[K")
	}
	_, err = out.WriteString("\x1b[H" + strings.Join(lines, "\r\n") + "\x1b[J")
	return err
}
