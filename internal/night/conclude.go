package night

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"midwatch/internal/event"
	"midwatch/internal/fleet"
	"midwatch/internal/notify"
	"midwatch/internal/report"
	"midwatch/internal/verdict"
)

// conclude writes the views of a recorded run, and returns its outcome. One whose
// views could not be written has not passed. A lab knows best whether its run is
// over: unless it is nil, fromLab is empty if so, and else says how to go on.
func (n *Night) conclude(ctx context.Context, fromLab *string) event.Outcome {
	ctx, cancel := fleet.Errand(ctx)
	defer cancel()
	run, err := n.store.Load(ctx, n.journal.ID)
	if err != nil {
		n.Warn(err)
		return event.Inconclusive
	}
	outcome := verdict.Conclude(run).Outcome
	err = errors.Join(n.journal.Conclude(ctx, outcome), n.journal.ConcludeLanes(ctx, verdict.LaneOutcomes(run)),
		report.WriteFiles(&n.journal.Folder, run), publish(run, n.journal.Dir, n.Out))
	unfinished := err != nil || run.End == nil || run.End.Cut != "" && n.Config.Plan.Allows(len(run.Cycles)+1, time.Now())
	goOn := "To go on with this run, give the same command with --resume."
	if fromLab != nil {
		unfinished, goOn = err != nil || *fromLab != "", cmp.Or(*fromLab, goOn)
	}
	summary := n.Stdout
	if n.JSON {
		err, summary = errors.Join(err, report.WriteResult(summary, run, n.journal.Dir)), n.Stderr
	}
	report.Summary(summary, run, n.journal.Dir)
	n.Warn(err)
	if unfinished && run.Mode == event.Regression {
		_, _ = fmt.Fprintln(n.Stderr, "\n"+goOn)
	} else {
		n.Warn(n.journal.Finish(ctx))
	}
	if n.notifier.Heard() {
		n.notifier.Send(notify.Message{
			Kind: notify.Ended, Run: run.ID, Text: report.Brief(run, n.journal.Dir), Outcome: outcome, Report: filepath.Join(n.journal.Dir, report.PageName),
		})
	}
	if outcome == event.Passed && err != nil {
		return event.Inconclusive
	}
	return outcome
}
