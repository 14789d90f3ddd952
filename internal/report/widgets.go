package report

import (
	"fmt"

	"midwatch/internal/event"
	"midwatch/internal/prose"
)

// An unreached is a widget that a step needed, and that was never within reach.
type unreached struct {
	Path   string `json:"path"`
	Looks  int    `json:"looks"`
	Detail string `json:"detail"`
	Advice string `json:"advice"`
}

func unreachedWidgets(run event.Run) []unreached {
	all := []unreached{}
	for _, s := range run.Unreached {
		why, advice := s.Barrier, "It needs a route, not a mapping: add the steps that bring it within reach."
		if why == "" {
			why, advice = "the game had no such widget", "Look up its path with `midwatch widgets`; if that is right, add the steps that lead to its screen."
		}
		all = append(all, unreached{s.Path, s.Looks, fmt.Sprintf("seen in 0 of %s; %s", prose.Count(s.Looks, "look", "looks"), why), advice})
	}
	return all
}

// OutOfReach lists the widgets that were needed and never reachable.
func (p *page) OutOfReach() []unreached { return unreachedWidgets(p.Run) }

func (c summary) widgets(run event.Run) {
	all := unreachedWidgets(run)
	for _, u := range all[:min(len(all), mostGroups)] {
		c.fact("Unreached", fmt.Sprintf("%s: %s. %s", u.Path, u.Detail, u.Advice))
	}
}
