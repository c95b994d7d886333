package quality

import (
	"fmt"
	"slices"
	"testing"

	"factmill/document"
)

type example struct {
	text string
	want []expectation
}

func given(text string, want ...expectation) example { return example{text, want} }

// kinds are the kinds of text that trip extractors up. The first example of each is the
// one that the product was specified with; the others are model-labelled, and fresh.
var kinds = []struct {
	name     string
	examples []example
}{
	{"emoji", []example{
		given("🚨👩‍👩‍👧 𝐁𝐑𝐄𝐀𝐊𝐈𝐍𝐆: Rebels attacked Kidal.", attackOn("Kidal"), offsetsSlice),
		given("⚠️🇸🇩 𝗨𝗣𝗗𝗔𝗧𝗘: Warplanes bombed Nyala this morning 😢", attackOn("Nyala"), offsetsSlice),
		given("🙏🏽🙏🏽 Militants raided Djibo 💔 stay safe everyone", attackOn("Djibo"), offsetsSlice),
	}},
	{"apostrophes", []example{
		given("Sean O’Sullivan met D'Arcy Nuñez-Wójcik in İzmir.",
			argument("Contact", "participant", "Sean O’Sullivan"), argument("Contact", "participant", "D'Arcy Nuñez-Wójcik"), keeps("in İzmir.")),
		given("Siobhán O’Dwyer phoned Jean-Noël N'Diaye from Łódź.",
			argument("Contact", "participant", "Siobhán O’Dwyer"), argument("Contact", "participant", "Jean-Noël N'Diaye"), keeps("from Łódź.")),
		given("Chiara Dell’Acqua held talks with Şükrü Öztürk-Ågren in Tromsø.",
			argument("Contact", "participant", "Chiara Dell’Acqua"), argument("Contact", "participant", "Şükrü Öztürk-Ågren"), keeps("in Tromsø.")),
	}},
	{"lower-case", []example{
		given("police arrested john carter in chicago last night", argument("Arrest", "person", "john carter")),
		given("cops detained priya raman outside a bar in leeds on friday", argument("Arrest", "person", "priya raman")),
		given("just heard that tom baxter got arrested in denver", argument("Arrest", "person", "tom baxter")),
	}},
	{"headline", []example{
		given("Gunmen Kill Five Soldiers In Northern Mali", argument("Die", "victim", "Soldiers"), entity("Mali", "GPE")),
		given("Roadside Bomb Kills Three Farmers In Eastern Niger", argument("Die", "victim", "Farmers"), entity("Niger", "GPE")),
		given("Two Climbers Die After Fall In Western Nepal", argument("Die", "victim", "Climbers"), entity("Nepal", "GPE")),
	}},
	{"abbreviations", []example{
		given("Gen. Amos Reed of the U.S. Army died on Jan. 5 in St. Louis.", oneSentence, argument("Die", "victim", "Amos Reed")),
		given("Lt. Col. Dana Whitlock of the U.N. Mission was killed on Feb. 9 near Mt. Elgon.", oneSentence, argument("Die", "victim", "Dana Whitlock")),
		given("Prof. Ian R. Maddox, a founder of Orbex Inc., died at 4 a.m. on Sept. 3 in Ft. Worth.", oneSentence, argument("Die", "victim", "Ian R. Maddox")),
	}},
	{"negated", []example{
		given("Police did not arrest Omar Haddad.", factuality("Arrest", document.Negated)),
		given("Officers never detained Lucia Ferraro.", factuality("Arrest", document.Negated)),
		given("No one was arrested after the match.", factuality("Arrest", document.Negated)),
	}},
	{"not-negated", []example{
		given("Police arrested Omar Haddad, who did not resist.", factuality("Arrest", document.Asserted)),
		given("Officers detained Lucia Ferraro but did not say why.", factuality("Arrest", document.Asserted)),
		given("Viktor Lindqvist, who has no criminal record, was arrested on Monday.", factuality("Arrest", document.Asserted)),
	}},
	{"hypothetical", []example{
		given("If talks fail, the army could attack Goma.", factuality("Attack", document.Hypothetical)),
		given("The rebels might shell Marib unless the blockade is lifted.", factuality("Attack", document.Hypothetical)),
		given("If the navy bombed the port, prices would soar.", factuality("Attack", document.Hypothetical)),
	}},
	{"future", []example{
		given("The prime minister will visit Oslo next week.", factuality("Transport", document.Future)),
		given("The chancellor is going to fly to Ottawa tomorrow.", factuality("Transport", document.Future)),
		given("The two presidents are due to meet in Accra next month.", factuality("Contact", document.Future)),
	}},
	{"quoted-reply", []example{
		given("> Rebels bombed the airport in Goma.\n\nThat is an old story.", quoted("Attack")),
		given("Do you have a source?\n\n> Gunmen attacked a bus near Kaduna.\n\nI can't find one.", quoted("Attack")),
		given("<blockquote>Troops shelled the market in Taiz.</blockquote><p>This was debunked.</p>", quoted("Attack")),
	}},
	{"no-event", []example{
		given("The soup needs more salt. I killed some time reading and my battery died.", noEvent("Attack", "Die")),
		given("My laptop died again. This commute is killing me.", noEvent("Attack", "Die")),
		given("We attacked the leftovers at midnight. I nearly died laughing at his haircut.", noEvent("Attack", "Die")),
	}},
	{"co-occurrence", []example{
		given("Lena Fischer read an article about Siemens on the train.", unrelated("Lena Fischer", "Siemens")),
		given("Tariq Mansour saw an advert for Toyota during the film.", unrelated("Tariq Mansour", "Toyota")),
		given("Over lunch, Greta Holm asked a question about Nokia.", unrelated("Greta Holm", "Nokia")),
	}},
	{"short-name", []example{
		given("Maria Okafor leads the World Health Council (WHC). Okafor met WHC staff in Lagos. She later flew to Accra.",
			resolves("Okafor", "Maria Okafor"), resolves("She", "Maria Okafor"), resolves("WHC", "World Health Council")),
		given("Daniel Verhoef chairs the Baltic Shipping Forum (BSF). Verhoef addressed BSF members in Riga. He then returned to Utrecht.",
			resolves("Verhoef", "Daniel Verhoef"), resolves("He", "Daniel Verhoef"), resolves("BSF", "Baltic Shipping Forum")),
		given("The National Water Agency (NWA) has hired Amina Tesfaye. Tesfaye said the NWA needs more engineers. She starts in May.",
			resolves("Tesfaye", "Amina Tesfaye"), resolves("She", "Amina Tesfaye"), resolves("NWA", "National Water Agency")),
	}},
	{"old-event", []example{
		given("The museum opened a new wing. In 1998 a bomb killed two guards there.", eventsDateFrom("1998")),
		given("The square is full of cafes today. Soldiers shot eleven students there in 1973.", eventsDateFrom("1973")),
		given("The town has a new school. In 2004 an earthquake destroyed the old one.", eventsDateFrom("2004")),
	}},
	{"other-language", []example{
		given("Die Polizei hat am Montag in Berlin nichts Neues mitgeteilt, und die Stadt war ruhig.", noEvent("Die"), notedAsForeign),
		given("Die Kinder spielen heute im Garten, weil die Schule geschlossen war.", noEvent("Die"), notedAsForeign),
		given("De mensen die gisteren in de stad waren, hebben niets bijzonders gezien.", noEvent("Die"), notedAsForeign),
	}},
	{"case-folding", []example{
		given("ȺȺȺȺȺȺ's owner left. Troops shelled Aleppo.", attackOn("Aleppo"), offsetsSlice),
		given("İİİİİİ's shop was shut. Jets bombed Idlib.", attackOn("Idlib"), offsetsSlice),
		given("The sign said ȾȾȾẞẞẞ and it isn't clear why. Rebels attacked Bambari.", attackOn("Bambari"), offsetsSlice),
	}},
	{"less-than", []example{
		given("Prices rose <5% while 3 > 2. Troops shelled Aleppo.", keeps("Prices rose <5% while 3 > 2. Troops shelled Aleppo."), attackOn("Aleppo")),
		given("Turnout was <40% in the north and >70% in the south. Rebels attacked Gao.", keeps("was <40% in the north and >70% in the south."), attackOn("Gao")),
		given("We know that a<b and c>d here. Jets bombed Homs.", keeps("We know that a<b and c>d here."), attackOn("Homs")),
	}},
	{"markup-as-text", []example{
		given("Troops shelled Aleppo, wrote &lt;img src=x onerror=alert(1)&gt;.", staysText("<img src=x onerror=alert(1)>")),
		given("Police arrested a man who signed as &lt;script&gt;alert(2)&lt;/script&gt;.", staysText("<script>alert(2)</script>")),
		given("<p>Rebels attacked Gao, said &lt;svg onload=alert(3)&gt; today.</p>", staysText("<svg onload=alert(3)>")),
	}},
}

