package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"midwatch/internal/prose"
	"midwatch/internal/record"
	"midwatch/internal/report"
)

// pruneTime is ample for a year's files on a slow disk.
const pruneTime = time.Hour

type pruneFlags struct {
	*historyFlags
	age  string
	keep int
	dry  bool
}

// pruning is what history prune --json prints.
type pruning struct {
	DryRun bool            `json:"dry_run"`
	Bytes  int64           `json:"bytes"`
	Runs   []record.Pruned `json:"runs"`
}

func pruneCommand(shared *historyFlags) *cobra.Command {
	f := pruneFlags{historyFlags: shared}
	cmd := &cobra.Command{
		Use:   "prune [SUITE] --older-than AGE | --keep N",
		Short: "Delete the pictures, films and logs of a suite's old runs",
		Long: "Delete the pictures, films and logs of a suite's old runs. The record, the reports, and runs that are\n" +
			"running or can be resumed all stay. With both flags, a run stays if either would keep it.",
		Example: "  midwatch history prune my-suite --older-than 30d --dry-run",
		Args:    cobra.MaximumNArgs(1),
		RunE:    f.prune,
	}
	flags := cmd.Flags()
	flags.StringVar(&f.age, "older-than", "", "prune runs that ended more than `AGE` ago, such as 30d or 12h")
	flags.IntVar(&f.keep, "keep", 0, "prune all but the latest `N` runs of each platform and device")
	flags.BoolVar(&f.dry, "dry-run", false, "say what would be freed, and delete nothing")
	return cmd
}

func (f *pruneFlags) retention(cmd *cobra.Command) (record.Retention, error) {
	keep, byAge := record.Retention{Latest: f.keep}, cmd.Flags().Changed("older-than")
	switch {
	case f.keep < 0:
		return keep, errors.New("--keep needs a number of runs, from 0 up")
	case !byAge && !cmd.Flags().Changed("keep"):
		return keep, errors.New("say which runs to prune, with --older-than 30d or --keep 10")
	case !byAge:
		return keep, nil
	}
	// Minutes are refused, since 6m might be meant as months.
	for suffix, unit := range map[string]time.Duration{"d": 24 * time.Hour, "h": time.Hour} {
		number, has := strings.CutSuffix(f.age, suffix)
		if n, err := strconv.ParseUint(number, 10, 16); has && err == nil && n > 0 {
			keep.Since = time.Now().Add(-time.Duration(n) * unit)
			return keep, nil
		}
	}
	return keep, fmt.Errorf("--older-than %q is not a number of days or hours, such as 30d or 12h", f.age)
}

func (f *pruneFlags) prune(cmd *cobra.Command, args []string) error {
	keep, err := f.retention(cmd)
	if err != nil {
		return err
	}
	store, suite, err := f.open(cmd.Context(), args)
	if err != nil {
		return err
	}
	defer store.Close()
	ctx, cancel := context.WithTimeout(cmd.Context(), pruneTime)
	defer cancel()
	runs, failed := store.Prune(ctx, suite, keep, f.dry)
	done := pruning{DryRun: f.dry, Runs: append([]record.Pruned{}, runs...)}
	for _, run := range runs {
		done.Bytes += run.Bytes
	}
	if f.json {
		err = report.WriteJSON(cmd.OutOrStdout(), done)
	} else {
		_, err = io.WriteString(cmd.OutOrStdout(), prose.Plain(done.text()))
	}
	if failed != nil {
		complain(cmd.ErrOrStderr(), failed)
		return statusFailed
	}
	return err
}

func (done pruning) text() (text string) {
	size := func(bytes int64) string { return humanize.Bytes(uint64(max(bytes, 0))) }
	for _, run := range done.Runs {
		if run.Spared != "" {
			text += fmt.Sprintf("%s  left alone: %s\n", run.Run, run.Spared)
		} else {
			text += fmt.Sprintf("%s  %s, %s\n", run.Run, prose.Count(run.Files, "file", "files"), size(run.Bytes))
		}
	}
	if done.DryRun {
		return text + fmt.Sprintf("Would free %s. Nothing was deleted.\n", size(done.Bytes))
	}
	return text + fmt.Sprintf("Freed %s. The record and the reports stay.\n", size(done.Bytes))
}
