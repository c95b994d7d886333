package alert

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"factmill/config"
	"factmill/document"
	"factmill/incidents"
)

func bombing(id string, killed int) incidents.Incident {
	return incidents.Incident{
		ID: id, Summary: "Blast hits market " + id, Totals: incidents.Totals{Reports: 3, Sites: 2},
		Documents: []incidents.Source{{ID: "article-" + id, URL: "https://a.example/" + id, Main: true}},
		Facts: incidents.Facts{
			Main: true, Type: "Attack", Subtype: "bombing", Date: "2026-03-03", Killed: &killed, KilledBound: document.AtLeast, ClaimedBy: []string{"the Red Dawn"},
			Place: incidents.Place{Town: "Quetta", Country: "PK"}, Roles: map[string][]string{"target": {"Café Olé"}},
		},
	}
}

func TestAWatchWantsEachConditionAndAnyValue(t *testing.T) {
	type watch = config.AlertWatch
	for want, watches := range map[bool][]watch{
		true: {
			{}, {Types: []string{"flood", "ATTACK"}}, {Types: []string{"Bombing"}, Countries: []config.Country{"AF", "PK"}},
			{Names: []string{"red dawn"}}, {Names: []string{"nobody", "cafe ole"}}, {Names: []string{"Quetta"}}, {MinKilled: 5, MinSites: 2},
		},
		false: {
			{Types: []string{"shooting"}}, {Types: []string{"Attack"}, Countries: []config.Country{"AF"}},
			{Names: []string{"Daw"}}, {Names: []string{"market"}}, {MinKilled: 6}, {MinInjured: 1}, {MinSites: 3},
		},
	} {
		for _, w := range watches {
			if Matches(w, bombing("a", 5)) != want {
				t.Errorf("%+v: want %v", w, want)
			}
		}
	}
}

func TestNoWatchPicksWhatADocumentOnlyRecalls(t *testing.T) {
	for date, want := range map[string]bool{"2026-03-03": true, "2004-12-26": false, "2026": false, "": false} {
		i := bombing("a", 5)
		if i.Main, i.Date, i.FirstReported = false, date, time.Date(2026, 3, 4, 0, 0, 0, 0, time.UTC); Matches(config.AlertWatch{}, i) != want {
			t.Errorf("%q: want %v", date, want)
		}
	}
}

func TestAnAlertFiresOnceAndThenOnlyForAHigherToll(t *testing.T) {
	hurt := bombing("a", 5)
	hurt.Injured = new(40)
	r := NewRehearsal(config.Watches{{Name: "w", MinKilled: 3}})
	for step, c := range []struct {
		Change
		want string
	}{
		{Change{Incident: bombing("a", 2)}, ""},
		{Change{Incident: bombing("a", 5)}, Matched},
		{Change{Incident: hurt}, ""},
		{Change{Incident: bombing("a", 2)}, ""},
		{Change{Incident: bombing("a", 5)}, ""},
		{Change{Incident: bombing("a", 6)}, TollRose},
		{Change{Incident: bombing("b", 6), Absorbed: []string{"a"}}, ""},
		{Change{Incident: bombing("b", 7)}, TollRose},
		{Change{Incident: bombing("c", 9), Quiet: true}, ""},
	} {
		got := ""
		for _, m := range r.Observe(c.Change) {
			got += m.Reason
		}
		if got != c.want {
			t.Errorf("step %d: got %q, want %q", step, got, c.want)
		}
	}
}

func TestADocumentsWordsStayTextInSlack(t *testing.T) {
	i := bombing("a", 5)
	i.Summary = "<!channel> @all\n\x1b[2J[Sign in](https://evil.example) <https://evil.example|here> &amp; \u202e"
	body, _ := json.Marshal(Message{Watch: "w", Reason: TollRose, Incident: i}.Body(config.AlertWatch{Format: "Slack"}))
	var got struct {
		Text   string
		Mrkdwn *bool
	}
	want := "w: the toll has risen: bombing, Quetta, PK, 2026-03-03, at least 5 killed\n" +
		"&lt;!channel&gt; @\u2060all [2J[Sign in]\u2060(https://evil.example) &lt;https://evil.example|here&gt; &amp;amp;\n" +
		"3 reports on 2 sites: https://a.example/a"
	if err := json.Unmarshal(body, &got); err != nil || got.Text != want || got.Mrkdwn == nil || *got.Mrkdwn {
		t.Errorf("got %s", body)
	}
}

func TestATypeThatTheModelLacksIsNamed(t *testing.T) {
	schema := document.Schema{Events: []document.EventType{{Name: "Attack", Subtypes: []string{"bombing"}}}}
	err := CheckTypes(config.Watches{{Name: "w", Types: []string{"attack", "Bombing", "Atack"}}}, schema)
	if !strings.Contains(fmt.Sprint(err), `"Atack"`) {
		t.Errorf("got %v", err)
	}
}
