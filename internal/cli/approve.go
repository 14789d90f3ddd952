package cli

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"midwatch/internal/event"
	"midwatch/internal/prose"
	"midwatch/internal/report"
	"midwatch/internal/snapshot"
	"midwatch/internal/suite"
)

// studyTime is ample for reading the pictures of one snapshot at 4K.
const studyTime = 5 * time.Minute

type approveFlags struct {
	data, run, id, name string
	groups              []int
	json                bool
}

// approvals is what approve --json prints.
type approvals struct {
	Run      string              `json:"run"`
	Platform string              `json:"platform"`
	Stored   []snapshot.Approval `json:"stored"`
	Refused  []refusedApproval   `json:"refused"`
}

type refusedApproval struct {
	Case string `json:"case"`
	Name string `json:"name"`
	Why  string `json:"why"`
}

func approveCommand() *cobra.Command {
	var f approveFlags
	cmd := &cobra.Command{
		Use:   "approve [SUITE]",
		Short: "Accept a run's snapshots as the reference pictures",
		Long: "Store the largest group of each snapshot as its reference, in references/ beside the suite,\n" +
			"with the areas that moved between cycles. Exits 0 if all were stored, and 1 if any was refused.",
		Example: "  midwatch run my-suite --cycles 10 && midwatch approve my-suite\n  midwatch approve my-suite --case open-shop --name shop --group 2",
		Args:    cobra.MaximumNArgs(1),
		RunE:    f.accept,
	}
	flags := cmd.Flags()
	flags.StringVar(&f.run, "run", "", "take the run with this `ID` (default: the suite's latest)")
	flags.StringVar(&f.id, "case", "", "only the snapshots of the case with this `ID`")
	flags.StringVar(&f.name, "name", "", "only the snapshots of this `NAME`")
	flags.IntSliceVar(&f.groups, "group", nil, "take group `N` of one snapshot (default: the largest); repeat it if several looks are right")
	flags.StringVar(&f.data, "data", "", "find the run in `DIR` (default: $MIDWATCH_DATA, or .midwatch in the suite's folder)")
	flags.BoolVar(&f.json, "json", false, "print one JSON document, and nothing else, on standard output")
	return cmd
}

func (f *approveFlags) accept(cmd *cobra.Command, args []string) error {
	folder := suitePath(args)
	if info, err := suite.Stat(folder); err != nil {
		return err
	} else if !info.IsDir() {
		folder = filepath.Dir(folder)
	}
	run, files, err := locate(f.data, args).run(cmd.Context(), f.run)
	if err != nil {
		return err
	}
	chosen, err := f.choose(run)
	if err != nil {
		return err
	}
	shelf := snapshot.Shelf{Suite: folder, Platform: run.Platform}
	done := approvals{Run: run.ID, Platform: run.Platform, Stored: []snapshot.Approval{}, Refused: []refusedApproval{}}
	for _, s := range chosen {
		ctx, cancel := context.WithTimeout(cmd.Context(), studyTime)
		if a, err := shelf.Approve(ctx, files.Dir, s, f.groups); err != nil {
			done.Refused = append(done.Refused, refusedApproval{s.Case, s.Name, err.Error()})
		} else {
			done.Stored = append(done.Stored, a)
		}
		cancel()
	}
	if f.json {
		err = report.WriteJSON(cmd.OutOrStdout(), done)
	} else {
		_, err = io.WriteString(cmd.OutOrStdout(), prose.Plain(done.text(folder)))
	}
	if err == nil && len(done.Refused) > 0 {
		return statusFailed
	}
	return err
}

func (f *approveFlags) choose(run event.Run) ([]event.Series, error) {
	all := run.Series()
	chosen := slices.DeleteFunc(slices.Clone(all), func(s event.Series) bool {
		return f.id != "" && s.Case != f.id || f.name != "" && s.Name != f.name
	})
	known := ""
	for _, s := range all {
		known += fmt.Sprintf("\n  --case %s --name %s", s.Case, s.Name)
	}
	switch {
	case len(all) == 0:
		return nil, fmt.Errorf("run %s took no snapshot; add a `snapshot: NAME` step, or choose another run with --run", run.ID)
	case len(chosen) == 0:
		return nil, fmt.Errorf("run %s took no such snapshot; choose from:%s", run.ID, known)
	case len(chosen) > 1 && len(f.groups) > 0:
		return nil, fmt.Errorf("--group needs one snapshot, since each numbers its own groups; choose from:%s", known)
	case !run.Shared() || len(f.groups) > 0:
		return chosen, nil
	}
	var sized []event.Series // each size of screen has a reference of its own
	for _, s := range chosen {
		sized = append(sized, s.BySize()...)
	}
	return sized, nil
}

func (done approvals) text(folder string) string {
	text := fmt.Sprintf("From run %s on %s:\n", done.Run, done.Platform)
	for _, a := range done.Stored {
		text += fmt.Sprintf("stored   %s/%s: group %d, as in cycle %d; over %s, %.0f%% moves and %.0f%% is ignored\n         %s\n",
			a.Case, a.Name, a.Group, a.Cycle, prose.Count(a.Learned, "picture", "pictures"), 100*a.Moving, 100*a.Ignored, filepath.Join(folder, a.Picture))
		for _, group := range a.Blinking {
			text += fmt.Sprintf("         Group %d differs in a small area, taken for blinking. If it is a fault, approve with --group %d.\n", group, a.Group)
		}
		if a.Replaced {
			text += "         It replaces an earlier reference, and keeps what was white in its mask.\n"
		}
	}
	for _, r := range done.Refused {
		text += fmt.Sprintf("refused  %s/%s: %s\n", r.Case, r.Name, r.Why)
	}
	if slices.ContainsFunc(done.Stored, func(a snapshot.Approval) bool { return a.Learned < 5 }) {
		text += "So few pictures show little of what moves. For an animated screen, approve a run of 5 cycles or more.\n"
	}
	if len(done.Stored) > 0 {
		text += "Look at each picture and its .mask.png (grey moves, white is ignored), and commit both.\n"
	}
	return text
}
