package report

import (
	"fmt"

	"midwatch/internal/event"
	"midwatch/internal/prose"
)

// A knownBug is how a case with a known bug fared.
type knownBug struct {
	Case      string       `json:"case"`
	Bug       string       `json:"bug"`
	Reason    event.Reason `json:"reason"`
	Failed    int          `json:"failed"`
	Otherwise int          `json:"failed_otherwise"`
	Passed    int          `json:"passed"`
}

func knownBugs(run event.Run) []knownBug {
	bugs, index := []knownBug{}, map[string]int{}
	for _, c := range run.Cases {
		if k, listed := run.Known[c.ID]; listed {
			index[c.ID], bugs = len(bugs), append(bugs, knownBug{Case: c.ID, Bug: k.Bug, Reason: k.Reason})
		}
	}
	for _, cycle := range run.Attempts() {
		for _, r := range cycle.Results {
			switch i, listed := index[r.Case]; {
			case !listed:
			case run.IsKnown(r):
				bugs[i].Failed++
			case r.Verdict() == event.Fail:
				bugs[i].Otherwise++
			case r.Verdict() == event.Pass:
				bugs[i].Passed++
			}
		}
	}
	return bugs
}

// Sentence says what became of the bug, and what to do about it.
func (k knownBug) Sentence() string {
	all := prose.Count(k.Failed+k.Otherwise+k.Passed, "result", "results")
	switch head := fmt.Sprintf("%s (%s)", k.Bug, k.Case); {
	case k.Otherwise > 0:
		return fmt.Sprintf("%s is known as %s, but failed for another reason or at another step in %d of %s, which it does not excuse.", head, k.Reason, k.Otherwise, all)
	case k.Passed > 0 && k.Failed == 0:
		return fmt.Sprintf("%s now passes, in %d of %s. If it is fixed, remove `known` from the case.", head, k.Passed, all)
	case k.Passed > 0:
		return fmt.Sprintf("%s passes in %d of %s, and still fails in the rest.", head, k.Passed, all)
	case k.Failed > 0:
		return fmt.Sprintf("%s still fails as %s, in %d of %s.", head, k.Reason, k.Failed, all)
	default:
		return head + " was not judged."
	}
}

func (p *page) KnownBugs() []knownBug { return knownBugs(p.Run) }

// PassingBugs are the known bugs whose cases passed at least once.
func (p *page) PassingBugs() []knownBug {
	passing, _ := split(p.KnownBugs(), func(k knownBug) bool { return k.Passed > 0 })
	return passing
}
