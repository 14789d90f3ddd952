package cli

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"midwatch/internal/event"
	"midwatch/internal/evidence"
	"midwatch/internal/record"
	"midwatch/internal/report"
	"midwatch/internal/rig"
	"midwatch/internal/runner"
	"midwatch/internal/suite"
	"midwatch/internal/verdict"
)

// errandTime bounds opening and closing the rig and the record, which take a
// second or two on a busy host.
const errandTime = time.Minute

// evidenceBudget bounds the bytes of one run's pictures and cycle logs.
const evidenceBudget = 2 << 30

// A night wires one run together: rig, runner, record and views.
type night struct {
	cmd      *cobra.Command
	json     bool
	data     string
	platform suite.Platform
	config   runner.Config
}

// A sink records each event, and only then shows it.
type sink struct {
	journal  *record.Journal
	progress *report.Progress
}

func (s sink) Append(ctx context.Context, e event.Event) error {
	err := s.journal.Append(ctx, e)
	if err == nil {
		s.progress.Show(e)
	}
	return err
}

// errand gives a context that an interrupt does not end.
func errand(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithoutCancel(ctx), errandTime)
}

func (n *night) run(ctx context.Context) error {
	opening, cancel := errand(ctx)
	defer cancel()
	store, err := record.Open(opening, n.data)
	if err != nil {
		return err
	}
	defer store.Close()
	c := n.config
	if c.Rig, err = rig.Open(opening, c.Suite, n.platform); err != nil {
		return errors.New(c.Suite.Secrets.Mask(err.Error()))
	}
	journal, err := store.NewRun(time.Now())
	if err != nil {
		return errors.Join(err, c.Rig.Close(opening))
	}
	c.ID, c.Now, c.Evidence = journal.ID, time.Now, evidence.Open(store.Dir(journal.ID), evidenceBudget)
	c.Sink = sink{journal, report.NewProgress(n.cmd.ErrOrStderr())}

	err = runner.Run(ctx, c)

	closing, cancel := errand(ctx)
	defer cancel()
	if err := errors.Join(err, c.Rig.Close(closing), c.Evidence.Close()); err != nil {
		complain(n.cmd.ErrOrStderr(), err)
	}
	return n.conclude(closing, store, journal.ID)
}

// conclude writes the views of a recorded run, and returns its exit status.
func (n *night) conclude(ctx context.Context, store *record.Store, id string) error {
	run, err := store.Load(ctx, id)
	if err != nil {
		complain(n.cmd.ErrOrStderr(), err)
		return statusInconclusive
	}
	result := report.NewResult(run, store.Dir(id))
	var document bytes.Buffer
	if err = report.WriteJSON(&document, result); err == nil {
		err = os.WriteFile(filepath.Join(result.Dir, "result.json"), document.Bytes(), 0o666)
	}
	summary := n.cmd.OutOrStdout()
	if n.json {
		_, printErr := document.WriteTo(summary)
		err, summary = errors.Join(err, printErr), n.cmd.ErrOrStderr()
	}
	report.Summary(summary, run, result.Dir)
	if err != nil {
		complain(n.cmd.ErrOrStderr(), err)
	}
	switch {
	case result.Outcome == verdict.Failed:
		return statusFailed
	case result.Outcome != verdict.Passed || err != nil:
		return statusInconclusive
	}
	return nil
}
