package clean

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"factmill/document"
	"factmill/stages/segment"
)

func cleaned(title, body string) *document.Document {
	d := &document.Document{Title: title, Body: body}
	Document(d)
	return d
}

func TestPlainProseIsUnchanged(t *testing.T) {
	for _, text := range []string{
		"Prices rose <5% while 3 > 2. Troops shelled Aleppo.",
		"If a<b and c>d, write to <ana@example.org> and press <Enter>.",
		"2*3*4 is 24, 5 * 3 is 15, and that f***ing s*** got an A*.",
		"1998. A bomb killed two guards.\n\n- water\n- tents",
		"#1 in Porto. #fire [sic] (really) [1] snake_case_name C:\\new\\*.txt ~5 km or ~6 km",
		"``We will stay,'' he said. ``It`s ours.''",
		"AT&T and R&D; see https://example.org/?a=1&copy=2&notify;",
		">5% of voters stayed home.",
		"🚨👩‍👩‍👧 𝐁𝐑𝐄𝐀𝐊𝐈𝐍𝐆: Sean O’Sullivan met D'Arcy in İzmir.  Cafe\u0301\nis shut.",
		"```\nAn unclosed fence keeps its text.",
	} {
		if d := cleaned("", text); d.Text != text || d.Notes != nil || d.Quotes != nil {
			t.Errorf("%q became %q, notes %q, quotes %v", text, d.Text, d.Notes, d.Quotes)
		}
	}
}

func TestMarkupBecomesText(t *testing.T) {
	for body, want := range map[string]string{
		"<p>Ana <a href=/x>Sil</a>va in&nbsp;Porto\n  today.</p><script>a<b</script><style>p{}</style><p>Two<br>lines": "Ana Silva in Porto today.\n\nTwo\nlines",
		"It&#x27;s so.<p>Next":                                                      "It's so.\n\nNext",
		"<table><tr><td>Ana</td><td>Porto</td></tr></table>":                        "Ana\n\nPorto",
		`<div hidden><div>no</div>no</div><nav>Home</nav><svg/><div>Yes</div>`:      "Yes",
		"<p>Mail <ana@example.org> if x<y":                                          "Mail <ana@example.org> if x<y",
		`<p>Cut short <a href="https://exam`:                                        "Cut short",
		"<p>Run</p><pre><code>kill -9 1</code></pre><p>then <code>ls</code>.</p>":   "Run\n\nthen ls.",
		"One <b>bold</b> line.\n\nAnother.<br>\nLast.":                              "One bold line.\n\nAnother.\nLast.",
		"&lt;p&gt;Escaped &amp;amp; sent&lt;/p&gt;":                                 "Escaped & sent",
		"<![CDATA[<p>In a section</p>]]>":                                           "In a section",
		"He wrote &lt;img src=x onerror=alert(1)&gt;.":                              "He wrote <img src=x onerror=alert(1)>.",
		"# News\n\n**Ana** in [Porto](https://a.example/p) ![map](/m.png)\n\n* one": "News\n\nAna in Porto\n\none",
		"*Really*: 2*3*4, ~5 or ~6, <5% and <this>, ~~not~~ _so_.":                  "Really: 2*3*4, ~5 or ~6, <5% and <this>, not so.",
		"Use `<div>x</div>` here":                                                   "Use <div>x</div> here",
		"Before\n```sh\nkill <p>1</p>\n```\nAfter":                                  "Before\n\nAfter",
		"**Note**\n\n    An indented paragraph.\n\n1998. A bomb fell.":              "Note\n\nAn indented paragraph.\n\n1998. A bomb fell.",
		"a | b\n---|---\nAna | Porto":                                               "a\n\nb\n\nAna\n\nPorto",
		"[b]Fire[/b] at [url=https://a.example]the mill[/url][img]x.png[/img]":      "Fire at the mill",
		"\ufeff \x1b[1;32mOne\x1b[0m\u00ad \r\n\r\n\r\n\tT\u200bwo\x00\x1b \xff":    "One\n\nTwo \ufffd",
	} {
		if got := cleaned("", body).Text; got != want {
			t.Errorf("%q\ngot  %q\nwant %q", body, got, want)
		}
	}
}

