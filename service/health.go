package service

import (
	"errors"
	"fmt"
	"sync"
	"time"
)

// Ready returns nil while records can flow from Kafka into the sinks, and else what holds them up.
func (s *Service) Ready() error {
	if s.stopping.Load() {
		return errors.New("shutting down")
	}
	if err := errors.Join(s.letters.Ready(), s.outputs.ready()); err != nil {
		return err
	}
	if consumer := s.consumer.Load(); consumer != nil {
		return errors.Join(consumer.Ready(), s.sink.Ready())
	}
	if err := s.sink.Ready(); err != nil {
		return err
	}
	return errors.New("starting")
}

// Healthy returns an error once work has stood still for the stall timeout,
// whatever the cause. An idle service is healthy, and so is a slow one.
func (s *Service) Healthy() error {
	limit := s.config.Service.StallTimeout
	stall := errors.Join(s.progress.stalled(limit), s.runner.Stalled(limit))
	if stall != nil {
		return errors.Join(stall, s.Ready())
	}
	if consumer := s.consumer.Load(); consumer != nil {
		return consumer.Stalled(limit)
	}
	if time.Since(s.started) > limit {
		return s.Ready()
	}
	return nil
}

// progress tells a pipeline that is stuck from one that has nothing to do.
type progress struct {
	mu       sync.Mutex
	inFlight int
	last     time.Time
}

func (p *progress) begin() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.inFlight++; p.inFlight == 1 {
		p.last = time.Now()
	}
}

func (p *progress) end() { p.advance(1) }

func (p *progress) advance(finished int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.inFlight -= finished
	p.last = time.Now()
}

func (p *progress) stalled(limit time.Duration) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if still := time.Since(p.last); p.inFlight > 0 && still > limit {
		return fmt.Errorf("%d records are in flight, and none has moved for %v", p.inFlight, still.Round(time.Second))
	}
	return nil
}
