package topic

import (
	"bytes"
	"context"
	"encoding/json"
	"log/slog"

	"factmill/config"
	"factmill/incidents"
	"factmill/ingest/kafka"
)

// briefDocuments is how many documents an incident lists if it is too large with all of them.
const briefDocuments = 10

// Incidents is output.incidents_topic.
type Incidents struct{ *Topic }

// NewIncidents does not contact the cluster. It returns nil if the config names no topic.
func NewIncidents(cluster *kafka.Cluster, cfg config.Config) *Incidents {
	if t := open(cluster, cfg, "output.incidents_topic", cfg.Output.IncidentsTopic); t != nil {
		return &Incidents{t}
	}
	return nil
}

// Send publishes incidents under their ids, and then a tombstone for each id that
// is gone: it has no report left, or was absorbed. It keeps trying until ctx ends.
func (t *Incidents) Send(ctx context.Context, changed []incidents.Incident, gone []string) error {
	var messages []Message
	for _, incident := range changed {
		value, err := marshal(incident)
		if err != nil {
			return err
		}
		messages = append(messages, Message{Key: incident.ID, Value: value, Brief: func() []byte {
			brief := incident
			brief.Documents = brief.Documents[:min(len(brief.Documents), briefDocuments)]
			value, _ := marshal(brief) // It is a part of what was marshalled above.
			return value
		}})
	}
	for _, id := range gone {
		messages = append(messages, Message{Key: id})
	}
	tooLarge, err := t.Publish(ctx, messages)
	for _, i := range tooLarge {
		slog.Warn("an incident is too large to publish whole: raise the topic's max.message.bytes", "topic", t.Name, "incident", messages[i].Key)
	}
	return err
}

func marshal(incident incidents.Incident) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(incident)
	return bytes.TrimSpace(out.Bytes()), err
}
