package corpus

import (
	"strings"
	"testing"

	"factmill/document"
)

func TestMarksCountOnlyBelowTheLineJudged(t *testing.T) {
	const plain, judged = "[Ex-mayor/per 1] of [Goma/GPE 2] {shot/Attack:shooting target=1} | Leads 1 2\n", "[He/per 1] will {leave/EndPosition fut} [Kivu/ORG 2] | Leads 1 2 former\n"
	got, err := ReadMarkup(strings.NewReader(plain+"#Judged\n"+plain+judged), "a")
	if err != nil {
		t.Fatal(err)
	}
	if event := got[0].Events[0]; got[0].Marked.Judged || event.Type != "Attack:shooting" || event.Factuality != "" {
		t.Errorf("above the line: %+v", got[0])
	}
	if event := got[1].Events[0]; !got[1].Marked.Judged || event.Type != "Attack" || event.Subtype != "shooting" || event.Factuality != document.Asserted {
		t.Errorf("below the line: %+v", got[1])
	}
	if got[2].Events[0].Factuality != document.Future || got[2].Relations[0].Status != (document.Status{Factuality: document.Asserted, Former: true}) {
		t.Errorf("with marks: %+v", got[2])
	}
	if _, err := ReadMarkup(strings.NewReader(judged), "a"); err == nil {
		t.Error("marks were taken without the line")
	}
}
