// Package relate is the stage that finds relation types defined by examples. It
// follows the extractor: names of fitting types that are near in the parse tree
// are proposed, a screen of their wording drops most, and CausalGF judges the rest.
package relate

import (
	_ "embed"
	"fmt"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"

	"factmill/config"
	"factmill/document"
	"factmill/models/causalgf"
	"factmill/models/tensor"
	"factmill/stages"
	"factmill/stages/byexample"
)

// Extractor is the model that the stage follows.
type Extractor interface {
	stages.Model
	Schema() document.Schema
	Device() string
	Close()
}

// Stage is an Extractor that also gives the relations of the types in force.
type Stage struct {
	Extractor
	// load opens CausalGF, which waits for the first type.
	load func() (*causalgf.Model, error)

	// changing serialises Configure and guards model.
	changing sync.Mutex
	model    *causalgf.Model
	// current is swapped whole, so a batch sees one list of types.
	current atomic.Pointer[typeSet]
}

type typeSet struct {
	model    *causalgf.Model
	types    []*Type
	maxPairs int
}

//go:embed starter.yaml
var starterFile string

// Open puts the stage after an extractor, which it takes over: it is closed with the stage, or if Open fails.
func Open(extractor Extractor, cfg config.Config) (*Stage, error) {
	s := &Stage{Extractor: extractor, load: func() (*causalgf.Model, error) {
		device, err := tensor.ChooseDevice(extractor.Device(), cfg.Model.Precision)
		if err != nil {
			return nil, err
		}
		model, err := causalgf.Load(cfg.CausalGF.Dir, cfg.Model.Encoder, device)
		if err == nil && model.Manifest.CausalGF != causalgf.Full {
			model.Close()
			return nil, fmt.Errorf("causalgf.dir holds the ablation %q, which serves only `factmill eval causalgf`", model.Manifest.CausalGF)
		}
		return model, err
	}}
	s.current.Store(&typeSet{})
	if err := s.Configure(cfg); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// Close frees both models.
func (s *Stage) Close() {
	s.changing.Lock()
	defer s.changing.Unlock()
	if s.model != nil {
		s.model.Close()
	}
	s.Extractor.Close()
}

// Types returns the types in force.
func (s *Stage) Types() []*Type { return slices.Clone(s.current.Load().types) }

// Warm encodes the types' examples now, so that no document waits for that. After an error, the first pair tries again.
func (s *Stage) Warm() {
	for _, t := range s.Types() {
		_, _ = t.sketches.get()
		_, _ = t.whole.get()
	}
}

// Names returns the names of the types in force.
func (s *Stage) Names() []string {
	var names []string
	for _, t := range s.Types() {
		names = append(names, t.Name)
	}
	return names
}

// Configure switches to the config's types, also while Annotate runs. Unchanged
// types keep their prototypes. After an error the old types stay in force.
func (s *Stage) Configure(cfg config.Config) error {
	s.changing.Lock()
	defer s.changing.Unlock()
	starter, err := s.starterTypes(cfg.CausalGF.Starter)
	if err != nil {
		return err
	}
	definitions := starter.With(cfg.Relations)
	if s.model == nil && len(definitions) > 0 {
		if s.model, err = s.load(); err != nil {
			return err
		}
	}
	unchanged := func(t *Type, definition config.RelationType) bool {
		return reflect.DeepEqual(t.RelationType, definition)
	}
	types, err := byexample.Renew(s.Types(), definitions, unchanged, func(i int, definition config.RelationType) (*Type, error) {
		t, err := newType(definition, i < len(definitions)-len(cfg.Relations), s.model, s.Extractor)
		if err != nil {
			return nil, fmt.Errorf("relation type %q: %w", definition.Name, err)
		}
		return t, nil
	})
	if err == nil {
		s.current.Store(&typeSet{s.model, types, cfg.CausalGF.MaxPairs})
	}
	return err
}

// starterTypes leaves out those whose entity types the extractor does not know.
func (s *Stage) starterTypes(wanted bool) (config.Relations, error) {
	if !wanted {
		return nil, nil
	}
	starter, err := config.ParseRelations("starter.yaml", starterFile)
	return slices.DeleteFunc(starter, func(t config.RelationType) bool {
		_, unknown := entityTypes(slices.Concat(t.Head, t.Tail), s.Schema())
		return unknown != nil
	}), err
}

// Annotate runs the extractor, and adds the hits of all types.
func (s *Stage) Annotate(sentences []*document.Sentence) error {
	return s.After(s.Extractor).Annotate(sentences)
}

// After returns the stage behind another extractor, such as an adapted one. The types and their prototypes are the same.
func (s *Stage) After(extractor stages.Model) stages.Model { return chain{extractor, s} }

type chain struct {
	stages.Model
	stage *Stage
}

func (c chain) Annotate(sentences []*document.Sentence) error {
	if err := c.Model.Annotate(sentences); err != nil {
		return err
	}
	verdicts, err := c.stage.Judge(sentences)
	if err != nil {
		return err
	}
	for _, v := range verdicts {
		if v.Confidence >= v.Type.Threshold() {
			v.Sentence.Relations = append(v.Sentence.Relations, document.Relation{
				Type: v.Type.Name, Head: byexample.MentionAt(v.Sentence, v.Head, v.Confidence), Tail: byexample.MentionAt(v.Sentence, v.Tail, v.Confidence),
				Stage: document.CausalGF, Confidence: v.Confidence, Shares: &v.Shares, Status: v.Sentence.Statuses[[2]document.Words{v.Head, v.Tail}],
			})
		}
	}
	return nil
}
