package corpus

import (
	"strings"
	"testing"

	"factmill/document"
	"factmill/models/labelled"
)

// rows writes tabs for the spaces of word lines.
func rows(lines ...string) string {
	for i, line := range lines {
		if !strings.HasPrefix(line, "#") {
			lines[i] = strings.ReplaceAll(line, " ", "\t")
		}
	}
	return strings.Join(lines, "\n")
}

var treebank = rows(
	"# newdoc id = first",
	"1-2 It's _ _ _ _ _ _ _ _",
	"1 It it PRON PRP _ 3 nsubj:pass _ _",
	"2 's be AUX VBZ _ 3 aux:pass _ _",
	"2.1 been be AUX VBN _ _ _ _ _",
	"3 sold sell VERB VBN _ 0 root _ _",
	"", "",
	"# newdoc id = second",
	"1 # # SYM NN _ 0 root _ _",
)

func TestCoNLLU(t *testing.T) {
	equal(t, mustRead(t, ReadCoNLLU, treebank), []labelled.Example{
		{Document: "first", Words: []string{"It", "'s", "sold"}, Tree: []document.Arc{
			{Head: 2, Dep: "nsubj:pass", POS: "PRON", Tag: "PRP"}, {Head: 2, Dep: "aux:pass", POS: "AUX", Tag: "VBZ"}, {Head: document.Root, Dep: "root", POS: "VERB", Tag: "VBN"},
		}},
		{Document: "second", Words: []string{"#"}, Tree: []document.Arc{{Head: document.Root, Dep: "root", POS: "SYM", Tag: "NN"}}},
	})
}

func TestCoNLLUFaults(t *testing.T) {
	const root = "1 a _ X X _ 0 root _ _"
	refuses(t, ReadCoNLLU, map[string]string{
		root:                                 "file:1: a word line needs 10 columns separated by tabs",
		rows(root, root):                     `file:2: word id is "1" where 2 is due`,
		rows("1 a _ X X _ _ _ _ _"):          `file:1: head "_"`,
		rows(root, "2 b _ X X _ 7 dep _ _"):  "file:1: word 2 has head 7",
		rows(root, "2 b _ X X _ 0 root _ _"): "2 words with head 0",
		rows(root, "2 b _ X X _ 3 dep _ _", "3 c _ X X _ 2 dep _ _"): "lead back",
	})
}

func FuzzCoNLLU(f *testing.F) { fuzz(f, ReadCoNLLU, treebank) }
