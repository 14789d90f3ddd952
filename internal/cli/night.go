package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"midwatch/internal/doctor"
	"midwatch/internal/event"
	"midwatch/internal/fleet"
	"midwatch/internal/notify"
	"midwatch/internal/outlook"
	"midwatch/internal/prose"
	"midwatch/internal/record"
	"midwatch/internal/report"
	"midwatch/internal/rig"
	"midwatch/internal/runner"
	"midwatch/internal/suite"
	"midwatch/internal/verdict"
)

// defaultEvidence is the most that a run keeps of pictures and logs, unless told.
var defaultEvidence = byteSize{"2GB", 2e9}

// A night wires one run together: rig, runner, record and views.
type night struct {
	cmd      *cobra.Command
	json     bool
	data     string
	out      string // where the report goes as well, if anywhere
	budget   int64  // for evidence, in bytes
	platform suite.Platform
	device   string
	orders   record.Orders
	resumed  string // the id of the run to go on with, if any
	config   runner.Config
	members  []fleet.Member // if it has several devices
	// goOn is set in a lab, which knows best whether the run is over. It is empty if so, and else says how to go on.
	goOn *string

	store *record.Store
	sink
}

// A sink records each event, and only then shows it.
type sink struct {
	journal  *record.Journal
	progress *report.Progress
	notifier *notify.Notifier
}

func (s sink) Append(ctx context.Context, e event.Event) error {
	err := s.journal.Append(ctx, e)
	if err == nil {
		s.progress.Show(e)
		s.notifier.See(e)
	}
	return err
}

// errand gives a context that an interrupt does not end.
func errand(ctx context.Context) (context.Context, context.CancelFunc) { return fleet.Errand(ctx) }

func (n *night) run(ctx context.Context) (err error) {
	opening, cancel := errand(ctx)
	defer cancel()
	n.notifier = notify.Start(ctx, n.config.Suite, n.warn)
	defer n.notifier.Close()
	if n.resumed == "" { // a stopped run still holds its reserve
		if err := fleet.Admit(doctor.Disk(opening, n.data, n.budget), n.warn); err != nil {
			return n.cannotBegin(errors.New(n.config.Suite.Secrets.Mask(err.Error())))
		}
	}
	if n.store, err = record.Open(opening, n.data); err != nil {
		return n.cannotBegin(err)
	}
	defer n.store.Close()
	n.progress = report.NewProgress(n.cmd.ErrOrStderr())
	if n.resumed == "" && n.orders.Plan.Sharing == event.SplitChains {
		if err := n.balance(opening); err != nil {
			return n.cannotBegin(err)
		}
	}
	if n.resumed == "" {
		n.journal, err = n.store.NewRun(opening, time.Now(), n.orders)
	} else if n.journal, err = n.store.Reopen(opening, n.resumed); errors.Is(err, record.ErrAlive) {
		err = cannotResume(n.resumed, fmt.Errorf("%w; let it finish, or stop it first", err))
	}
	if err != nil {
		return err
	}
	defer n.journal.Close()

	over := false
	if n.resumed != "" {
		if over, err = n.takeUp(opening); err != nil {
			return cannotResume(n.resumed, err)
		}
	}
	if !over {
		if err := n.play(ctx); err != nil {
			return n.cannotBegin(err)
		}
	}
	return n.conclude(ctx)
}

// cannotBegin tells of an error that costs the whole night, and returns it.
func (n *night) cannotBegin(err error) error {
	n.notifier.Send(notify.Message{Kind: notify.Danger, Text: "The run of " + n.config.Suite.Name + " could not begin: " + prose.Plain(err.Error())})
	return err
}

// takeUp clears up after a stopped run, and reports whether it has no cycle left.
func (n *night) takeUp(ctx context.Context) (over bool, err error) {
	n.warn(rig.EndOrphans(ctx, n.journal.Dir))
	if n.config.Suite.Hash != n.orders.SuiteHash {
		return false, errors.New("the suite has changed since it started, so its cycles could not be compared; put the suite back, " + orStartAfresh)
	}
	if !n.journal.Started() || n.members != nil {
		return false, nil
	}
	run, over, err := n.reopen(ctx, n.sink, n.config)
	if n.platform.Android != nil {
		n.device = run.Device
	}
	if !over {
		n.config.Resumed = &run
	}
	return over, err
}

