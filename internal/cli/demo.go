package cli

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"midwatch/internal/demo"
	"midwatch/internal/demo/audit"
	"midwatch/internal/demo/fault"
	"midwatch/internal/prose"
	"midwatch/internal/suite"
)

// faultyCycles show several rungs of the ladder in under a minute.
const faultyCycles = 4

func demoCommand() *cobra.Command {
	var (
		flags  runFlags
		which  demo.Suite
		export string
		faults bool
		seed   uint64
	)
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Run the bundled game and its suite",
		Long: "Run the bundled game and its suite. It needs no display and nothing else installed.\n" +
			"With --platform window, the game opens a real window on Linux or Windows.",
		Example: "  midwatch demo\n  midwatch demo --faults --seed 7\n  midwatch demo --suite online\n  midwatch demo --export my-suite && midwatch run my-suite",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			switch changed := cmd.Flags().Changed; {
			case which != demo.Basic && which != demo.Online:
				return fmt.Errorf("--suite %q is not a suite of the demo; choose %s or %s", which, demo.Basic, demo.Online)
			case faults && which != demo.Basic:
				return errors.New("--faults works with the basic suite only; leave out --suite")
			case faults && flags.several():
				return errors.New("--faults works on one device only; leave out --device")
			case faults:
				if !changed("cycles") {
					flags.cycles = faultyCycles
				}
				return runDemo(cmd, &flags, which, &fault.Plan{Seed: seed, Every: 1})
			case changed("seed"):
				return errors.New("--seed chooses the faults, so it needs --faults")
			case export == "":
				return runDemo(cmd, &flags, which, nil)
			}
			if err := which.Export(export); err != nil {
				return err
			}
			_, err := fmt.Fprintf(cmd.ErrOrStderr(), "Wrote the demo's suite to %s. Try `midwatch run` there.\n", prose.Plain(export))
			return err
		},
	}
	flags.register(cmd, 2, "a folder in the user's cache")
	cmd.Flags().StringVar((*string)(&which), "suite", string(demo.Basic), "the suite's `NAME`: basic, or online for an online game's patch, accounts, prices and outages")
	cmd.Flags().StringVar(&export, "export", "", "write the demo's suite to `DIR`, as a starting point, and run nothing")
	cmd.Flags().BoolVar(&faults, "faults", false,
		fmt.Sprintf("give the game a fault in each cycle (%d by default), and compare the verdicts with its own journal", faultyCycles))
	cmd.Flags().Uint64Var(&seed, "seed", 8, "choose the faults by this `NUMBER`")
	cmd.MarkFlagsMutuallyExclusive("export", "faults")
	cmd.AddCommand(demoGameCommand(), demoNetworkCommand())
	return cmd
}

func runDemo(cmd *cobra.Command, flags *runFlags, which demo.Suite, plan *fault.Plan) error {
	dir, err := os.MkdirTemp("", "midwatch-demo-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := which.Export(dir); err != nil {
		return err
	}
	if plan == nil {
		return flags.run(cmd, []string{dir})
	}
	journal := fault.Journal(dir)
	if err := errors.Join(journal.SetPlan(*plan), os.Setenv(demo.EnvJournal, dir)); err != nil {
		return err
	}
	err = flags.run(cmd, []string{dir})
	// The journal of the cycles before a --resume went with their folder.
	if s, ran := errors.AsType[status](err); !flags.resume && (err == nil || ran && s != statusUsage) {
		if err := auditDemo(cmd, flags, journal); err != nil {
			complain(cmd.ErrOrStderr(), err)
		}
	}
	return err
}

// auditDemo prints the verdicts beside the game's journal, which lies in the suite's folder.
func auditDemo(cmd *cobra.Command, flags *runFlags, journal fault.Journal) error {
	ctx, cancel := errand(cmd.Context())
	defer cancel()
	s, err := flags.load([]string{string(journal)})
	if err != nil {
		return err
	}
	night, err := audit.Run(ctx, s, flags.data, journal)
	if err != nil {
		return err
	}
	out := cmd.OutOrStdout()
	if flags.json {
		out = cmd.ErrOrStderr()
	}
	_, err = fmt.Fprintf(out, "\nAgainst the game's own journal:\n%s", night)
	return err
}

func demoGameCommand() *cobra.Command {
	var (
		size   string
		online bool
		fps    int
	)
	cmd := &cobra.Command{
		Use:     "game",
		Short:   "Start the demo's game: in a window, or behind the bridge when a run launches it",
		Example: "  midwatch demo game --size 1920x1080",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			pixels, ok := suite.ParseSize(size)
			if !ok {
				return fmt.Errorf("--size %q is not a size such as 1920x1080", size)
			}
			if fps < 1 || fps > 1000 {
				return errors.New("--fps must be from 1 to 1000")
			}
			if online {
				return demo.PlayOnline(cmd.Context(), pixels, cmd.OutOrStdout())
			}
			return demo.Play(cmd.Context(), pixels, fps, cmd.OutOrStdout())
		},
	}
	cmd.Flags().StringVar(&size, "size", "1280x720", "the size of the picture, as `WxH`")
	cmd.Flags().BoolVar(&online, "online", false, "start the edition that the online suite tests")
	cmd.Flags().IntVar(&fps, "fps", 60, "run `N` frames a second; below 60, it answers the bridge only once a frame, like a slow phone")
	cmd.MarkFlagsMutuallyExclusive("online", "fps")
	return cmd
}

func demoNetworkCommand() *cobra.Command {
	return &cobra.Command{
		Use:       "network on|off",
		Short:     "Switch the make-believe network of the demo's online game in this folder",
		Example:   "  midwatch demo network off",
		ValidArgs: []string{"on", "off"},
		Args:      cobra.MatchAll(cobra.ExactArgs(1), cobra.OnlyValidArgs),
		RunE:      func(_ *cobra.Command, args []string) error { return demo.SetNetwork(args[0] == "on") },
	}
}
