package verdict

import (
	"slices"
	"time"

	"midwatch/internal/event"
)

// An Account is what a span of time is booked to. Where spans overlap, the
// greater account wins.
type Account int

// The accounts. Time in no span is the harness's.
const (
	Waits Account = iota + 1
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
	slices.SortStableFunc(t.edges, func(a, b edge) int { return a.at.Compare(b.at) })
	var open [Recovery + 1]int
	edges := t.edges
	splits := make([]event.Split, len(bounds)-1)
	for i := range splits {
		for now, end := bounds[i], bounds[i+1]; now.Before(end); {
			for ; len(edges) > 0 && !edges[0].at.After(now); edges = edges[1:] {
				open[edges[0].account] += edges[0].delta
			}
			next := end
			if len(edges) > 0 && edges[0].at.Before(end) {
				next = edges[0].at
			}
			switch s, d := &splits[i], next.Sub(now); {
			case open[Recovery] > 0:
				s.Recovery += d
			case open[Product] > 0:
				s.Product += d
			case open[Waits] > 0:
				s.Waits += d
			default:
				s.Harness += d
			}
			now = next
		}
	}
	return splits
}
