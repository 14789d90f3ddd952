package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"midwatch/internal/event"
	"midwatch/internal/record"
	"midwatch/internal/report"
)

// A view is one form of a run's report.
type view struct {
	format, file string // file is empty unless a run leaves one
	write        func(w io.Writer, run event.Run, dir string) error
}

var views = []view{
	{"json", "result.json", report.WriteResult},
	{"junit", "junit.xml", func(w io.Writer, run event.Run, _ string) error { return report.WriteJUnit(w, run) }},
	{"html", report.PageName, report.WritePage},
	{"markdown", "", report.WriteMarkdown},
}

// writeViews writes the files that a run leaves in its folder.
func writeViews(folder *record.Folder, run event.Run) (err error) {
	for _, v := range views {
		if v.file != "" {
			err = errors.Join(err, folder.WriteFile(v.file, func(w io.Writer) error { return v.write(w, run, folder.Dir) }))
		}
	}
	return err
}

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
			var chosen *view
			for _, v := range views {
				if v.format == format {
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
				return chosen.write(cmd.OutOrStdout(), run, folder.Dir)
			}
			report.Summary(cmd.OutOrStdout(), run, folder.Dir)
			return writeViews(folder, run)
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
	where, id := runFlags{data: data}, ""
	if len(args) > 0 {
		if _, err := os.Stat(args[0]); err != nil {
			id, args = args[0], nil
		} else if dir := runFolder(args[0]); dir != "" {
			where.data, id, args = filepath.Dir(filepath.Dir(dir)), filepath.Base(dir), nil
		}
	}
	if err := where.locate(demo, args); err != nil {
		return event.Run{}, nil, err
	}
	if len(args) == 0 && !demo {
		where.orders.Suite = "" // any
	}
	return recorded(ctx, where, id)
}

// runFolder is the folder of the run that a path lies in, or "".
func runFolder(path string) string {
	for dir := realPath(path); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if runs := filepath.Dir(dir); filepath.Base(runs) == "runs" && record.Exists(filepath.Dir(runs)) {
			return dir
		}
	}
	return ""
}

// recorded reads the run with an id or, without one, the suite's latest.
func recorded(ctx context.Context, where runFlags, id string) (run event.Run, _ *record.Folder, err error) {
	missing := fmt.Errorf("%s holds no run of this suite; run it first, or check --data (a copied run's folder has no record)", where.data)
	if id != "" {
		missing = fmt.Errorf("%s holds no run %s; check the id, and --data or --demo", where.data, id)
	}
	if !record.Exists(where.data) {
		return run, nil, missing
	}
	ctx, cancel := errand(ctx)
	defer cancel()
	store, err := record.Open(ctx, where.data)
	if err != nil {
		return run, nil, err
	}
	defer store.Close()
	if id, err = store.Latest(ctx, where.orders.Suite, id); err != nil {
		return run, nil, err
	} else if id == "" {
		return run, nil, missing
	}
	run, err = store.Load(ctx, id)
	return run, store.Folder(id), err
}
