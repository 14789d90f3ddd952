package runner

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"midwatch/internal/event"
	"midwatch/internal/suite"
	"midwatch/internal/verdict"
)

// A cycle is one pass over the cases.
type cycle struct {
	*runner
	n         int
	inCases   time.Duration
	answered  *verdict.Finding // the crash that a case has been failed for
	lost      string           // why a case cannot follow on from the one before
	abandoned string           // why no more cases can run
	launched  bool
	reset     func() error // readies the rig, the first time that it is called
}

// cycle plays one, and reports whether it was abandoned.
func (r *runner) cycle(ctx context.Context, n int) bool {
	c, start := &cycle{runner: r, n: n, reset: sync.OnceValue(r.Rig.Reset)}, time.Now()
	r.emit(ctx, event.CycleStarted{Cycle: n, At: r.Now()})
	r.Evidence.BeginCycle(n)
	ctx, cancel := withCutoff(ctx, "cycle", r.Suite.Limits.Cycle)
	defer cancel()

	for _, cs := range r.Cases {
		c.conclude(ctx, c.attempt(ctx, cs))
	}
	c.linger(ctx)
	c.stop(ctx)
	c.amend(ctx)
	r.Evidence.Flush()
	took := time.Since(start)
	r.emit(ctx, event.CycleEnded{Cycle: n, Took: took, Setup: took - c.inCases, Abandoned: c.abandoned != ""})
	return c.abandoned != ""
}

// attempt runs a case if it can be run.
func (c *cycle) attempt(ctx context.Context, cs *suite.Case) event.Result {
	if f := c.excuse(ctx, cs); f != nil {
		if f.Reason == event.TargetUnmapped && sendsInput(cs.Steps) {
			c.lost = fmt.Sprintf("case %s did not run (%s)", cs.ID, f.Reason)
		}
		return resultOf(cs, *f)
	}
	if f := c.prepare(ctx, cs); f != nil {
		result := resultOf(cs, *f)
		if result.Verdict() != event.Skip {
			c.lost = fmt.Sprintf("case %s did not run (%s)", cs.ID, f.Reason)
			c.keepScreen(ctx, &result, string(f.Reason))
		}
		return result
	}
	return c.play(ctx, cs)
}

func (c *cycle) conclude(ctx context.Context, result event.Result) {
	c.remark(fmt.Sprintf("case %s: %s %s", result.Case, result.Verdict(), result.Reason))
	c.Evidence.Flush()
	c.emit(ctx, event.CaseEnded{Cycle: c.n, Result: result})
	c.amend(ctx)
	c.inCases += result.Time.Total()
	switch result.Reason {
	case event.LaunchFailed, event.DeviceLost:
		c.abandon(result.Case, result.Reason)
	case event.Cutoff, event.Interrupted:
		if ctx.Err() != nil {
			c.abandon(result.Case, result.Reason)
		}
	default:
	}
}

func (c *cycle) abandon(at string, why event.Reason) {
	c.abandoned = fmt.Sprintf("the cycle was abandoned at case %s (%s)", at, why)
}

func (c *cycle) amend(ctx context.Context) {
	for _, a := range ask(c.witness, (*verdict.Ledger).Amendments) {
		c.emit(ctx, a)
	}
}

// excuse returns why a case is not even tried, if there is a reason.
func (c *cycle) excuse(ctx context.Context, cs *suite.Case) *verdict.Finding {
	_, cutoff := errors.AsType[*verdict.Finding](context.Cause(ctx))
	switch unmapped := unmappedTarget(cs); {
	case cs.NA != "":
		return verdict.Findingf(event.NotApplicable, "Out of scope: %s", cs.NA)
	case cs.Skip != "":
		return verdict.Findingf(event.Skipped, "Skipped by the suite: %s", cs.Skip)
	case len(cs.Steps) == 0:
		return verdict.Findingf(event.NotAutomated, "The case has no steps yet. Test it by hand, or give it steps at %s.", cs.Position)
	case unmapped != nil:
		return verdict.Findingf(event.TargetUnmapped, "Target %s has no way of being found on this platform. Give it an image or a point.", unmapped.Name)
	case ctx.Err() != nil && !cutoff:
		return verdict.Findingf(event.RunCutShort, "The run ended before this case began.")
	case c.abandoned != "":
		return verdict.Findingf(event.StateLost, "It never began: %s. Mend that first.", c.abandoned)
	}
	return nil
}

// prepare brings the game to where the case begins.
func (c *cycle) prepare(ctx context.Context, cs *suite.Case) *verdict.Finding {
	if cs.At == nil && c.lost == "" && ask(c.witness, (*verdict.Ledger).Crash) != nil {
		c.lost = "the game crashed"
	}
	if cs.At == nil && c.lost != "" {
		return verdict.Findingf(event.StateLost, "It follows on from the case before, but %s. Mend that first, or give this case an `at`.", c.lost)
	}
	if err := c.reset(); err != nil {
		return blame(ctx, err, event.LaunchFailed)
	}
	if cs.At != nil {
		return c.reach(ctx, cs)
	}
	if _, restarts := cs.Steps[0].Action.(suite.Restart); restarts || c.launched {
		return nil
	}
	return c.launch(ctx)
}

func resultOf(cs *suite.Case, f verdict.Finding) event.Result {
	return event.Result{Case: cs.ID, Reason: f.Reason, Detail: f.Detail, Proof: f.Proof}
}

// sendsInput reports whether any of the steps, at any depth, opens a window.
func sendsInput(steps []suite.Step) bool {
	for step := range suite.Walk(steps) {
		if step.Opens() {
			return true
		}
	}
	return false
}

// unmappedTarget returns a target that the case or its route needs and that
// cannot be found in any way (rule 8).
func unmappedTarget(cs *suite.Case) *suite.Target {
	lists := [][]suite.Step{cs.Steps}
	for s := cs.At; s != nil; s = s.From {
		if !s.See.Mapped() {
			return s.See
		}
		lists = append(lists, s.Steps)
	}
	for _, steps := range lists {
		for step := range suite.Walk(steps) {
			if t := step.Unmapped(); t != nil {
				return t
			}
		}
	}
	return nil
}
