package report

import (
	"midwatch/internal/event"
	"midwatch/internal/prose"
)

// calibration says whether the run's suite had converged. It is empty if the record does not tell.
func calibration(run event.Run) string {
	s := run.Calibration
	if run.Mode == event.Calibration {
		return "this run is a calibration pass, and stays out of history"
	}
	if s == nil {
		return ""
	}
	outside := ""
	if len(s.Outside) > 0 {
		outside = "; outside it: " + prose.Some(s.Outside)
	}
	switch s.State {
	case event.Converged:
		return "the suite converged in run " + s.Run + ", and has not changed since" + outside
	case event.ChangedSince:
		what := "the suite has changed since"
		if len(s.Changed) > 0 {
			what = prose.Count(len(s.Changed), "case has", "cases have") + " changed since: " + prose.Some(s.Changed)
		}
		return "the suite converged in run " + s.Run + ", but " + what + outside
	case event.Unconverged:
		return "the suite has not converged, so a failure may be its own; see `midwatch diagnose`"
	case event.Unreadable:
		return "not known: " + s.Detail
	default:
		return "the suite has never been calibrated on this platform; see `midwatch calibrate`"
	}
}

func (p *page) Calibrated() string { return calibration(p.Run) }
