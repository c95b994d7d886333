package geoparsing

import (
	"encoding/xml"
	"testing"

	"factmill/document"
)

const article = `<article><text>Parisé, Paris and Paris</text><toponyms>
<toponym><start>8</start><phrase>Paris</phrase><gaztag><fclass>P</fclass><lat>48.85</lat><lon>2.35</lon></gaztag></toponym>
<toponym><start>18</start><phrase>Paris</phrase><gaztag><fclass>P</fclass><lat>33.66</lat><lon>-95.56</lon></gaztag></toponym>
<toponym><start>0</start><phrase>Parisé</phrase><gaztag><fclass>H</fclass><lat>1</lat><lon>1</lon></gaztag></toponym>
<toponym><start>14</start><phrase>and</phrase></toponym>
</toponyms></article>`

func TestEachOccurrenceIsScoredByItsOwnMention(t *testing.T) {
	var read xmlArticle
	if err := xml.Unmarshal([]byte(article), &read); err != nil {
		t.Fatal(err)
	}
	france := &document.Place{Lat: 48.9, Lon: 2.4}
	doc := &document.Document{Text: read.Text, Sentences: []*document.Sentence{{
		Tokens:   []document.Token{{Span: document.Span{Start: 9, End: 14}}, {Span: document.Span{Start: 19, End: 24}}},
		Mentions: []document.Mention{{Words: document.Words{End: 1}, Place: france}, {Words: document.Words{First: 1, End: 2}, Place: france}},
	}}}
	var got Score
	got.Add(read.article(), doc)
	if want := (Score{Towns: Tally{2, 2, 1}, All: Tally{3, 2, 1}}); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}
