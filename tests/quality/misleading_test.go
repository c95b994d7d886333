package quality

import (
	"slices"
	"strings"
	"testing"

	"factmill/document"
)

// misleading has wordings that once gave a wrong fact, in sentences that no model trained on. They are of Wednesday, 2024-06-12.
var misleading = []example{
	given("Nurses demonstrated outside the ministry in Lisbon on Sunday.", factuality("Demonstrate", document.Asserted), dated("Demonstrate", "2024-06-09")),
	given("Farmers rallied in Warsaw on Friday against the grain deal.", factuality("Demonstrate", document.Asserted), dated("Demonstrate", "2024-06-07")),
	given("Hackers hit the port authority in a ransomware attack on Saturday.", factuality("Cyberattack", document.Asserted), dated("Cyberattack", "2024-06-08")),
	given("Twenty years ago today, a ferry sank off Zanzibar.", dated("Disaster", "2004-06-12")),
	given("Troops shot nine strikers on Black Friday.", dated("Attack", "")),
	given("Detectives charged the caretaker on Thursday, 5/23.", dated("Charge", "2024-05-23")),
	given("Gunmen abducted a priest on Tuesday of last week.", dated("Attack", "2024-06-04")),
	given("The court convicted Ivo Brandt on 14-Mar-19.", dated("Convict", "2019-03-14")),
	given("A lorry crashed at 0715 on Monday.", dated("Disaster", "2024-06-10")),
	given("Jets bombed the valley from March 3 to March 11, 2021.", dated("Attack", "2021-03")),
	given("The mayor resigned in October of last year.", dated("EndPosition", "2023-10")),
	given("A warehouse caught fire on Tuesday evening in Ghent.", dated("Disaster", "2024-06-11")),
	given("Hurricane Odile made landfall in Cuba on Monday.", dated("Disaster", "2024-06-10")),
	given("The storm hit Tonga on Saturday, killing four, officials said on Tuesday.", dated("Disaster", "2024-06-08"), not(dated("Die", "2024-06-11"))),
	given("The union is demanding an inquiry into the shooting on May 30.", dated("Attack", "2024-05-30"), factuality("Investigate", document.Hypothetical)),

	given("Prosecutor Lena Hart questioned a nurse on Monday. She had poisoned two patients.", not(named("Attack|Die|Injure", "Lena Hart"))),
	given("Sheriff Tom Avery said deputies stopped a man on Route 9. He was arrested and charged with fraud.", not(named("Arrest|Charge", "Tom Avery"))),
	given("Dale Renner Sr. stabbed a neighbour on Sunday. His daughter, Kim Renner, called for help. Deputies arrested Renner that night.", not(named("Arrest", "Kim Renner"))),
	given("Paul Ostrow II, 52, robbed a bank on Monday. His sister, Joan Ostrow, lives nearby. Ostrow was charged on Tuesday.", not(named("Charge", "Joan Ostrow"))),
	given("Ugandan opposition leader Okello shot", argument("Attack", "target", "Okello"), not(argument("Attack", "attacker", "Okello"))),
	given("Bishop Marin attacked outside cathedral", argument("Attack", "target", "Marin"), not(argument("Attack", "attacker", "Marin"))),
	given("Former governor Ruiz arrested in graft case", argument("Arrest", "person", "Ruiz")),
	given("Tyre, Lebanon blast kills fisherman, two others", argument("Die", "victim", "fisherman"), not(argument("Die", "agent", "Tyre"))),
	given("Brazil senator dies after shooting at rally", argument("Die", "victim", "senator"), not(argument("Attack", "attacker", "Brazil"))),
	given("A teenager has been held after Ruth Calder, a local councillor, was stabbed on Monday.", argument("Attack", "target", "Ruth Calder"), not(named("Arrest", "Ruth Calder"))),
	given("A manslaughter charge against Emil Sorvin is being considered.", argument("Charge", "person", "Emil Sorvin"), not(argument("Die", "victim", "Emil Sorvin"))),
	given("Rebels burned a depot in Bria and soldiers later captured Ali Demba.", argument("Arrest", "agent", "soldiers"), not(argument("Arrest", "agent", "Rebels"))),
	given("Protesters smashed windows in Nantes and officers then arrested Luc Morel.", argument("Arrest", "agent", "officers"), not(argument("Arrest", "agent", "Protesters"))),

	given("A blog wrongly reported that soldiers had killed the bishop.", factuality("Die", document.Negated)),
	given("Rumours that police arrested the singer are false.", factuality("Arrest", document.Negated)),
	given("Nobody disputes that the army shelled the town.", factuality("Attack", document.Asserted)),
	given("There is no doubt that the guards killed the prisoner.", factuality("Die", document.Asserted)),
	given("The envoy spoke of the looming assault on the capital.", not(factuality("Attack", document.Asserted))),
	given("Dozens if not hundreds of miners were killed in the collapse.", factuality("Die", document.Asserted)),
	given("Malaria kills about 600 children a year in the province.", not(factuality("Die", document.Asserted))),

	given("Militants Storm Prison In Northern Nigeria", argument("Attack", "target|place", "Prison"), noEvent("Disaster")),
	given("Protesters Flood Streets Of Tbilisi", noEvent("Disaster")),
	given("Court Jails Blogger Omar Said For Five Years", argument("Sentence", "person", "Omar Said")),
	given("Police Arrest Singer Mary Hope In Nairobi", argument("Arrest", "person", "Mary Hope")),
	given("Teenager opens fire at Reno, Nevada mall; two hurt", argument("Attack", "attacker", "Teenager"), noEvent("Disaster")),
	given("An angry customer marched into the bank on Monday.", noEvent("Demonstrate")),
	given("A truck bomb killed nine in Kismayo. Al Shabaab said it carried out the attack.", entity("Al Shabaab", "ORG"), argument("Claim", "agent", "Al Shabaab")),
	given("Lincoln adviser charged in Denver", not(entity("Lincoln", "GPE"))),
	given("Surgeon Ada Pruitt, MD, MS, was arrested on Monday.", not(entity("MD", "GPE")), not(entity("MS", "GPE"))),

	given("Jonas Weil does not work for Siemens.", not(related("Affiliation", "Jonas Weil", "Siemens", ""))),
	given("Rita Sandor was never a member of Fidesz.", not(related("Affiliation", "Rita Sandor", "Fidesz", ""))),
	given("Halden bought Orbis's bottling plant.", not(related("acquired", "Halden", "Orbis", ""))),
	given("Kestrel Air, long rumoured to be eyeing Skyline, has ruled out a bid.", not(related("acquired", "Kestrel Air", "Skyline", document.Asserted))),
	given("Altura Systems agreed to acquire Austin, Texas-based Lumen Software for $900 million.", related("acquired", "Altura Systems", "Lumen Software", document.Future)),
	given("Her solicitor, Ian Frost, told the hearing that Orbis Foods had lost the files.", noEvent("Ruling"), not(related("sued", "Ian Frost", "Orbis Foods", ""))),
	given("Halden Robotics (Nasdaq: HLDN) named a new chief.", not(related("Alias", "Halden Robotics", "Nasdaq", ""))),
	given("pls call anil mehta at tata in pune..", expectation{"English", func(doc *document.Document) bool { return !doc.Foreign }}),
}

