package runner

import (
	"context"
	"slices"
	"time"

	"midwatch/internal/event"
	"midwatch/internal/verdict"
)

// An incident is a fault whose cost is still being counted. It is recorded only
// if something had to be done about it.
type incident struct {
	event.Incident
	began time.Time
	// outside is since when it has been open outside any case.
	outside time.Time
	// suspect is set if the game may look well and yet be of no use.
	suspect bool
}

// trouble opens an incident, unless one is open, and saves the log and the
// last frames ahead of any recovery.
func (c *cycle) trouble(caseID string, f *verdict.Finding, began time.Time) {
	if c.incident != nil {
		return
	}
	c.Evidence.Flush()
	film := c.Evidence.Film(c.n, c.Suite.Secrets.Mask(caseID))
	c.incident = &incident{began: began, outside: time.Now(), Incident: event.Incident{Cycle: c.n, Case: caseID, Cause: f.Reason, Detail: f.Detail, Film: film}}
}

// climb notes a rung of the open incident, and reports whether it may be tried.
func (c *cycle) climb(rung event.Rung) bool {
	i := c.incident
	if c.NoRecovery {
		c.abandon(i.Case, i.Cause)
		return false
	}
	if !slices.Contains(i.Rungs, rung) {
		i.Rungs = append(i.Rungs, rung)
		c.remark("ladder: " + string(rung))
	}
	return true
}

// recovered closes the open incident, with the game fit to go on.
func (c *cycle) recovered(ctx context.Context) {
	if i := c.incident; i != nil && len(i.Rungs) > 0 {
		// Dismissing has not worked for a case that went on to be lost.
		if last := i.Rungs[len(i.Rungs)-1]; last != event.Dismiss || i.CasesLost == 0 {
			i.Worked = last
		}
	}
	c.closeIncident(ctx)
}

func (c *cycle) closeIncident(ctx context.Context) {
	i := c.incident
	if c.incident = nil; i == nil {
		return
	}
	if len(i.Rungs) > 0 && !c.playing {
		c.mending += time.Since(i.outside)
	}
	if c.abandoned != "" {
		i.CyclesLost = 1
	}
	if i.Took = time.Since(i.began); len(i.Rungs) > 0 || i.CyclesLost > 0 && i.Cause != event.Interrupted {
		c.emit(ctx, i.Incident)
	}
}

// charge counts a result against the open incident, if the fault cost it.
func (c *cycle) charge(r event.Result) {
	if c.incident != nil && (r.Verdict() == event.Fail || r.Verdict() == event.Blocked || r.Reason == event.StateLost) {
		c.incident.CasesLost++
	}
}