func TestLongMarkdownLosesNoWord(t *testing.T) {
	const repeats = 2000
	text := cleaned("", strings.Repeat("Police held **Ana** in [Porto](https://a.example). ", repeats)).Text
	if got := strings.Count(text, "Police held Ana in Porto."); got != repeats {
		t.Errorf("%d of %d sentences are whole", got, repeats)
	}
}

func TestTitleComesFirstAndOnce(t *testing.T) {
	for _, c := range []struct{ title, body, want string }{
		{"Who&#39;s\n<b>held</b>?", "Ana is.", "Who's held?\n\nAna is."},
		{"Suspect held", "<h1>Suspect held</h1><p>Ana is.</p>", "Suspect held\n\nAna is."},
		{"Suspect held", "[removed]", "Suspect held"},
	} {
		d := cleaned(c.title, c.body)
		Document(d) // a second pass changes nothing
		if title, _, _ := strings.Cut(c.want, "\n"); d.Text != c.want || d.Title != title || d.Body != "" {
			t.Errorf("got title %q and text %q, want %q", d.Title, d.Text, c.want)
		}
	}
}

func TestWhatIsLeftOutIsNoted(t *testing.T) {
	for body, want := range map[string]string{"[deleted]": "removed", "<pre>x</pre>": "code", "a\n```\nx\n```": "code"} {
		if notes := cleaned("", body).Notes; len(notes) != 1 || !strings.Contains(notes[0], want) {
			t.Errorf("%q: notes %q", body, notes)
		}
	}
}

func TestQuotedRepliesAreMarked(t *testing.T) {
	for _, body := range []string{
		"> Rebels bombed Goma.\n\nOld story.",
		">> Rebels bombed Goma.\nOld story.",
		"&gt; Rebels **bombed** Goma.\n\nOld story.",
		"&gt;Rebels bombed Goma.<p>Old story.",
		"<blockquote><p>Rebels bombed Goma.</p></blockquote>Old story.",
		`<aside class="quote"><div class="title">user_a:</div><blockquote>Rebels bombed Goma.</blockquote></aside><p>Old story.</p>`,
		"[quote=user_a]Rebels bombed Goma.[/quote]Old story.",
	} {
		d := cleaned("Re", body)
		if d.Text != "Re\n\nRebels bombed Goma.\n\nOld story." || !slices.Equal(d.Quotes, []document.Span{{Start: 4, End: 23}}) {
			t.Errorf("%q gave %q with quotes %v", body, d.Text, d.Quotes)
		}
	}
}

func TestOtherLanguagesAreNoted(t *testing.T) {
	for text, language := range map[string]string{
		"Die Polizei hat am Montag in Berlin nichts Neues mitgeteilt, und die Stadt war ruhig.":       "German",
		"La policía detuvo el lunes a dos hombres que intentaban cruzar la frontera por la noche.":    "Spanish",
		"Les pompiers ont éteint le feu qui menaçait depuis deux jours les maisons du village.":       "French",
		"Путин в Москве встретился с делегацией, сообщает breaking news":                              "Russian",
		"Le président de la République a reçu le Premier ministre pour une question importante.":      "French",
		"Полиция в понедельник задержала двух человек, которые пытались перейти границу.":             "Russian",
		"警方周一在波尔图逮捕了两名男子 https://news.example/a/very/long/address/in/latin":                           "Mandarin",
		strings.Repeat("LA POLICÍA DETUVO A DOS HOMBRES QUE INTENTABAN CRUZAR LA FRONTERA AYER. ", 3): "Spanish",
	} {
		if d := cleaned("", text); !d.Foreign || d.Text == "" || !strings.Contains(strings.Join(d.Notes, ""), language) {
			t.Errorf("%q: foreign %v, notes %q", text, d.Foreign, d.Notes)
		}
	}
}

