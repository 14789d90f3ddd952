package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"midwatch/internal/event"
	"midwatch/internal/fleet"
	"midwatch/internal/lab"
	"midwatch/internal/night"
	"midwatch/internal/record"
	"midwatch/internal/rig"
)

// labFlags send a run to a lab.
type labFlags struct {
	hub    hubFlags
	labels []string
	lease  time.Duration
	detach bool
	attach string
}

func (f *labFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	f.hub.register(flags)
	flags.StringArrayVar(&f.labels, "label", nil, "in a lab, use only devices that have this `KEY=VALUE`; may be repeated")
	flags.DurationVar(&f.lease, "lease", lab.DefaultLease, "in a lab, hand a cycle to another device when its worker is silent for this `LENGTH` of time")
	flags.BoolVar(&f.detach, "detach", false, "send the run to the lab, and do not wait for it")
	flags.StringVar(&f.attach, "attach", "", "follow the lab's `RUN` again, and write its report")
}

// check refuses flags that mean nothing without a lab, or nothing in one.
func (f *labFlags) check(cmd *cobra.Command) error {
	given := cmd.Flags().Changed
	if f.hub.URL == "" {
		for _, name := range []string{"lab", "label", "lease", "detach", "tls-ca", "tls-cert", "tls-key", "replicas"} {
			if given(name) {
				return fmt.Errorf("--%s needs a hub; name it with --lab nats://HOST:PORT", name)
			}
		}
		return nil
	}
	switch {
	case given("device") || given("split"):
		return errors.New("a lab shares the cycles out among its own devices; leave out --device and --split, and choose with --label")
	case given("faults"):
		return errors.New("--faults reads the game's journal on this host; leave out --lab")
	case f.detach && (given("attach") || given("resume")):
		return errors.New("--detach is for a new run; leave it out to follow one")
	}
	return nil
}

// parseLabels reads what --label gives.
func parseLabels(pairs []string) (lab.Labels, error) {
	labels := lab.Labels{}
	for _, pair := range pairs {
		key, value, ok := strings.Cut(pair, "=")
		if _, twice := labels[key]; !ok || key == "" || twice {
			return nil, fmt.Errorf("--label %q is not of the form KEY=VALUE, with a key of its own", pair)
		}
		labels[key] = value
	}
	return labels, nil
}

// recallAttached finds the run that --attach names, and sets the flags as it had them.
func (f *runFlags) recallAttached(cmd *cobra.Command) error {
	id := f.lab.attach
	var orders record.Orders
	err := archive{data: f.data}.read(cmd.Context(), func(ctx context.Context, store *record.Store) (err error) {
		orders, err = store.Orders(ctx, id)
		return err
	})
	switch {
	case errors.Is(err, record.ErrNoRun), err == nil && orders.Suite != f.orders.Suite:
		return fmt.Errorf("cannot attach to run %q: %s has no such run of this suite; give the suite and the --data that it was started with", id, f.data)
	case err != nil:
		return err
	case orders.Flags["lab"] == nil:
		return fmt.Errorf("run %s was not sent to a lab; go on with it by --resume", id)
	}
	f.resume, f.resumed, f.orders, f.platform = true, id, orders, orders.Platform
	return night.CannotResume(id, cmp.Or(f.recallFlags(cmd), f.recallValues()))
}

// labNight loads the suite as far as this host can, and makes the run that the flags ask of a lab.
func (f *runFlags) labNight(cmd *cobra.Command, args []string) (*night.Lab, error) {
	f.elsewhere = true
	lead, err := fleet.General(f.request(args, ""))
	if err != nil {
		return nil, f.refuse(cmd, err)
	}
	s := lead.Config.Suite
	labels, err := parseLabels(f.lab.labels)
	if err != nil {
		return nil, err
	}
	if !f.resume {
		if err := f.orderFromLab(cmd, args, lead); err != nil {
			return nil, err
		}
	}
	n, err := f.newNight(cmd, lead)
	access, noHub := f.lab.hub.access(cmd.Context())
	if err = cmp.Or(err, noHub); err != nil {
		return nil, err
	}
	attach := []string{cmd.Root().Name(), cmd.Name()}
	if cmd.Name() != "demo" {
		attach = append(attach, rig.RealPath(suitePath(args)))
	}
	return &night.Lab{
		Night: *n, Access: access, Detach: f.lab.detach, Attach: append(attach, "--data", rig.RealPath(f.data), "--attach"),
		Order: lab.Order{Suite: s.Secrets.Mask(s.Name), Platform: lead.Config.Platform, Phones: lead.Order.Platform.Android != nil, Labels: labels, Plan: f.orders.Plan, Lease: f.lab.lease},
		Job:   lab.Job{Build: s.Secrets.Mask(f.build), Cases: f.cases, Tags: f.tags, Values: f.orders.Values, NoRecovery: f.noRecovery},
	}, nil
}

// orderFromLab fills in a new run's orders.
func (f *runFlags) orderFromLab(cmd *cobra.Command, args []string, lead fleet.Lane) (err error) {
	s := lead.Config.Suite
	for _, name := range slices.Sorted(maps.Keys(f.typed)) {
		if value := f.typed[name]; s.Secrets.Has(name) || s.Secrets.Mask(value) != value {
			return fmt.Errorf("%s is a secret, and secrets do not travel; leave out --set %[1]s, and set it in each worker's environment or with `lab work --set`", name)
		}
	}
	if f.orders.Plan, err = f.plan(cmd, time.Now()); err != nil {
		return err
	}
	f.orders.Plan.Sharing, f.orders.SuiteHash, f.orders.Platform = event.SplitCycles, s.Hash, lead.Config.Platform
	f.keepArguments(cmd, s.Secrets)
	f.orders.Withheld = nil // the workers have them
	f.keepRerun(cmd, args, s.Secrets)
	f.orders.Rerun = append(f.orders.Rerun, "--lab", f.lab.hub.URL)
	for _, label := range f.lab.labels {
		f.orders.Rerun = append(f.orders.Rerun, "--label", label)
	}
	keepStanding(cmd, &f.orders, s)
	return nil
}
