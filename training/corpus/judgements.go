package corpus

import (
	"fmt"

	"factmill/document"
)

// FactualityMarks are how labels are written. An asserted fact has none.
var FactualityMarks = map[document.Factuality]string{document.Negated: "neg", document.Hypothetical: "hyp", document.Future: "fut", document.Generic: "gen"}

// FactualityOf returns "" for a word that is none of the FactualityMarks.
func FactualityOf(word string) document.Factuality {
	for factuality, mark := range FactualityMarks {
		if mark == word {
			return factuality
		}
	}
	return ""
}

// StatusOf reads the marks after a relation.
func StatusOf(marks []string) (document.Status, error) {
	status := document.Status{Factuality: document.Asserted}
	for _, mark := range marks {
		if mark == "former" {
			status.Former = true
		} else if status.Factuality = FactualityOf(mark); status.Factuality == "" {
			return status, fmt.Errorf("a relation takes neg, hyp, fut, gen or former, and not %q", mark)
		}
	}
	return status, nil
}
