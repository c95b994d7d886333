package sentences

import (
	"testing"

	"factmill/training/labels"
)

func TestJudgedSentencesFollowTheSchema(t *testing.T) {
	examples, err := Judged()
	if err != nil || len(examples) == 0 {
		t.Fatalf("%d sentences: %v", len(examples), err)
	}
	for _, example := range examples {
		if err := example.Check(labels.Schema); err != nil || !example.Marked.Judged {
			t.Errorf("%s, judged %t: %v", example.Document, example.Marked.Judged, err)
		}
		if len(example.Events) > 0 && example.Events[0].Factuality == "" {
			t.Errorf("%s has lost its factuality", example.Document)
		}
	}
}
