package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"time"

	"factmill/config"
	"factmill/document"
	"factmill/ingest/kafka"
	"factmill/ingest/record"
	"factmill/ingest/selection"
	"factmill/sinks/deadletter"
	"factmill/sinks/elastic"
	"factmill/sinks/erasure"
)

// Eraser is the work behind `factmill delete`.
type Eraser struct {
	Config    config.Config
	Indices   *elastic.Indices
	Selection selection.Selection
	// DryRun only finds what would be erased.
	DryRun bool

	until time.Time
	// erased has the documents by topic and ID, and by topic and Kafka key.
	erased map[elastic.Name][]elastic.Match
	topics map[string]bool
}

// Documents erases the selected documents from the indices and the output topic, and reports each. Call Records and Incidents next.
func (e *Eraser) Documents(ctx context.Context, report func(elastic.Match)) error {
	e.until, e.erased, e.topics = time.Now(), map[elastic.Name][]elastic.Match{}, map[string]bool{}
	act := e.Indices.Erase
	if e.DryRun {
		act = e.Indices.Find
	} else if e.Config.Output.Topic != "" {
		output, closeOutput, err := openImpatient(ctx, e.Config)
		if err != nil {
			return fmt.Errorf("nothing was erased, since output.topic would keep it: %w", err)
		}
		defer closeOutput()
		act = e.Indices.FollowedBy(output).Erase
	}
	return act(ctx, e.Selection, func(m elastic.Match) {
		if report(m); m.Received.After(e.until) {
			e.until = m.Received
		}
		e.topics[m.Topic] = true
		for _, id := range []string{m.ID, cmp.Or(m.Key, m.ID)} {
			name := elastic.Name{Topic: m.Topic, ID: id}
			e.erased[name] = append(e.erased[name], elastic.Match{ID: m.ID, URL: m.URL})
		}
	})
}

// Incidents takes what was erased out of the incidents of every generation, whether or not a service runs.
func (e *Eraser) Incidents(ctx context.Context) error {
	if e.DryRun {
		return nil
	}
	return withAudience(e.Config, e.Indices, func(a audience) error { return e.Indices.Merger(a).DrainAll(ctx) })
}

// Records adds the erasure to the log in Kafka, so that no backfill or replay
// undoes it, and removes the dead letters that it covers. It returns their number.
func (e *Eraser) Records(ctx context.Context) (letters int, err error) {
	cluster, err := kafka.NewCluster(e.Config.Kafka)
	if err != nil {
		return 0, err
	}
	defer cluster.Close()
	entry := erasure.Erasure{Selected: new(e.Selection.Matcher()), Until: e.until.UTC()}
	if entry.Ends, err = e.ends(ctx, cluster); err != nil {
		return 0, err
	}
	sink := deadletter.New(cluster, e.Config.Kafka.DeadLetterTopic)
	defer sink.Close()
	others := map[erasure.Record]bool{}
	purge, planErr := sink.PlanPurge(ctx, func(l deadletter.Letter) bool {
		doc := describe(e.Config, l.Original())
		if entry.Covers(doc) {
			return true
		}
		isVersion := e.isVersionOfErased(doc)
		if isVersion {
			others[erasure.Record{Topic: doc.Topic, Position: *doc.Position}] = true
		}
		return isVersion
	})
	if planErr == nil {
		letters = len(purge.Letters)
	}
	if e.DryRun {
		return letters, planErr
	}
	for r := range others {
		entry.Records = append(entry.Records, r)
	}
	if err := errors.Join(erasure.Open(cluster, e.Config.ErasureTopic(), e.Config.Topics.Names()...).Append(ctx, entry), planErr); err != nil {
		return 0, err
	}
	return letters, purge.Run(ctx, Job{Replay: true}.source(e.Config).Group)
}

// isVersionOfErased finds the broken edit of an erased document, which may name neither author nor site.
func (e *Eraser) isVersionOfErased(doc *document.Document) bool {
	for _, m := range e.erased[elastic.Name{Topic: doc.Topic, ID: doc.ID}] {
		part := document.Host
		if doc.Unnamed {
			part = document.Page
		}
		if (doc.Unnamed || m.ID == doc.ID) && (doc.URL == "" || m.URL == "" || part(doc.URL) == part(m.URL)) {
			return true
		}
	}
	return false
}

func (e *Eraser) ends(ctx context.Context, cluster *kafka.Cluster) (map[string]map[int]int64, error) {
	topics := maps.Clone(e.topics)
	for _, topic := range append(e.Config.Topics.Names(), e.Selection.Topics...) {
		topics[topic] = true
	}
	all := map[string]map[int]int64{}
	for topic := range topics {
		_, ends, err := cluster.Bounds(ctx, topic)
		if errors.Is(err, kafka.ErrNoTopic) {
			continue
		} else if err != nil {
			return nil, fmt.Errorf("finding the end of topic %q: %w", topic, err)
		}
		all[topic] = map[int]int64{}
		for p, end := range ends {
			all[topic][p.ID] = end
		}
	}
	return all, nil
}

// describe returns what can be told of any record, even one that crashes the decoder.
func describe(cfg config.Config, r kafka.Stored) (doc *document.Document) {
	defer func() {
		if recover() != nil {
			doc = &document.Document{Topic: r.Topic, Received: r.Time}
		}
		doc.Position = r.Position()
	}()
	decoder := record.NewDecoder(cfg.Topics.Named(r.Topic))
	doc, err := decoder.Decode(r.Record)
	if err != nil {
		doc = decoder.Describe(r.Record)
	}
	return doc
}

// asDeletion turns an erased version into the deletion of its document, which
// also takes away any earlier version that the erasure does not match.
func asDeletion(doc *document.Document) *document.Document {
	doc.Deleted, doc.Title, doc.Body, doc.Fields, doc.Notes = true, "", "", nil, nil
	return doc
}

// skipIfErased keeps a backfill from copying an erased record into the dead letters again.
func (s *Service) skipIfErased(f failure) bool {
	erased := s.erasures.Covers(describe(s.config, f.delivery.original))
	if erased {
		s.finish(f.delivery, Skipped)
	}
	return erased
}
