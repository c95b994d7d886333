package corpus

import (
	"strings"
	"testing"

	"factmill/document"
	"factmill/models/labelled"
)

const arrestLine = "[Police/per 1] {arrested/Arrest agent=1 person=2,4 place=3} [Ana Silva/PER 2], [who/per 4] runs " +
	"[Norvik Bank/ORG 5], in [Porto/GPE 3] on [3/4/2019/TIME]. | LocatedIn 2 3; Leads 4 5"

func TestMarkup(t *testing.T) {
	per := []string{"PER"}
	equal(t, mustRead(t, ReadMarkup, "# a comment\n\n"+arrestLine), []labelled.Example{{
		Document: "file:3",
		Words:    strings.Fields("Police arrested Ana Silva , who runs Norvik Bank , in Porto on 3/4/2019 ."),
		Entities: []labelled.Entity{
			{Words: span(0, 1), Types: per, Kind: document.Nominal},
			{Words: span(2, 4), Types: per, Kind: document.Name},
			{Words: span(5, 6), Types: per, Kind: document.Pronoun},
			{Words: span(7, 9), Types: []string{"ORG"}, Kind: document.Name},
			{Words: span(11, 12), Types: []string{"GPE"}, Kind: document.Name},
			{Words: span(13, 14), Types: []string{"TIME"}, Kind: document.Nominal},
		},
		Relations: []labelled.Relation{{Type: "LocatedIn", Head: 1, Tail: 4}, {Type: "Leads", Head: 2, Tail: 3}},
		Events: []labelled.Event{{Trigger: span(1, 2), Type: "Arrest", Arguments: []labelled.Argument{
			{Role: "agent", Entity: 0}, {Role: "person", Entity: 1}, {Role: "person", Entity: 2}, {Role: "place", Entity: 4},
		}}},
		Marked: labelled.Complete,
	}})
}

func TestMarkupBoundsAreWordBounds(t *testing.T) {
	e := mustRead(t, ReadMarkup, "[I/per]'m anti-[NATO/ORG] in [Zürich/GPE]")[0]
	equal(t, e.Words, []string{"I", "'m", "anti-", "NATO", "in", "Zürich"})
	equal(t, e.Entities[1].Words, span(3, 4))
}

func TestMarkupFaults(t *testing.T) {
	refuses(t, ReadMarkup, map[string]string{
		"fine\n[Ana/PER left":              "file:2: the bracket",
		"[[Ana/PER] Ltd/ORG]":              "cannot nest",
		"Ana] left":                        "has no partner",
		"[Ana] left\n[Bo] left":            "file:2: [Bo] has no type",
		"[Ana/Per]":                        "upper case",
		"a [ /PER]":                        "marks no word",
		"[Ana/PER 1] [Bo/PER 1]":           "id 1 is used twice",
		"[Ana/PER 1] {died/Die victim=2}":  `no mention has the id "2"`,
		"[Ana/PER 1] {died/Die victim}":    "role=id",
		"[Ana/PER 1] | Family 1":           "Type head tail",
		"[Ana/PER 1] | Family 1 1":         "itself",
		"[Ana/PER 1] [died/Die a=1 b=1]":   "written in { }",
		"[Ana/PER 1] left | LocatedIn 1 9": `no mention has the id "9"`,
	})
}

func FuzzMarkup(f *testing.F) { fuzz(f, ReadMarkup, arrestLine, "[]{/}|;") }
