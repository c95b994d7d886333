package stages

import (
	"factmill/config"
	"factmill/document"
	"factmill/stages/clean"
	"factmill/stages/resolve"
	"factmill/stages/segment"
)

// textStage works on a whole document, and is safe for concurrent use.
type textStage struct {
	name  string
	apply func(*document.Document)
}

// textStages returns the stages before and after the model.
func textStages(cfg config.Config) (prepare, finish []textStage, err error) {
	resolver, err := resolve.New(cfg.Resolve)
	if err != nil {
		return nil, nil, err
	}
	prepare = []textStage{{"clean", clean.Document}, {"segment", segment.Document}}
	finish = []textStage{{"resolve", resolver.Document}}
	return prepare, finish, nil
}
