package segment

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"factmill/document"
)

func TestWords(t *testing.T) {
	// Each case is the text, with "|" wherever a token ends without a space.
	for _, marked := range []string{
		"I do|n't|, ca|n’t and wo|n't|; they|'ll say I|'d|'ve|.",
		"i do|nt know|, i|m gon|na ask",
		"Sean O’Sullivan met D'Arcy Nuñez|-|Wójcik in İzmir|.",
		"ȺȺȺȺȺȺ|'s owner and the soldiers|' wives can|not go",
		"“|Stop|,|” she said|—|‘|now|’|.",
		"Gen. Reed of the U.S. Army died on Jan. 5 at 9:30 p.m. in St. Louis|.",
		"the U.S.|'s envoy|, J. R. Smith Jr.|, of Erie|, Pa.|, said no|.",
		"an e-mail on anti-war|, UN|-|backed|, 15|-|year|-|old Lashkar|-|e|-|Taiba in the mid-1980s",
		"$|1,250.50|, US$|3|bn|, 5|%|, 10|km|, 3rd|, 1990s|, '90s|, 3/4/2026|, 713-555-0100",
		"See (|https://example.org/a_(b)?x=1&y=2|)|, www.example.org|, or ana.silva@example.org|.",
		"AT&T and Example.com and|/|or report.pdf",
		"@ana_s likes #Porto|! #|1",
		"🚨|👩‍👩‍👧|🇵🇹|🇪🇸|👍🏽|𝐁𝐑𝐄𝐀𝐊𝐈𝐍𝐆|: fire|🔥",
		"what|?!? wait|... ok|--|fine|:) :-] :P (:",
		"Cafe\u0301 re\u00adopens",
	} {
		want := strings.Fields(strings.ReplaceAll(marked, "|", " "))
		sentence := document.Sentence{Tokens: Words(strings.ReplaceAll(marked, "|", ""))}
		if got := sentence.Words(); strings.Join(got, " ") != strings.Join(want, " ") {
			t.Errorf("got  %q\nwant %q", got, want)
		}
	}
}

func TestSentences(t *testing.T) {
	// "|" marks the end of a sentence.
	for _, marked := range []string{
		"Suspect held|\n\nPolice arrested Ana Silva.| She did not resist!| Why?",
		"Gen. Amos Reed of the U.S. Army died on Jan. 5 in St. Louis.",
		"He moved to the U.S.| The rest stayed in the U.K.| Farmers were angry.",
		"The U.S. Fish and Wildlife Service sued Acme Inc. on Monday at 9 a.m. Eastern time.",
		"They served Charles V.| This is No. 5 in Roe v. Wade by George W. Bush.",
		"police came last night.| they took john.| anyone know why?| no idea",
		`"Who did it?" he asked.| "Nobody knows."| Then he left (for good).| It rained.`,
		"It was . . . odd... and slow...| Then it ended.",
		"The bridge fell.|Two people died.",
		"He is ill.| Doctors came.| I said no.| Fine :)| Thanks",
		"Yahoo! News wrote it.",
		"Rebels attacked the northern town of\nKidal on Monday, and President Amadou\nKeita declared an emergency.| Talks\nwere called off.",
		"Suspect held|\nPolice arrested Ana Silva in Porto on Monday, officials said.",
		"We need:|\n- water|\n- tents|\n1. Call first.|\n2. Then come.",
		"so scary|\npolice arrested john carter in chicago last night",
	} {
		d := &document.Document{Text: strings.ReplaceAll(marked, "|", "")}
		Document(d)
		got, end := "", 0
		for _, sentence := range d.Sentences {
			got, end = got+d.Text[end:sentence.End]+"|", sentence.End
		}
		if got != marked+"|" {
			t.Errorf("got  %q\nwant %q", got, marked+"|")
		}
	}
}

