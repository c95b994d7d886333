package labels

import (
	"slices"
	"testing"

	"factmill/document"
)

func read(t *testing.T, split string) []Document {
	t.Helper()
	docs, err := Read(split)
	if err != nil || len(docs) == 0 {
		t.Fatalf("%s has %d documents: %v", split, len(docs), err)
	}
	return docs
}

func TestNothingThatIsScoredIsTrainedOn(t *testing.T) {
	splitOf := map[string]string{}
	for _, split := range []string{Train, Dev, WorldNews} {
		for _, doc := range read(t, split) {
			if other, seen := splitOf[doc.Hash]; seen || split == Train && doc.Corpus == "bbc" {
				t.Errorf("%s/%s is in %s, and in %q or for scoring only", doc.Corpus, doc.ID, split, other)
			}
			splitOf[doc.Hash] = split
		}
	}
}

func TestTheDevSetsLabellingsCoverTheSameText(t *testing.T) {
	for _, split := range []string{DevA, DevB} {
		if !slices.EqualFunc(read(t, Dev), read(t, split), func(a, b Document) bool { return a.Hash == b.Hash && a.End == b.End }) {
			t.Errorf("%s has other documents than %s", split, Dev)
		}
	}
}

func TestEventsFollowTheSchema(t *testing.T) {
	for _, doc := range slices.Concat(read(t, Train), read(t, Dev), read(t, WorldNews)) {
		for _, event := range doc.Events {
			at := slices.IndexFunc(Schema.Events, func(e document.EventType) bool { return e.Name == event.Type })
			if at < 0 || event.At[1] > doc.End {
				t.Fatalf("%s/%s has %+v", doc.Corpus, doc.ID, event)
			}
			for role, mentions := range event.Roles {
				if role != "time" && !slices.Contains(Schema.Events[at].Roles, role) || slices.Max(mentions) >= len(doc.Mentions) {
					t.Errorf("%s/%s has %+v", doc.Corpus, doc.ID, event)
				}
			}
		}
	}
}
