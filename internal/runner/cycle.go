package runner

import (
	"context"
	"fmt"
	"time"

	"midwatch/internal/event"
	"midwatch/internal/suite"
	"midwatch/internal/verdict"
)

// mostFalseStarts is how many launches in a row may fail to reach a known
// screen before the cycle is abandoned.
const mostFalseStarts = 2

// A cycle is one pass over the cases.
type cycle struct {
	*runner
	n        int
	deadline time.Time
	cutoffs  map[*time.Timer]time.Time // those that a spectator can put off, and their ends
	inCases  time.Duration
	mending  time.Duration // outside cases, with an incident open

	sound      []*suite.Case   // those with a screen that ran with no fault
	proven     []*suite.Screen // reached from a launch
	rehearsing time.Duration   // which no night's cycle has, so it is not counted

	begun       bool // the rig has been set up
	launched    bool
	playing     bool           // a case is under way
	except      []*suite.Popup // left open for the case at hand
	cleaning    bool           // its finally steps are, and its result is not in the record yet
	falseStarts int
	sent        bool             // an input has gone through
	refused     bool             // a case has been blocked because one did not
	marred      bool             // a case has been FAIL or BLOCKED
	popups      int              // closed since the last verdict
	deaf        int              // cases in a row whose input had no effect
	incident    *incident        // the open one
	reported    *verdict.Finding // the crash that a case has been failed for
	lost        string           // why a case cannot follow on from the one before
	abandoned   string           // why no more cases can run
}

// cycle plays one. It leaves the game running if that may be kept.
func (r *runner) cycle(ctx context.Context, n int) *cycle {
	start := time.Now()
	r.emit(ctx, event.CycleStarted{Cycle: n, At: r.Now()})
	r.sample(ctx, event.CycleStart, n)
	c := &cycle{runner: r, n: n, deadline: time.Now().Add(r.Suite.Limits.Cycle), cutoffs: map[*time.Timer]time.Time{}}
	r.Evidence.BeginCycle(n)
	r.Rig.Enter(r.ID, n)
	for _, cs := range r.Cases {
		c.take(ctx, cs)
	}
	c.finish(ctx)
	r.emit(ctx, r.witness.warnings.endCycle(n))
	c.recordFrames(ctx)
	c.recordWidgets(ctx)
	r.Evidence.Flush()
	took := time.Since(start) - c.rehearsing
	r.emit(ctx, event.CycleEnded{Cycle: n, Took: took, Setup: took - c.inCases, Recovery: c.mending, Abandoned: c.abandoned != "", Bridge: r.Rig.Traffic()})
	return c
}

// take gives a case its verdict, and then deals with any fault.
func (c *cycle) take(ctx context.Context, cs *suite.Case) {
	ctx, cancel := c.cutoff(ctx, "cycle", c.Suite.Limits.Cycle, c.deadline)
	defer cancel()
	if endsGame(cs.Steps) {
		c.saveFrames(ctx)
	}
	c.except = cs.Except
	result, fault := c.attempt(ctx, cs)
	c.except = nil
	c.debut.note(c.n, result)
	result.Popups, c.popups = c.popups, 0
	c.remark(fmt.Sprintf("case %s: %s %s", result.Case, result.Verdict(), result.Reason))
	c.Evidence.Flush()
	c.emit(ctx, event.CaseEnded{Cycle: c.n, Result: result})
	c.amend(ctx)
	if c.inCases += result.Time.Total(); c.incident != nil && len(result.Steps) > 0 {
		c.incident.outside = time.Now()
	}
	c.charge(result)
	if fault == "" {
		if cs.At != nil && len(result.Steps) > 0 {
			c.sound = append(c.sound, cs)
		}
		c.timeFrames(ctx)
		return
	}
	c.refused = c.refused || fault == event.InputRefused
	if c.marred = true; ctx.Err() != nil || fault == event.HookFailed || c.falseStarts == mostFalseStarts {
		c.abandon(cs.ID, result.Reason)
	}
	c.mend(ctx, fault)
}

