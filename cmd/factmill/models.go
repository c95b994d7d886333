package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"factmill/models/weights"
	"factmill/stages/adapt/versions"
)

// stores are the versions of each target domain, and the name of the base model.
type stores struct {
	all  []versions.Store
	base string
}

func newModelsCommand(a *app) *cobra.Command {
	var domain string
	with := func(run func(out io.Writer, s stores, args []string) error) func(*cobra.Command, []string) error {
		return func(cmd *cobra.Command, args []string) error {
			s, err := a.openStores(domain)
			if err != nil {
				return err
			}
			return run(cmd.OutOrStdout(), s, args)
		}
	}
	cmd := &cobra.Command{
		Use:   "models",
		Short: "List, pin and roll back the adapted model versions",
		Long:  "List, pin and roll back the versions in adapt.dir. Running replicas follow within seconds.",
		Example: `  factmill models
  factmill models rollback
  factmill models pin forum-20260304T090000Z
  factmill models pin base --domain forum`,
		Args: cobra.NoArgs, RunE: with(listModels),
	}
	cmd.PersistentFlags().StringVar(&domain, "domain", "", "act on the target domain `NAME`, where there are several")
	cmd.AddCommand(
		&cobra.Command{Use: "list", Short: "List the versions", Args: cobra.NoArgs, RunE: with(listModels)},
		&cobra.Command{Use: "pin VERSION", Short: "Serve this version, or base, and stop training", Args: cobra.ExactArgs(1), RunE: with(pinModel)},
		&cobra.Command{Use: "unpin [DOMAIN]", Short: "Serve the newest version, and train again", Args: cobra.MaximumNArgs(1), RunE: with(unpinModel)},
		&cobra.Command{Use: "rollback [DOMAIN]", Short: "Withdraw the serving version, and serve the one before", Args: cobra.MaximumNArgs(1), RunE: with(rollBackModel)},
	)
	return cmd
}

func (a *app) openStores(only string) (s stores, err error) {
	base, err := weights.ReadManifest(a.config.Model.Dir)
	dir, homeless := a.config.AdaptDir()
	if err = cmp.Or(err, homeless); err != nil {
		return s, err
	}
	s.base = base.Version
	for _, domain := range a.config.Adapt.Targets {
		s.all = append(s.all, versions.Open(dir, domain, base))
	}
	if only != "" {
		store, err := s.one([]string{only})
		return stores{[]versions.Store{store}, s.base}, err
	}
	return s, nil
}

// one returns the store of the domain in args, which may be left out if there is no other.
func (s stores) one(args []string) (versions.Store, error) {
	var domains []string
	for _, store := range s.all {
		if domains = append(domains, store.Domain); slices.Contains(args, store.Domain) || len(args) == 0 && len(s.all) == 1 {
			return store, nil
		}
	}
	return versions.Store{}, fmt.Errorf("name one of the domains in adapt.targets (%s), with --domain", strings.Join(domains, ", "))
}

func (s stores) shown(name string) string {
	if name == versions.Base {
		return s.base
	}
	return name
}

func listModels(out io.Writer, s stores, _ []string) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(table, "DOMAIN\tVERSION\tSTATE")
	var rounds strings.Builder
	for _, store := range s.all {
		list, unlisted := store.List()
		serving, unread := store.Serving()
		pin, err := store.Pinned()
		if err = cmp.Or(unlisted, unread, err); err != nil {
			return err
		}
		for _, v := range append(list, versions.Version{Name: versions.Base}) {
			_, _ = fmt.Fprintf(table, "%s\t%s\t%s\n", store.Domain, s.shown(v.Name), stateOf(v, serving.Name, pin))
		}
		if round := store.LastRound(); !round.Started.IsZero() {
			fmt.Fprintf(&rounds, "\nThe last round of %s, at %s, promoted %s: %s\n", store.Domain, round.Started.UTC().Format(time.RFC3339), cmp.Or(round.Promoted, "nothing"), round.Reason)
		}
	}
	err := table.Flush()
	_, unwritten := io.WriteString(out, rounds.String())
	return errors.Join(err, unwritten)
}

func stateOf(v versions.Version, serving, pin string) string {
	var states []string
	for state, holds := range map[string]bool{"serving": v.Name == serving, "pinned": v.Name == pin, "rolled back": v.Withdrawn} {
		if holds {
			states = append(states, state)
		}
	}
	slices.Sort(states)
	if v.Name != versions.Base {
		if fault := v.Verify(); fault != nil {
			states = append(states, "unusable: "+fault.Error())
		}
	}
	return cmp.Or(strings.Join(states, ", "), "-")
}

func pinModel(out io.Writer, s stores, args []string) error {
	name, domain := args[0], []string(nil)
	if name == s.base {
		name = versions.Base
	} else if at := strings.LastIndex(name, "-"); at > 0 && len(s.all) > 1 {
		domain = []string{name[:at]}
	}
	store, err := s.one(domain)
	if err == nil {
		err = store.Pin(name)
	}
	if err == nil {
		_, err = fmt.Fprintf(out, "%s serves %s, and no round runs, until `factmill models unpin`.\n", s.shown(name), store.Domain)
	}
	return err
}

func unpinModel(out io.Writer, s stores, args []string) error {
	store, err := s.one(args)
	if err == nil {
		err = store.Unpin()
	}
	if err != nil {
		return err
	}
	serving, err := store.Serving()
	if err == nil {
		_, err = fmt.Fprintf(out, "%s serves %s.\n", s.shown(serving.Name), store.Domain)
	}
	return err
}

func rollBackModel(out io.Writer, s stores, args []string) error {
	store, err := s.one(args)
	if err != nil {
		return err
	}
	from, to, err := store.RollBack()
	if err == nil {
		_, err = fmt.Fprintf(out, "%s serves %s in place of %s. To keep later rounds from replacing it, pin it.\n", s.shown(to), store.Domain, from)
	}
	return err
}
