package cli

import (
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"midwatch/internal/fleet"
	"midwatch/internal/report"
	"midwatch/internal/suite"
)

// settling is how long a game gets to build its screen before the tree is read.
const settling = 500 * time.Millisecond

type widgetsFlags struct {
	rigFlags
	filter, at string
}

func widgetsCommand() *cobra.Command {
	var f widgetsFlags
	cmd := &cobra.Command{
		Use:   "widgets [SUITE]",
		Short: "Launch the game and list the widgets that its bridge knows",
		Long: "Launch the game and list the widgets that its bridge knows. It presses nothing but the route to --at.\n" +
			"Exits 0 with the list, 1 if the game, the screen or the list could not be had, and 2 for bad arguments or a bad suite.",
		Example: "  midwatch widgets my-suite --filter start\n  midwatch widgets my-suite --at shop --json",
		Args:    cobra.MaximumNArgs(1),
		RunE:    f.widgets,
	}
	f.register(cmd)
	flags := cmd.Flags()
	flags.StringVar(&f.platform, "platform", "", "use the platform of this `NAME` (default: the suite's first)")
	flags.StringVar(&f.device, "device", "", "use"+deviceHelp)
	flags.StringVar(&f.filter, "filter", "", "list only widgets with this `TEXT` in their path, kind or text, in any case")
	flags.StringVar(&f.at, "at", "", "first take the suite's route to this `SCREEN`")
	return cmd
}

func (f *widgetsFlags) widgets(cmd *cobra.Command, args []string) error {
	order, _, err := f.place(cmd, args)
	if err != nil {
		return err
	}
	s, platform := order.Suite, order.Platform
	if !platform.Locates() {
		return fmt.Errorf("the platform %s has no bridge to ask: add `bridge` to it, or choose another with --platform", platform.Name)
	}
	visit := &suite.Case{ID: "widgets", Steps: []suite.Step{{Action: suite.Wait{For: settling}}}}
	if f.at != "" {
		var names []string
		for _, screen := range s.Screens {
			if names = append(names, screen.Name); screen.Name == f.at {
				visit.At = screen
			}
		}
		if visit.At == nil {
			return fmt.Errorf("the suite has no screen %q; its screens are %q", f.at, names)
		}
	}
	warn := warner(cmd, s)
	tree, err := fleet.ReadTree(cmd.Context(), order, visit, warn)
	if tree != nil {
		if doc := newTreeJSON(*tree, f.filter, s.Secrets.Mask); f.json {
			err = errors.Join(err, report.WriteJSON(cmd.OutOrStdout(), doc))
		} else {
			err = errors.Join(err, doc.print(cmd.OutOrStdout()))
		}
	}
	if err != nil {
		return failure{s.Secrets.MaskError(err)}
	}
	return nil
}
