package versions

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"factmill/config"
	"factmill/models/weights"
)

// Catalog is the versions of each target domain, under the names that operators use.
type Catalog struct {
	all  []Store
	base string
}

// OpenCatalog covers every target domain, or only the one named.
func OpenCatalog(cfg config.Config, only string) (c Catalog, err error) {
	base, err := weights.ReadManifest(cfg.Model.Dir)
	dir, dirErr := cfg.AdaptDir()
	if err = cmp.Or(err, dirErr); err != nil {
		return c, err
	}
	c.base = base.Version
	for _, domain := range cfg.Adapt.Targets {
		c.all = append(c.all, Open(dir, domain, base))
	}
	if only != "" {
		store, err := c.one([]string{only})
		return Catalog{[]Store{store}, c.base}, err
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

// List prints the versions and the last rounds.
func (c Catalog) List(out io.Writer, _ []string) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(table, "DOMAIN\tVERSION\tSTATE")
	var rounds strings.Builder
	for _, store := range c.all {
		list, unlisted := store.List()
		serving, unread := store.Serving()
		pin, err := store.Pinned()
		if err = cmp.Or(unlisted, unread, err); err != nil {
			return err
		}
		for _, v := range append(list, Version{Name: Base}) {
			_, _ = fmt.Fprintf(table, "%s\t%s\t%s\n", store.Domain, c.shown(v.Name), stateOf(v, serving.Name, pin))
		}
		if round := store.LastRound(); !round.Started.IsZero() {
			fmt.Fprintf(&rounds, "\nThe last round of %s, at %s, promoted %s: %s\n", store.Domain, round.Started.UTC().Format(time.RFC3339), cmp.Or(round.Promoted, "nothing"), round.Reason)
		}
	}
	err := table.Flush()
	_, unwritten := io.WriteString(out, rounds.String())
	return errors.Join(err, unwritten)
}

func stateOf(v Version, serving, pin string) string {
	var states []string
	for state, holds := range map[string]bool{"serving": v.Name == serving, "pinned": v.Name == pin, "rolled back": v.Withdrawn} {
		if holds {
			states = append(states, state)
		}
	}
	slices.Sort(states)
	if v.Name != Base {
		if fault := v.Verify(); fault != nil {
			states = append(states, "unusable: "+fault.Error())
		}
	}
	return cmp.Or(strings.Join(states, ", "), "-")
}

// Pin makes the version in args serve.
func (c Catalog) Pin(out io.Writer, args []string) error {
	name, domain := args[0], []string(nil)
	if name == c.base {
		name = Base
	} else if at := strings.LastIndex(name, "-"); at > 0 && len(c.all) > 1 {
		domain = []string{name[:at]}
	}
	store, err := c.one(domain)
	if err == nil {
		err = store.Pin(name)
	}
	if err == nil {
		_, err = fmt.Fprintf(out, "%s serves %s, and no round runs, until `factmill models unpin`.\n", c.shown(name), store.Domain)
	}
	return err
}

// Unpin lets the newest version of the domain in args serve again.
func (c Catalog) Unpin(out io.Writer, args []string) error {
	store, err := c.one(args)
	if err == nil {
		err = store.Unpin()
	}
	if err != nil {
		return err
	}
	serving, err := store.Serving()
	if err == nil {
		_, err = fmt.Fprintf(out, "%s serves %s.\n", c.shown(serving.Name), store.Domain)
	}
	return err
}

// RollBack withdraws the serving version of the domain in args.
func (c Catalog) RollBack(out io.Writer, args []string) error {
	store, err := c.one(args)
	if err != nil {
		return err
	}
	from, to, err := store.RollBack()
	if err == nil {
		_, err = fmt.Fprintf(out, "%s serves %s in place of %s. To keep later rounds from replacing it, pin it.\n", c.shown(to), store.Domain, from)
	}
	return err
}
