package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"midwatch/internal/event"
)

// chooseFailed turns --failed-in into --case flags, which is how --resume then finds them.
func (f *runFlags) chooseFailed(cmd *cobra.Command) error {
	if f.resume || len(f.cases)+len(f.tags) > 0 {
		return errors.New("--failed-in chooses the cases of a new run; leave out --case, --tag and --resume")
	}
	where, id := archive{f.data, f.orders.Suite}, f.failedIn
	if id == "last" {
		id = ""
	} else if id == "" {
		return errors.New("--failed-in is empty; give a run's id or folder, or last")
	} else if itsData, itsID, found := runAt(id); found {
		where.data, id = itsData, itsID
	}
	run, _, err := where.run(cmd.Context(), id)
	if err != nil {
		return fmt.Errorf("--failed-in: %w", err)
	}
	for i, cycle := range run.Attempts() {
		for _, r := range cycle.Results {
			if v := r.Verdict(); (v == event.Fail || v == event.Blocked && i < len(run.Cycles)) && !slices.Contains(f.cases, r.Case) {
				err = errors.Join(err, cmd.Flags().Set("case", r.Case))
			}
		}
	}
	if len(f.cases) == 0 {
		return fmt.Errorf("no case failed or was blocked in run %s, so there is nothing to run again", run.ID)
	}
	return err
}
