package cli

import (
	"time"

	"github.com/spf13/cobra"

	"midwatch/internal/event"
	"midwatch/internal/fleet"
	"midwatch/internal/night"
	"midwatch/internal/record"
	"midwatch/internal/rig"
)

// runFlags are the flags of run, and of demo.
type runFlags struct {
	rigFlags
	planFlags
	deviceFlags
	lab        labFlags
	build      string
	cases      []string
	tags       []string
	evidence   byteSize
	noRecovery bool
	resume     bool
	out        string
	failedIn   string

	typed   map[string]string // the values that --set gave on the command line
	orders  record.Orders
	resumed string // the id of the run that --resume found
}

func (f *runFlags) register(cmd *cobra.Command, cycles int, dataDefault string) {
	f.registerPass(cmd, dataDefault)
	f.planFlags.register(cmd, cycles)
	f.deviceFlags.register(cmd)
	f.lab.register(cmd)
	flags := cmd.Flags()
	flags.BoolVar(&f.resume, "resume", false, "go on with the latest unfinished run, as it was started")
	flags.StringVar(&f.out, "out", "", "also write report.html with its pictures, result.json and junit.xml to `DIR`")
	flags.StringVar(&f.failedIn, "failed-in", "", "run the cases that failed or were blocked in `RUN`: an id, a run's folder, or last")
	flags.BoolVar(&f.noRecovery, "no-recovery", false, "do not climb the recovery ladder, to see what a fault costs without it")
}

// registerPass registers the flags that calibrate has too.
func (f *runFlags) registerPass(cmd *cobra.Command, dataDefault string) {
	f.suiteFlags.register(cmd)
	f.evidence = defaultEvidence
	cmd.PreRunE = f.prepare
	flags := cmd.Flags()
	flags.StringVar(&f.data, "data", "", "keep history and runs in `DIR` (default: $MIDWATCH_DATA, or "+dataDefault+")")
	flags.StringVar(&f.platform, "platform", "", "run on the platform of this `NAME` (default: the suite's first)")
	flags.StringVar(&f.build, "build", "", "record this `LABEL` as the build under test (default: on a phone, the package's version)")
	flags.StringArrayVar(&f.cases, "case", nil, "run the case with this `ID`, and those that it follows on from; may be repeated")
	flags.StringArrayVar(&f.tags, "tag", nil, "run the cases with this `TAG`; may be repeated")
	flags.Var(&f.evidence, "evidence", "keep at most this `SIZE` of pictures and logs for the run")
}

func runCommand() *cobra.Command {
	var flags runFlags
	cmd := &cobra.Command{
		Use:   "run [SUITE]",
		Short: "Run a suite",
		Long: "Run a suite. SUITE is a folder or its suite.yaml, by default the current folder.\n" +
			"Exits 0 if the run passed, 1 if it failed, 2 if nothing ran, and 3 if it was inconclusive.",
		Example: "  midwatch run my-suite --cycles 20 --build 1.4.2\n  midwatch run my-suite --case buy-potion --json\n" +
			"  midwatch run my-suite --until 07:00\n  midwatch run my-suite --device all --split --cycles 60\n  midwatch run my-suite --resume",
		Args: cobra.MaximumNArgs(1),
		RunE: flags.run,
	}
	flags.register(cmd, 1, ".midwatch in the suite's folder")
	return cmd
}

// prepare settles the flags before the command reads any of them.
func (f *runFlags) prepare(cmd *cobra.Command, args []string) (err error) {
	if f.typed, err = f.values(); err != nil {
		return err
	}
	where, err := locateOrDemo(f.data, cmd.Name() == "demo", args)
	if err != nil {
		return err
	}
	f.data, f.orders.Suite = where.data, where.suite
	if cmd.Flags().Changed("attach") {
		return f.recallAttached(cmd)
	}
	if cmd.Flags().Changed("failed-in") {
		return f.chooseFailed(cmd)
	}
	if f.resume {
		return f.recall(cmd)
	}
	return nil
}

func (f *runFlags) run(cmd *cobra.Command, args []string) error {
	if f.out != "" {
		if err := night.ClearOut(f.out); err != nil {
			return err
		}
	}
	if err := f.lab.check(cmd); err != nil {
		return err
	}
	if f.lab.hub.URL != "" {
		n, err := f.labNight(cmd, args)
		if err != nil {
			return err
		}
		return exitStatus(n.Play(cmd.Context()))
	}
	n, err := f.night(cmd, args)
	if err != nil {
		return err
	}
	return exitStatus(n.Play(cmd.Context()))
}

// night loads the suite, and makes the run that the flags ask for.
func (f *runFlags) night(cmd *cobra.Command, args []string) (*night.Night, error) {
	lead, members, err := f.muster(cmd.Context(), args)
	if err != nil {
		return nil, f.refuse(cmd, err)
	}
	s := lead.Order.Suite
	if f.resume {
		f.orders.Plan = f.replan(f.orders.Plan, time.Now())
	} else {
		if f.orders.Plan, err = f.plan(cmd, time.Now()); err != nil {
			return nil, err
		}
		if err := f.share(members); err != nil {
			return nil, err
		}
		f.orders.SuiteHash, f.orders.Platform, f.orders.Device = s.Hash, lead.Config.Platform, lead.Order.Device
		f.keepArguments(cmd, s.Secrets)
		f.keepRerun(cmd, args, s.Secrets)
		keepStanding(cmd, &f.orders, s)
	}
	lead.Config.Mode, lead.Config.NoRecovery = f.orders.Mode, f.noRecovery
	n, err := f.newNight(cmd, lead)
	n.Members = members
	return n, err
}

// newNight is what a run here and one in a lab have alike.
func (f *runFlags) newNight(cmd *cobra.Command, lead fleet.Lane) (*night.Night, error) {
	lead.Config.Build, lead.Config.Plan = f.build, f.orders.Plan
	n := &night.Night{
		Config: lead.Config, Platform: lead.Order.Platform, Device: lead.Order.Device, Orders: f.orders, Resumed: f.resumed,
		Data: f.data, Budget: f.evidence.bytes,
		Stdout: cmd.OutOrStdout(), Stderr: cmd.ErrOrStderr(), JSON: f.json, Warn: warner(cmd, lead.Config.Suite),
	}
	if f.out == "" {
		return n, nil
	}
	err := night.PrepareOut(f.out)
	n.Out = rig.RealPath(f.out)
	return n, err
}

// exitStatus turns the end of a night into the program's.
func exitStatus(outcome event.Outcome, err error) error {
	switch outcome {
	case event.Failed:
		return statusFailed
	case event.Inconclusive:
		return statusInconclusive
	default:
		return err
	}
}
