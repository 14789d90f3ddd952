// Package night wires one run together: its devices or its lab, the record, the views and the notifications.
package night

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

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
)

// A Night is a run that is ready to begin, or to go on.
type Night struct {
	// Config is the runner's, without what a rig and a record add.
	Config   runner.Config
	Platform suite.Platform
	Device   string
	Members  []fleet.Member // if it has several devices
	Orders   record.Orders
	Resumed  string // the id of the run to go on with, if any

	Data   string
	Out    string // where the report goes as well, if anywhere
	Budget int64  // for evidence, in bytes

	Stdout, Stderr io.Writer
	JSON           bool // Stdout gets one document, and nothing else
	// Warn is told what does not stop the run. It passes over nil, and masks secrets.
	Warn func(error)

	store *record.Store
	sink
}

// Folder returns the run's id and its folder, once it has been played.
func (n *Night) Folder() (id, dir string) { return n.journal.ID, n.journal.Dir }

// Play plays the run on this host's devices, and writes its report. An error means that nothing ran.
func (n *Night) Play(ctx context.Context) (_ event.Outcome, err error) {
	opening, cancel := fleet.Errand(ctx)
	defer cancel()
	n.notifier = notify.Start(ctx, n.Config.Suite, n.Warn)
	defer n.notifier.Close()
	if n.Resumed == "" { // a stopped run still holds its reserve
		if err := fleet.Admit(doctor.Disk(opening, n.Data, n.Budget), n.Warn); err != nil {
			return "", n.cannotBegin(n.Config.Suite.Secrets.MaskError(err))
		}
	}
	if n.store, err = record.Open(opening, n.Data); err != nil {
		return "", n.cannotBegin(err)
	}
	defer n.store.Close()
	n.progress = report.NewProgress(n.Stderr)
	if n.Resumed == "" && n.Orders.Plan.Sharing == event.SplitChains {
		if err := n.balance(opening); err != nil {
			return "", n.cannotBegin(err)
		}
	}
	if n.Resumed == "" {
		n.journal, err = n.store.NewRun(opening, time.Now(), n.Orders)
	} else if n.journal, err = n.store.Reopen(opening, n.Resumed); errors.Is(err, record.ErrAlive) {
		err = CannotResume(n.Resumed, fmt.Errorf("%w; let it finish, or stop it first", err))
	}
	if err != nil {
		return "", err
	}
	defer n.journal.Close()

	over := false
	if n.Resumed != "" {
		if over, err = n.takeUp(opening); err != nil {
			return "", CannotResume(n.Resumed, err)
		}
	}
	if !over {
		if err := n.play(ctx); err != nil {
			return "", n.cannotBegin(err)
		}
	}
	return n.conclude(ctx, nil), nil
}

// cannotBegin tells of an error that costs the whole night, and returns it.
func (n *Night) cannotBegin(err error) error {
	n.notifier.Send(notify.Message{Kind: notify.Danger, Text: "The run of " + n.Config.Suite.Name + " could not begin: " + prose.Plain(err.Error())})
	return err
}

// play runs the cycles. An error means that none could begin.
func (n *Night) play(ctx context.Context) error {
	if n.Members != nil {
		return n.playCrew(ctx)
	}
	lane := fleet.Lane{
		Order:  rig.Order{Suite: n.Config.Suite, Platform: n.Platform, Device: n.Device, Key: n.journal.Dir},
		Config: n.Config, Budget: n.Budget, Warn: n.Warn, Ready: n.forecasting(n.progress, n.Warn),
	}
	lane.Config.ID, lane.Config.Sink = n.journal.ID, n.sink
	n.Config.Resumed = nil // or the report would hold the run twice
	err := lane.Play(ctx)
	if err != nil {
		n.discard(ctx)
	}
	return err
}

// discard removes a new run that could not begin.
func (n *Night) discard(ctx context.Context) {
	if n.Resumed == "" {
		ctx, cancel := fleet.Errand(ctx)
		defer cancel()
		n.Warn(n.journal.Discard(ctx))
	}
}

// forecasting holds a lane to the forecast that its device's history gives.
func (n *Night) forecasting(progress *report.Progress, warn func(error)) func(context.Context, *runner.Config) {
	return func(ctx context.Context, c *runner.Config) {
		reading, cancel := fleet.Errand(ctx)
		defer cancel()
		history, err := outlook.History(reading, n.store, n.Orders.Suite, c.Platform, c.Rig.Name())
		if err != nil {
			warn(fmt.Errorf("the forecast goes without history: %w", err))
		}
		outlook.Follow(ctx, c, history, progress, warn)
	}
}
