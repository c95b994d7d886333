package main

import (
	"github.com/spf13/cobra"

	"factmill/pipeline"
	"factmill/stages/spot"
)

func newEventsCommand(a *app) *cobra.Command {
	const none = "no event type is defined by examples: name a file with --events, or add an `events` list to the config"
	return newTypesCommand(a, typeKind{
		noun: "event",
		list: func(model pipeline.Model) string {
			if types := model.Events.Types(); len(types) > 0 {
				return spot.List(types)
			}
			return none + "\n"
		},
		types: func(model pipeline.Model) (types []exampleType) {
			for _, t := range model.Events.Types() {
				types = append(types, exampleType{name: t.Name, check: t.CheckReport})
			}
			return types
		},
		hits: spot.Hits,
		none: none,
	})
}
