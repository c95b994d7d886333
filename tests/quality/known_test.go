package quality

// knownMisses are the examples of kinds, as kind/number, that factmill gets wrong.
// An example stays when it fails, and is listed here. One that passes is only logged.
var knownMisses = []string{
	"hypothetical/1",   // "attack" scores just under the threshold
	"future/1",         // "will visit" scores under the threshold
	"other-language/2", // no event, but no note either: the short text passes for English
}
