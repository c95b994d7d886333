package main

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"factmill/incidents"
)

const sampleWeek = "../../samples/week.jsonl"

func TestWhichAttacksHappenedAndHowManyDied(t *testing.T) {
	var got []string
	for line := range strings.Lines(outputOf(t, "", "incidents", "--format", "jsonl", "--type", "attacks", "--since", "2026-03-02", sampleWeek)) {
		var i incidents.Incident
		if err := json.Unmarshal([]byte(line), &i); err != nil {
			t.Fatal(err)
		}
		if i.Main {
			got = append(got, fmt.Sprint(i.Date, " ", i.Place.Town, " ", i.Reports))
		}
		if i.Place.Town == "Quetta" && i.Main && (i.Killed == nil || *i.Killed != 14 || *i.KilledMin != 8 || i.Sites != 3) {
			t.Errorf("the last report should give the toll: %s", line)
		}
	}
	if want := "2026-03-03 Quetta 3, 2026-03-08 Gao 2, 2026-03-07 Milwaukee 1, 2026-03-07 Milwaukee 1"; strings.Join(got, ", ") != want {
		t.Errorf("got  %q\nwant %s", got, want)
	}
}

func TestABadRecordLeavesTheBriefOfTheRest(t *testing.T) {
	input := `{"id": "a", "published": "2026-03-09", "text": "Gunmen attacked a convoy in Gao on Sunday, killing four soldiers."}` + "\n{broken\n"
	if out, _, err := invoke(t, input, "incidents"); err == nil || !strings.Contains(out, "Mali: 4 killed") {
		t.Errorf("got %v and\n%s", err, out)
	}
	if _, _, err := invoke(t, input, "incidents", "--type", "atack"); err == nil || !strings.Contains(err.Error(), "Attack") {
		t.Errorf("a mistyped type gave %v", err)
	}
}
