//go:build servers

package system

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	kafkago "github.com/segmentio/kafka-go"

	"factmill/config"
)

// traffic makes short documents with edits, late versions, tombstones, awkward
// stories, reports on attacks and 1% unusable records, and knows which texts must be left in the end.
type traffic struct {
	random *rand.Rand
	// sentences is the most that a document has.
	sentences int
	// brief makes nine in ten of the stories plain changes of three or four words, which report no event.
	brief bool
	start time.Time
	// made counts the records, and turns the stories.
	made, turns int
	ids         []string
	// texts are by id and URL, joined.
	texts map[string]string
	// updated has the documents whose source gives update times.
	updated map[string]bool
	// attacks counts the reports on attacks, and attackText is the last one's, less its toll.
	attacks    int
	attackText string
}

func newTraffic(seed uint64, sentences int) *traffic {
	return &traffic{random: rand.New(rand.NewPCG(seed, 1)), sentences: sentences, start: time.Now().Add(-30 * time.Minute), texts: map[string]string{}, updated: map[string]bool{}}
}

// story is records that go to one partition, one after the other.
type story struct {
	messages []kafkago.Message
	unusable bool
}

var unusableValues = []string{
	`{"id": "cut short", "text": "Ana`, strings.Repeat("x", 2*config.MaxRecordBytes), "\x00\x00\x00\x00\x07\x02\xff", `{"id": "no text", "votes": 3}`, " ",
}

func (tr *traffic) message() kafkago.Message {
	tr.made++
	return kafkago.Message{Time: tr.start.Add(time.Duration(tr.made) * time.Millisecond)}
}

func (tr *traffic) next() story {
	if tr.brief && tr.random.IntN(10) > 0 {
		return story{messages: []kafkago.Message{tr.change(tr.name() + pick(tr.random, " is tall.", " is right.", " is my neighbour."))}}
	}
	switch tr.turns++; {
	case tr.turns%100 == 50:
		return tr.spoilt()
	case tr.turns%20 == 0:
		return tr.awkward(tr.turns / 20)
	case tr.turns%20 == 5:
		return tr.attack()
	}
	return story{messages: []kafkago.Message{tr.change(tr.text())}}
}

func (tr *traffic) spoilt() story {
	message := tr.message()
	message.Value = []byte(unusableValues[tr.turns/100%len(unusableValues)])
	return story{[]kafkago.Message{message}, true}
}

// change is a new document, or a change to an earlier one.
func (tr *traffic) change(text string) kafkago.Message {
	message := tr.message()
	id, kind := fmt.Sprint("post-", tr.made), tr.random.IntN(100)
	if kind < 25 && len(tr.ids) > 0 {
		// Half of the changes follow their document closely, so that both are in flight together.
		id = pick(tr.random, tr.ids[(len(tr.ids)-min(5, len(tr.ids)))*tr.random.IntN(2):]...)
	} else {
		tr.ids, kind = append(tr.ids, id), 100
	}
	message.Key, message.Value = []byte("key-"+id), fmt.Appendf(nil, `{"id": %q, "text": %q}`, id, text)
	switch {
	case kind < 5:
		message.Value = nil
		delete(tr.texts, id)
	case kind < 10 && tr.updated[id]: // Older than every other version, by the source's own clock.
		message.Value = versioned(id, text, tr.start.Add(-time.Duration(tr.made)*time.Millisecond))
	default:
		if tr.updated[id] = tr.updated[id] || kind == 100 && tr.made%2 == 0; tr.updated[id] {
			message.Value = versioned(id, text, message.Time)
		}
		tr.texts[id] = text
	}
	return message
}

func versioned(id, text string, updated time.Time) []byte {
	return fmt.Appendf(nil, `{"id": %q, "text": %q, "updated": %q}`, id, text, updated.Format(time.RFC3339Nano))
}

var towns = []string{"Porto", "Lagos", "Kyiv", "Lima", "Oslo", "Cairo", "Delhi", "Texas"}

// text varies in length, so that an edit can leave surplus rows behind.
func (tr *traffic) text() string {
	sentences := make([]string, 1+tr.random.IntN(tr.sentences))
	for i := range sentences {
		sentences[i] = fmt.Sprintf(pick(tr.random, "Police arrested %s in %s.", "%s died in %s.", "Gunmen attacked %s near %s.", "%s flew to %s."),
			tr.name(), pick(tr.random, towns...))
	}
	return strings.Join(sentences, " ")
}

func (tr *traffic) name() string {
	return pick(tr.random, "Ana", "Omar", "Mei", "Ivan", "Sara", "Tom") + " " + pick(tr.random, "Sil", "Ko", "Mar", "Ben", "Ha", "Lo") +
		pick(tr.random, "va", "ren", "to", "li", "da", "ko") + pick(tr.random, "", "n", "s", "vic", "son", "z")
}

func pick(random *rand.Rand, choices ...string) string { return choices[random.IntN(len(choices))] }
