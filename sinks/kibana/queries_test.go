//go:build servers

package kibana

import (
	"os"
	"regexp"
	"strings"
	"testing"

	et "factmill/sinks/elastic/elastictest"
)

var (
	question   = regexp.MustCompile("(?s)In `factmill-(\\w+)`.*?```kql\n(.*?)\n```")
	comparison = regexp.MustCompile(` ([<>]=?) "?([^" ]+)"?`)
	fieldName  = regexp.MustCompile(`([@\w.]+):`)
)

// lucene translates the part of KQL that the page uses. The two differ in how
// "and" and "or" bind, which does not matter while every "or" is in brackets.
func lucene(kql string) string {
	return strings.NewReplacer(" and ", " AND ", " or ", " OR ", ": ", ":").Replace(comparison.ReplaceAllString(kql, ":$1$2"))
}

func documentedQuestionsFindTheirAnswers(t *testing.T, cluster *et.Cluster) {
	want := []string{
		"local reprint wire wire", "local reprint wire", "anniversary", "denial", "threat", "claim", "flood", "profile", "threat", "foreign",
	}
	page, err := os.ReadFile("../../docs/queries.md")
	if err != nil {
		t.Fatal(err)
	}
	questions := question.FindAllStringSubmatch(string(page), -1)
	if len(questions) != len(want) {
		t.Fatalf("the page has %d questions, want %d", len(questions), len(want))
	}
	for i, q := range questions {
		alias, equivalent := "~-"+q[1], lucene(q[2])
		for _, field := range fieldName.FindAllStringSubmatch(equivalent, -1) {
			expectField(t, cluster, alias, field[1], "")
		}
		query := object{"query_string": object{"query": equivalent}}
		if got := ids(cluster.Find(alias, query)); got != want[i] {
			t.Errorf("question %d, as %s, finds %q, want %q", i+1, equivalent, got, want[i])
		}
		if i == 0 {
			if got := tabulate(t, cluster, alias, query, []column{top("", "roles.person", 10), distinct("", "story")}); got != "Chidi Okafor 2" {
				t.Errorf("the table of question 1 is %q", got)
			}
		}
	}
}
