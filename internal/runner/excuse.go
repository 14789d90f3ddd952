package runner

import (
	"midwatch/internal/event"
	"midwatch/internal/suite"
	"midwatch/internal/verdict"
)

// standingExcuse returns why a case runs in no cycle, if there is a reason.
func standingExcuse(cs *suite.Case, widgets bool) *verdict.Finding {
	switch unmapped := unmappedTarget(cs, widgets); {
	case cs.NA != "":
		return verdict.Findingf(event.NotApplicable, "Out of scope: %s", cs.NA)
	case cs.Skip != "":
		return verdict.Findingf(event.Skipped, "Skipped by the suite: %s", cs.Skip)
	case len(cs.Steps) == 0:
		return verdict.Findingf(event.NotAutomated, "The case has no steps yet. Test it by hand, or give it steps at %s.", cs.Position)
	case unmapped != nil && unmapped.VisibleWith(true):
		return verdict.Findingf(event.TargetUnmapped, "%s can only be found as a widget, and this platform has no bridge. Give the platform a `bridge`, or do without the widget: "+
			"an image finds a target, and the log answers an expect.", unmapped.Name)
	case unmapped != nil:
		return verdict.Findingf(event.TargetUnmapped, "Target %s has no way of being found on this platform. Give it an image or a point.", unmapped.Name)
	}
	return nil
}

// excuse returns why a case is not even tried, if there is a reason.
func (c *cycle) excuse(cs *suite.Case) *verdict.Finding {
	switch f := standingExcuse(cs, c.locates()); {
	case f != nil:
		return f
	case cs.First && c.debut[cs.ID] > 0:
		return c.debut.excuse(cs)
	case c.night.Err() != nil:
		return verdict.Findingf(event.RunCutShort, "The run ended before this case began.")
	case c.abandoned != "":
		return verdict.Findingf(event.StateLost, "It never began: %s. Mend that first.", c.abandoned)
	}
	return nil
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
func unmappedTarget(cs *suite.Case, widgets bool) *suite.Target {
	lists := [][]suite.Step{cs.Steps, cs.Finally}
	for s := cs.At; s != nil; s = s.From {
		if !s.See.VisibleWith(widgets) {
			return s.See
		}
		lists = append(lists, s.Steps)
	}
	for _, steps := range lists {
		for step := range suite.Walk(steps) {
			if t := step.Unmapped(widgets); t != nil {
				return t
			}
		}
	}
	return nil
}
