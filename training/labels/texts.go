package labels

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"html"
	"io"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"factmill/document"
	"factmill/training/corpus"
)

// Text is a document of a public corpus. Offsets point into Body, which no cleaner
// touches, so that they stay right when the cleaner changes.
type Text struct {
	Corpus, ID, URL string
	// Section is the corpus's own category, if it has one.
	Section   string
	Published time.Time
	// Body starts with Title, and a blank line if more follows.
	Title, Body string
}

// Key names a text among those of all corpora.
func (t Text) Key() string { return t.Corpus + "/" + t.ID }

// Hash tells whether offsets were made on this very text.
func (t Text) Hash() string { return fmt.Sprintf("%.6x", sha256.Sum256([]byte(t.Body))) }

// Document returns the text as the cleaner would pass it on.
func (t Text) Document() *document.Document {
	return &document.Document{ID: t.Key(), URL: t.URL, Published: t.Published, Title: t.Title, Text: t.Body}
}

var textFiles = map[string]string{
	"wikinews": "raw/wikinews.jsonl.gz", "us-outlets": "raw/us-outlets.jsonl.gz", "reddit": "raw/reddit.jsonl.gz", "bbc": "raw/bbc.jsonl.gz",
	"shootings": "shootings/train.jsonl.gz", "casie": "casie/annotation.part.tar.gz", "tdg": "tdg/train.txt.gz",
}

// Texts reads a corpus from the corpora folder.
func Texts(dir, name string) (texts []Text, err error) {
	file, known := textFiles[name]
	switch {
	case !known:
		return nil, fmt.Errorf("there is no corpus of texts named %q", name)
	case name == "casie":
		texts, err = readCASIE(filepath.Join(dir, file))
	case name == "tdg":
		texts, err = readTDG(filepath.Join(dir, file))
	default:
		texts, err = readArticles(dir, file)
	}
	for i := range texts {
		t := &texts[i]
		t.Corpus, t.Title = name, strings.Join(strings.Fields(html.UnescapeString(t.Title)), " ")
		t.Body = strings.TrimSpace(t.Title + "\n\n" + strings.TrimSpace(html.UnescapeString(strings.ReplaceAll(t.Body, "\r", ""))))
	}
	return texts, err
}

func readArticles(dir, file string) (texts []Text, err error) {
	articles, err := corpus.ReadJSON[struct {
		ID, Date, URL, Title, Text string
		Category, Topic, Subreddit string
		Created                    int64 `json:"created_utc"`
	}](dir, file, corpus.JSONLines)
	for _, a := range articles {
		published, _ := time.Parse(time.DateOnly, a.Date) // zero for an undated text
		if a.Created != 0 {
			published = time.Unix(a.Created, 0).UTC()
		}
		if a.Title == "" {
			a.Title, a.Text, _ = strings.Cut(a.Text, "\n")
		}
		texts = append(texts, Text{ID: a.ID, URL: a.URL, Section: cmp.Or(a.Category, a.Topic, a.Subreddit), Published: published, Title: a.Title, Body: a.Text})
	}
	return texts, err
}

func readCASIE(path string) (texts []Text, err error) {
	err = corpus.EachInArchive(path, func(name, file string) error {
		var article struct {
			Info    struct{ Title, Date, Link string }
			Content string
		}
		err := json.Unmarshal([]byte(file), &article)
		published, _ := time.Parse("2006_01_02", article.Info.Date)
		id := strings.TrimSuffix(name, ".json")
		texts = append(texts, Text{ID: id, URL: article.Info.Link, Published: published, Title: article.Info.Title, Body: article.Content})
		return err
	})
	return texts, err
}

var (
	tdgArticle = regexp.MustCompile(`(?s)filename:<doc id="(\d+)" url="([^"]*)" title="([^\n]*?)">[^\n]*\n([^\n]*)\n(.*?)EDGE_LIST`)
	// tdgSpacing undoes the corpus's tokenization.
	tdgSpacing = strings.NewReplacer("-LRB- ", "(", " -RRB-", ")", "-LSB- ", "[", " -RSB-", "]", "`` ", `"`, " ''", `"`, "` ", "'",
		" ,", ",", " .", ".", " :", ":", " ;", ";", " ?", "?", " !", "!", " %", "%", "$ ", "$", " n't", "n't", " '", "'", "\n", "\n\n")
)

func readTDG(path string) (texts []Text, err error) {
	err = corpus.WithFile(path, func(reader io.Reader) error {
		file, err := io.ReadAll(reader)
		for _, match := range tdgArticle.FindAllStringSubmatch(string(file), -1) {
			published, _ := time.Parse("January 2 , 2006", match[4])
			texts = append(texts, Text{ID: match[1], URL: match[2], Published: published, Title: match[3], Body: tdgSpacing.Replace(match[5])})
		}
		return err
	})
	return texts, err
}
