package resolve

// The words that bear on an event's factuality, by the place that they take in a parse.
var (
	negations        = setOf("not n't nt never neither nor no")
	verbNegations    = setOf("not n't nt never didnt wasnt werent hasnt havent hadnt isnt arent dont doesnt wont cant")
	auxiliaries      = setOf("be been being is are was were have has had do does did get got")
	averted          = setOf("almost nearly")
	nobodies         = setOf("nobody none nothing neither noone no-one")
	notNegatedBefore = setOf("only just until till merely long")
	privatives       = setOf("without instead rather")

	futureAuxiliaries = setOf("will 'll ll wo shall")
	modals            = setOf("could may might would 'd should must can ca ought cannot")
	// "could not" says that something did not happen; "may not" leaves it open.
	unsureModals  = setOf("may might should must")
	conditions    = setOf("if unless whether lest provided assuming supposing")
	hedges        = setOf("maybe perhaps possibly potentially hopefully")
	questionWords = setOf("who whom what why when where how which")
	timeClauses   = setOf("when once until till after before as while")

	habits  = setOf("often usually always sometimes typically generally frequently commonly rarely seldom routinely regularly annually daily yearly normally")
	anyones = setOf("anyone anybody whoever everyone everybody")
	each    = setOf("every each")

	// What a governing verb, adjective or noun says of the event below it.
	deniers = inflected(`deny denial fail failure refuse refusal decline prevent avoid avert cancel foil thwart
		unable scrap abort block bar forbid forbade forbidden forget forgot neglect false untrue disprove refute`)
	wishers = inflected(`want wan try attempt hope threaten threat fear afraid seek sought urge ask demand consider
		propose proposal suggest recommend need wish conspire conspiracy plot offer likely unlikely possible possibility
		chance risk intend intention aim imagine suppose pretend wonder doubt worry request
		ban oppose willing ready postpone delay rumour rumor speculate predict warning danger prospect`)
	planners = inflected("going gon plan expect schedule set due slated poised promise vow pledge prepare await")
	// enablers hold exactly when the event below them does.
	enablers = inflected(`manage begin began begun start continue keep kept resume force help able end go went
		come came gather march rally take took use seem appear happen proceed cause lead led leave left find
		found confirm first last second third only latest make made have had get got see saw seen hear heard`)
	// bringers say that the event which a noun names takes place.
	bringers = inflected(`happen occur unfold commence begin began begun start erupt break broke continue hold held launch carry
		stage conduct take took taken make made sign reach cause come came be is are was were been strike struck hit
		report grant issue face attend commit suffer`)

	possibleModifiers = setOf("possible potential proposed attempted threatened feared hypothetical would-be any likely")
	futureModifiers   = setOf("upcoming forthcoming planned scheduled future impending imminent next expected")
	negatingModifiers = setOf("foiled thwarted cancelled canceled aborted averted fake")
	// Heads of a compound such as "arrest warrant" or "murder rate", which name no event that took place.
	unrealCompounds  = inflected("warrant threat plot plan warning risk attempt bid proposal scare hoax drill offer")
	genericCompounds = inflected("rate penalty sentence row law policy prevention insurance helicopter season zone control statistics")
	// To deny charges is not to deny that they were brought.
	accusations = inflected("charge indictment accusation allegation conviction")

	hearsay = setOf("reportedly allegedly purportedly supposedly apparently alleged reported suspected purported")
	// sources credit the clause or the event that depends on them.
	sources = inflected("report claim allegation statement accusation charge rumour rumor think thought")
)
