package page

import (
	"strings"
	"testing"
	"unicode/utf8"
)

const (
	arrest = "Police arrested Ines Barros in Porto on Monday."
	filler = "<p>The council said that traffic around the old harbour would stay heavy, and asked drivers to use the ring road or the ferry.</p>"
)

var body = `<div class="lower"><div><div class="text">` + strings.Repeat(filler, 6) + `</div></div></div>`

func pageOf(head, content string) string {
	return "<!doctype html><html><head><title>Roads</title>" + head + "</head><body>" + content + "</body></html>"
}

func inBody(part string) string { return strings.Replace(body, "</p>", "</p>"+part, 1) }

func TestWhatBelongsToTheStory(t *testing.T) {
	apart := func(element string) string { return "<" + element + "><div><div><p>" + arrest + "</p></div></div>" }
	for name, c := range map[string]struct {
		content string
		times   int
	}{
		"a lead apart":             {"<article>" + apart("header") + "</header>" + body + "</article>", 1},
		"a lead in a bare div":     {"<main><div><div><div>" + arrest + "</div></div></div>" + body + "</main>", 1},
		"a lead for two screens":   {"<main>" + apart("div") + "</div>" + apart("div") + "</div>" + body + "</main>", 1},
		"a wholly linked sentence": {"<main>" + inBody(`<div><p><a href="/a">`+arrest+`</a></p></div>`) + "</main>", 1},
		"after an advert":          {"<main>" + body + `<div class="ad"></div><div class="lower"><div><div class="text"><p>` + arrest + "</p></div></div></div></main>", 1},
		"a heading with an anchor": {inBody(`<h2><a href="#a">Police arrested Ines Barros</a></h2>`), 1},
		"a class on the story":     {`<div class="has-captions">` + inBody("<p>"+arrest+"</p>") + "</div>", 1},

		"a banner outside the story": {apart("div") + "</div><main>" + body + "</main>", 0},
		"another story's summary":    {"<main>" + apart("article") + "</article>" + body + "</main>", 0},
		"a promotion":                {"<main>" + apart(`div class="promo"`) + "</div>" + body + "</main>", 0},
		"a hidden lead":              {"<main>" + apart("div hidden") + "</div>" + body + "</main>", 0},
		"a comment":                  {"<main>" + body + `<div id="comments"><div><div class="text"><p>` + arrest + "</p></div></div></div></main>", 0},
		"a caption by class":         {inBody(`<div class="Image__Caption"><p>` + arrest + "</p></div>"), 0},
		"a linked headline":          {inBody(`<p>» <a href="/a"><b>Police arrested Ines Barros</b></a></p>`), 0},
		"a list of headlines":        {inBody(`<ul><li><a href="/a">Police arrested Ines Barros</a></li></ul>`), 0},
	} {
		article := Read(pageOf("", c.content)).Article
		if got := strings.Count(article, "Ines Barros"); got != c.times || strings.Count(article, "ring road") != 6 {
			t.Errorf("%s: it is there %d times in %q", name, got, article)
		}
	}
}

func TestOnlyStatedDatesAreTaken(t *testing.T) {
	for head, want := range map[string]string{
		`<meta name="DC.date.issued" content="2026-03-04">`:                                                 "2026-03-04",
		`<meta name="date" content="2026-03-09"><meta name="parsely-pub-date" content="2026-03-04T09:00Z">`: "2026-03-04T09:00Z",
		`<script type="application/ld+json">{"@graph": [{"datePublished": "4 March 2026"}]}</script>`:       "4 March 2026",
		`<link rel="canonical" href="https://a.example/2026/03/04/roads">`:                                  "2026/03/04",
		`<meta name="copyright" content="2026-03-04">`:                                                      "",
	} {
		if got := Read(pageOf(head, inBody("<p>It opened on 1 May 2019.</p>"))).Published; got != want {
			t.Errorf("%s: got %q, want %q", head, got, want)
		}
	}
}

func TestAnIntricatePageIsNotSearched(t *testing.T) {
	for _, content := range []string{strings.Repeat("<div>", maxDepth) + body, strings.Repeat("<br>", maxElements) + body} {
		if p := Read(pageOf(`<meta name="date" content="2026-03-04">`, content)); p.Article != "" || p.Published == "" {
			t.Errorf("got %.200v", p)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(`<main><div><p>` + arrest + `</div><figcaption class=caption><p class=caption>a</figcaption><blockquote>` + filler + `</blockquote><li><a href=b>c`)
	f.Add(`<p ` + numberKey + `=9>` + arrest + `<span ` + numberKey + `=0>a`)
	f.Fuzz(func(t *testing.T, content string) {
		if p := Read(pageOf("", content)); utf8.ValidString(content) && !utf8.ValidString(p.Article+p.Title+p.Author) {
			t.Fatalf("%q is not UTF-8", p)
		}
	})
}
