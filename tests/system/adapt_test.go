//go:build servers

package system

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"factmill/adapt/adapttest"
	"factmill/deploy/local/servertest"
	"factmill/models/labelled"
	"factmill/training/sentences"
)

func postOf(t testing.TB, id, text string) string {
	record, err := json.Marshal(map[string]string{"id": id, "text": text})
	servertest.Must(t, err)
	return string(record)
}

func (r *replica) awaitMetric(prefix string, want float64) {
	r.t.Helper()
	servertest.Eventually(r.t, func() error {
		if got := r.metric(prefix); got != want {
			return fmt.Errorf("%s is %g, want %g", prefix, got, want)
		}
		return nil
	})
}

func TestReplicasWithSeparateDisksServeTheSameVersionAndRefuseHostileStreams(t *testing.T) {
	broker, indices := servertest.NewKafka(t, servertest.Broker), servertest.NewIndices(t, servertest.Search)
	news, forum, junk, group := broker.Topic(1), broker.Topic(2), broker.Topic(1), servertest.Name()
	pupil, teacher := adapttest.PupilAndTeacher(t)
	settings := fmt.Sprintf(`
kafka: {group: %s, dead_letter_topic: %s, session_timeout: 6s}
topics: [{name: %s, domain: news}, {name: %s, domain: forum}, {name: %s, domain: junk}]
search: {prefix: %s}
model: {dir: %s}
adapt: {teacher: %s, targets: [forum, junk], source_labels: training/sentences/news-01.txt, share: 1, buffer: {least: 700}, method: {steps: %d}}
`, group, broker.Reserve(), news, forum, junk, indices.Prefix, pupil, teacher, adapttest.Steps)
	// Each program keeps its state beside its own config file, so the operator's commands share no folder either.
	factmill := newProgram(t, settings)
	replicas := []*replica{newProgram(t, settings).startReplica(), newProgram(t, settings).startReplica()}
	for _, r := range replicas {
		r.await("/readyz")
	}
	// The trainer must be settled, or a rebalance would only start the round again.
	servertest.Eventually(t, func() error {
		if !strings.Contains(replicas[0].logged()+replicas[1].logged(), "partitions=0") {
			return fmt.Errorf("no replica has been told that it does not train")
		}
		return nil
	})
	const secret, retracted = "They say that the baker from Zanzibar was there.", "I think that the plumber from Quito was not there."
	posts := []string{postOf(t, "secret", secret), postOf(t, "retracted", retracted), `{"id": "retracted", "deleted": true}`}
	sentences, _, err := sentences.Read()
	servertest.Must(t, err)
	for i, sentence := range sentences[:adapttest.Sentences] {
		posts = append(posts, postOf(t, fmt.Sprint(i), strings.Join(sentence.Words, " ")))
	}
	broker.Put(forum, 0, servertest.Values(posts...)...)

	var version, listing string
	sum := func(prefix string) float64 { return replicas[0].metric(prefix) + replicas[1].metric(prefix) }
	awaitRound := func(domain string) {
		servertest.Eventually(t, func() error {
			if sum(fmt.Sprintf(`factmill_adapt_rounds_total{domain=%q`, domain)) == 0 {
				return fmt.Errorf("no round of %s has ended", domain)
			}
			return nil
		})
	}
	awaitRound("forum")
	listing = factmill.run("models")
	if version = regexp.MustCompile(`(forum-\w+) +serving +\+\d`).FindString(listing); version == "" {
		t.Fatalf("nothing is promoted with a gain:\n%s", listing)
	}
	version = strings.Fields(version)[0]
	// expect sends a document to each partition, and so to each replica.
	expect := func(step, want string) {
		t.Helper()
		for _, r := range replicas {
			r.awaitMetric(fmt.Sprintf(`factmill_adapt_serving_info{domain="forum",version=%q}`, want), 1)
		}
		for i, model := range []string{want, want, adapttest.Pupil} {
			id := fmt.Sprint(step, i)
			broker.Put([]string{forum, forum, news}[i], i%2, servertest.Values(postOf(t, id, "Angela Merkel was born in Hamburg. Police arrested two men."))...)
			for index, filter := range map[string]string{"documents": "", "events": "", "relations": `, {"term": {"type": "born_in"}}`} {
				servertest.Eventually(t, func() error {
					rows := indices.Rows(index, fmt.Sprintf(`{"bool": {"filter": [{"term": {"id": %q}}, {"term": {"model": %q}}%s]}}`, id, model, filter))
					if len(rows) != 1 {
						return fmt.Errorf("%s has %d rows of %s from %s", index, len(rows), id, model)
					}
					return nil
				})
			}
		}
	}
	expect("promoted", version)
	if trainers, promotions := sum("factmill_adapt_trainer"), sum(`factmill_adapt_rounds_total{domain="forum",outcome="promoted"`); trainers != 1 || promotions != 1 {
		t.Errorf("%g trainers made %g promotions", trainers, promotions)
	}
	factmill.run("models", "rollback", "forum")
	expect("rolled back", adapttest.Pupil)
	factmill.run("models", "pin", version)
	expect("pinned", version)

	// An erasure reaches the sentences that are shown.
	shown := slices.IndexFunc(sentences[:adapttest.Sentences], func(e labelled.Example) bool { return strings.Contains(listing, "  "+strings.Join(e.Words, " ")+"\n") })
	if shown < 0 {
		t.Fatalf("no changed sentence is shown:\n%s", listing)
	}
	factmill.run("delete", "--id", fmt.Sprint(shown))
	if listing = factmill.run("models"); strings.Contains(listing, strings.Join(sentences[shown].Words, " ")) {
		t.Errorf("an erased sentence is still shown:\n%s", listing)
	}

	var hostile []string
	for i, doc := range slices.Concat(adapttest.German(50), adapttest.Repeated(50), adapttest.Spam(adapttest.Sentences)) {
		hostile = append(hostile, postOf(t, fmt.Sprint(i), doc.Body))
	}
	broker.Put(junk, 0, servertest.Values(hostile...)...)
	awaitRound("junk")
	serving := sum(fmt.Sprintf(`factmill_adapt_serving_info{domain="junk",version=%q}`, adapttest.Pupil))
	if refusals := sum(`factmill_adapt_rounds_total{domain="junk",outcome="refused",reason="variety"}`); refusals != 1 || serving != 2 {
		t.Errorf("the hostile stream was refused %g times, and %g replicas serve it by the base model", refusals, serving)
	}

	// The other replica takes over, and fills a buffer of its own.
	if replicas[1].metric("factmill_adapt_trainer") == 1 {
		replicas[0], replicas[1] = replicas[1], replicas[0]
	}
	replicas[0].terminate()
	replicas[1].awaitMetric("factmill_adapt_trainer", 1)
	broker.AwaitCommitted(group+".adapt", forum, 0, broker.Put(forum, 0, servertest.Values(postOf(t, "last", "That is all that I have to say."))...)+1)
	replicas[1].terminate()
	for _, r := range replicas {
		buffered := func() string {
			text, err := os.ReadFile(filepath.Join(filepath.Dir(r.config), "factmill", "group-"+group, "forum", "buffer.json"))
			servertest.Must(t, err)
			return string(text)
		}
		if text := buffered(); !strings.Contains(text, "Zanzibar") || strings.Contains(text, "Quito") || strings.Contains(text, fmt.Sprintf(`"id":"%d"`, shown)) {
			t.Errorf("the buffer should have the baker, and neither the plumber nor the erased post: %s", text)
		}
		// delete reaches the buffers of its own host at once, even if no service runs there.
		defer func() {
			if r.run("delete", "--id", "secret"); strings.Contains(buffered(), "Zanzibar") {
				t.Error("an erased document is still in the buffer's file")
			}
		}()
	}
}
