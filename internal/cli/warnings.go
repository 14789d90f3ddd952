package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"midwatch/internal/event"
	"midwatch/internal/gamelog"
	"midwatch/internal/gamelog/tally"
	"midwatch/internal/report"
)

type warningsJSON struct {
	Files    int            `json:"files"`
	Warnings []fileKindJSON `json:"warnings"`
	Overflow bool           `json:"overflow,omitempty"`
	LinesCut bool           `json:"lines_cut,omitempty"`
}

type fileKindJSON struct {
	report.KindJSON
	Lines []int `json:"lines,omitempty"`
}

func warningsCommand() *cobra.Command {
	var (
		o      tally.Options
		asJSON bool
	)
	cmd := &cobra.Command{
		Use:     "warnings FILE...",
		Short:   "Count the warnings and errors in any logs, by kind",
		Long:    "Count the warnings and errors in any logs, by kind. Each file counts as a cycle.",
		Example: "  midwatch warnings Player.log\n  midwatch warnings --format unreal --json logs/*.log",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, files []string) error {
			if o.Format != "" && !slices.Contains(gamelog.Formats(), o.Format) {
				return fmt.Errorf("--format %q is not one of %v; leave it out to have the records recognised", o.Format, gamelog.Formats())
			}
			o.Lines = asJSON && len(files) == 1
			t := tally.New(o)
			for _, path := range files {
				if err := tallyFile(cmd.Context(), t, path); err != nil {
					return fmt.Errorf("cannot read the log: %w", err)
				}
			}
			doc := warningsJSON{Files: len(files), Warnings: []fileKindJSON{}}
			var kinds []event.Warning
			for _, k := range t.Kinds() {
				kinds = append(kinds, k.Warning)
				doc.Warnings = append(doc.Warnings, fileKindJSON{report.NewKindJSON(k.Warning), k.Lines})
				doc.Overflow = doc.Overflow || k.Overflow()
				doc.LinesCut = doc.LinesCut || o.Lines && len(k.Lines) < k.Count
			}
			if doc.Overflow {
				cmd.PrintErrf("A level has over %d kinds; the later ones are counted together.\n", tally.MostKinds)
			}
			if asJSON {
				return report.WriteJSON(cmd.OutOrStdout(), doc)
			}
			report.WarningTable(cmd.OutOrStdout(), kinds, len(files))
			return nil
		},
	}
	cmd.Flags().StringVar((*string)(&o.Format), "format", "", fmt.Sprintf("the logs' `FORMAT`, one of %v (default: recognise each record)", gamelog.Formats()))
	cmd.Flags().BoolVar(&o.All, "all", false, "count records of every level")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON document")
	return cmd
}

func tallyFile(ctx context.Context, t *tally.Tally, path string) error {
	f, err := openLog(path)
	if err != nil {
		return err
	}
	defer f.Close()
	defer t.EndCycle()
	return t.Read(ctx, f)
}

func openLog(path string) (*os.File, error) {
	if slices.Contains([]string{".gz", ".zip", ".7z", ".xz", ".bz2", ".zst"}, strings.ToLower(filepath.Ext(path))) {
		return nil, fmt.Errorf("%s is an archive; unpack it first", path)
	}
	return os.Open(path)
}
