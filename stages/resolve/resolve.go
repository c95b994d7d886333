// Package resolve turns what the models found into facts that can be searched
// and counted: canonical names, places, factuality, dates and stories.
// Where the text leaves doubt, it abstains.
package resolve

import (
	"cmp"

	"factmill/config"
	"factmill/document"
	"factmill/stages/resolve/gazetteer"
	"factmill/stages/resolve/spelling"
	"factmill/stages/resolve/story"
)

// Resolver is safe for concurrent use.
type Resolver struct {
	gazetteer *gazetteer.Gazetteer
	// The user's aliases overrule the names of well-known organizations.
	aliases, organizations spelling.Synonyms
}

// New reads the alias file, if there is one.
func New(settings config.Resolve) (*Resolver, error) {
	organizations, err := parseAliases(organizationsFile)
	if err != nil {
		return nil, err
	}
	aliases, err := readAliases(settings.Aliases)
	if err != nil {
		return nil, err
	}
	r := &Resolver{gazetteer.New(), aliases, organizations}
	r.extendAliases()
	return r, nil
}

// Document fills in the meaning of an annotated document. It also drops the
// relations and arguments that turn out to repeat themselves.
func (r *Resolver) Document(doc *document.Document) {
	doc.Story = story.ID(doc.Text)

	sentences := make([]*sentence, len(doc.Sentences))
	for i, s := range doc.Sentences {
		sentences[i] = newSentence(doc.Text, s)
		sentences[i].completeNames()
	}
	markQuotations(sentences)

	r.linkNames(sentences)
	unifyTypes(sentences)
	overlooked := r.locate(sentences, cmp.Or(doc.URL, doc.Site))
	r.describeNominals(sentences)
	linkPronouns(sentences)
	for _, s := range sentences {
		r.nameMentions(s)
		s.widenPlaces()
		s.dropRedundantFacts()
	}

	dates := dater{published: doc.Published}
	for _, s := range sentences {
		s.judgeEvents()
		dates.dateEvents(s)
	}
	r.mark(overlooked)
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
