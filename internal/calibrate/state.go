package calibrate

import (
	"cmp"
	"slices"

	"midwatch/internal/event"
	"midwatch/internal/suite"
)

// A Result is what a pass came to.
type Result string

// The results of a pass.
const (
	Clean      Result = "clean"
	Failed     Result = "failed"
	Incomplete Result = "incomplete" // stopped or killed; the count starts again
	Partial    Result = "partial"    // clean, but of chosen cases; it does not count
	Void       Result = "void"       // nothing ran
)

// A Failure is a case that did not pass on the good build.
type Failure struct {
	Pass     int          `json:"pass"`
	Run      string       `json:"run"`
	Platform string       `json:"platform"`
	Case     string       `json:"case"`
	Reason   event.Reason `json:"reason"`
	Detail   string       `json:"detail"`
	Likely   Cause        `json:"likely"`
	Cause    string       `json:"cause"`
	Fix      string       `json:"fix"`
	Resolved bool         `json:"resolved"`
	Changed  string       `json:"changed"` // in the suite, by the time that it was resolved
	Mark     Mark         `json:"mark"`

	stamp, suite string
}

// An Outsider is a case that the stop condition does not cover.
type Outsider struct {
	Case   string       `json:"case"`
	Reason event.Reason `json:"reason"`
}

type pass struct {
	n                           int
	stamp, platform, suite, run string
	result                      Result
	outside                     []Outsider
}

// replay adds the lines up. A line that a merge repeats counts once.
func (l *Ledger) replay() (passes []*pass, failures []*Failure) {
	byStamp, byCase := map[string]*pass{}, map[[2]string]*Failure{}
	each := func(kind string, take func(*pass, map[string]string)) {
		for _, line := range l.lines {
			if line.kind != kind {
				continue
			}
			if byStamp[line.stamp] == nil {
				p := &pass{n: len(passes) + 1, stamp: line.stamp, result: Incomplete}
				byStamp[line.stamp], passes = p, append(passes, p)
			}
			take(byStamp[line.stamp], line.fields)
		}
	}
	each("began", func(p *pass, f map[string]string) { p.platform, p.suite = f["platform"], f["suite"] })
	each("ended", func(p *pass, f map[string]string) { p.result, p.run = Result(f["result"]), f["run"] })
	each("outside", func(p *pass, f map[string]string) {
		if o := (Outsider{f["case"], event.Reason(f["reason"])}); !slices.Contains(p.outside, o) {
			p.outside = append(p.outside, o)
		}
	})
	each("failed", func(p *pass, f map[string]string) {
		if key, reason := [2]string{p.stamp, f["case"]}, event.Reason(f["reason"]); byCase[key] == nil {
			byCase[key] = &Failure{
				Pass: p.n, Run: p.run, Platform: p.platform, Case: f["case"], Reason: reason, Detail: f["detail"],
				Likely: cmp.Or(Cause(f["likely"]), Other), stamp: p.stamp, suite: p.suite,
			}
			p.result, failures = Failed, append(failures, byCase[key])
		}
	})
	each("diagnosed", func(p *pass, f map[string]string) {
		if failure := byCase[[2]string{p.stamp, f["case"]}]; failure != nil {
			failure.Cause, failure.Fix = f["cause"], f["fix"]
		}
	})
	each("resolved", func(_ *pass, f map[string]string) {
		if failure := byCase[[2]string{f["failed"], f["case"]}]; failure != nil {
			failure.Resolved, failure.Changed, failure.Mark = true, f["changed"], Mark(f["mark"])
		}
	})
	return passes, failures
}

// Failures lists every failure so far, oldest first.
func (l *Ledger) Failures() []*Failure {
	_, failures := l.replay()
	return failures
}

// Undiagnosed lists the failures that bar another pass.
func (l *Ledger) Undiagnosed() []*Failure {
	return slices.DeleteFunc(l.Failures(), func(f *Failure) bool { return f.Cause != "" })
}

// Progress is how near a suite, as it is now, is to its stop condition on one platform.
type Progress struct {
	event.Standing
	Passes  int        // made so far
	Streak  int        // clean passes in a row
	Outside []Outsider // in the last whole pass
}

// Progress compares the suite with its passes on a platform.
func (l *Ledger) Progress(platform string) Progress {
	now := l.fingerprint(platform)
	digest, _ := encode(now)
	out := Progress{Standing: event.Standing{State: event.Uncalibrated, Changed: []string{}, Outside: []string{}}, Outside: []Outsider{}}
	passes, _ := l.replay()
	last, converged := &pass{}, (*pass)(nil)
	for _, p := range passes {
		if p.platform != l.suite.Secrets.Mask(platform) || p.result == Void {
			continue
		}
		if out.State, out.Passes = event.Unconverged, out.Passes+1; p.result == Partial {
			continue
		}
		if p.result != Clean || p.suite != last.suite || !sameCases(p.outside, last.outside) {
			out.Streak = 0
		}
		if last = p; p.result == Clean {
			out.Streak++
		}
		if out.Streak >= l.Needed {
			converged = p
		} else if converged != nil && p.result != Clean && p.suite == converged.suite {
			converged = nil // the same suite has failed since
		}
	}
	if out.Outside = append(out.Outside, last.outside...); last.suite != digest {
		out.Streak = 0
	}
	if converged == nil {
		return out
	}
	out.Run = converged.run
	for _, o := range converged.outside {
		out.Standing.Outside = append(out.Standing.Outside, o.Case)
	}
	if converged.suite != digest {
		out.State, out.Changed = event.ChangedSince, l.changedCases(l.prints[converged.suite], now)
		if last.result == Failed {
			out.State = event.Unconverged
		}
	} else if out.Streak >= l.Needed && !slices.ContainsFunc(l.Undiagnosed(), func(f *Failure) bool { return f.Platform == last.platform }) {
		out.State = event.Converged
	}
	return out
}

func sameCases(a, b []Outsider) bool {
	return len(a) == len(b) && !slices.ContainsFunc(a, func(o Outsider) bool { return !slices.Contains(b, o) })
}

func (l *Ledger) changedCases(old, now suite.Fingerprint) []string {
	ids, changes := []string{}, compare(old, now)
	for _, c := range l.suite.Cases {
		if id := l.suite.Secrets.Mask(c.ID); len(touching(changes, id, old, now)) > 0 {
			ids = append(ids, id)
		}
	}
	return ids
}

// StandingOf is for a regression run, which a bad ledger must not stop.
func StandingOf(s *suite.Suite, platform string) *event.Standing {
	l, err := Open(s)
	if err != nil {
		return &event.Standing{State: event.Unreadable, Changed: []string{}, Outside: []string{}, Detail: s.Secrets.Mask(err.Error())}
	}
	return new(l.Progress(platform).Standing)
}