// attempt runs a case if it can be run. If it is FAIL or BLOCKED, an incident
// is open, and fault is what to recover from.
func (c *cycle) attempt(ctx context.Context, cs *suite.Case) (result event.Result, fault event.Reason) {
	if f := c.excuse(cs); f != nil {
		if f.Reason == event.TargetUnmapped && sendsInput(cs.Steps) {
			c.lost = fmt.Sprintf("case %s did not run (%s)", cs.ID, f.Reason)
		}
		return resultOf(cs, *f), ""
	}
	if cs.At == nil && c.launched && c.lost == "" && ask(c.witness, (*verdict.Ledger).Crash) != nil {
		c.stop(ctx)
		c.lost = "the game crashed"
	}
	if cs.At == nil && c.lost != "" {
		return resultOf(cs, *verdict.Findingf(event.StateLost, "It follows on from the case before, but %s. Mend that first, or give this case an `at`.", c.lost)), ""
	}
	c.emit(ctx, event.CaseStarted{Cycle: c.n, Case: cs.ID})
	began := time.Now()
	c.witness.warnings.during("")
	c.player.Foresee(cs.Steps)
	f := c.prepare(ctx, cs)
	if f == nil {
		c.recovered(ctx)
		c.witness.warnings.during(cs.ID)
		c.playing = true
		defer func() { c.playing = false }()
		c.owe(cs.Finally)
		result, fault = c.play(ctx, cs)
		result, fault = c.cleanUp(cs, result, fault)
		c.owe(nil)
		return result, fault
	}
	result, c.lost = resultOf(cs, *f), fmt.Sprintf("case %s did not run (%s)", cs.ID, f.Reason)
	result.Astray = cs.Known != nil // a route is none of its steps
	c.keepScreen(ctx, &result)
	c.trouble(cs.ID, f, began)
	result.Trace = c.trace(result)
	return result, f.Reason
}

// prepare brings the game to where the case begins.
func (c *cycle) prepare(ctx context.Context, cs *suite.Case) *verdict.Finding {
	if !c.begun {
		if f := c.setUp(ctx); f != nil {
			return f
		}
	}
	if !c.running() {
		if f := c.regain(ctx, cs); f != nil {
			return f
		}
	}
	if cs.At != nil {
		return c.reach(ctx, cs)
	}
	if _, restarts := cs.Steps[0].Action.(suite.Restart); restarts || c.launched {
		return nil
	}
	return c.launch(ctx)
}

// finish ends the game unless it may be kept, and settles the cycle's accounts.
func (c *cycle) finish(ctx context.Context) {
	if c.falseStarts > 0 && c.abandoned == "" {
		c.abandoned = "the game did not start"
	}
	if c.refused && !c.sent && c.abandoned == "" {
		c.abandoned = "every input was refused"
	}
	c.linger(ctx)
	c.noticeFreeze(ctx)
	c.sample(ctx, event.CycleEnd, c.n)
	if i := c.incident; i != nil && c.abandoned == "" && (i.suspect || len(i.Rungs) > 0) {
		c.climb(event.Relaunch)
	}
	if !c.Suite.Keep || c.marred || c.incident != nil || !c.running() || ask(c.witness, (*verdict.Ledger).Owes) {
		c.stop(ctx)
	}
	if c.abandoned == "" {
		c.recovered(ctx)
	}
	c.closeIncident(ctx)
	if c.Mode == event.Calibration {
		c.rehearse(ctx)
	}
	if c.begun {
		c.tearDown(ctx)
	}
	if c.abandoned != "" {
		c.stop(ctx)
	}
}

func (c *cycle) abandon(at string, why event.Reason) {
	if c.abandoned == "" {
		c.abandoned = fmt.Sprintf("the cycle was abandoned at case %s (%s)", at, why)
	}
}

func (c *cycle) amend(ctx context.Context) {
	if c.cleaning {
		return
	}
	for _, a := range ask(c.witness, (*verdict.Ledger).Amendments) {
		c.emit(ctx, a)
	}
}

func resultOf(cs *suite.Case, f verdict.Finding) event.Result {
	return event.Result{Case: cs.ID, Reason: f.Reason, Detail: f.Detail, Clue: f.Clue, Proof: f.Proof}
}
