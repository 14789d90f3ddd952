package verdict

import (
	"slices"
	"time"
	"unicode"

	"midwatch/internal/event"
)

const (
	// quickestBeat sets a game's timer apart from the burst that answers an input.
	quickestBeat = 15 * time.Millisecond
	// mostBeats bounds the kinds of line that are remembered.
	mostBeats = 4096
	// startUp is how long a game may take from its launch to its first tap and
	// still not have shown all its timers.
	startUp = time.Second
	// hoverTime is the longest that the pointer waits over a target before a tap.
	hoverTime = time.Second
)

// A beat follows the lines that differ only in their numbers.
type beat struct {
	window *window   // in which it last came
	before time.Time // when it last came ahead of that window
	last   time.Time
	times  int           // in that window, bursts counted once
	period time.Duration // between two in one window; zero until there have been two
}

// beats learns what the game writes by itself.
type beats map[uint64]*beat

func (bs beats) hear(line event.Line, w *window) {
	if len(bs) == mostBeats {
		clear(bs)
	}
	key := shapeOf(line.Text)
	b := bs[key]
	if b == nil {
		b = &beat{}
		bs[key] = b
	}
	switch gap := line.At.Sub(b.last); {
	case line.Mark < w.mark:
	case b.window != w:
		b.window, b.before, b.times = w, b.last, 1
		if len(w.beats) < mostBeats {
			w.beats = append(w.beats, b)
		}
	case gap >= quickestBeat:
		b.period = gap
		b.times++
	}
	b.last = line.At
}

// shapeOf hashes a text without its digits (FNV-1a).
func shapeOf(text string) uint64 {
	h := uint64(14695981039346656037)
	for _, c := range text {
		if !unicode.IsDigit(c) {
			h = (h ^ uint64(c)) * 1099511628211
		}
	}
	return h
}

// Unmoved reports whether the log is sure to show nothing since the window
// opened that the idle game would not write. A line is idle if it comes on a
// timer that ran before the window, or had no time to.
func (l *Ledger) Unmoved(now time.Time) bool {
	w := l.window
	for _, b := range w.beats {
		// It must have kept its pace up to the window, and keep it still.
		slack := 3*b.period + time.Second/4
		young := b.before.IsZero() && b.times > 2 && w.at.Sub(l.launched) < b.period+startUp
		if b.period == 0 || now.Sub(b.last) > slack || !young && w.at.Sub(b.before) > slack {
			return false
		}
	}
	for _, c := range w.claims {
		// If the pointer's arrival brought the line, a repeat would bring it into the window.
		hovered := func(e *entry) bool {
			return e.Mark < w.mark && e.taker == nil && w.at.Sub(e.At) < hoverTime && c.expect.Exit == nil && c.expect.Anchor.Matches(e.Line)
		}
		if c.gauge != nil && c.gauge.stirred || c.line != nil && c.line.Mark >= w.mark || slices.ContainsFunc(l.lines.entries, hovered) {
			return false
		}
	}
	return l.blind(w.mark) == ""
}

// Logged returns when the latest line came that is not ignored.
func (l *Ledger) Logged() time.Time { return l.logged }
