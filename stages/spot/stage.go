// Package spot is the stage that finds event types defined by examples. A gate picks the words that
// are like the examples' triggers, the extractor parses their sentences, and a judge reads each such
// word among its neighbours. docs/events.md describes the method.
package spot

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"

	"factmill/config"
	"factmill/document"
	"factmill/models/sense"
	"factmill/models/tensor"
	"factmill/stages"
	"factmill/stages/byexample"
)

// Extractor parses the examples.
type Extractor interface {
	stages.Model
	Schema() document.Schema
	Device() string
}

// Stage holds the types in force. It has none, and loads nothing, until Configure gives it some.
type Stage struct {
	extractor Extractor

	// changing serialises Configure and guards reader.
	changing sync.Mutex
	reader   *sense.Reader
	// current is swapped whole, so a batch sees one list of types.
	current atomic.Pointer[Gate]
}

// New does not take the extractor over.
func New(extractor Extractor) *Stage {
	s := &Stage{extractor: extractor}
	s.current.Store(&Gate{})
	return s
}

// Close frees the encoder.
func (s *Stage) Close() {
	s.changing.Lock()
	defer s.changing.Unlock()
	if s.reader != nil {
		s.reader.Close()
	}
}

// Types returns the types in force.
func (s *Stage) Types() []*Type { return slices.Clone(s.current.Load().types) }

// Names returns the names of the types in force.
func (s *Stage) Names() (names []string) {
	for _, t := range s.Types() {
		names = append(names, t.Name)
	}
	return names
}

// Configure switches to the config's types, also while sentences are annotated. After an error the old types stay in force.
func (s *Stage) Configure(cfg config.Config) (err error) {
	s.changing.Lock()
	defer s.changing.Unlock()
	if len(cfg.Events) == 0 {
		s.current.Store(&Gate{})
		return nil
	}
	if s.reader == nil {
		if s.reader, err = OpenReader(s.extractor, cfg.Model); err != nil {
			return err
		}
	}
	weights, err := Shipped()
	if err != nil {
		return err
	}
	finder := Finder{s.reader, weights}
	unchanged := func(t *Type, definition config.EventType) bool { return reflect.DeepEqual(t.written, definition) }
	types, err := byexample.Renew(s.Types(), cfg.Events, unchanged, func(_ int, definition config.EventType) (*Type, error) {
		t, err := finder.define(definition, s.extractor)
		if err != nil {
			return nil, fmt.Errorf("event type %q: %w", definition.Name, err)
		}
		return t, nil
	})
	if err == nil {
		s.current.Store(finder.NewGate(types))
	}
	return err
}

// OpenReader loads the stage's encoder onto the extractor's device.
func OpenReader(extractor Extractor, settings config.Model) (*sense.Reader, error) {
	device, err := tensor.ChooseDevice(extractor.Device(), settings.Precision)
	if err != nil {
		return nil, err
	}
	return sense.Open(settings.Encoder, device)
}

// Around returns a model that also gives the events of the types in force.
func (s *Stage) Around(model stages.Model) stages.Model { return around{model, s} }

type around struct {
	stages.Model
	stage *Stage
}

func (a around) Annotate(sentences []*document.Sentence) error {
	gate := a.stage.current.Load()
	if len(gate.types) == 0 {
		return a.Model.Annotate(sentences)
	}
	suspects, err := gate.Suspects(sentences)
	if err != nil {
		return err
	}
	for _, s := range suspects {
		s.sentence.Predicates = append(s.sentence.Predicates, document.Event{Trigger: oneWord(s.at)})
	}
	defer func() {
		for _, s := range sentences {
			s.Predicates = nil
		}
	}()
	if err := a.Model.Annotate(sentences); err != nil {
		return err
	}
	verdicts, err := gate.finder.Judge(suspects)
	for _, v := range verdicts {
		v.record()
	}
	return err
}

func oneWord(at int) document.Words { return document.Words{First: at, End: at + 1} }

// record writes a verdict into its sentence. Where the extractor has found the same event, a hit
// adds the roles that this lacks, and a counterexample takes it away.
func (v Verdict) record() {
	s := v.Sentence
	isSame := func(e document.Event) bool { return e.Type == v.Type.Name && e.Trigger.Overlaps(v.Trigger) }
	if v.Vetoed {
		s.Events = slices.DeleteFunc(s.Events, func(e document.Event) bool { return isSame(e) && e.Trigger.Overlaps(oneWord(v.at)) })
	}
	if !v.Holds() {
		return
	}
	at := slices.IndexFunc(s.Events, isSame)
	if at < 0 {
		judged, _ := slices.BinarySearchFunc(s.Predicates, v.at, startsAt)
		event := s.Predicates[judged]
		event.Trigger, event.Type, event.Confidence = v.Trigger, v.Type.Name, v.Confidence
		at, _ = slices.BinarySearchFunc(s.Events, v.Trigger.First+1, startsAt)
		s.Events = slices.Insert(s.Events, at, event)
	}
	event := &s.Events[at]
	for i, argument := range v.Arguments {
		addArgument(s, event, argument, v.sureness[i])
	}
	if !slices.ContainsFunc(event.Arguments, func(a document.Argument) bool { return a.Role == placeRole }) {
		for _, place := range v.in.places(v.at) {
			if !slices.ContainsFunc(v.Arguments, func(a Argument) bool { return a.Overlaps(place) }) {
				addArgument(s, event, Argument{placeRole, place}, v.Confidence)
			}
		}
	}
}

func startsAt(e document.Event, word int) int { return cmp.Compare(e.Trigger.First, word) }

func addArgument(s *document.Sentence, event *document.Event, argument Argument, confidence float64) {
	added := document.Argument{Role: argument.Role, Mention: byexample.MentionAt(s, argument.Words, confidence), Confidence: confidence}
	if !slices.ContainsFunc(event.Arguments, func(a document.Argument) bool { return a.Role == added.Role && a.Mention == added.Mention }) {
		event.Arguments = append(event.Arguments, added)
	}
}
