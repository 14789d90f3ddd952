package cli

import (
	"errors"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/text/unicode/norm"

	"midwatch/internal/calibrate"
)

func diagnoseCommand() *cobra.Command {
	var (
		flags      rigFlags
		cause, fix string
	)
	cmd := &cobra.Command{
		Use:   "diagnose [SUITE] [CASE --cause TEXT --fix TEXT]",
		Short: "Show the open failures of a calibration, or give one its diagnosis",
		Example: "  midwatch diagnose my-suite\n" +
			"  midwatch diagnose my-suite buy-potion --cause 'the RPC is called Purchase' --fix 'renamed the anchor'",
		Args: cobra.MaximumNArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			id, writes := "", cmd.Flags().Changed("cause") || cmd.Flags().Changed("fix")
			if writes && len(args) > 0 {
				id, args = norm.NFC.String(args[len(args)-1]), args[:len(args)-1]
			} else if _, err := os.Stat(suitePath(args)); writes || len(args) == 2 || err != nil {
				return errors.New("name a suite's folder to see its open failures, or give a diagnosis as `midwatch diagnose [SUITE] CASE --cause TEXT --fix TEXT`")
			}
			s, err := flags.load(args)
			if err != nil {
				return flags.refuse(cmd, err)
			}
			platform, platformErr := s.Platform(flags.platform)
			ledger, err := calibrate.Open(s)
			if err = errors.Join(err, platformErr); err == nil && writes {
				err = ledger.Diagnose(id, cause, fix)
			}
			if err != nil {
				return err
			}
			return ledgerView{ledger: ledger, platform: platform.Name, data: locate(flags.data, args).data, json: flags.json, brief: writes}.show(cmd.Context(), cmd.OutOrStdout())
		},
	}
	flags.register(cmd)
	cmd.Flags().StringVar(&cause, "cause", "", "why the case failed, as `TEXT`")
	cmd.Flags().StringVar(&fix, "fix", "", "what was done about it, as `TEXT`")
	cmd.Flags().StringVar(&flags.platform, "platform", "", "show the progress on the platform of this `NAME` (default: the suite's first)")
	cmd.Flags().StringVar(&flags.data, "data", "", "find the evidence in `DIR` (default: $MIDWATCH_DATA, or .midwatch in the suite's folder)")
	return cmd
}
