package files

import (
	"encoding/json"
	"html"
	"math/rand/v2"
	"strings"
	"testing"
)

func rss(items ...string) string {
	return "<rss><channel><title>Desk</title>\n" + strings.Join(items, "\n") + "\n</channel></rss>"
}

const soundItem = "<item><title>Two</title></item>"

func TestAFaultyItemCostsNoOther(t *testing.T) {
	for item, want := range map[string]string{
		"<item><title>Fish & chips, 3 < 4</title></item>":                                                       "Fish & chips, 3 < 4",
		"<item><title>A&nbsp;b &madeup; &#0;&#8;c</title></item>":                                               "A b &madeup; \ufffdc",
		"<item><description><p>One<br>more<p>Next</description></item>":                                         "One\nmore\n\nNext",
		"<item><title>One</title>":                                                                              "One",
		"<item><title>One</item>":                                                                               "One",
		"<item><title>One</title></b></item>":                                                                   "One",
		"<ITEM><Title>One</TITLE></item>":                                                                       "One",
		"<item><title><![CDATA[A <item> & ]]><![CDATA[b]]></title></item>":                                      "A <item> & b",
		"<item><!-- <item> --><title/><description>One</description></item>":                                    "One",
		"<item><title>" + strings.Repeat("\x01", 40) + "One</title></item>":                                     "One",
		"<item><title>One</title><media:title>Photo</media:title></item>":                                       "One",
		"<item><summary>One</summary><media:description>A</media:description></item>":                           "One",
		`<item><description>One</description><content:encoded>&lt;img src="a.jpg"&gt;</content:encoded></item>`: "One",
	} {
		if got := summary("a.xml", strings.NewReader(rss(item, soundItem))); got != "2="+want+" 3=Two" {
			t.Errorf("%q gave %q", item, got)
		}
	}
}

func TestWholeFeeds(t *testing.T) {
	for feed, want := range map[string]string{
		`<?xml version="1.0" encoding="ISO-8859-1"?>` + rss("<item><title>Nu\xf1ez</title></item>"): "2=Nuñez",
		`<!DOCTYPE rss PUBLIC "-//N//DTD RSS 0.91//EN" "rss.dtd">` + rss(soundItem):                 "2=Two",
		`<a:feed xmlns:a="x"><a:entry><a:title>One</a:title></a:entry></a:feed>`:                    "1=One",
		`<rdf:RDF><channel><items><li/></items></channel>` + soundItem + `</rdf:RDF>`:               "1=Two",
		rss("<item><title>One</title>"):                             "2=One",
		"<rss>" + soundItem + "<item><title>Cut":                    "1=Two 0!a.xml: the feed has no closing </rss>",
		rss(soundItem, "<item><title><![CDATA[Open</title></item>"): "2=Two 0!a.xml: the feed has no closing </rss>",
	} {
		if got := summary("a.xml", strings.NewReader(feed)); got != want && !strings.HasPrefix(got, want+":") {
			t.Errorf("%q gave %q", feed, got)
		}
	}
}

func fieldsOf(t *testing.T, feed string) (items []map[string]string) {
	t.Helper()
	for entry, err := range Read("a.xml", strings.NewReader(feed)) {
		var fields map[string]string
		if err != nil || json.Unmarshal(entry.Value, &fields) != nil {
			t.Fatalf("%q gave %q, %v", feed, entry.Value, err)
		}
		items = append(items, fields)
	}
	return items
}

func TestLinksAndAuthors(t *testing.T) {
	const address = "https://a.example/?a=1&region=2&copy=3"
	items := fieldsOf(t, rss("<item><link>"+address+"</link></item>",
		`<entry><link rel="replies" href="x"/><link href="`+html.EscapeString(address)+`"/><author><email>e</email><name>Kim</name></author></entry>`))
	if len(items) != 2 || items[0]["link"] != address || items[1]["link"] != address || items[1]["author"] != "Kim" {
		t.Errorf("got %q", items)
	}
}

func TestEscapedTextComesBackUnchanged(t *testing.T) {
	pieces := []string{"<", ">", "&", "&amp;", `"`, `\`, "</item>", "<![CDATA[", "<!--", "é", "🚨", "\n", "\t", " ", "a", "&#39;"}
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		text := ""
		for range 1 + random.IntN(8) {
			text += pieces[random.IntN(len(pieces))]
		}
		items := fieldsOf(t, rss("<item><title>"+html.EscapeString(text)+"</title><description><![CDATA["+text+"]]></description></item>"))
		if len(items) != 1 || items[0]["title"] != text || items[0]["description"] != text {
			t.Fatalf("%q gave %q", text, items)
		}
	}
}

func FuzzFeed(f *testing.F) {
	f.Add(`<title a="b">A &amp; <![CDATA[b]]></title><author><name>c</name></author><media:group><media:description>d`)
	f.Fuzz(func(t *testing.T, item string) {
		count := 0
		for entry, err := range Read("a.xml", strings.NewReader(rss(soundItem, "<item>"+item+"</item>"))) {
			if count++; err == nil && !json.Valid(entry.Value) || count == 1 && string(entry.Value) != `{"title":"Two"}` {
				t.Fatalf("got %q, %v", entry.Value, err)
			}
		}
	})
}