func TestEnglishIsNeverForeign(t *testing.T) {
	for _, text := range []string{
		"Guten Morgen",
		"kindly contact ravi nagar zim in delhi..",
		"Володимир Зеленський meets Κυριάκος Μητσοτάκης",
		"Gunmen kill محمد عبد الرحمن near دير الزور الشرقية",
		"Confédération générale du travail sues Société nationale des chemins de fer",
		"Floods hit São João da Madeira and Vila Nova de Gaia, José dos Santos e Silva warns",
		"police arrested joão dos santos de oliveira in são joão da madeira on monday",
		"Gunmen Kill Five Soldiers In Northern Mali",
		"burundi president pierre nkurunziza dies aged 55",
		"Stores in Australia lower toilet paper limits per transaction",
		"guerrillas near hawijah launched an attack, leaving 6 dead including 4 iraqi soldiers",
		"omg cops nabbed dat dude downtown lmaooo bruh aint no way fr fr",
		strings.Repeat("María de la Cruz, Jean-Luc Picard, Jürgen von der Leyen, José dos Santos, ", 70),
		strings.Repeat("juan garcía, maría lópez, pedro sánchez ruiz, ", 20),
		"Xi Jinping (习近平) met Vladimir Putin (Владимир Путин) in Moscow on Monday.",
		"The sign read «la ciudad no se vende y el pueblo no se rinde», and the police took it down.",
		"𝐁𝐑𝐄𝐀𝐊𝐈𝐍𝐆 𝐍𝐄𝐖𝐒 𝐅𝐑𝐎𝐌 𝐌𝐀𝐋𝐈",
	} {
		if d := cleaned("", text); d.Foreign {
			t.Errorf("%.80q: %q", text, d.Notes)
		}
	}
}

func FuzzDocument(f *testing.F) {
	f.Add("A <b>title</b>", "> quote\n\n**bold** [a](http://b) `c`\n```\nd\n```\n1998. x\n\na|b\n-|-")
	f.Add("\xff", `<aside class="quote"><blockquote>é&#x27;<br></blockquote></aside><pre>x</pre>[quote]y[/quote]`)
	f.Fuzz(func(t *testing.T, title, body string) {
		d := cleaned(title, body)
		if !utf8.ValidString(d.Text) || !strings.HasPrefix(d.Text, d.Title) || d.Text != strings.TrimSpace(d.Text) || strings.ContainsAny(d.Text, "\x00\x1b\r") {
			t.Fatalf("unclean text %q with title %q", d.Text, d.Title)
		}
		end := 0
		for _, quote := range d.Quotes {
			if quote.Start < end || quote.End <= quote.Start || !utf8.ValidString(d.Slice(quote)) {
				t.Fatalf("bad quotes %v in %q", d.Quotes, d.Text)
			}
			end = quote.End
		}
		segment.Document(d)
		for _, sentence := range d.Sentences {
			inside := slices.ContainsFunc(d.Quotes, func(q document.Span) bool { return q.Start <= sentence.Start && sentence.End <= q.End })
			if sentence.Quoted != inside {
				t.Fatalf("sentence %v straddles the quotes %v in %q", sentence.Span, d.Quotes, d.Text)
			}
		}
	})
}

func TestCaptionsAndTeasersAreLeftOut(t *testing.T) {
	const headline = `<a href="/a">Gunman kills three at mall</a>`
	for part, want := range map[string]string{
		`<figure><img src="a.jpg"><figcaption>Police arrest a man.</figcaption></figure>`:       "",
		`<div class="wp-caption"><img src="a.jpg"><p class="wp-caption-text">A raid.</p></div>`: "",
		`<p><b>READ MORE:</b> ` + headline + `</p>`:                                             "",
		`<p>Related story – ` + headline + `.</p>`:                                              "",
		`<p><strong><a href="/a">GUNMAN KILLS THREE AT MALL</a></strong></p>`:                   "",
		`<p>` + headline + `</p>`:                                                               "Gunman kills three at mall\n\n",
		`<p>More were hurt: ` + headline + `, police said.</p>`:                                 "More were hurt: Gunman kills three at mall, police said.\n\n",
		`<p>More were hurt: <a href="/a">twelve</a>.</p>`:                                       "More were hurt: twelve.\n\n",
	} {
		if got := cleaned("", "<p>One.</p>"+part+"<p>Two.</p>").Text; got != "One.\n\n"+want+"Two." {
			t.Errorf("%s gave %q", part, got)
		}
	}
	if got := cleaned("", "<p>Watch: "+headline+"</p>").Text; got != "Watch: Gunman kills three at mall" {
		t.Errorf("a post that is only a link gave %q", got)
	}
}
