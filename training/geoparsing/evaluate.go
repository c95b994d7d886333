package geoparsing

import (
	"context"
	"iter"
	"path/filepath"
	"strconv"

	"factmill/document"
)

// Analyse is the pipeline's method of that name.
type Analyse func(context.Context, iter.Seq2[*document.Document, error], func(*document.Document) error) error

// Row is the score of a corpus, or of two together.
type Row struct {
	Name string
	Score
}

// tuningShare says that the constants of package geocode were chosen on every third article of LGL and GeoWebNews.
const tuningShare = 3

// Evaluate scores the articles in a folder of corpora that nothing was tuned on.
func Evaluate(ctx context.Context, dir string, analyse Analyse) ([]Row, error) {
	var rows []Row
	both := Row{Name: "LGL and GeoWebNews"}
	for _, corpus := range []struct {
		name, file string
		tunedOn    bool
	}{{"LGL", "lgl.xml.gz", true}, {"GeoWebNews", "GWN.xml.gz", true}, {"GeoVirus", "GeoVirus.xml.gz", false}} {
		articles, err := Read(filepath.Join(dir, corpus.file))
		if err != nil {
			return nil, err
		}
		row, byID := Row{Name: corpus.name}, map[string]Article{}
		var docs []*document.Document
		for i, article := range articles {
			if id := strconv.Itoa(i); !corpus.tunedOn || i%tuningShare != 0 {
				docs, byID[id] = append(docs, article.Document(id)), article
			}
		}
		if err := analyse(ctx, each(docs), func(doc *document.Document) error {
			row.Add(byID[doc.ID], doc)
			if corpus.tunedOn {
				both.Add(byID[doc.ID], doc)
			}
			return nil
		}); err != nil {
			return nil, err
		}
		rows = append(rows, row)
	}
	return append(rows, both), nil
}

func each(docs []*document.Document) iter.Seq2[*document.Document, error] {
	return func(yield func(*document.Document, error) bool) {
		for _, doc := range docs {
			if !yield(doc, nil) {
				return
			}
		}
	}
}
