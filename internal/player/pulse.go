package player

import (
	"context"
	"errors"
	"time"

	"midwatch/internal/device"
	"midwatch/internal/verdict"
)

const (
	// patience is how many pings a game may leave unanswered before it is
	// taken for one that never answers, although it says that it would.
	patience = 3
	// briefPing bounds a ping that only keeps step with the game.
	briefPing = 2 * slowFrame
	// slowPing bounds one that a tap's repeat waits on. A game at two frames a second can answer it.
	slowPing = 600 * time.Millisecond
)

// A pulse is what is known of the game's answers to pings.
type pulse struct {
	prober  device.Prober // nil if the device has none
	answers bool          // it has answered at least once
	ignored int
	life    Life // as of the last full probe in this launch
}

// A Life is what a probe tells of the game.
type Life int

// The results of a probe.
const (
	Untold     Life = iota // this game cannot be asked
	Responding             // it runs its loop
	Frozen                 // it is suspended, or used to answer and does not
)

// ProbeWith has probes go to prober, in place of the device. With nil there are none.
func (p *Player) ProbeWith(prober device.Prober) { p.pulse.prober = prober }

// Probe asks the game whether it runs, and gives it react to answer.
func (p *Player) Probe(ctx context.Context) Life {
	if !p.pulse.answers && p.pulse.ignored >= patience {
		p.pulse.life = p.probe(ctx, briefPing) // the system may still say that it is suspended
	} else {
		p.pulse.life = p.probe(ctx, p.limits.React)
	}
	return p.pulse.life
}

// Life returns the result of the last [Player.Probe], unless the game has shown life since.
func (p *Player) Life() Life { return p.pulse.life }

func (p *Player) probe(ctx context.Context, limit time.Duration) Life {
	u := &p.pulse
	if u.prober == nil {
		return Untold
	}
	defer p.book(verdict.Bridge, time.Now())
	bounded, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	switch err := u.prober.Ping(bounded); {
	case err == nil:
		u.answers, u.life = true, Responding
		return Responding
	case errors.Is(err, device.ErrSuspended):
		return Frozen
	case ctx.Err() == nil && errors.Is(err, context.DeadlineExceeded):
		if u.ignored++; u.answers {
			return Frozen
		}
	}
	return Untold
}

// ping reports whether the game answered at once.
func (p *Player) ping(ctx context.Context) bool {
	return (p.pulse.answers || p.pulse.ignored < patience) && p.probe(ctx, briefPing) == Responding
}

// Greet learns whether a game that has just been launched answers pings.
func (p *Player) Greet(ctx context.Context) {
	if !p.pulse.answers {
		p.ping(ctx)
	}
}

// CatchUp lets a game that answers pings finish the frame that it is in, so that
// a crash in that frame is not put down to what comes next. The time is not
// lost: it counts toward the next target's keeping still.
func (p *Player) CatchUp(ctx context.Context) {
	if p.Peek(ctx) {
		p.ping(ctx)
	}
}
