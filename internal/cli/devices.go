package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"midwatch/internal/event"
	"midwatch/internal/fleet"
	"midwatch/internal/record"
	"midwatch/internal/rig"
	"midwatch/internal/suite"
)

const everyDevice = "all"

// deviceFlags say which devices a run has, and how they share it.
type deviceFlags struct {
	devices []string
	split   bool
}

func (f *deviceFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringSliceVar(&f.devices, "device", nil, "run on"+deviceHelp+"; on several at once with a list, as in a,b, or with all")
	cmd.Flags().BoolVar(&f.split, "split", false, "share the cycles out among the devices, or the cases if there is one cycle (default: each device runs every cycle)")
}

// several reports whether the flags may mean more than one device.
func (f *deviceFlags) several() bool {
	return len(f.devices) > 1 || slices.Contains(f.devices, everyDevice)
}

func (f *deviceFlags) check() error {
	for i, name := range f.devices {
		name = strings.TrimSpace(name)
		switch f.devices[i] = name; {
		case len(f.devices) == 1:
		case name == "":
			return errors.New("--device has an empty name in its list; write it as a,b")
		case name == everyDevice:
			return errors.New("--device all means every device, so name no other")
		case slices.ContainsFunc(f.devices[:i], func(other string) bool { return strings.EqualFold(other, name) }):
			return fmt.Errorf("--device names %q twice; name each device once", name)
		}
	}
	if f.split && !f.several() {
		return errors.New("--split shares a run among devices, so it needs --device all or a list, as in --device a,b")
	}
	return nil
}

// request is what the flags ask of one device.
func (f *runFlags) request(args []string, device string) fleet.Request {
	return fleet.Request{
		Load:     func(key string) (*suite.Suite, error) { return f.loadFor(args, key) },
		Platform: f.platform, Device: device, Cases: f.cases, Tags: f.tags, Several: f.several(),
	}
}

// muster places the suite on the run's devices. With one, that is the lead and
// there are no members; with several, the lead is the suite for no device.
func (f *runFlags) muster(ctx context.Context, args []string) (lead fleet.Lane, members []fleet.Member, err error) {
	if err := f.check(); err != nil {
		return lead, nil, err
	}
	if f.devices != nil {
		f.device = strings.Join(f.devices, ",")
	}
	if !f.several() || f.orders.Device != "" {
		lead, err = fleet.Place(ctx, f.request(args, cmp.Or(f.orders.Device, f.device)))
		return lead, nil, err
	}
	f.templates = &suite.Templates{}
	if lead, err = fleet.General(f.request(args, "")); err != nil {
		return lead, nil, err
	}
	names, named := f.devices, !f.resume && len(f.devices) > 1
	if f.resume {
		names = nil
		for _, share := range f.orders.Shares {
			names = append(names, share.Device)
		}
	} else if !named {
		ctx, cancel := errand(ctx)
		defer cancel()
		if names, err = rig.All(ctx, lead.Order.Suite, lead.Order.Platform); err != nil {
			return lead, nil, err
		} else if len(names) == 1 {
			lead, err = fleet.Place(ctx, f.request(args, names[0]))
			return lead, nil, err
		}
	}
	used := f.used
	for _, name := range names {
		lane, err := fleet.Place(ctx, f.request(args, name))
		if err != nil && named {
			return lead, nil, err
		} else if err != nil { // a stray phone must not cost the others their night
			lane, err = lead, lead.Config.Suite.Secrets.MaskError(err)
		}
		lane.Order.Device = name
		members = append(members, fleet.Member{Key: record.LaneKey(name), Lane: lane, Unfit: err})
		maps.Copy(used, f.used)
	}
	f.used = used
	return lead, members, nil
}

// share turns a new run's plan into that of all its devices together.
func (f *runFlags) share(members []fleet.Member) error {
	plan := &f.orders.Plan
	switch {
	case len(members) == 0:
		return nil
	case !f.split && plan.Cycles > math.MaxInt32/len(members):
		return errors.New("--cycles is too high; for a run with no set count, use --until or --for")
	case !f.split:
		plan.Sharing, plan.Cycles = event.EachDevice, plan.Cycles*len(members)
	case plan.Cycles == 1:
		plan.Sharing = event.SplitChains // they are counted once the history has been read
	default:
		plan.Sharing = event.SplitCycles
	}
	for _, m := range members {
		f.orders.Shares = append(f.orders.Shares, record.Share{Device: m.Lane.Order.Device})
	}
	return nil
}
