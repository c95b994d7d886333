package alert

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/dustin/go-humanize/english"

	"factmill/config"
	"factmill/document"
	"factmill/incidents"
	"factmill/sinks/elastic"
)

// The reasons for an alert.
const (
	Matched  = "matched"
	TollRose = "toll_rose"
)

const (
	messageFormat = 1
	// listedDocuments keeps a message under what receivers take.
	listedDocuments = 20
	longestValue    = 600
)

// Message is an alert, as the format json has it.
type Message struct {
	Format int `json:"format"`
	// ID is the idempotency key.
	ID       string             `json:"id"`
	Watch    string             `json:"watch"`
	Reason   string             `json:"reason"`
	Incident incidents.Incident `json:"incident"`
}

func messageOf(w config.AlertWatch, s *elastic.AlertState, i incidents.Incident) Message {
	i.Documents = i.Documents[:min(len(i.Documents), listedDocuments)]
	m := Message{messageFormat, s.Pending.Key, w.Name, Matched, i}
	if s.Told != nil {
		m.Reason = TollRose
	}
	return m
}

// slackText escapes Slack's markup. Its imitators also take a bare "@all" for a
// mention and "[a](b)" for a link, so an invisible joiner breaks those.
var slackText = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "@", "@\u2060", "](", "]\u2060(")

// Body returns what a watch's webhook is sent.
func (m Message) Body(w config.AlertWatch) any {
	if !w.IsSlack() {
		return m
	}
	return map[string]any{"text": slackText.Replace(m.Text()), "mrkdwn": false, "unfurl_links": false, "unfurl_media": false}
}

// Text returns a few lines for people. No document can add a line to them, or a control character.
func (m Message) Text() string {
	i, news := m.Incident, ""
	if m.Reason == TollRose {
		news = "the toll has risen: "
	}
	headline := []string{
		cmp.Or(i.Subtype, i.Type), cmp.Or(i.Place.Town, i.Place.Region, i.Place.Name), i.Place.Country, i.Date,
		figure(i.Killed, i.KilledBound, "killed"), figure(i.Injured, i.InjuredBound, "injured"),
	}
	sources := english.Plural(i.Reports, "report", "")
	if i.Sites > 0 {
		sources += " on " + english.Plural(i.Sites, "site", "")
	}
	if at := slices.IndexFunc(i.Documents, func(d incidents.Source) bool { return strings.HasPrefix(d.URL, "http") && len(d.URL) < longestValue/2 }); at >= 0 {
		sources += ": " + i.Documents[at].URL
	}
	lines := []string{m.Watch + ": " + news + strings.Join(withoutEmpty(headline), ", "), i.Summary, sources}
	for at, line := range lines {
		words := strings.FieldsFunc(line, func(r rune) bool {
			return unicode.IsSpace(r) || unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)
		})
		lines[at] = fmt.Sprintf("%.*s", longestValue, strings.Join(words, " "))
	}
	return strings.Join(withoutEmpty(lines), "\n")
}

func withoutEmpty(texts []string) []string {
	return slices.DeleteFunc(texts, func(text string) bool { return text == "" })
}

func figure(count *int, bound document.Bound, what string) string {
	if count == nil {
		return ""
	}
	return strings.TrimSpace(fmt.Sprint(strings.ReplaceAll(string(bound), "_", " "), " ", *count, " ", what))
}
