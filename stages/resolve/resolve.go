// Package resolve turns what the models found into facts that can be searched
// and counted: canonical names, places, factuality, dates and stories.
// Where the text leaves doubt, it abstains.
package resolve

import (
	"cmp"

	"factmill/config"
	"factmill/document"
	"factmill/models/scorer"
	"factmill/stages/resolve/gazetteer"
	"factmill/stages/resolve/spelling"
	"factmill/stages/resolve/story"
)

// Resolver is safe for concurrent use.
type Resolver struct {
	gazetteer *gazetteer.Gazetteer
	// The user's aliases overrule the names of well-known organizations.
	aliases, organizations spelling.Synonyms
	weights                *Weights
	// cases gathers what Train learns from, and is nil otherwise.
	cases *[decisions][]scorer.Case
}

// New reads the alias file, if there is one.
func New(settings config.Resolve) (*Resolver, error) {
	weights, err := shipped()
	if err != nil {
		return nil, err
	}
	return With(settings, weights)
}

// With is New with other weights than the shipped ones.
func With(settings config.Resolve, weights *Weights) (*Resolver, error) {
	organizations, err := parseAliases(organizationsFile)
	if err != nil {
		return nil, err
	}
	aliases, err := readAliases(settings.Aliases)
	if err != nil {
		return nil, err
	}
	r := &Resolver{gazetteer: gazetteer.New(), aliases: aliases, organizations: organizations, weights: weights}
	r.extendAliases()
	return r, nil
}

// Document fills in the meaning of an annotated document. It also drops the
// relations and arguments that turn out to say nothing, or nothing new.
func (r *Resolver) Document(doc *document.Document) {
	doc.Story = story.ID(doc.Text)
	sentences := sentencesOf(doc)
	overlooked := r.link(sentences, cmp.Or(doc.URL, doc.Site))
	for _, s := range sentences {
		r.nameMentions(s)
		r.judgeEvents(s)
		r.judgeRelations(s)
		s.widenPlaces()
		s.dropRedundantFacts()
	}
	clearDoubtfulSuspects(sentences)
	dateEvents(sentences, doc.Published)
	r.mark(overlooked)
}

// link finds what each mention refers to. It returns what locate does.
func (r *Resolver) link(sentences []*sentence, address string) []overlooked {
	r.linkNames(sentences)
	unifyTypes(sentences)
	overlooked := r.locate(sentences, address)
	r.linkReferents(sentences)
	return overlooked
}

// nameMentions writes what is known of each referent into its mentions.
func (r *Resolver) nameMentions(s *sentence) {
	for m, referent := range s.referents {
		if referent == nil {
			continue
		}
		mention := &s.Mentions[m]
		mention.Canonical = referent.name
		if alias, ok := r.aliases[spelling.Key(referent.name)]; ok {
			mention.Canonical = alias
		}
		if mention.Place == nil {
			mention.Place = referent.place
		}
		if mention.Kind == document.Pronoun && referent.name == "" {
			mention.Phrase = referent.phrase
		}
	}
}
