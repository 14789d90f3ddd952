package player

import (
	"context"
	"errors"
	"time"

	"midwatch/internal/device"
)

const (
	// patience is how many pings a game may leave unanswered before it is
	// taken for one that never answers, although it says that it would.
	patience = 3
	// briefPing bounds a ping that only keeps step with the game.
	briefPing = 2 * slowFrame
)

// A pulse is what is known of the game's answers to pings.
type pulse struct {
	prober  device.Prober // nil if the device has none
	answers bool          // it has answered at least once
	ignored int
}

// ping reports whether the game answered within the limit.
func (p *Player) ping(ctx context.Context, limit time.Duration) bool {
	u := &p.pulse
	if u.prober == nil || !u.answers && u.ignored >= patience {
		return false
	}
	bounded, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	err := u.prober.Ping(bounded)
	if ctx.Err() == nil && errors.Is(err, context.DeadlineExceeded) {
		u.ignored++
	}
	u.answers = u.answers || err == nil
	return err == nil
}

// CatchUp lets a game that answers pings finish the frame that it is in, so that
// a crash in that frame is not put down to what comes next. The time is not
// lost: it counts toward the next target's keeping still.
func (p *Player) CatchUp(ctx context.Context) {
	if p.look(ctx, time.Now().Add(briefPing)) == nil {
		p.ping(ctx, briefPing)
	}
}
