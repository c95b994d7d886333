package recipe

import (
	"slices"
	"strings"

	"factmill/models/labelled"
)

// subtypeWords give a subtype to the marked triggers of corpora that have none. Our own labels
// have too few storms, fires and landslides to teach them. No list is used in serving.
var subtypeWords = map[string]map[string]string{
	"Disaster": {
		"earthquake": "earthquake earthquakes quake quakes tremor tremors aftershock aftershocks",
		"flood":      "flood floods flooded flooding floodwaters inundated",
		"storm":      "storm storms hurricane hurricanes typhoon typhoons cyclone cyclones tornado tornadoes blizzard landfall",
		"fire":       "fire fires blaze blazes wildfire wildfires bushfire bushfires inferno",
		"explosion":  "explosion explosions exploded explodes blast",
		"crash":      "crash crashes crashed collision collided collide derailed derails derailment overturned overturns",
		"sinking":    "sank sinks sinking sunk capsized capsizes shipwreck",
		"collapse":   "collapse collapsed collapses",
		"landslide":  "landslide landslides mudslide mudslides avalanche rockfall",
		"eruption":   "eruption eruptions erupted erupts",
	},
	"Attack": {
		"stabbing": "stabbed stabbing stabbings stabs knifed",
		"shelling": "shelled shelling",
		"arson":    "arson torched",
		"clash":    "clash clashes clashed",
	},
}

func addSubtypes(examples []labelled.Example) {
	for _, example := range examples {
		for i := 0; i < len(example.Events) && !example.Marked.Judged; i++ {
			event := &example.Events[i]
			for subtype, words := range subtypeWords[event.Type] {
				if !event.Unsure && slices.Contains(strings.Fields(words), strings.ToLower(example.Words[event.Trigger.First])) {
					event.Subtype = subtype
				}
			}
		}
	}
}
