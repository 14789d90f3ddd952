package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"midwatch/internal/event"
	"midwatch/internal/fleet"
	"midwatch/internal/report"
	"midwatch/internal/studio"
	"midwatch/internal/suite"
)

type studioFlags struct {
	rigFlags
	port   uint16
	noOpen bool
}

func studioCommand() *cobra.Command {
	var f studioFlags
	cmd := &cobra.Command{
		Use:   "studio [SUITE]",
		Short: "Launch the game and record cases in a browser",
		Long: "Launch the game and record cases in a browser. The page is served on this host's loopback only, until Ctrl-C.\n" +
			"Exits 0 then, 1 if the device or the port could not be had, and 2 for bad arguments or a bad suite.",
		Example: "  midwatch studio my-suite\n  midwatch studio my-suite --no-open --port 7070",
		Args:    cobra.MaximumNArgs(1),
		RunE:    f.studio,
	}
	f.register(cmd)
	flags := cmd.Flags()
	flags.StringVar(&f.platform, "platform", "", "use the platform of this `NAME` (default: the suite's first)")
	flags.StringVar(&f.device, "device", "", "use"+deviceHelp)
	flags.StringVar(&f.data, "data", "", "review the results in this `FOLDER` (default: $MIDWATCH_DATA, or .midwatch in the suite)")
	flags.Uint16Var(&f.port, "port", 0, "listen on this `PORT` (default: any that is free)")
	flags.BoolVar(&f.noOpen, "no-open", false, "print the address, and open no browser")
	return cmd
}

func (f *studioFlags) studio(cmd *cobra.Command, args []string) error {
	ctx := cmd.Context()
	f.allowEmpty = true
	order, where, err := f.place(cmd, args)
	if err != nil {
		return err
	}
	warn := warner(cmd, order.Suite)
	r, _, err := fleet.Equip(ctx, order, true, warn, nil)
	if err != nil {
		return failure{order.Suite.Secrets.MaskError(err)}
	}
	load := func() (*suite.Suite, error) {
		o, err := f.placeOn(ctx, args, order.Platform.Name, order.Device)
		return o.Suite, err
	}
	latest := func(ctx context.Context) (event.Run, string, error) {
		run, files, err := where.run(ctx, "")
		if err != nil {
			return run, "", err
		}
		return run, files.Dir, nil
	}
	forget := func() {}
	defer func() { forget() }()
	err = studio.Serve(ctx, studio.Config{Rig: r, Platform: order.Platform, Load: load, LatestRun: latest}, int(f.port), func(address string) {
		if f.json {
			warn(report.WriteJSON(cmd.OutOrStdout(), map[string]string{"address": address}))
		} else {
			_, _ = fmt.Fprintf(cmd.OutOrStdout(), "The studio is at %s\nCtrl-C ends it, and the game.\n", address)
		}
		if !f.noOpen {
			forget = browse(ctx, address, warn)
		}
	})
	closing, cancel := errand(ctx)
	defer cancel()
	if err = errors.Join(err, r.Close(closing)); err != nil {
		return failure{order.Suite.Secrets.MaskError(err)}
	}
	return nil
}
