//go:build servers

package system

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"factmill/deploy/local/servertest"
)

const apologies = `
relations:
  - name: apologised_to
    description: the head said sorry to the tail
    examples:
      - "[Marta Ilves](head) apologised to [Daniel Okoro](tail) on Monday."
      - "[Peter Szabo](tail) received an apology from [Aiko Tanabe](head)."
      - "[Nadia Rahim](head) said sorry to [Tom Reyes](tail) for the remark."
      - "[Viktor Lanz](head) has offered an apology to [Maria Costa](tail)."
      - "In a letter, [John Mason](head) apologized to [Lena Berg](tail)."
`

func TestATypeAddedToARunningServiceGetsRows(t *testing.T) {
	broker, indices := servertest.NewKafka(t, servertest.Broker), servertest.NewIndices(t, servertest.Search)
	topic := broker.Reserve()
	config := fmt.Sprintf("kafka: {group: %s, dead_letter_topic: %s}\ntopics: [%s]\nsearch: {prefix: %s}\n", servertest.Name(), broker.Reserve(), topic, indices.Prefix)
	factmill := newProgram(t, config)
	// The service follows the config, so feed needs one of its own that stays valid.
	feeder, file := newProgram(t, config), filepath.Join(t.TempDir(), "article.jsonl")
	feed := func(id string) {
		servertest.Must(t, os.WriteFile(file, fmt.Appendf(nil, `{"id": %q, "text": "Tony Blair apologised to Gordon Brown. Angela Merkel was born in Hamburg."}`, id), 0o600))
		feeder.run("feed", topic, file)
	}
	// rowsOf waits for the row of a starter type, which is written together with the others.
	rowsOf := func(id string) []servertest.Row {
		query := func(name string) map[string]servertest.Row {
			return indices.Rows("relations", fmt.Sprintf(`{"bool": {"filter": [{"term": {"id": %q}}, {"term": {"type": %q}}]}}`, id, name))
		}
		servertest.Eventually(t, func() error {
			if len(query("born_in")) != 1 {
				return fmt.Errorf("%s has no born_in row", id)
			}
			return nil
		})
		return slices.Collect(maps.Values(query("apologised_to")))
	}
	feed("before")
	service := factmill.startReplica()
	awaitLog := func(text string) {
		servertest.Eventually(t, func() error {
			if !strings.Contains(service.logged(), text) {
				return fmt.Errorf("%q is not in the log", text)
			}
			return nil
		})
	}
	service.await("/readyz")
	if rows := rowsOf("before"); len(rows) != 0 {
		t.Fatalf("rows of a type that is not defined yet: %v", rows)
	}

	factmill.configure(config + apologies)
	awaitLog("apologised_to")
	feed("after")
	rows := rowsOf("after")
	if len(rows) != 1 || rows[0]["head"] != "Tony Blair" || rows[0]["tail"] != "Gordon Brown" || rows[0]["stage"] != "causalgf" || rows[0]["shares"] == nil {
		t.Errorf("got %v", rows)
	}

	factmill.configure(config + apologies + `      - "[Ana Silva](head) apologised."` + "\n")
	awaitLog("factmill.yaml:14: relations[0].examples[5]: the example has no [words](tail)")
	feed("faulty")
	if rows := rowsOf("faulty"); len(rows) != 1 {
		t.Errorf("after a faulty change, got %v", rows)
	}
	service.terminate()
}