func TestSentencesInQuotesAreQuoted(t *testing.T) {
	d := &document.Document{Text: "Hi.\n\nOne. Two.\n\nOld.\n\nMore.", Quotes: []document.Span{{Start: 5, End: 14}, {Start: 22, End: 27}}}
	Document(d)
	var quoted []string
	for _, sentence := range d.Sentences {
		if sentence.Quoted {
			quoted = append(quoted, d.Slice(sentence.Span))
		}
	}
	if got := strings.Join(quoted, " "); got != "One. Two. More." {
		t.Errorf("quoted: %q", got)
	}
}

func TestForeignTextGetsNoSentences(t *testing.T) {
	d := &document.Document{Text: "Die Stadt war ruhig.", Foreign: true}
	if Document(d); d.Sentences != nil {
		t.Errorf("got %d sentences", len(d.Sentences))
	}
}

func TestLongRunsAreOneToken(t *testing.T) {
	for _, text := range []string{strings.Repeat("!", 200_000), strings.Repeat("aGVs+G8/", 1<<17)} {
		if got := len(Words(text)); got != 1 {
			t.Errorf("%.10s… gave %d tokens", text, got)
		}
	}
}

func TestTooManyTokensAreNoted(t *testing.T) {
	d := &document.Document{Text: strings.Repeat("()", maxTokens)}
	if Document(d); len(d.Sentences) != maxTokens/maxSentenceTokens || len(d.Notes) != 2 {
		t.Errorf("got %d sentences, notes %q", len(d.Sentences), d.Notes)
	}
}

func TestATableOfNamesIsCutBetweenItsNames(t *testing.T) {
	text := strings.Repeat("Ana Silva , Omar ben Said ; ", 1000)
	checkOffsets(t, text)
	d := &document.Document{Text: text}
	Document(d)
	for _, s := range d.Sentences {
		if first := s.Tokens[0].Text; len(s.Tokens) > maxSentenceTokens || first != "Ana" && first != "Omar" {
			t.Fatalf("a sentence of %d tokens starts with %q", len(s.Tokens), first)
		}
	}
	longest := &document.Document{Text: strings.Repeat("word ", maxSentenceTokens)}
	if Document(longest); len(d.Notes) != 1 || len(longest.Sentences) != 1 || len(longest.Notes) != 0 {
		t.Errorf("the table has the notes %q; what just fits has %d sentences and %q", d.Notes, len(longest.Sentences), longest.Notes)
	}
}

// checkOffsets holds for any text: tokens are in order, slice to their text and cover all but white space.
func checkOffsets(t *testing.T, text string) {
	t.Helper()
	d := &document.Document{Text: text}
	Document(d)
	end := 0
	for _, sentence := range d.Sentences {
		if sentence.Span != sentence.SpanOf(document.Words{End: len(sentence.Tokens)}) {
			t.Fatalf("%q: sentence %v does not span its tokens", text, sentence.Span)
		}
		for _, token := range sentence.Tokens {
			if token.Start < end || token.Text != d.Slice(token.Span) || strings.TrimSpace(text[end:token.Start]) != "" {
				t.Fatalf("%q: %+v is misplaced after byte %d", text, token, end)
			}
			if fields := strings.Fields(token.Text); len(fields) != 1 || fields[0] != token.Text || utf8.ValidString(text) && !utf8.ValidString(token.Text) {
				t.Fatalf("%q: token %q is empty, has space or cuts a character", text, token.Text)
			}
			end = token.End
		}
	}
	if strings.TrimSpace(text[end:]) != "" {
		t.Fatalf("%q: lost %q", text, text[end:])
	}
}

func TestOffsetsOnRandomText(t *testing.T) {
	pieces := append(strings.Fields(`Mr. U.S. don't n't ’s İ Ⱥ K im 1,000 9:30 0 . ... ! ? " “ ” ( ) - @ # :) www. http:// a.b 👩‍👩‍👧 🇵 é 中。`), " ", " ", "\n", "\n\n", "\u0301", "\u200d")
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		var text strings.Builder
		for range random.IntN(12) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		checkOffsets(t, text.String())
	}
}

func FuzzOffsets(f *testing.F) {
	f.Add("ȺȺ's “owner” didn't pay $1,000.50 in the U.S. :) See http://a.org/(b). 👩‍👩‍👧\n- a@b.co\n\nİm")
	f.Fuzz(checkOffsets)
}
