package cli

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"midwatch/internal/event"
	"midwatch/internal/record"
	"midwatch/internal/report"
)

func reportCommand() *cobra.Command {
	var (
		data, format string
		asJSON, demo bool
		marked       sheetCopy
	)
	cmd := &cobra.Command{
		Use:   "report [RUN]",
		Short: "Make a run's report again, from the record",
		Long: "Make a run's report again, from the record, also while it runs. RUN is a run's id or folder, or a\n" +
			"suite for its latest run; by default, the latest run in the data folder.",
		Example: "  midwatch report my-suite\n  midwatch report 20270105-190000 --format markdown > report.md",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if asJSON {
				format = "json"
			}
			var chosen *report.Format
			for _, v := range report.Formats() {
				if v.Name == format {
					chosen = &v
				}
			}
			if chosen == nil && format != "" {
				return fmt.Errorf("--format %q is none of markdown, html, junit and json", format)
			}
			run, folder, err := loadRun(cmd.Context(), data, demo, args)
			if err != nil {
				return err
			}
			if marked.from != "" || marked.to != "" {
				return marked.write(cmd.OutOrStdout(), run, folder.Dir)
			}
			if chosen != nil {
				return chosen.Write(cmd.OutOrStdout(), run, folder.Dir)
			}
			report.Summary(cmd.OutOrStdout(), run, folder.Dir)
			return report.WriteFiles(folder, run)
		},
	}
	cmd.Flags().StringVar(&data, "data", "", "find the run in `DIR` (default: $MIDWATCH_DATA, or .midwatch in the suite's folder)")
	cmd.Flags().StringVar(&format, "format", "", "print the report as markdown, html, junit or json, and write no file")
	cmd.Flags().BoolVar(&asJSON, "json", false, "the same as --format json")
	cmd.Flags().BoolVar(&demo, "demo", false, "take a run of the demo")
	cmd.MarkFlagsMutuallyExclusive("format", "json")
	marked.register(cmd)
	return cmd
}

// loadRun reads the run that report's argument stands for.
func loadRun(ctx context.Context, data string, demo bool, args []string) (event.Run, *record.Folder, error) {
	id := ""
	if len(args) > 0 {
		if _, err := os.Stat(args[0]); err != nil {
			id, args = args[0], nil
		} else if itsData, itsID, found := runAt(args[0]); found {
			data, id, args = itsData, itsID, nil
		}
	}
	where, err := locateOrDemo(data, demo, args)
	if err != nil {
		return event.Run{}, nil, err
	}
	if len(args) == 0 && !demo {
		where.suite = ""
	}
	return where.run(ctx, id)
}
