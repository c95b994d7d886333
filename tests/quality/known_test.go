package quality

// knownMisses are the examples of kinds, as kind/number, that factmill gets wrong.
// An example stays when it fails, and is listed here. One that passes is only logged.
var knownMisses = []string{
	"other-language/2", // no event, but no note either: the short text passes for English
}

// stillMisleading are the texts of misleading that factmill gets wrong.
var stillMisleading = []string{
	"A blog wrongly reported that soldiers had killed the bishop.",
	"There is no doubt that the guards killed the prisoner.",
	"The envoy spoke of the looming assault on the capital.",
	"An angry customer marched into the bank on Monday.",
	"A truck bomb killed nine in Kismayo. Al Shabaab said it carried out the attack.",
}
