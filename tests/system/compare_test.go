//go:build servers

package system

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"strings"
	"testing"

	"factmill/config"
	"factmill/deploy/local/servertest"
	"factmill/sinks/deadletter"
)

// compareIndices holds a disturbed run to the texts that were sent and to the facts of an undisturbed run.
func compareIndices(t *testing.T, disturbed, undisturbed *servertest.Indices, texts map[string]string) {
	compareTexts(t, "disturbed", disturbed, texts)
	compareTexts(t, "undisturbed", undisturbed, texts)
	got, want := facts(t, disturbed), facts(t, undisturbed)
	equal, all := 0, len(want)
	for fact, confidence := range got {
		if wanted, there := want[fact]; !there {
			all++
		} else if math.Abs(confidence-wanted) <= 0.001 {
			equal++
		}
	}
	t.Logf("%d documents; %d of %d fact rows are equal", len(texts), equal, all)
	if len(want) < len(texts) || float64(equal) < 0.999*float64(all) {
		t.Errorf("%d of %d fact rows are equal: want 99.9%%, and at least one for each of the %d documents on average", equal, all, len(texts))
	}
}

func compareTexts(t *testing.T, name string, indices *servertest.Indices, texts map[string]string) {
	got, missing, wrong := map[string]string{}, 0, 0
	for _, row := range indices.Rows("documents", "") {
		url, _ := row["url"].(string)
		got[fmt.Sprint(row["id"])+url] = fmt.Sprint(row["text"])
	}
	for id, text := range texts {
		if _, there := got[id]; !there {
			missing++
			t.Logf("%s is missing", id)
		} else if got[id] != text {
			wrong++
		}
	}
	if rows := len(indices.Rows("documents", "")); !maps.Equal(got, texts) || rows != len(texts) {
		t.Errorf("the %s run has %d document rows, want %d: %d are missing, %d have the wrong version", name, rows, len(texts), missing, wrong)
	}
}

// facts returns the confidence of each fact row by its other values, and reports duplicates and orphans.
func facts(t *testing.T, indices *servertest.Indices) map[string]float64 {
	documents, found := indices.Rows("documents", ""), map[string]float64{}
	for _, index := range []string{"entities", "relations", "events"} {
		counts := map[string]float64{}
		for _, row := range indices.Rows(index, "") {
			owner := fmt.Sprint(row["document"])
			counts[owner]++
			if document, live := documents[owner]; !live || !strings.Contains(fmt.Sprint(document["text"]), fmt.Sprint(row["evidence"])) {
				t.Errorf("an orphan in %s: %v", index, row)
			}
			confidence, _ := row["confidence"].(float64)
			fact := fmt.Sprint(index, stable(map[string]any(row)))
			if _, twice := found[fact]; twice {
				t.Errorf("a duplicate in %s: %v", index, row)
			}
			found[fact] = confidence
		}
		for id, document := range documents {
			ledger, _ := document["sync"].(map[string]any)
			rows, _ := ledger["rows"].(map[string]any)
			if want, _ := rows[index].(float64); counts[id] != want {
				t.Errorf("document %v has %v rows in %s, and its own row counts %v", document["id"], counts[id], index, want)
			}
		}
	}
	return found
}

// stable drops what may differ between sound runs: a confidence's last digit
// depends on the batch, and an incident's id on the order of its reports.
func stable(value any) any {
	switch value := value.(type) {
	case map[string]any:
		delete(value, "confidence")
		delete(value, "indexed_at")
		delete(value, "incident")
		for _, inner := range value {
			stable(inner)
		}
	case []any:
		for _, inner := range value {
			stable(inner)
		}
	}
	return value
}

// compareDeadLetters wants a letter for each unusable record, and for no other.
// It has the original bytes or, of a record that is too large, their number.
func compareDeadLetters(t *testing.T, lines string, unusable map[string]string) {
	found := map[string]bool{}
	for line := range strings.Lines(lines) {
		var letter deadletter.Letter
		servertest.Must(t, json.Unmarshal([]byte(line), &letter))
		place := fmt.Sprintf("%d/%d", letter.Partition, letter.Offset)
		value, wanted := unusable[place]
		found[place] = true
		if !wanted || letter.Size != len(value) || len(value) <= config.MaxRecordBytes && string(letter.Original().Value) != value {
			t.Errorf("the letter for %s should hold %.80q: %.600s", place, value, line)
		}
	}
	t.Logf("%d dead letters for %d records", strings.Count(lines, "\n"), len(found))
	if len(found) != len(unusable) {
		t.Errorf("%d records have a letter, want %d", len(found), len(unusable))
	}
}
