package cli

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"midwatch/internal/event"
	"midwatch/internal/runner"
	"midwatch/internal/suite"
)

// runFlags are the flags of run, and of demo.
type runFlags struct {
	suiteFlags
	data     string
	platform string
	build    string
	cycles   int
	cases    []string
	tags     []string

	noRecovery bool
}

func (f *runFlags) register(cmd *cobra.Command, cycles int, dataDefault string) {
	f.suiteFlags.register(cmd)
	flags := cmd.Flags()
	flags.StringVar(&f.data, "data", "", "keep history and runs in `DIR` (default: $MIDWATCH_DATA, or "+dataDefault+")")
	flags.StringVar(&f.platform, "platform", "", "run on the platform of this `NAME` (default: the suite's first)")
	flags.StringVar(&f.build, "build", "", "record this `LABEL` as the build under test")
	flags.IntVar(&f.cycles, "cycles", cycles, "run the cases `N` times")
	flags.StringArrayVar(&f.cases, "case", nil, "run the case with this `ID`, and those that it follows on from; may be repeated")
	flags.StringArrayVar(&f.tags, "tag", nil, "run the cases with this `TAG`; may be repeated")
	flags.BoolVar(&f.noRecovery, "no-recovery", false, "do not climb the recovery ladder, to see what a fault costs without it")
}

func runCommand() *cobra.Command {
	var flags runFlags
	cmd := &cobra.Command{
		Use:   "run [SUITE]",
		Short: "Run a suite",
		Long: "Run a suite. SUITE is a folder or its suite.yaml, by default the current folder.\n" +
			"Exits 0 if the run passed, 1 if it failed, 2 if nothing ran, and 3 if it was inconclusive.",
		Example: "  midwatch run my-suite --cycles 20 --build 1.4.2\n  midwatch run my-suite --case buy-potion --json",
		Args:    cobra.MaximumNArgs(1),
		RunE:    flags.run,
	}
	flags.register(cmd, 1, ".midwatch in the suite's folder")
	return cmd
}

func (f *runFlags) run(cmd *cobra.Command, args []string) error {
	if f.cycles < 1 {
		return errors.New("--cycles must be 1 or more")
	}
	s, err := f.load(args)
	if problems, ok := errors.AsType[suite.Problems](err); ok {
		return refuse(cmd, problems, f.json)
	}
	if err != nil {
		return err
	}
	platform, platformErr := s.Platform(f.platform)
	cases, err := s.Select(f.cases, f.tags)
	if err := errors.Join(platformErr, err); err != nil {
		return err
	}
	n := night{
		cmd: cmd, json: f.json, platform: platform,
		data:   cmp.Or(f.data, os.Getenv("MIDWATCH_DATA"), filepath.Join(s.Dir, ".midwatch")),
		config: runner.Config{Suite: s, Cases: cases, Platform: platform.Name, Build: f.build, Plan: event.Plan{Cycles: f.cycles}, NoRecovery: f.noRecovery},
	}
	return n.run(cmd.Context())
}
