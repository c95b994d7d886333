package recipe

import "strings"

// These lists only help to translate other people's labels. No model sees them.

// demonyms holds the last word of each nationality adjective.
var demonyms = wordSet(`afghan albanian algerian american andorran angolan arabian argentine argentinian armenian australian
	austrian azerbaijani azeri bahamian bahraini bangladeshi barbadian belarusian belgian belizean beninese bhutanese bolivian
	bosnian botswanan brazilian british bruneian bulgarian burkinabe burmese burundian cambodian cameroonian canadian chadian
	chechen chilean chinese colombian comorian congolese croatian cuban cypriot czech czechoslovak danish djiboutian dominican
	dutch ecuadorian ecuadorean egyptian emirati english eritrean estonian ethiopian fijian filipino finnish french gabonese
	gambian georgian german ghanaian greek guatemalan guinean guyanese haitian honduran hungarian icelandic indian indonesian
	iranian iraqi irish israeli italian ivorian jamaican japanese jordanian kazakh kenyan korean kosovar kuwaiti kyrgyz lankan
	laotian latvian lebanese liberian libyan lithuanian macedonian malagasy malawian malaysian maldivian malian maltese
	mauritanian mauritian mexican moldovan mongolian montenegrin moroccan mozambican namibian nepalese nepali nicaraguan nigerian
	nigerien norwegian omani ottoman pakistani palestinian panamanian paraguayan peruvian philippine polish portuguese prussian
	qatari rican romanian russian rwandan salvadoran samoan saudi scottish senegalese serbian seychellois singaporean slovak
	slovenian somali soviet spanish sudanese surinamese swedish swiss syrian taiwanese tajik tanzanian thai tibetan togolese
	tongan tunisian turkish turkmen ugandan ukrainian uruguayan uzbek venezuelan vietnamese welsh yemeni yugoslav zambian
	zimbabwean`)

// regionals are like demonyms, but for no one state.
var regionals = wordSet("african arab asian european kurdish scandinavian western")

var demonymPrefixes = wordSet("north south east west central latin costa puerto sri saudi")

// isDemonym reports whether a mention is an adjective of a state or region, such as "South Korean".
func isDemonym(mention []string) bool {
	last := mention[len(mention)-1]
	return (demonyms.has(last) || regionals.has(last)) && (len(mention) == 1 || len(mention) == 2 && demonymPrefixes.has(mention[0]))
}

// isPeople reports whether a mention is a demonym's plural.
func isPeople(mention []string) bool {
	last := len(mention) - 1
	singular, plural := strings.CutSuffix(mention[last], "s")
	return plural && isDemonym(append(mention[:last:last], singular))
}

var titles = wordSet(`president minister secretary chancellor premier governor mayor senator congressman representative ambassador
	envoy spokesman spokeswoman spokesperson chairman chairwoman director chief commander commissioner coordinator general colonel
	admiral commodore captain major lieutenant sergeant officer judge attorney king queen prince princess pope sheikh professor
	mr mr. mrs mrs. ms ms. dr dr. sir gen. lt. col. maj. capt. sgt. spc. adm. cmdr. sen. rep. gov.`)

var humans = wordSet(`people person man men woman women child children boy boys girl girls family families wife husband father mother
	son daughter brother sister friend friends police policeman policemen officers officials official authorities soldier soldiers
	troops forces guards guard marines civilian civilians citizens residents workers employees students victims others dozens
	hundreds thousands millions militants insurgents rebels fighters guerrillas gunmen terrorist terrorists leader leaders member
	members prisoners hostages suspect suspects investigators prosecutors witnesses protesters refugees journalists scientists
	muslims jews shiites sunnis`)

var areas = wordSet(`city cities town towns village villages capital province provinces district districts region regions area areas
	country countries territory territories neighborhood neighborhoods border valley coast`)

var facilities = wordSet(`airport bridge station church cathedral temple mosque abbey hospital museum stadium arena theatre theater
	castle palace tower building house hall hotel prison dam road street avenue highway route motorway airfield base cemetery`)

var (
	months = wordSet(`january february march april may june july august september october november december
		jan. feb. mar. apr. aug. sept. oct. nov. dec.`)
	weekdays = wordSet("monday tuesday wednesday thursday friday saturday sunday")
)
