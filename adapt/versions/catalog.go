package versions

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"factmill/config"
	"factmill/document"
	"factmill/models/weights"
	"factmill/sinks/elastic"
	"factmill/sinks/terminal"
	"factmill/stages/segment"
)

// Catalog is the versions of each target domain, under the names that operators use.
type Catalog struct {
	all     []Store
	base    string
	indices *elastic.Indices
}

// OpenCatalog covers every target domain, or only the one named. It carries over this host's state of format 1.
func OpenCatalog(ctx context.Context, cfg config.Config, indices *elastic.Indices, only string) (c Catalog, err error) {
	base, err := weights.ReadManifest(cfg.Model.Dir)
	dir, dirErr := cfg.AdaptDir()
	if err = cmp.Or(err, dirErr); err != nil {
		return c, err
	}
	c.base, c.indices = base.Version, indices
	for _, domain := range cfg.Adapt.Targets {
		c.all = append(c.all, Open(indices.Models(), dir, domain, base))
	}
	if only != "" {
		store, err := c.one([]string{only})
		if c.all = []Store{store}; err != nil {
			return c, err
		}
	}
	for _, store := range c.all {
		// The folder is left as it is, in case this command names another cluster than the service does.
		old, err := store.Format1()
		if err = cmp.Or(err, store.Carry(ctx, old)); err != nil {
			return c, err
		}
	}
	return c, nil
}

// one returns the store of the domain in args, which may be left out if there is no other.
func (c Catalog) one(args []string) (Store, error) {
	var domains []string
	for _, store := range c.all {
		if domains = append(domains, store.Domain); slices.Contains(args, store.Domain) || len(args) == 0 && len(c.all) == 1 {
			return store, nil
		}
	}
	return Store{}, fmt.Errorf("name one of the domains in adapt.targets (%s), with --domain", strings.Join(domains, ", "))
}

func (c Catalog) shown(name string) string {
	if name == Base {
		return c.base
	}
	return name
}

// List prints the versions with their gains, what each changed, and the last rounds.
func (c Catalog) List(ctx context.Context, out io.Writer, _ []string) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(table, "DOMAIN\tVERSION\tSTATE\tF1 BY THE TEACHER\tF1 BY YOUR LABELS")
	var notes strings.Builder
	for _, store := range c.all {
		state, err := store.Read(ctx)
		if err != nil {
			return err
		}
		choices := state.Choices(store.Base)
		serving, err := store.firstSound(ctx, choices)
		if err != nil {
			return err
		}
		for _, v := range append(state.Versions, Version{Name: Base, Base: store.Base}) {
			passedOver := State{Versions: choices}.find(v.Name) >= 0 && (serving == Base || v.Name > serving)
			states := stateOf(map[string]bool{
				"serving": v.Name == serving, "pinned": v.Name == state.Pin, "rolled back": v.Withdrawn,
				"unusable: damaged": passedOver, "unusable: " + ErrOtherBase.Error(): v.Base != store.Base,
			})
			_, _ = fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", store.Domain, c.shown(v.Name), states, v.Teacher, v.Labels)
			if err := c.findWords(ctx, v.Changes); err != nil {
				fmt.Fprintf(&notes, "\nThe sentences that %s changed cannot be read: %v\n", v.Name, err)
			} else if changes := DescribeChanges(v.Changes); changes != "" {
				fmt.Fprintf(&notes, "\nSome sentences that %s reads otherwise than %s:\n%s", v.Name, terminal.Harmless(v.Over), changes)
			}
		}
		if round := state.LastRound(store.Base); !round.Started.IsZero() {
			outcome := terminal.Harmless(cmp.Or(round.Promoted, "nothing") + ": " + round.Reason)
			fmt.Fprintf(&notes, "\nThe last round of %s, at %s, promoted %s\n", store.Domain, round.Started.UTC().Format(time.RFC3339), outcome)
		}
	}
	err := table.Flush()
	_, unwritten := io.WriteString(out, notes.String())
	return errors.Join(err, unwritten)
}

func stateOf(holding map[string]bool) string {
	var states []string
	for state, holds := range holding {
		if holds {
			states = append(states, state)
		}
	}
	slices.Sort(states)
	return cmp.Or(strings.Join(states, ", "), "-")
}

// findWords gives their Words to the changes whose sentences are still in the index.
func (c Catalog) findWords(ctx context.Context, changes []Change) error {
	var documents []string
	for _, change := range changes {
		documents = append(documents, change.Document)
	}
	texts, err := c.indices.TextsOf(ctx, documents)
	for i, change := range changes {
		for _, text := range texts[change.Document] {
			doc := &document.Document{Text: text}
			segment.Document(doc)
			for _, sentence := range doc.Sentences {
				if words := sentence.Words(); SentenceHash(words) == change.Sentence {
					changes[i].Words = words
				}
			}
		}
	}
	return err
}

// Pin makes the version in args serve.
func (c Catalog) Pin(ctx context.Context, out io.Writer, args []string) error {
	name, domain := args[0], []string(nil)
	if name == c.base {
		name = Base
	} else if at := strings.LastIndex(name, "-"); at > 0 && len(c.all) > 1 {
		domain = []string{name[:at]}
	}
	store, err := c.one(domain)
	if err == nil {
		err = store.Pin(ctx, name)
	}
	if err == nil {
		_, err = fmt.Fprintf(out, "%s serves %s, and no round runs, until `factmill models unpin`.\n", c.shown(name), store.Domain)
	}
	return err
}

// Unpin lets the newest version of the domain in args serve again.
func (c Catalog) Unpin(ctx context.Context, out io.Writer, args []string) error {
	store, err := c.one(args)
	if err == nil {
		err = store.Unpin(ctx)
	}
	if err != nil {
		return err
	}
	serving, err := store.Serving(ctx)
	if err == nil {
		_, err = fmt.Fprintf(out, "%s serves %s.\n", c.shown(serving), store.Domain)
	}
	return err
}

// RollBack withdraws the serving version of the domain in args.
func (c Catalog) RollBack(ctx context.Context, out io.Writer, args []string) error {
	store, err := c.one(args)
	if err != nil {
		return err
	}
	from, to, err := store.RollBack(ctx)
	if err == nil {
		_, err = fmt.Fprintf(out, "%s serves %s in place of %s. To keep later rounds from replacing it, pin it.\n", c.shown(to), store.Domain, from)
	}
	return err
}

// Reset deletes the versions of the domain in args.
func (c Catalog) Reset(ctx context.Context, out io.Writer, args []string) error {
	store, err := c.one(args)
	if err == nil {
		err = store.Reset(ctx)
	}
	if err == nil {
		_, err = fmt.Fprintf(out, "Deleted every version of %s. %s serves it, and the next round starts from there.\n", store.Domain, c.base)
	}
	return err
}
