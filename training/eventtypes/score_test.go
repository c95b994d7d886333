package eventtypes

import (
	"slices"
	"testing"

	"factmill/document"
	"factmill/stages/spot"
	"factmill/training/recipe"
	"factmill/training/score"
)

func TestTheExtractorLearnsNoHeldOutType(t *testing.T) {
	if i := slices.IndexFunc(HeldOut, recipe.Teaches); i >= 0 || !recipe.Teaches("Attack") {
		t.Errorf("the recipe teaches held-out type number %d, or not even Attack", i)
	}
}

func TestAnArgumentNeedsTheRoleAndTheHeadOfItsPhrase(t *testing.T) {
	// Kestrel recalled old vans and cars
	s := &document.Sentence{Tokens: []document.Token{{Head: 1}, {Head: document.Root}, {Head: 3}, {Head: 1}, {Head: 5}, {Head: 3}}}
	at := func(role string, first, end int) spot.Argument {
		return spot.Argument{Role: role, Words: document.Words{First: first, End: end}}
	}
	gold := spot.Example{Sentence: s, Arguments: []spot.Argument{at("maker", 0, 1), at("product", 2, 6)}}
	for want, predicted := range map[score.Counts][]spot.Argument{
		{Gold: 2, Predicted: 2, Right: 2}: {at("maker", 0, 1), at("product", 3, 4), at("product", 5, 6)},
		{Gold: 2, Predicted: 2}:           {at("product", 0, 1), at("product", 2, 3)},
	} {
		if got := compareRoles(predicted, gold); got != want {
			t.Errorf("%v gave %+v, want %+v", predicted, got, want)
		}
	}
}
