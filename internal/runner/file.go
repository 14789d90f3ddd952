package runner

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"midwatch/internal/device"
	"midwatch/internal/event"
	"midwatch/internal/pause"
	"midwatch/internal/player"
	"midwatch/internal/suite"
	"midwatch/internal/verdict"
)

// filePoll is the time between two looks for an expected file.
const filePoll = 100 * time.Millisecond

// A listing is how the files of one name stood when the window opened.
type listing struct {
	files map[string]device.FileInfo
	at    time.Time
	err   error
}

// dates reports whether a file's own date tells when it was written. A copy may
// keep an old one, and a phone has a clock of its own.
func (l listing) dates(f device.FileInfo, grain time.Duration) bool {
	return grain == 0 && f.Modified.After(l.at.Add(-filePoll)) // the system dates files by a coarse clock
}

// listFiles notes how the platform's files stand, ahead of a window in which
// the steps run. A window that outlasts them may be the next case's too.
func (r *runner) listFiles(ctx context.Context, steps []suite.Step) {
	r.listed = map[string]listing{}
	names := r.Rig.FileNames()
	if len(names) == 0 {
		return
	}
	end := slices.IndexFunc(steps, suite.Step.Opens)
	if end >= 0 {
		steps = steps[:end]
	}
	expected := map[string]bool{}
	for step := range suite.Walk(steps) {
		if e, ok := step.Action.(suite.Expect); ok {
			expected[e.File] = true
		}
	}
	for _, name := range names {
		if end >= 0 && !expected[name] {
			continue
		}
		files, err := r.filesNow(ctx, name)
		// A coarse clock cannot tell a second write from one just before it.
		blur := 2 * r.Rig.FileGrain()
		recent := func(f device.FileInfo) bool { return time.Since(f.Modified).Abs() < blur }
		if expected[name] && slices.ContainsFunc(slices.Collect(maps.Values(files)), recent) {
			_ = pause.For(ctx, blur) // the caller sees the context end
			files, err = r.filesNow(ctx, name)
		}
		r.listed[name] = listing{files, time.Now(), err}
	}
}

func (r *runner) filesNow(ctx context.Context, name string) (map[string]device.FileInfo, error) {
	ctx, cancel := context.WithTimeout(ctx, choreTime)
	defer cancel()
	return r.Rig.Files(ctx, name)
}

// expectFile looks for a new or changed file until the next claim is settled.
func (t *turn) expectFile(ctx context.Context, name string) error {
	claim := t.claims[0]
	t.claims = t.claims[1:]
	before, listed := t.listed[name]
	var path string
	var written time.Time
	for grain := t.Rig.FileGrain(); ; {
		last := !time.Now().Before(claim.Due())
		files, err := t.filesNow(ctx, name)
		if err == nil && !listed {
			err = errors.New("its folder was not listed before the input; put the expect straight after it")
		}
		if ctx.Err() != nil {
			return context.Cause(ctx)
		} else if err = cmp.Or(before.err, err); err != nil {
			return verdict.Findingf(event.ValueUnknown, "The file %s cannot be judged: %s.", name, t.Suite.Secrets.Mask(err.Error()))
		}
		for _, p := range slices.Sorted(maps.Keys(files)) {
			now := files[p]
			if old, was := before.files[p]; !was || old.Size != now.Size || now.Modified.Sub(old.Modified).Abs() > grain*3/2 {
				before.files[p] = now // one write answers one expect
				if path, written = p, time.Now(); written.After(claim.Due()) {
					if !before.dates(now, grain) {
						return verdict.Findingf(event.ValueUnknown, "The file %s was first seen after its deadline, and its date cannot tell whether it came in time. Put the expect straight after its input, or raise `within`.", name)
					}
					written = now.Modified
				}
				break
			}
		}
		if path != "" || last {
			break
		}
		if err := t.player.Idle(ctx, time.Now().Add(min(filePoll, time.Until(claim.Due())))); err != nil {
			return err
		}
	}
	ruling := ask(t.witness, func(l *verdict.Ledger) verdict.Ruling { return l.JudgeFile(claim, path, written) })
	if ruling.Stop != nil {
		t.product(player.Moment{At: claim.Due()})
		return ruling.Stop
	}
	if !ruling.Came.IsZero() {
		t.product(player.Moment{At: ruling.Came, Within: filePoll})
		t.result.Margin = max(t.result.Margin, claim.Share(ruling.Came))
	}
	return nil
}
