package verdict

import (
	"time"

	"midwatch/internal/event"
)

// JudgeFile rules on an expected file that will not be looked for again. The
// path is that of a file written in the window, or empty.
func (l *Ledger) JudgeFile(c *Claim, path string, written time.Time) Ruling {
	answer := ": " + quote(event.Line{Shown: l.mask(path)})
	switch {
	case path == "" && c.window.guessed != nil:
		return Ruling{Settled: true, Stop: c.misguessed()}
	case path == "" && c.window.resized != "":
		return Ruling{Settled: true, Stop: c.displaced()}
	case path == "":
		return Ruling{Settled: true, Stop: Findingf(event.AnchorMissing,
			"No %s was written within %v of %s (%s); one that was there before does not count. Check the game, then the path under the platform's `files`.",
			c, c.within, c.origin(), c.place).on(event.LogProof)}
	case written.After(c.due):
		return Ruling{Settled: true, Stop: c.late(written, answer, "its own window")}
	case l.ceded != nil || l.meddled:
		if l.turn.shared == nil {
			l.turn.shared = Findingf(event.StateUnproven, "The %s (%s) was written, but Back had been pressed, which may have brought that about.", c, c.place).on(event.ScreenProof)
		}
		return Ruling{Settled: true}
	}
	l.turn.match(c, answer)
	return Ruling{Settled: true, Came: written}
}
