package corpus

import (
	"slices"
	"strings"
)

var pronouns = strings.Fields(`
	i me my mine myself im we us our ours ourselves you your yours yourself yourselves u ur ya y'all
	he him his himself she her hers herself it its itself they them their theirs themselves 'em em oneself
	who whom whose which that whoever this these those where there here
	someone somebody anyone anybody everyone everybody nobody noone`)

// IsPronoun reports whether a mention's words are one of the closed class of
// words that stand in for an entity, relative and indefinite ones included.
func IsPronoun(words []string) bool {
	return len(words) == 1 && slices.Contains(pronouns, strings.ToLower(strings.ReplaceAll(words[0], "’", "'")))
}
