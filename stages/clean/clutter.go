package clean

import (
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/net/html"
)

// paragraph gathers what tells a story's own text from a caption, and from a teaser for another
// story. Both would add events that the story does not report.
type paragraph struct {
	isCaption, inLink bool
	// linked and unlinked are its text inside and outside links.
	linked, unlinked strings.Builder
}

func (p *paragraph) add(text string) {
	if p.inLink {
		p.linked.WriteString(text)
	} else {
		p.unlinked.WriteString(text)
	}
}

var teaserLabel = regexp.MustCompile(`(?i)^\W*((also )?(read|watch|see)( more| also| next)?|more( on this)?|don.t miss|you may also like|` +
	`(related|recommended)( story| stories| article| articles| coverage| reading)?) ?[:|>»–—-]\W*$`)

// isClutter takes a link for a teaser only on clear signs, since a post may be a link and no more.
func (p *paragraph) isClutter(followsText bool) bool {
	linked, unlinked := p.linked.String(), p.unlinked.String()
	if p.isCaption || !followsText || linked == "" {
		return p.isCaption
	}
	shouts := len(strings.Fields(linked)) >= 4 && !strings.ContainsFunc(linked, unicode.IsLower) && !strings.ContainsFunc(unlinked, unicode.IsLetter)
	return shouts || teaserLabel.MatchString(unlinked)
}

// dropClutter is called at the end of each paragraph.
func (w *htmlWalker) dropClutter() {
	if w.block.isClutter(w.sawText) {
		w.out.line.Reset()
	}
	w.sawText = w.sawText || strings.TrimSpace(w.block.unlinked.String()) != ""
	w.block = paragraph{}
}

// isCaption knows classes such as WordPress's "wp-caption-text".
func isCaption(token html.Token) bool {
	return hasClass(token, "caption") || hasClass(token, "wp-caption-text") || hasClass(token, "image-caption") || hasClass(token, "tr-caption")
}

func isLinkAway(token html.Token) bool {
	address := attribute(token, "href")
	return address != "" && address[0] != '#'
}
