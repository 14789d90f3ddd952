package cli

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"midwatch/internal/demo"
	"midwatch/internal/demo/game"
	"midwatch/internal/engine"
	"midwatch/internal/report"
	"midwatch/internal/suite"
)

func demoCommand() *cobra.Command {
	var (
		flags  runFlags
		export string
	)
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Run the bundled game and its suite",
		Long: "Run the bundled game and its suite. It needs no display and nothing else installed.\n" +
			"With --platform window, the game opens a real window on Linux.",
		Example: "  midwatch demo\n  midwatch demo --export my-suite && midwatch run my-suite",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if export == "" {
				return runDemo(cmd, &flags)
			}
			if err := demo.Export(export); err != nil {
				return err
			}
			_, err := fmt.Fprintf(cmd.ErrOrStderr(), "Wrote the demo's suite to %s. Try `midwatch run` there.\n", report.Plain(export))
			return err
		},
	}
	flags.register(cmd, 2, "a folder in the user's cache")
	cmd.Flags().StringVar(&export, "export", "", "write the demo's suite to `DIR`, as a starting point, and run nothing")
	cmd.AddCommand(demoGameCommand())
	return cmd
}

func runDemo(cmd *cobra.Command, flags *runFlags) error {
	if flags.data = cmp.Or(flags.data, os.Getenv("MIDWATCH_DATA")); flags.data == "" {
		cache, err := os.UserCacheDir()
		if err != nil {
			return fmt.Errorf("%w; choose a folder for the results with --data", err)
		}
		flags.data = filepath.Join(cache, "midwatch", "demo")
	}
	dir, err := os.MkdirTemp("", "midwatch-demo-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := demo.Export(dir); err != nil {
		return err
	}
	return flags.run(cmd, []string{dir})
}

func demoGameCommand() *cobra.Command {
	var size string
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
			return engine.Run(cmd.Context(), game.New(game.Options{Size: pixels, Log: cmd.OutOrStdout()}), engine.Options{Title: "Skyforge"})
		},
	}
	cmd.Flags().StringVar(&size, "size", "1280x720", "the size of the picture, as `WxH`")
	return cmd
}
