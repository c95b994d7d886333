package service

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"time"

	"factmill/config"
	"factmill/incidents"
	"factmill/ingest/kafka"
	"factmill/sinks"
	"factmill/sinks/alert"
	"factmill/sinks/elastic"
	"factmill/sinks/topic"
)

// audience hears of the changes to incidents, from whichever process merges them.
type audience struct {
	// topic is nil unless it is configured.
	topic  *topic.Incidents
	alerts *alert.Alerts
	// limit is how long a command waits for it. The service, with 0, waits for ever.
	limit time.Duration
}

// FollowIncidents postpones the changes whose alerts cannot be stored.
func (a audience) FollowIncidents(ctx context.Context, changes []sinks.IncidentChange) (postponed []sinks.IncidentChange, err error) {
	standing := slices.DeleteFunc(slices.Clone(changes), func(c sinks.IncidentChange) bool { return c.Incident == nil || c.Repeat })
	observed := make([]alert.Change, len(standing))
	for i, c := range standing {
		observed[i] = alert.Change{Incident: *c.Incident, Absorbed: c.Absorbed, Quiet: c.News.IsZero(), Sent: c.News}
	}
	for _, i := range a.alerts.Observe(ctx, observed) {
		postponed = append(postponed, standing[i])
	}
	return postponed, a.publish(ctx, slices.DeleteFunc(slices.Clone(changes), func(c sinks.IncidentChange) bool { return c.Postponed }))
}

func (a audience) publish(ctx context.Context, changes []sinks.IncidentChange) error {
	if a.topic == nil || len(changes) == 0 {
		return nil
	}
	if a.limit > 0 {
		var cancel func()
		ctx, cancel = context.WithTimeout(ctx, a.limit)
		defer cancel()
	}
	var changed []incidents.Incident
	var gone []string
	for _, c := range changes {
		if c.Incident == nil {
			gone = append(gone, c.ID)
		} else {
			changed = append(changed, *c.Incident)
		}
	}
	if err := a.topic.Send(ctx, changed, gone); err != nil {
		return fmt.Errorf("writing to output.incidents_topic: %w", cmp.Or(a.topic.Ready(), err))
	}
	return nil
}

// withAudience is for the commands that merge incidents without being the service.
// They may merge the service's news too, so they note its alerts, and leave the sending to it.
func withAudience(cfg config.Config, indices *elastic.Indices, work func(audience) error) error {
	a := audience{alerts: alert.New(indices.Alerts(), indices.Incident, cfg.Watches, nil), limit: time.Minute}
	if cfg.Output.IncidentsTopic != "" {
		if err := checkOutputs(cfg); err != nil {
			return err
		}
		cluster, err := kafka.NewCluster(cfg.Kafka)
		if err != nil {
			return err
		}
		defer cluster.Close()
		a.topic = topic.NewIncidents(cluster, cfg)
		defer a.topic.Close()
	}
	return work(a)
}

// Promote is the work behind `factmill generations promote`.
func Promote(ctx context.Context, cfg config.Config, indices *elastic.Indices, p elastic.Promotion) (promoted elastic.Promoted, err error) {
	if cfg.Output.Topic != "" && p.DropMissing {
		output, closeOutput, err := openImpatient(ctx, cfg)
		if err != nil {
			return promoted, fmt.Errorf("nothing was promoted, since output.topic would keep what is dropped: %w", err)
		}
		defer closeOutput()
		indices = indices.FollowedBy(output)
	}
	err = withAudience(cfg, indices, func(a audience) error {
		p.Follower = a
		promoted, err = indices.Promote(ctx, p)
		return err
	})
	return promoted, err
}

func (s *Service) merger() *elastic.Merger {
	return s.indices.Indices().Merger(audience{topic: s.outputs.incidents, alerts: s.alerts})
}

// whileMerging merges incidents beside some work. A job that has an end then waits until they show all that it wrote.
func (s *Service) whileMerging(ctx context.Context, work func() error) error {
	// Merging goes on while the consumer drains.
	merging, stop := context.WithCancel(context.WithoutCancel(ctx))
	var loop sync.WaitGroup
	defer loop.Wait()
	defer stop()
	loop.Go(func() { s.merger().Run(merging) })
	sendsAlerts := !s.job.isQuiet(s.config)
	if sendsAlerts {
		loop.Go(func() { s.alerts.Run(merging) })
	}
	if err := work(); err != nil || ctx.Err() != nil {
		return err
	}
	if err := s.merger().Drain(ctx); err != nil || !sendsAlerts {
		return err
	}
	if err := s.alerts.Flush(ctx); err != nil {
		slog.Warn("some alerts wait for the next run", "cause", err)
	}
	return nil
}

// warnOfUnknownTypes is no refusal, since a watch must not stop indexing.
func (s *Service) warnOfUnknownTypes(watches config.Watches) {
	if err := alert.CheckTypes(watches, s.schema); err != nil {
		slog.Warn("a watch cannot match", "cause", err)
	}
}
