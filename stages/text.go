package stages

import (
	"factmill/config"
	"factmill/document"
	"factmill/stages/clean"
	"factmill/stages/incident"
	"factmill/stages/resolve"
	"factmill/stages/segment"
)

// textStage works on a whole document, and is safe for concurrent use. Its error fails that document alone.
type textStage struct {
	name  string
	apply func(*document.Document) error
}

// textStages returns the stages before and after the model.
func textStages(cfg config.Config, options Options) (prepare, finish []textStage, err error) {
	prepare = []textStage{{"clean", infallible(clean.Document)}, {"segment", infallible(segment.Document)}}
	if options.WithoutResolve {
		return prepare, nil, nil
	}
	resolver, err := resolve.New(cfg.Resolve)
	if err != nil {
		return nil, nil, err
	}
	finish = []textStage{{"resolve", infallible(resolver.Document)}}
	if options.WithoutIncidents {
		return prepare, finish, nil
	}
	finder, err := incident.Shipped()
	return prepare, append(finish, textStage{"incident", infallible(finder.Document)}), err
}

func infallible(apply func(*document.Document)) func(*document.Document) error {
	return func(doc *document.Document) error {
		apply(doc)
		return nil
	}
}
