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
	"midwatch/internal/evidence"
	"midwatch/internal/notify"
	"midwatch/internal/outlook"
	"midwatch/internal/record"
	"midwatch/internal/report"
	"midwatch/internal/rig"
	"midwatch/internal/rig/awake"
	"midwatch/internal/runner"
	"midwatch/internal/suite"
	"midwatch/internal/verdict"
)

// errandTime bounds opening and closing the rig and the record, which take a
// second or two on a busy host.
const errandTime = time.Minute

// installTime is enough for 4 GB over USB 2, and for a slow phone to unpack it.
const installTime = 15 * time.Minute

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
func errand(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithoutCancel(ctx), errandTime)
}

func (n *night) run(ctx context.Context) (err error) {
	opening, cancel := errand(ctx)
	defer cancel()
	n.notifier = notify.Start(ctx, n.config.Suite, n.warn)
	defer n.notifier.Close()
	if n.resumed == "" { // a stopped run still holds its reserve
		if err := n.admit(doctor.Disk(opening, n.data, n.budget)); err != nil {
			return n.cannotBegin(errors.New(n.config.Suite.Secrets.Mask(err.Error())))
		}
	}
	if n.store, err = record.Open(opening, n.data); err != nil {
		return n.cannotBegin(err)
	}
	defer n.store.Close()
	n.progress = report.NewProgress(n.cmd.ErrOrStderr())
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
	n.notifier.Send(notify.Message{Kind: notify.Danger, Text: "The run of " + n.config.Suite.Name + " could not begin: " + report.Plain(err.Error())})
	return err
}

// takeUp clears up after a stopped run, and reports whether it has no cycle left.
func (n *night) takeUp(ctx context.Context) (over bool, err error) {
	n.warn(rig.EndOrphans(ctx, n.journal.Dir))
	if n.config.Suite.Hash != n.orders.SuiteHash {
		return false, errors.New("the suite has changed since it started, so its cycles could not be compared; put the suite back, " + orStartAfresh)
	}
	if !n.journal.Started() {
		return false, nil
	}
	run, err := n.store.Load(ctx, n.resumed)
	if err != nil {
		return false, err
	}
	if run.Plan, over = n.config.Plan, true; n.platform.Android != nil {
		n.device = run.Device
	}
	n.progress.Resume(run)
	n.notifier.Resume(run.RunStarted)
	for _, e := range runner.Resume(run, n.config.Cases, time.Now()) {
		if err := n.Append(ctx, e); err != nil {
			return false, err
		}
		_, over = e.(event.RunEnded)
	}
	if !over {
		run, err = n.store.Load(ctx, n.resumed)
		n.config.Resumed = &run
	}
	return over, err
}

// play runs the cycles. An error means that none could begin.
func (n *night) play(ctx context.Context) (err error) {
	c := n.config
	n.config.Resumed = nil // or the report would hold the run twice
	if err = n.setUp(ctx, &c); err != nil {
		if n.resumed == "" {
			discarding, cancel := errand(ctx)
			defer cancel()
			n.warn(n.journal.Discard(discarding))
		}
		return errors.New(c.Suite.Secrets.Mask(err.Error()))
	}
	opening, cancel := errand(ctx)
	defer cancel()
	if release, err := awake.Hold(opening); err != nil {
		n.warn(fmt.Errorf("the host may go to sleep during the run: %w", err))
	} else {
		defer release()
	}
	c.ID, c.Now, c.Sink, c.Evidence = n.journal.ID, time.Now, n.sink, evidence.Open(n.journal.Dir, n.budget)
	history, err := outlook.History(opening, n.store, n.orders.Suite, c.Platform, c.Rig.Name())
	if err != nil {
		n.warn(fmt.Errorf("the forecast goes without history: %w", err))
	}
	outlook.Follow(ctx, &c, history, n.progress, n.warn)

	err = runner.Run(ctx, c)

	closing, cancel := errand(ctx)
	defer cancel()
	n.warn(errors.Join(err, c.Rig.Close(closing), c.Evidence.Close()))
	return nil
}

// setUp opens the rig, with the build on it, unless a quick check finds a fault.
func (n *night) setUp(ctx context.Context, c *runner.Config) (err error) {
	order := rig.Order{Suite: c.Suite, Platform: n.platform, Device: n.device, Key: n.journal.Dir}
	var build string
	c.Rig, build, err = equip(ctx, order, c.Resumed == nil, n.warn, func(ctx context.Context, e doctor.Exam) error { return n.admit(e.Quick(ctx)) })
	c.Build = cmp.Or(c.Build, build)
	return err
}

// equip opens a rig and has it vetted, ahead of an install that may take minutes.
// After an error the rig is closed, and warn has been told how that went.
func equip(ctx context.Context, o rig.Order, install bool, warn func(error), vet func(context.Context, doctor.Exam) error) (r *rig.Rig, build string, err error) {
	ctx, cancel := context.WithTimeout(ctx, installTime)
	defer cancel()
	opening, cancel := errand(ctx)
	defer cancel()
	if r, err = rig.Open(opening, o); err != nil {
		return nil, "", err
	}
	if err = vet(opening, doctor.Exam{Rig: r, Suite: o.Suite, Platform: o.Platform}); err == nil && install {
		if err = r.Install(ctx); errors.Is(err, context.Canceled) {
			err = errors.New("it was interrupted while the build was being installed")
		}
	}
	if err == nil {
		build, err = r.Build(ctx)
	}
	if err != nil {
		closing, cancel := errand(ctx)
		defer cancel()
		warn(r.Close(closing))
	}
	return r, build, err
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
	err = errors.Join(n.journal.Conclude(ctx, string(outcome)), writeViews(&n.journal.Folder, run), publish(run, n.journal.Dir, n.out))
	unfinished := err != nil || run.End == nil || run.End.Cut != "" && n.config.Plan.Allows(len(run.Cycles)+1, time.Now())
	summary := n.cmd.OutOrStdout()
	if n.json {
		err, summary = errors.Join(err, report.WriteResult(summary, run, n.journal.Dir)), n.cmd.ErrOrStderr()
	}
	report.Summary(summary, run, n.journal.Dir)
	n.warn(err)
	if unfinished && run.Mode == event.Regression {
		_, _ = fmt.Fprintln(n.cmd.ErrOrStderr(), "\nTo go on with this run, give the same command with --resume.")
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
