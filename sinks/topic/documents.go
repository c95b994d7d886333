package topic

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	"factmill/config"
	"factmill/document"
	"factmill/ingest/kafka"
	"factmill/sinks"
	"factmill/sinks/jsonl"
)

// ErrTooLarge is behind the rejection of a document that does not fit into a message.
var ErrTooLarge = errors.New("is too large for output.topic")

// Documents is output.topic.
type Documents struct{ *Topic }

var _ sinks.Follower = (*Documents)(nil)

// NewDocuments does not contact the cluster. It returns nil if the config names no topic.
func NewDocuments(cluster *kafka.Cluster, cfg config.Config) *Documents {
	if t := open(cluster, cfg, "output.topic", cfg.Output.Topic); t != nil {
		return &Documents{t}
	}
	return nil
}

// Follow publishes each document under its identity, and a tombstone for each that is gone.
func (d *Documents) Follow(ctx context.Context, changes []*sinks.Change) error {
	messages := make([]Message, len(changes))
	for i, c := range changes {
		if messages[i].Key = c.Identity; c.Document == nil {
			continue
		}
		messages[i].Brief = func() []byte { return briefOf(c.Document) }
		if messages[i].Value, c.Rejected = jsonl.Marshal(c.Document); c.Rejected != nil {
			messages[i].Value = briefOf(c.Document)
		}
	}
	tooLarge, err := d.Publish(ctx, messages)
	for _, i := range tooLarge {
		changes[i].Rejected = fmt.Errorf("the document is indexed, but at %s it %w: raise max.message.bytes of topic %q",
			config.Size(len(messages[i].Value)), ErrTooLarge, d.Name)
	}
	return err
}

// briefOf keeps what it takes to find a document in the index.
func briefOf(doc *document.Document) []byte {
	value, _ := jsonl.Marshal(&document.Document{ // Only a number or a time can fail.
		ID: doc.ID, URL: doc.URL, Site: doc.Site, Topic: doc.Topic, Domain: doc.Domain, Model: doc.Model,
		Notes: []string{"the text and facts do not fit into a message, and are in the index only"},
	})
	return append(bytes.TrimSuffix(value, []byte("}")), `,"omitted":true}`...)
}
