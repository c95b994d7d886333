package conllu

import (
	"strings"
	"testing"

	"factmill/document"
	"factmill/stages/segment"
)

func TestSentencesKeepTheirTextSpacingAndTree(t *testing.T) {
	doc := &document.Document{ID: "post\t1\n", Text: "Zoë didn't go.\n\nWhy  not"}
	segment.Document(doc)
	for _, s := range doc.Sentences {
		for i := range s.Tokens {
			s.Tokens[i].POS, s.Tokens[i].Dep = "X", "dep"
		}
		s.Tokens[0].Head, s.Tokens[0].Dep, s.Tokens[0].Tag = document.Root, "root", "NN"
	}
	var out strings.Builder
	w := NewWriter(&out)
	for _, each := range []*document.Document{{ID: "foreign", Text: "Bonjour"}, doc} {
		if err := w.Write(each); err != nil {
			t.Fatal(err)
		}
	}
	want := `# newdoc id = post_1
# newpar
# sent_id = 2-1
# text = Zoë didn't go.
1	Zoë	_	X	NN	_	0	root	_	_
2	did	_	X	_	_	1	dep	_	SpaceAfter=No
3	n't	_	X	_	_	1	dep	_	_
4	go	_	X	_	_	1	dep	_	SpaceAfter=No
5	.	_	X	_	_	1	dep	_	_

# newpar
# sent_id = 2-2
# text = Why not
1	Why	_	X	NN	_	0	root	_	_
2	not	_	X	_	_	1	dep	_	_

`
	if out.String() != want {
		t.Errorf("got\n%s", &out)
	}
}
