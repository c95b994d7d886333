package recipe

import (
	"strings"

	"factmill/training/labels"
)

// usualTriggers lists the words that state each event type. They serve to filter
// other people's labels and to withhold doubtful ones; a word is never labelled
// for being listed. A word that ends in + stands for its regular inflections too.
var usualTriggers = map[string]struct {
	// clear words seldom have another sense, and loose ones often do.
	clear, loose string
}{
	"Attack": {
		`attack+ counterattack+ counter-attack+ assault+ raid+ ambush+ invade+ invasion+ bombed bombing+ bombard+ bombardment+ airstrike+
		 shooting+ shootout+ gunfire gunfight+ firefight+ shelling shelled stab+ stabbings detonate+ detonation+ explosion+ explode+ blast+
		 clash+ fighting fought war wars warfare battle+ combat skirmish+ siege+ besiege+ stormed onslaught+`,
		`shot shots shoot+ fire+ strike+ struck hit+ fight+ offensive+ conflict+ violence beat+ beaten blew blown blow+ target+ bomb
		 terrorism hostilities torture+ rape+ kidnap+ hijack+ punch+`,
	},
	"Die": {
		`kill+ killings die+ dying death+ dead murder+ assassinate+ assassination+ massacre+ slaughter+ slain slaying+ behead+
		 fatality+ perish+ drown+ suicide+ homicide+ manslaughter genocide`,
		"execute+ execution+ casualty+ fatal fatally deadly hanged succumb+ lives bodies",
	},
	"Injure": {"injure+ injury+ wounded wounding wounds maim+ mutilate+", "hurt+ wound casualty+ burn+ harm+ beaten bleeding"},
	"Destroy": {
		"destroy+ destruction damage+ demolish+ demolition+ wreck+ raze+ dismantle+",
		"devastate+ devastation ruin+ smash+ shatter+ flatten+ ravage+ burn+ burnt torch+ downed scuttle+ collapse+ blew blown",
	},
	"Manufacture": {
		"manufacture+ construct+ construction built rebuilt rebuild+ erect+",
		"build+ produce+ production assemble+ assembly make+ made fabricate+",
	},
	"Transport": {
		`travel+ travelled travelling arrive+ arrival+ flee+ fled evacuate+ evacuation+ deport+ deportation+ extradite+ extradition+
		 deploy+ deployment+ transport+ shipped shipment+ smuggle+ airlift+ sail+ flew flown visit+ trip trips journey+ retreat+
		 withdrew emigrate+ immigrate+ migrate+`,
		`go goes going went gone come+ came move+ leave+ left return+ enter+ reach+ cross+ fly+ flight+ drive+ drove driven walk+ ride+
		 rode head+ land+ depart+ departure+ escape+ withdraw+ withdrawn withdrawal+ send+ sent dispatch+ bring+ brought carry+ take+
		 took taken transfer+ transferred deliver+ ship+ tour+ expel+ expelled relocate+ march+ advance+ rush+ export+ import+`,
	},
	"Contact": {
		"meeting+ talks summit+ negotiate+ negotiation+ discuss+ discussion+ interview+ phoned telephoned emailed e-mailed conversation+ dialogue",
		`meet+ met talk+ speak+ spoke spoken tell+ told call+ write+ wrote written email+ e-mail+ contact+ ask+ warn+ warnings urge+
		 threaten+ threat+ inform+ notify+ brief+ consult+ chat+ letter+ message+ conference+ request+ demand+ order+ reply+`,
	},
	"Demonstrate": {
		"protest+ demonstration+ rally+ riot+ sit-in+ picket+",
		"march+ demonstrate+ strike+ gather+ unrest uprising+ boycott+",
	},
	"Agreement": {
		"agreement+ treaty+ accord accords ceasefire+ truce+ armistice pact+",
		"agree+ sign+ deal+ contract+ settle+ settlement+ ratify+ ratification accede+",
	},
	"Arrest":      {"arrest+ detain+ detention+ apprehend+ custody", "capture+ caught catch+ seize+ held jail+ imprison+ imprisonment interned"},
	"Investigate": {"investigate+ investigation+ inquiry+ inquest+", "probe+ search+ question+ interrogate+"},
	"Charge":      {"indict+ indictment+ prosecute+ arraign+", "charge+ accuse+ prosecution+"},
	"Trial":       {"retrial", "trial+ hearing+ tried testify+"},
	"Convict":     {"convicted convicting guilty", "convict+ conviction+"},
	"Sentence":    {"sentenced sentencing fined", "sentence+ jailed imprisoned imprisonment"},
	"Ruling":      {"verdict+ acquit+ acquittal+ upheld", "ruled ruling+ overturn+ dismiss+ ordered"},
	"Release":     {"freed parole+ bail pardon+", "release+ free+"},
	"Transaction": {
		"buy+ bought sell+ sold purchase+ sale sales pay+ paid payment+ donate+ donation+ acquisition+ takeover+ lend+ lent loan+ borrow+",
		"acquire+ rent+ fund+ finance+ invest+ spend+ spent give+ gave given auction+ procure+ bribe+ order+ refund+ trade+ supply+",
	},
	"Elect":         {"elected re-elected reelected election+ re-election", "elect+ vote+ won"},
	"StartPosition": {"appoint+ hire+ sworn inaugurated", "appointment+ join+ name+ promote+ recruit+ succeed+ replace+ nominate+ crowned became"},
	"EndPosition": {
		"resign+ resignation+ retire+ oust+ ouster depose+ abdicate+ overthrow+ overthrew overthrown layoff+",
		"fire+ sack+ quit+ dismiss+ step+ laid topple+ discharge+ retirement remove+ replace+ leave+ left",
	},
	"Disaster": {
		`earthquake+ quake+ tsunami+ hurricane+ cyclone+ typhoon+ tornado+ storm storms flood+ wildfire+ bushfire+ landslide+ mudslide+
		 avalanche+ eruption+ drought+ blizzard+ crash+ derail+ derailment+ capsize+ accident+ disaster+ collision+ collide+ blaze`,
		"fire fires collapse+ sank sunk sink+ explosion+ explode+ spill+",
	},
	"Outbreak": {"epidemic+ pandemic+ infect+ infection+", "outbreak+ spread+ contracted cases positive"},
}

