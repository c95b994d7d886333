package incidents

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"factmill/document"
	"factmill/stages/incident"
	"factmill/stages/resolve/spelling"
	"factmill/training/labels"
	"factmill/training/shootings"
)

// Evaluate prints a Finder's scores on the splits that nothing trained on.
func Evaluate(out io.Writer, dir string, analyse Analyse, finder *incident.Finder) error {
	articles, err := shootings.Read(dir, shootings.Dev)
	if err != nil {
		return err
	}
	world, err := labels.Load(dir, labels.WorldNews)
	if err != nil {
		return err
	}
	var docs []*document.Document
	for _, a := range articles {
		docs = append(docs, a.Document())
	}
	for _, d := range world {
		docs = append(docs, Raw(d))
	}
	if err := analyse(docs); err != nil {
		return err
	}
	for _, doc := range docs {
		finder.Document(doc)
	}
	var local, global Scores
	for i, a := range articles {
		local.AddShooting(a.Gold, docs[i])
	}
	for i, d := range world {
		global.AddLabelled(d, docs[len(articles)+i])
	}
	_, err = fmt.Fprintf(out, "shootings dev, %d articles: the main incident\n%s\nworld-news, %d articles\n%s", len(articles), local, len(world), global)
	return err
}

// Scores are shares, in the order in which they were first counted.
type Scores []share

type share struct {
	name      string
	right, of int
}

func (s *Scores) add(name string, right, of int) {
	i := slices.IndexFunc(*s, func(known share) bool { return known.name == name })
	if i < 0 {
		i, *s = len(*s), append(*s, share{name: name})
	}
	(*s)[i].right += right
	(*s)[i].of += of
}

// check counts one answer, and returns it.
func (s *Scores) check(name string, right bool) bool {
	if right {
		s.add(name, 1, 1)
	} else {
		s.add(name, 0, 1)
	}
	return right
}

func (s Scores) String() string {
	var text strings.Builder
	for _, row := range s {
		fmt.Fprintf(&text, "  %-40s %5.1f%%  %d of %d\n", row.name, 100*float64(row.right)/float64(max(row.of, 1)), row.right, row.of)
	}
	return text.String()
}

// Main returns a document's main incident, which is empty if it has none.
func Main(doc *document.Document) document.Incident {
	if i := slices.IndexFunc(doc.Incidents, func(i document.Incident) bool { return i.Main }); i >= 0 {
		return doc.Incidents[i]
	}
	return document.Incident{}
}

// countOf takes a toll that is not given as 0, as the archive does.
func countOf(toll *document.Toll) int { return cmp.Or(toll, &document.Toll{}).Count }

func placeOf(i document.Incident) *document.Place { return cmp.Or(i.Place, &document.Place{}) }

// AddShooting scores a document against the archive's record. A town that the gazetteer lacks is judged by its name in the text.
func (s *Scores) AddShooting(gold shootings.Record, doc *document.Document) {
	found := Main(doc)
	name := spelling.Key(cmp.Or(placeOf(found).Town, found.PlaceName))
	right := []bool{
		s.check("day", found.Date == gold.Date),
		s.check("town", slices.ContainsFunc(gold.Towns(), func(town string) bool { return spelling.Key(town) == name })),
		s.check("killed", countOf(found.Killed) == gold.Killed),
		s.check("injured", countOf(found.Injured) == gold.Injured),
	}
	s.check("all four", !slices.Contains(right, false))
	s.check("town, placed and by its first name", spelling.Key(placeOf(found).Town) == spelling.Key(gold.Towns()[0]))
}

// AddLabelled scores a document against its labels. A value that the labels leave out is right only if it is absent.
func (s *Scores) AddLabelled(d labels.Document, doc *document.Document) {
	if at := slices.IndexFunc(d.Incidents, func(i labels.Incident) bool { return i.Main }); at >= 0 {
		gold, found := d.Incidents[at], Main(doc)
		for i, right := range agreements(gold, found) {
			s.check("main incident: "+[]string{"type", "day", "country", "killed", "injured"}[i], right)
		}
		isRight := func(i document.Incident) bool { return !slices.Contains(agreements(gold, i)[:4], false) }
		s.check("type, day, country and killed: the main", isRight(found))
		s.check("the same, on any one record", slices.ContainsFunc(doc.Incidents, isRight))
		s.check("injured too, on the main", !slices.Contains(agreements(gold, found), false))
	} else {
		s.check("no main incident, where there is none", Main(doc).Type == "")
	}
	reported := len(d.Incidents)
	for _, e := range d.Events {
		if isAsserted(e) && e.Incident == 0 && e.Type != "Contact" && e.Type != "Transport" {
			reported++
		}
	}
	s.add("incidents found, of those reported", len(doc.Incidents), reported)
}

func agreements(gold labels.Incident, found document.Incident) []bool {
	return []bool{
		found.Type == gold.Type, found.Date == gold.Date, placeOf(found).Country == gold.Country,
		countOf(found.Killed) == countOf(tollOf(gold.Killed)), countOf(found.Injured) == countOf(tollOf(gold.Injured)),
	}
}
