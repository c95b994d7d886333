package main

import (
	"github.com/spf13/cobra"

	"factmill/pipeline"
	"factmill/stages/relate"
)

func newRelationsCommand(a *app) *cobra.Command {
	return newTypesCommand(a, typeKind{
		noun: "relation",
		list: func(model pipeline.Model) string { return relate.List(model.Types()) },
		types: func(model pipeline.Model) (types []exampleType) {
			for _, t := range model.Types() {
				types = append(types, exampleType{t.Name, t.Starter, t.CheckReport})
			}
			return types
		},
		hits: relate.Hits,
		none: "there are no relation types: name a file with --relations, or switch causalgf.starter on",
	})
}
