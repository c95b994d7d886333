package quality

// knownMisses are the examples of kinds, as kind/number, that factmill gets wrong.
// An example stays when it fails, and is listed here. One that passes is only logged.
var knownMisses = []string{
	"future/1",         // the event is future, but a Contact and no Transport
	"other-language/2", // no event, but no note either: the short text passes for English
}
