package verdict

import (
	"slices"
	"time"

	"midwatch/internal/event"
)

// An Account is what a span of time is booked to. Where spans overlap, the
// greater account wins.
type Account int

// The accounts. Those below Waits, and time in no span, are the harness's.
const (
	Input Account = iota + 1
	Bridge
	Search
	Capture
	Waits
	Product
	Recovery
)

// A Timesheet books each instant of a case once.
type Timesheet struct{ edges []edge }

type edge struct {
	at      time.Time
	account Account
	delta   int // +1 where a span opens, -1 where it closes
}

// Book claims a span for an account. Spans may overlap and come in any order.
func (t *Timesheet) Book(account Account, from, to time.Time) {
	if to.After(from) {
		t.edges = append(t.edges, edge{from, account, +1}, edge{to, account, -1})
	}
}

// Split divides the time between each bound and the next. The bounds ascend.
func (t *Timesheet) Split(bounds ...time.Time) []event.Split {
	splits := make([]event.Split, len(bounds)-1)
	for i, spent := range t.spent(bounds) {
		splits[i] = event.Split{Product: spent[Product], Waits: spent[Waits], Recovery: spent[Recovery]}
		splits[i].Harness = bounds[i+1].Sub(bounds[i]) - splits[i].Total()
	}
	return splits
}

// Chores divides the harness's part of a span.
func (t *Timesheet) Chores(from, to time.Time) event.Chores {
	spent := t.spent([]time.Time{from, to})[0]
	return event.Chores{Capture: spent[Capture], Search: spent[Search], Input: spent[Input], Bridge: spent[Bridge]}
}

func (t *Timesheet) spent(bounds []time.Time) [][Recovery + 1]time.Duration {
	slices.SortStableFunc(t.edges, func(a, b edge) int { return a.at.Compare(b.at) })
	var open [Recovery + 1]int
	edges := t.edges
	spent := make([][Recovery + 1]time.Duration, len(bounds)-1)
	for i := range spent {
		for now, end := bounds[i], bounds[i+1]; now.Before(end); {
			for ; len(edges) > 0 && !edges[0].at.After(now); edges = edges[1:] {
				open[edges[0].account] += edges[0].delta
			}
			next, winner := end, Recovery
			if len(edges) > 0 && edges[0].at.Before(end) {
				next = edges[0].at
			}
			for winner > 0 && open[winner] == 0 {
				winner--
			}
			spent[i][winner] += next.Sub(now)
			now = next
		}
	}
	return spent
}
