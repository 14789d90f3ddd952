package client

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"midwatch/internal/lab"
)

const (
	// lostTime is the silence after which a run whose cycles are done waits no longer for a worker.
	lostTime = 25 * time.Second
	// stopTime is how long lanes have to clean up and ship, once they are told to stop.
	stopTime = time.Minute
	// tellTime is how long a run lies untaken before that is said.
	tellTime = 2 * lab.Beat
	// setUpTime covers fetching a build and installing it, in which a lane says nothing.
	setUpTime = 30 * time.Minute
)

// A watch is what is known of the queue and the workers.
type watch struct {
	backlog lab.Backlog
	workers []lab.Worker

	polled, heard time.Time // when the workers were listed, and when an entry last came
	manned        time.Time // when a device last had the run, or would get to it
	stopped       time.Time // zero unless the run is being ended early
	cut           string    // why it is
	said          string    // the last word on why nothing happens
	away          bool      // it has been said that the hub does not answer
	closed        bool      // this client has marked the order finished
	caughtUp      bool      // the log has been read to its end once
}

func newWatch() watch { return watch{heard: time.Now(), manned: time.Now()} }

// A census counts the devices of the workers that are not lost, by what they are to a run.
type census struct {
	working, busy, idle, unfit int
	aside                      string // why one takes no more of it
}

func count(workers []lab.Worker, o lab.Order) (n census) {
	for _, w := range workers {
		for _, d := range w.Devices {
			aside := cmp.Or(d.Aside[o.Run], d.Aside[d.Run]) // one that hangs in another run may never be free
			switch {
			case w.Lost, d.Phone != o.Phones:
			case d.Run == o.Run:
				n.working++
			case !d.Labels.Fit(o.Labels):
				n.unfit++
			case aside != "":
				n.aside = cmp.Or(n.aside, w.Name+": "+strings.TrimSuffix(aside, "."))
			case d.Run != "":
				n.busy++
			default:
				n.idle++
			}
		}
	}
	return n
}

// Lack says why no device can take an order now, or nothing if one may.
func Lack(ctx context.Context, conn *lab.Conn, o lab.Order) (string, error) {
	workers, err := conn.Workers(ctx)
	if n := count(workers, o); err == nil && n.working+n.busy+n.idle == 0 {
		return n.lack(), nil
	}
	return "", err
}

// Share divides a run's budget for evidence among the devices that fit it now.
func Share(ctx context.Context, conn *lab.Conn, o lab.Order, budget int64) (int64, error) {
	workers, err := conn.Workers(ctx)
	n := count(workers, o)
	devices := max(n.working+n.busy+n.idle, 1)
	if o.Plan.Cycles > 0 {
		devices = min(devices, o.Plan.Cycles)
	}
	return budget / int64(devices), err
}

// mute reports whether the lanes have been silent for longer than any of their limits allows.
func (c *Client) mute() bool {
	return time.Since(c.heard) > c.Limits.Cycle+c.Limits.Offline+setUpTime
}

// mindIdleness says why no device works on the run, and stops a run that none will take.
func (c *Client) mindIdleness() {
	n := count(c.workers, c.Order)
	switch idle := time.Since(c.manned); {
	case n.working > 0 && c.mute():
		c.stop("its workers sent nothing for " + round(time.Since(c.heard)).String())
	case n.working > 0:
		c.manned, c.said = time.Now(), ""
	case n.busy > 0 && (c.Order.Plan.Until.IsZero() || time.Now().Before(c.Order.Plan.Until)): // that run has an end too
		c.manned, c.heard = time.Now(), time.Now()
		c.tell("Waiting for a device that is busy with another run.")
	case idle > c.Limits.Offline:
		c.stop(fmt.Sprintf("no device took it for %s: %s", c.Limits.Offline, n.lack()))
	case idle > tellTime:
		c.tell(fmt.Sprintf("No device is on the run: %s. Waiting up to %s (limits.offline).", n.lack(), c.Limits.Offline))
	}
}

// lack says why no device is on the run.
func (n census) lack() string {
	switch {
	case n.aside != "":
		first, _, _ := strings.Cut(n.aside, "\n")
		return "those that fit cannot play it (" + first + "); see `midwatch lab status`"
	case n.idle+n.busy > 0:
		return "none that fits has taken it up; see `midwatch lab status`"
	case n.unfit > 0:
		return "none has the labels that --label asks for; see `midwatch lab status`"
	default:
		return "no worker offers a device for its platform; start one with `midwatch lab work`"
	}
}

func (c *Client) tell(line string) {
	if line != c.said {
		c.said = line
		c.Say(line)
	}
}

// awaited reports whether a lane has more to send, and is worth waiting for.
func (c *Client) awaited() bool {
	if c.mute() || !c.stopped.IsZero() && time.Since(c.stopped) > stopTime {
		return false
	}
	waiting := false
	for _, l := range c.lanes {
		if !l.started || l.end != nil {
			continue
		}
		i := slices.IndexFunc(c.workers, func(w lab.Worker) bool { return w.Name == l.worker })
		listed := i >= 0 && slices.ContainsFunc(c.workers[i].Devices, func(d lab.Device) bool { return d.Run == c.Order.Run && d.Lane == l.name })
		switch {
		case listed && c.workers[i].Lost:
			if c.workers[i].Silent < lostTime && c.stopped.IsZero() {
				waiting = true
				c.tell(fmt.Sprintf("The cycles are done. Waiting up to %s for what a silent worker may still have.", lostTime))
			}
		case listed:
			l.seen, waiting = time.Now(), true
		default: // its worker was started again, and may be sending what the lane left
			waiting = waiting || time.Since(l.seen) < lab.LostAfter
		}
	}
	return waiting
}