// fit says how usual a word is as a trigger of some type.
type fit int

const (
	anyWord fit = iota
	looseWord
	clearWord
)

type typedFit struct {
	eventType string
	fit       fit
}

// triggerFits gives, for a word in lower case, the types that it usually states.
var triggerFits = func() map[string][]typedFit {
	fits := map[string][]typedFit{}
	for _, event := range labels.Schema.Events {
		usual := usualTriggers[event.Name]
		clearWords := inflect(usual.clear)
		for word := range inflect(usual.clear + " " + usual.loose) {
			found := typedFit{event.Name, looseWord}
			if clearWords[word] {
				found.fit = clearWord
			}
			fits[word] = append(fits[word], found)
		}
	}
	return fits
}()

func fitOf(word, eventType string) fit {
	for _, found := range triggerFits[strings.ToLower(word)] {
		if found.eventType == eventType {
			return found.fit
		}
	}
	return anyWord
}

// inflect expands each word that ends in +. It makes some forms that are no words, which match nothing.
func inflect(words string) set {
	forms := set{}
	for word := range strings.FieldsSeq(words) {
		word, regular := strings.CutSuffix(word, "+")
		forms[word] = true
		if !regular {
			continue
		}
		stems := []string{strings.TrimSuffix(word, "e"), word + word[len(word)-1:]}
		if stem, found := strings.CutSuffix(word, "y"); found {
			stems = append(stems, stem+"i")
		}
		forms[word+"s"], forms[word+"ing"] = true, true
		for _, stem := range stems {
			forms[stem+"es"], forms[stem+"ed"], forms[stem+"ing"] = true, true, true
		}
	}
	return forms
}
