package merging

import (
	"encoding/xml"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"factmill/document"
	"factmill/training/corpus"
)

// ecbTopics are those about an event that we have a type for: deaths, appointments, attacks, an election,
// fires, riots, earthquakes, crashes, trials and arrests. The rest are mostly sport and show business.
var ecbTopics = strings.Fields("4 5 8 11 12 13 14 16 18 19 20 21 22 23 26 28 32 33 34 35")

// ecbName has a file's topic, and which of the topic's two incidents it tells of.
var ecbName = regexp.MustCompile(`^(\d+)_\d+(ecb|ecbplus)\.xml$`)

// ecbSpacing undoes the corpus's tokenization.
var ecbSpacing = strings.NewReplacer("`` ", `"`, " ''", `"`, " ,", ",", " .", ".", " :", ":", " ;", ";", " ?", "?", " !", "!",
	" %", "%", "$ ", "$", "( ", "(", " )", ")", " - ", "-", " n't", "n't", " 's", "'s")

// readECB reads ECB+, which is for scoring only. Its texts have no titles and no dates of publication.
func readECB(dir string, analyse Analyse) (set, error) {
	var docs []*document.Document
	var truths []string
	err := corpus.EachInArchive(filepath.Join(dir, "ecbplus/topics-1-35.tar.gz"), func(name, text string) error {
		parts := ecbName.FindStringSubmatch(name)
		if parts == nil || !slices.Contains(ecbTopics, parts[1]) {
			return nil
		}
		var file struct {
			Tokens []struct {
				Sentence int    `xml:"sentence,attr"`
				Text     string `xml:",chardata"`
			} `xml:"token"`
		}
		if err := xml.Unmarshal([]byte(text), &file); err != nil {
			return err
		}
		var body strings.Builder
		for i, token := range file.Tokens {
			switch {
			case token.Sentence == 0 && strings.HasPrefix(file.Tokens[0].Text, "http"): // the page's address
			case i > 0 && token.Sentence != file.Tokens[i-1].Sentence:
				body.WriteString("\n\n" + token.Text)
			default:
				body.WriteString(" " + token.Text)
			}
		}
		docs, truths = append(docs, &document.Document{ID: name, Body: ecbSpacing.Replace(body.String())}), append(truths, parts[1]+parts[2])
		return nil
	})
	if err != nil {
		return set{}, err
	}
	return byMain(docs, truths, analyse)
}
