package runner

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"midwatch/internal/event"
	"midwatch/internal/suite"
	"midwatch/internal/verdict"
)

// grace returns a context for cleaning up. No deadline of a case or a cycle
// ends it, and the end of the run only after lastHook.
func (r *runner) grace() (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(context.WithoutCancel(r.night))
	stop := context.AfterFunc(r.night, func() {
		select {
		case <-ctx.Done():
		case <-time.After(lastHook):
			cancel(verdict.Findingf(event.Interrupted, "The run was interrupted, and they took more than %v. Clean up by hand.", lastHook))
		}
	})
	return ctx, func() { stop(); cancel(nil) }
}

// cleanUp runs a case's finally steps, and returns its result and fault as they then stand.
func (c *cycle) cleanUp(cs *suite.Case, result event.Result, fault event.Reason) (event.Result, event.Reason) {
	if len(cs.Finally) == 0 {
		return result, fault
	}
	ctx, cancel := c.grace()
	defer cancel()
	began := time.Now()
	failure := c.finally(ctx, cs, fault)
	if failure == nil {
		return result, fault
	}
	f := verdict.AfterCleanUp(verdict.Finding{Reason: result.Reason, Detail: result.Detail, Clue: result.Clue, Proof: result.Proof}, *failure)
	result.Reason, result.Detail, result.Clue, result.Proof = f.Reason, f.Detail, f.Clue, f.Proof
	if fault == "" {
		fault, c.reported = f.Reason, ask(c.witness, (*verdict.Ledger).Crash)
		c.keepScreen(ctx, &result)
		c.trouble(cs.ID, &f, began)
		result.Trace = c.trace(result)
	}
	if c.abandoned == "" {
		c.abandoned = fmt.Sprintf("the finally steps of case %s failed (%s)", cs.ID, failure.Reason)
	}
	return result, fault
}

// finally plays the steps. If one fails or the game is past playing, the actions among the rest still run.
func (c *cycle) finally(ctx context.Context, cs *suite.Case, fault event.Reason) (failure *verdict.Finding) {
	c.remark("finally " + cs.ID)
	c.cleaning = true
	defer func() { c.cleaning = false }()
	rest := cs.Finally
	_, restarts := rest[0].Action.(suite.Restart)
	if fault != event.DeviceLost && (restarts || c.running() && fault != event.Stalled) {
		t := &turn{cycle: c, owner: verdict.Owner{Cycle: c.n, Case: cs.ID, Route: true, After: true}}
		f := t.run(ctx, cs.Finally)
		if v := (event.Result{Reason: f.Reason}).Verdict(); v == event.Fail || v == event.Blocked {
			failure = &f
		}
		c.atlas.played(cs, t.unseen)
		rest = t.unsent()
	}
	for _, name := range suite.Actions(rest) {
		failure = cmp.Or(failure, c.undo(name))
	}
	return failure
}

// undo runs an action that cleans up. If it fails it is owed.
func (r *runner) undo(name string) *verdict.Finding {
	ctx, cancel := r.grace()
	defer cancel()
	f := r.act(ctx, name)
	if f != nil && !slices.Contains(r.owed, name) {
		r.owed = append(r.owed, name)
	}
	return f
}

// settleOwed tries the clean-ups that are owed again. No case may run until they have worked.
func (r *runner) settleOwed() (failure *verdict.Finding) {
	owed := r.owed
	r.owed = nil
	for _, name := range owed {
		failure = cmp.Or(failure, r.undo(name))
	}
	if r.owe(nil); failure != nil {
		failure.Detail = "An earlier case's finally steps are still to be made good. " + failure.Detail
	}
	return failure
}

// owe tells of the clean-ups that are owed, and of those among an open case's finally steps.
func (r *runner) owe(finally []suite.Step) {
	if r.Owing != nil {
		r.Owing(slices.Concat(r.owed, suite.Actions(finally)))
	}
}

// leftBehind lists the clean-up actions of the case in which a run was stopped.
func leftBehind(run event.Run, cases []*suite.Case) []string {
	if len(run.Cycles) == 0 {
		return nil
	}
	last := run.Cycles[len(run.Cycles)-1]
	for _, cs := range cases {
		// A case that ended in good order has its steps in the record, and has cleaned up.
		killed := func(r event.Result) bool {
			return r.Case == cs.ID && r.Reason == event.Interrupted && len(r.Steps) == 0
		}
		if last.Unfinished && last.OpenCase == cs.ID || slices.ContainsFunc(last.Results, killed) {
			return suite.Actions(cs.Finally)
		}
	}
	return nil
}
