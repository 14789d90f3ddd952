package fleet

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"midwatch/internal/event"
)

// Fruitless reports whether an attempt may be handed back: it was not played out, and judged nothing.
func Fruitless(c event.Cycle) bool {
	return (c.Abandoned || c.Unfinished) && !slices.ContainsFunc(c.Results, func(r event.Result) bool { return r.Verdict().Judged() })
}

// A dealer gives out a run's cycle numbers, each to whichever lane asks first.
type dealer struct {
	plan     event.Plan // of the whole run
	handBack bool       // any lane may play any cycle, so a fruitless one goes to another
	spent    chan struct{}

	mu      sync.Mutex
	changed chan struct{} // closed, and replaced, when a waiting lane should look again
	seats   []seat
	last    int           // the highest number given out
	back    []int         // numbers that wait for a lane
	tried   map[int][]int // the lanes that got nothing from each of those
}

// A seat is what the dealer knows of a lane.
type seat struct {
	playing int  // 0 between cycles
	ailing  bool // its last attempt was fruitless
	gone    bool
}

func newDealer(plan event.Plan, lanes int, handBack bool) *dealer {
	return &dealer{plan: plan, handBack: handBack, spent: make(chan struct{}), changed: make(chan struct{}), seats: make([]seat, lanes), tried: map[int][]int{}}
}

// recall takes in what each lane attempted before the run was stopped.
func (d *dealer) recall(attempts [][]event.Cycle) {
	settled := map[int]bool{}
	for lane, cycles := range attempts {
		for _, c := range cycles {
			if d.last = max(d.last, c.N); d.handBack && Fruitless(c) {
				d.tried[c.N] = append(d.tried[c.N], lane)
			} else {
				settled[c.N] = true
			}
		}
	}
	for n := 1; n <= d.last; n++ { // a kill may also fall between a deal and its first event
		if !settled[n] && len(d.tried[n]) < event.MostAttempts {
			d.back = append(d.back, n)
		}
	}
	d.announce()
}

// deal returns a lane's next cycle. It waits while another lane may yet hand one back.
func (d *dealer) deal(ctx context.Context, lane int) (int, bool) {
	for ctx.Err() == nil {
		d.mu.Lock()
		n, wait := d.draw(lane)
		changed := d.changed
		d.mu.Unlock()
		if !wait {
			return n, n > 0
		}
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
	return 0, false
}

func (d *dealer) draw(lane int) (n int, wait bool) {
	if d.seats[lane].gone {
		return 0, false
	}
	// Where each lane has cycles of its own, its own plan says when they stop.
	if d.handBack && d.last > 0 && !d.plan.Until.IsZero() && !time.Now().Before(d.plan.Until) {
		return 0, false
	}
	untried := func(n int) bool { return !slices.Contains(d.tried[n], lane) }
	switch i := slices.IndexFunc(d.back, func(n int) bool { return untried(n) && !d.yields(lane, n) }); {
	case i >= 0:
		n = d.back[i]
		d.back = slices.Delete(d.back, i, i+1)
	case d.hasFresh():
		d.last++
		n = d.last
	default:
		return 0, d.handBack && (slices.ContainsFunc(d.back, untried) || slices.ContainsFunc(d.seats, func(s seat) bool { return s.playing > 0 && untried(s.playing) }))
	}
	d.seats[lane].playing = n
	d.announce()
	return n, false
}

func (d *dealer) hasFresh() bool { return d.plan.Cycles == 0 || d.last < d.plan.Cycles }

// yields reports whether an ailing lane should leave a cycle to a sound one, and not use up its attempts.
func (d *dealer) yields(lane, n int) bool {
	for other, s := range d.seats {
		if d.seats[lane].ailing && !s.ailing && !s.gone && !slices.Contains(d.tried[n], other) {
			return true
		}
	}
	return false
}

// settle ends a lane's attempt, if it has one open.
func (d *dealer) settle(lane int, fruitless bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	s := &d.seats[lane]
	if s.playing == 0 {
		return
	}
	if s.ailing = fruitless && d.handBack; s.ailing {
		if d.tried[s.playing] = append(d.tried[s.playing], lane); len(d.tried[s.playing]) < event.MostAttempts {
			d.back = append(d.back, s.playing)
		}
	} else {
		delete(d.tried, s.playing)
	}
	s.playing = 0
	d.announce()
}

// leave takes a lane out of the deal.
func (d *dealer) leave(lane int) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.seats[lane].gone = true
	d.announce()
}

// announce wakes the lanes that wait, and tells those that rest if nothing is left.
func (d *dealer) announce() {
	close(d.changed)
	d.changed = make(chan struct{})
	if d.hasFresh() || len(d.back) > 0 || slices.ContainsFunc(d.seats, func(s seat) bool { return s.playing > 0 }) {
		return
	}
	select {
	case <-d.spent:
	default:
		close(d.spent)
	}
}

// stranded returns the cycles that were handed back, and that no lane then got anything from.
func (d *dealer) stranded() []int {
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.Sorted(maps.Keys(d.tried))
}

// unstarted reports whether the plan has cycles that no lane has been given.
func (d *dealer) unstarted() bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.plan.Allows(d.last+1, time.Now())
}
