package runner

import (
	"midwatch/internal/event"
	"midwatch/internal/suite"
	"midwatch/internal/verdict"
)

// limit puts a case's own limits in force, until the returned function is called.
func (r *runner) limit(cs *suite.Case) func() {
	set := func(limits suite.Limits) {
		r.Suite.Limits = limits
		r.player.Limit(limits)
	}
	usual := r.Suite.Limits
	set(cs.Limits.Over(usual))
	return func() { set(usual) }
}

// A debut holds the cycle in which each case first got to its steps.
type debut map[string]int

func debutOf(resumed *event.Run) debut {
	d := debut{}
	if resumed != nil {
		for _, cycle := range resumed.Cycles {
			for _, r := range cycle.Results {
				d.note(cycle.N, r)
			}
		}
	}
	return d
}

func (d debut) excuse(cs *suite.Case) *verdict.Finding {
	return verdict.Findingf(event.NotApplicable, "It runs once (`cycles: first`), and did in cycle %d.", d[cs.ID])
}

func (d debut) note(cycle int, r event.Result) {
	v := r.Verdict()
	if played := len(r.Steps)+r.Taps > 0 || v.Judged() || v == event.Evidence; played && d[r.Case] == 0 {
		d[r.Case] = cycle
	}
}