// reopen readies the record of a stopped run or lane to go on, and reports whether it has no cycle left.
func (n *night) reopen(ctx context.Context, s sink, c runner.Config) (run event.Run, over bool, err error) {
	if run, err = n.store.Load(ctx, s.journal.ID); err != nil {
		return run, false, err
	}
	run.Plan, over = c.Plan, true
	s.progress.Resume(run)
	s.notifier.Resume(run.RunStarted)
	for _, e := range runner.Resume(run, c.Cases, time.Now()) {
		if err := s.Append(ctx, e); err != nil {
			return run, false, err
		}
		_, over = e.(event.RunEnded)
	}
	run, err = n.store.Load(ctx, s.journal.ID)
	return run, over, err
}

// play runs the cycles. An error means that none could begin.
func (n *night) play(ctx context.Context) error {
	if n.members != nil {
		return n.playCrew(ctx)
	}
	lane := fleet.Lane{
		Order:  rig.Order{Suite: n.config.Suite, Platform: n.platform, Device: n.device, Key: n.journal.Dir},
		Config: n.config, Budget: n.budget, Warn: n.warn, Ready: n.forecasting(n.progress, n.warn),
	}
	lane.Config.ID, lane.Config.Sink = n.journal.ID, n.sink
	n.config.Resumed = nil // or the report would hold the run twice
	err := lane.Play(ctx)
	if err != nil {
		n.discard(ctx)
	}
	return err
}

// discard removes a new run that could not begin.
func (n *night) discard(ctx context.Context) {
	if n.resumed == "" {
		ctx, cancel := errand(ctx)
		defer cancel()
		n.warn(n.journal.Discard(ctx))
	}
}

// forecasting holds a lane to the forecast that its device's history gives.
func (n *night) forecasting(progress *report.Progress, warn func(error)) func(context.Context, *runner.Config) {
	return func(ctx context.Context, c *runner.Config) {
		reading, cancel := errand(ctx)
		defer cancel()
		history, err := outlook.History(reading, n.store, n.orders.Suite, c.Platform, c.Rig.Name())
		if err != nil {
			warn(fmt.Errorf("the forecast goes without history: %w", err))
		}
		outlook.Follow(ctx, c, history, progress, warn)
	}
}

// warn prints an error, if there is one, that does not stop the run.
func (n *night) warn(err error) {
	if err != nil {
		complain(n.cmd.ErrOrStderr(), errors.New(n.config.Suite.Secrets.Mask(err.Error())))
	}
}

// conclude writes the views of a recorded run, and returns its exit status.
func (n *night) conclude(ctx context.Context) error {
	ctx, cancel := errand(ctx)
	defer cancel()
	run, err := n.store.Load(ctx, n.journal.ID)
	if err != nil {
		n.warn(err)
		return statusInconclusive
	}
	outcome := verdict.Conclude(run).Outcome
	err = errors.Join(n.journal.Conclude(ctx, string(outcome)), n.journal.ConcludeLanes(ctx, verdict.LaneOutcomes(run)),
		writeViews(&n.journal.Folder, run), publish(run, n.journal.Dir, n.out))
	unfinished := err != nil || run.End == nil || run.End.Cut != "" && n.config.Plan.Allows(len(run.Cycles)+1, time.Now())
	goOn := "To go on with this run, give the same command with --resume."
	if n.goOn != nil {
		unfinished, goOn = err != nil || *n.goOn != "", cmp.Or(*n.goOn, goOn)
	}
	summary := n.cmd.OutOrStdout()
	if n.json {
		err, summary = errors.Join(err, report.WriteResult(summary, run, n.journal.Dir)), n.cmd.ErrOrStderr()
	}
	report.Summary(summary, run, n.journal.Dir)
	n.warn(err)
	if unfinished && run.Mode == event.Regression {
		_, _ = fmt.Fprintln(n.cmd.ErrOrStderr(), "\n"+goOn)
	} else {
		n.warn(n.journal.Finish(ctx))
	}
	n.notifier.Send(notify.Message{
		Kind: notify.Ended, Run: run.ID, Text: report.Brief(run, n.journal.Dir), Outcome: string(outcome), Report: filepath.Join(n.journal.Dir, report.PageName),
	})
	switch {
	case outcome == verdict.Failed:
		return statusFailed
	case outcome != verdict.Passed || err != nil:
		return statusInconclusive
	}
	return nil
}