func TestEachKindOfTextGivesWhatItShould(t *testing.T) {
	var names []string
	var examples []example
	for _, kind := range kinds {
		for i, e := range kind.examples {
			names, examples = append(names, fmt.Sprintf("%s/%d", kind.name, i+1)), append(examples, e)
		}
	}
	checkExamples(t, names, examples, knownMisses)
}

// checkExamples fails for each example that is wrong, unless its name is among the misses.
func checkExamples(t *testing.T, names []string, examples []example, misses []string) {
	t.Helper()
	var texts []string
	for _, e := range examples {
		texts = append(texts, e.text)
	}
	right := 0
	for i, doc := range analyse(t, texts) {
		var unmet []string
		for _, e := range examples[i].want {
			if !e.holds(doc) {
				unmet = append(unmet, e.want)
			}
		}
		known := slices.Contains(misses, names[i])
		switch {
		case len(unmet) == 0:
			right++
			if known {
				t.Logf("%s is listed as a known miss, and passed", names[i])
			}
		case known:
			t.Logf("%s, a known miss: want %q in %q, got %s", names[i], unmet, doc.Text, describe(doc))
		default:
			t.Errorf("%s: want %q in %q, got %s", names[i], unmet, doc.Text, describe(doc))
		}
	}
	t.Logf("%d of %d examples are right", right, len(names))
	for _, name := range misses {
		if !slices.Contains(names, name) {
			t.Errorf("the known miss %s is no example", name)
		}
	}
}
