package verdict

import (
	"slices"

	"midwatch/internal/event"
	"midwatch/internal/suite"
)

const (
	// historyBytes bounds the lines kept for expects that are not armed yet.
	// Armed ones see every line as it arrives, whatever is forgotten.
	historyBytes = 16 << 20
	entryBytes   = 160 // an entry's size without its text
	// pinnedLines is how many lines are kept for each `since: launch` anchor.
	pinnedLines = 1000
)

// An entry is a line and the claim that it answered.
type entry struct {
	event.Line
	echoes  []event.Line // the same line in other logs, which may word it otherwise
	meddled bool         // the ladder may have brought it about
	taker   *Claim
	pin     int // the index of a `since: launch` anchor that it matches, or -1
}

// A history holds the lines that a later expect or forbid may look back on.
type history struct {
	entries []*entry
	bytes   int
	pins    []suite.Anchor
	forgot  *gap // the latest line that was dropped for lack of room
}

func (h *history) add(line event.Line) *entry {
	if h.bytes > historyBytes {
		h.forget()
	}
	e := &entry{Line: line, pin: slices.IndexFunc(h.pins, func(a suite.Anchor) bool { return a.Matches(line) })}
	h.entries = append(h.entries, e)
	h.bytes += entryBytes + len(line.Text)
	return e
}

// echo adds an echo to its line and returns that, if it is still here.
func (h *history) echo(line event.Line) *entry {
	for _, e := range slices.Backward(h.entries) {
		if e.Serial == line.Serial && line.Serial != 0 {
			e.echoes = append(e.echoes, line)
			return e
		}
		if e.Serial < line.Serial || line.Serial == 0 {
			break
		}
	}
	return nil
}

// prune drops the lines before the mark.
func (h *history) prune(before event.Mark) {
	h.drop(func(_ int, e *entry) bool { return e.Mark < before })
}

func (h *history) forget() {
	if half := len(h.entries) / 2; half > 0 {
		h.forgot = &gap{mark: h.entries[half-1].Mark, why: "the game logged more than can be looked back on"}
		h.drop(func(i int, _ *entry) bool { return i < half })
	}
}

// drop removes the old entries, except the latest that are pinned.
func (h *history) drop(old func(int, *entry) bool) {
	pinned := make([]int, len(h.pins))
	h.bytes = 0
	for i, e := range slices.Backward(h.entries) {
		switch {
		case !old(i, e):
			h.bytes += entryBytes + len(e.Text)
		case e.pin >= 0 && pinned[e.pin] < pinnedLines:
			pinned[e.pin]++
		default:
			h.entries[i] = nil
		}
	}
	h.entries = slices.DeleteFunc(h.entries, func(e *entry) bool { return e == nil })
}

// lost says why the lines since the mark are not all here, or returns "".
func (h *history) lost(since event.Mark) string {
	if h.forgot != nil && h.forgot.mark >= since {
		return h.forgot.why
	}
	return ""
}

// launchAnchors lists the anchors that look back as far as the launch.
func launchAnchors(s *suite.Suite) []suite.Anchor {
	var anchors []suite.Anchor
	seen := map[suite.Position]bool{}
	for step := range s.Steps() {
		if e, ok := step.Action.(suite.Expect); ok && e.Since == suite.SinceLaunch && !seen[step.Position] {
			seen[step.Position] = true
			anchors = append(anchors, e.Anchor)
		}
	}
	return anchors
}
