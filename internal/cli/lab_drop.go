package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"midwatch/internal/lab"
	"midwatch/internal/prose"
)

func labDropCommand() *cobra.Command {
	var hub hubFlags
	cmd := &cobra.Command{
		Use:   "drop RUN",
		Short: "Stop a run that nobody can collect, and remove it from the hub",
		Long: "Stop a run, and remove it from the hub with all results that were not collected.\n" +
			"To stop a run and keep its results, attach to it and press Ctrl-C.",
		Example: "  midwatch lab drop 20260314-220000 --lab nats://hub:4222",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			conn, err := hub.dial(cmd.Context())
			if err != nil {
				return err
			}
			defer conn.Close()
			ctx, cancel := errand(cmd.Context())
			defer cancel()
			order, err := conn.Order(ctx, args[0])
			if errors.Is(err, lab.ErrGone) {
				return fmt.Errorf("the hub has no run %q; `midwatch lab status` lists its runs", args[0])
			} else if err == nil {
				err = conn.Clear(ctx, order.Run)
			}
			if err != nil {
				return fmt.Errorf("cannot drop run %q: %w; try again", args[0], err)
			}
			_, err = fmt.Fprintln(cmd.OutOrStdout(), prose.Plain(fmt.Sprintf("Dropped run %s of %s.", order.Run, order.Suite)))
			return err
		},
	}
	hub.register(cmd.Flags())
	return cmd
}
