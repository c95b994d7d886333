//go:build servers

package kibana

import (
	"maps"
	"os"
	"regexp"
	"slices"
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
		"claim flood", "local+reprint+wire", "claim", "anniversary", "abroad claim flood", "anniversary claim", "local reprint wire wire",
		"denial", "threat", "profile", "threat", "foreign",
	}
	page, err := os.ReadFile("../../docs/queries.md")
	if err != nil {
		t.Fatal(err)
	}
	questions := question.FindAllStringSubmatch(string(page), -1)
	if len(questions) != len(want) {
		t.Fatalf("the page has %d questions, want %d", len(questions), len(want))
	}
	arrest := slices.Collect(maps.Keys(cluster.Find("~-incidents", object{"term": object{"documents.id": "wire"}})))[0]
	for i, q := range questions {
		alias, equivalent := "~-"+q[1], lucene(strings.ReplaceAll(q[2], "i4be1c07d92a35f68e10", arrest))
		for _, field := range fieldName.FindAllStringSubmatch(equivalent, -1) {
			expectField(t, cluster, alias, field[1], "")
		}
		query := object{"query_string": object{"query": equivalent}}
		if got := ids(cluster.Find(alias, query)); got != want[i] {
			t.Errorf("question %d, as %s, finds %q, want %q", i+1, equivalent, got, want[i])
		}
		if i == 0 {
			if got := tabulate(t, cluster, alias, query, []column{top("", "country", 10), count(""), sum("", "killed")}); got != "NG 1 3, PT 1 11" {
				t.Errorf("the table of question 1 is %q", got)
			}
		}
	}
}
