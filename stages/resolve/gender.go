package resolve

// gender is the pronoun that a text is likely to use for someone. It only rules
// out candidates for "he" and "she", and is never part of the output.
type gender int

const (
	unknown gender = iota
	male
	female
)

func (g gender) admits(other gender) bool { return g == unknown || other == unknown || g == other }

func genders(males, females string) map[string]gender {
	byWord := map[string]gender{}
	for word := range setOf(males) {
		byWord[word] = male
	}
	for word := range setOf(females) {
		byWord[word] = female
	}
	return byWord
}

func genderOfName(words []string) gender {
	if len(words) < 2 {
		return unknown
	}
	return genderOfGivenName[words[0]]
}

var (
	genderOfPronoun = genders("he him his himself", "she her hers herself")

	genderOfNoun = genders(
		`mr sir lord king prince emperor pope sheikh man boy guy father dad son brother husband boyfriend uncle
		nephew grandfather grandson widower spokesman chairman congressman businessman policeman gunman`,
		`mrs ms miss dame lady queen princess woman girl mother mum mom daughter sister wife girlfriend aunt
		niece grandmother granddaughter widow spokeswoman chairwoman congresswoman businesswoman policewoman actress`)

	// Common given names that are seldom used for both.
	genderOfGivenName = genders(
		`aaron abdul abdullah abu adam ahmad ahmed alan albert alberto alejandro alexander alexei ali amir amit
		anders andre andrew andrei andy anthony antonio arjun arthur barack barry ben benjamin bernard bill bob
		boris brian bruce bruno carl carlos charles christopher craig dan daniel dave david dennis derek diego
		dmitry dominic donald douglas eduardo edward emmanuel eric fernando francisco francois frank fred gabriel
		gary george giovanni giuseppe gordon graham greg hamid hans harry hassan henry hiroshi hugo hussein ian
		ibrahim igor imran ismail ivan jack jacob jacques james jason javier jeff jeffrey jeremy jim joao joe
		john jonathan jorge jose joseph joshua juan julian justin karim karl keith ken kenneth kevin khalid klaus
		kofi kwame larry lars louis lucas luis mahmoud manuel marco marcus mario mark martin matt matthew mehmet
		michael miguel mike mikhail mohamed mohammad mohammed muhammad musa mustafa nathan neil nicholas nick
		nicolas nigel oleg oliver omar osama oscar pablo patrick paul paulo pavel pedro peter philip pierre
		rafael rahul raj rajesh ricardo richard rick robert roberto roger ronald ryan samuel scott sean sergei
		simon stefan stephen steve steven tariq ted thomas tim timothy todd tom tomas tony victor viktor vincent
		vladimir walter wayne william xavier youssef yusuf`,
		`abigail aisha alexandra alice alicia alison amanda amelia amina amy ana angela anita ann anna anne
		barbara beatriz betty brenda camila carla carmen carol caroline catherine charlotte chloe christina
		christine claire clara claudia cristina cynthia daniela deborah diana diane donna elena elizabeth ellen
		emily emma erin esther eva fatima fiona francesca gabriela gloria grace greta hannah heather helen helena
		hillary ines ingrid irene irina isabel isabella jacinda jacqueline jane janet jennifer jessica joanna
		judith julia julie karen kate katherine kathleen katie laura lauren layla leila lena linda lisa louise
		lucia lucy margaret maria mariam marie marina marta martha mary maryam maya megan melania melissa michelle
		monica nadia nancy naomi natalia natalie natasha ngozi nicole nina nora olga olivia pamela patricia paula
		priya rachel rebecca rita rosa rose ruth sally samantha sandra sara sarah sharon silvia sofia sonia sophia
		sophie stephanie susan svetlana tanya tatiana teresa theresa ursula valentina vanessa victoria wendy
		yasmin yulia zainab zara zoe`)
)
