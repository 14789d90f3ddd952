package cli

import (
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"midwatch/internal/calibrate"
	"midwatch/internal/event"
	"midwatch/internal/night"
	"midwatch/internal/record"
	"midwatch/internal/suite"
)

func calibrateCommand() *cobra.Command {
	var (
		flags  runFlags
		passes int
	)
	cmd := &cobra.Command{
		Use:   "calibrate [SUITE]",
		Short: "Make one pass on a build that is known to be good, where every failure is the suite's own",
		Long: "Make one pass on a build that is known to be good, and enter it in the suite's ledger.\n" +
			"Exits 0 if the suite has converged, 1 if the pass had failures, 2 if nothing ran, and 3 if more passes are needed.",
		Example: "  midwatch calibrate my-suite --build 1.4.0\n  midwatch diagnose my-suite",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if cmd.Flags().Changed("passes") && passes < 1 {
				return errors.New("--passes must be 1 or more")
			}
			flags.orders.Mode, flags.cycles = event.Calibration, 1
			n, err := flags.night(cmd, args)
			if err != nil {
				return err
			}
			return calibrationPass(cmd, n, passes)
		},
	}
	flags.registerPass(cmd, ".midwatch in the suite's folder")
	cmd.Flags().StringVar(&flags.device, "device", "", "run on"+deviceHelp)
	cmd.Flags().IntVar(&passes, "passes", 0, "before the first pass, ask for `N` clean passes in a row (default: 2)")
	return cmd
}

// calibrationPass plays a night of one cycle, between its two entries in the ledger.
func calibrationPass(cmd *cobra.Command, n *night.Night, passes int) error {
	s, out := n.Config.Suite, n.Stdout
	ledger, err := calibrate.Open(s)
	if err != nil {
		return err
	}
	view := ledgerView{ledger: ledger, platform: n.Platform.Name, data: n.Data, json: n.JSON}
	pass, err := ledger.Begin(n.Platform.Name, passes, time.Now())
	if errors.Is(err, calibrate.ErrUndiagnosed) && n.JSON {
		view.result = "refused"
		return errors.Join(err, view.show(cmd.Context(), out))
	} else if err != nil {
		return err
	}
	if n.JSON { // the run's summary must stay out of the document
		n.JSON, n.Stdout = false, n.Stderr
	}
	if _, err := n.Play(cmd.Context()); err != nil {
		return errors.Join(err, pass.Cancel())
	}
	ctx, cancel := errand(cmd.Context())
	defer cancel()
	id, dir := n.Folder()
	run, _, err := archive{data: n.Data}.run(ctx, id)
	if err == nil {
		view.run, view.dir = run.ID, dir
		view.result, err = pass.End(run)
	}
	if err == nil {
		_, _ = fmt.Fprintln(cmd.ErrOrStderr())
		err = view.show(ctx, out)
	}
	switch n.Warn(err); {
	case view.result == calibrate.Failed:
		return statusFailed
	case err != nil || view.result != calibrate.Clean || ledger.Progress(view.platform).State != event.Converged:
		return statusInconclusive
	}
	return nil
}

// keepStanding notes in a regression run's orders what the ledger says of its suite.
func keepStanding(cmd *cobra.Command, orders *record.Orders, s *suite.Suite) {
	if cmd.Name() == "run" {
		orders.Calibration = calibrate.StandingOf(s, orders.Platform)
	}
}
