package recipe

import (
	"fmt"
	"strings"
	"testing"
)

func TestGUMsNamesAreItsWidestPhrasesOfProperNouns(t *testing.T) {
	var block strings.Builder
	for i, word := range [][4]string{
		{"Dean", "NNP", "nmod:desc", "Entity=(1-person-new-2,3"},
		{"Ana", "NNP", "nsubj", "_"},
		{"Silva", "NNP", "flat", "Entity=1)|SpaceAfter=No"},
		{"left", "VBD", "root", "_"},
		{"the", "DT", "det", "Entity=(2-organization-new"},
		{"Bank", "NNP", "obj", "_"},
		{"of", "IN", "case", "_"},
		{"Riga", "NNP", "nmod", "Entity=(3-place-new)2)"},
		{"for", "IN", "case", "_"},
		{"old", "JJ", "amod", "Entity=(4-place-new"},
		{"Porto", "NNP", "obl", "Entity=4)"},
	} {
		fmt.Fprintf(&block, "%d\t%s\t_\t_\t%s\t_\t0\t%s\t_\t%s\n", i+1, word[0], word[1], word[2], word[3])
	}
	e := parseGUM("doc", "# text = …\n"+block.String())
	var got []string
	for _, entity := range e.Entities {
		got = append(got, strings.Join(wordsOf(&e, entity.Words), " ")+"/"+entity.Types[0])
	}
	if want := "Dean/no name, Ana Silva/person, Bank of Riga/organization, Porto/no name"; strings.Join(got, ", ") != want {
		t.Errorf("got %q, want %s", got, want)
	}
}