func not(e expectation) expectation {
	return expectation{"not " + e.want, func(doc *document.Document) bool { return !e.holds(doc) }}
}

func dated(eventType, date string) expectation {
	return anEvent(eventType, "dated "+date, func(_ *document.Document, e event) bool { return e.Date == date })
}

// named wants a name as the doer or the suspect in an event of one of the types, which are separated by "|".
func named(types, name string) expectation {
	return expectation{name + " blamed in " + types, func(doc *document.Document) bool {
		return slices.ContainsFunc(eventsOf(doc), func(e event) bool {
			return slices.Contains(strings.Split(types, "|"), e.Type) && slices.ContainsFunc(e.Arguments, func(a document.Argument) bool {
				blamed := a.Role == "person" || a.Role == "attacker" || a.Role == "agent" && (e.Type == "Die" || e.Type == "Injure")
				return blamed && e.sentence.Mentions[a.Mention].Canonical == name
			})
		})
	}}
}

// related takes any factuality if it is given none.
func related(relation, head, tail string, want document.Factuality) expectation {
	return expectation{strings.Join([]string{head, relation, tail, string(want)}, " "), func(doc *document.Document) bool {
		s := doc.Sentences[0]
		return slices.ContainsFunc(s.Relations, func(r document.Relation) bool {
			return r.Type == relation && (want == "" || r.Factuality == want) &&
				doc.Slice(s.SpanOf(s.Mentions[r.Head].Words)) == head && doc.Slice(s.SpanOf(s.Mentions[r.Tail].Words)) == tail
		})
	}}
}

func TestMisleadingWordingGivesNoWrongFact(t *testing.T) {
	var names []string
	for _, e := range misleading {
		names = append(names, e.text)
	}
	checkExamples(t, names, misleading, stillMisleading)
}
