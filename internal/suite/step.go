package suite

import (
	"image"
	"time"

	"midwatch/internal/device"
)

// A Step is one line of a case, a route or a routine.
type Step struct {
	Position Position
	Verb     string // as written, such as "tap"
	Action   Action
}

// An Action is what a step does: one of the types in this file.
type Action interface{ action() }

// Tap presses a target. It is also the verb hold, which sets For.
type Tap struct {
	Target *Target
	For    time.Duration
	Once   bool // never repeated
	// Optional is set on the one step of an [If] that is written as a tap.
	Optional bool
}

// Swipe drags from one target to another or, if To is nil, by a distance.
type Swipe struct {
	From, To *Target
	By       image.Point
	For      time.Duration
}

// Scroll turns the wheel over a target.
type Scroll struct {
	Target *Target
	By     image.Point // notches; positive is right and down
}

// Key presses a key, or several together.
type Key struct{ device.Keystroke }

// Type enters text.
type Type struct{ Text string }

// See waits for a target to show or, with Gone, to go.
type See struct {
	Target *Target
	Gone   bool
	Within time.Duration // zero means the default
}

// Expect waits for an anchor, for a widget if that is set, or for the game to end with the status Exit.
type Expect struct {
	Anchor Anchor
	Widget *WidgetState
	Exit   *int
	File   string        // a name under the platform's files, if a write is what it waits for
	Check  *Check        // may be nil
	Within time.Duration // zero means the default
	Stall  time.Duration // likewise
	Since  Since
}

// Since tells how far back an [Expect] looks.
type Since int

// The places from which an anchor may count.
const (
	SinceWindow Since = iota
	SinceCase
	SinceLaunch
)

// Forbid names a line that must not appear.
type Forbid struct{ Anchor Anchor }

// Snapshot keeps the screen as evidence.
type Snapshot struct{ Name string }

// Wait lets a fixed time pass.
type Wait struct{ For time.Duration }

// Repeat runs steps a number of times. It is also the verb do, which runs a
// routine's steps once.
type Repeat struct {
	Times int
	Steps []Step
}

// If runs steps when a target shows on the settled screen.
type If struct {
	See   *Target
	Steps []Step
	Tap   bool // it is an optional tap
}

// Restart ends the game and launches it again.
type Restart struct{}

func (Tap) action()      {}
func (Swipe) action()    {}
func (Scroll) action()   {}
func (Key) action()      {}
func (Type) action()     {}
func (See) action()      {}
func (Expect) action()   {}
func (Forbid) action()   {}
func (Snapshot) action() {}
func (Wait) action()     {}
func (Repeat) action()   {}
func (If) action()       {}
func (Restart) action()  {}

// Opens reports whether the step opens a window: it is an input or a launch.
func (s Step) Opens() bool {
	switch s.Action.(type) {
	case Tap, Swipe, Scroll, Key, Type, Run, Background, Grip, Restart:
		return true
	default:
		return false
	}
}

// targets lists what the step itself looks for or acts on.
func (s Step) targets() []*Target {
	switch a := s.Action.(type) {
	case Tap:
		return []*Target{a.Target}
	case Swipe:
		if a.To == nil {
			return []*Target{a.From}
		}
		return []*Target{a.From, a.To}
	case Grip:
		return []*Target{a.Target}
	case Scroll:
		return []*Target{a.Target}
	case See:
		return []*Target{a.Target}
	case If:
		return []*Target{a.See}
	case Until:
		if a.See != nil {
			return []*Target{a.See.Target}
		}
	}
	return nil
}

// Unmapped returns a target of the step that cannot be found on a platform that
// does or does not locate widgets, or nil. An expected widget counts as a target.
func (s Step) Unmapped(widgets bool) *Target {
	if e, ok := s.Action.(Expect); ok && e.Widget != nil && !widgets {
		return &Target{Name: string(e.Widget.Path), Widget: e.Widget.Path}
	}
	if r, ok := s.Action.(Read); ok && !widgets {
		return &Target{Name: string(r.Widget), Widget: r.Widget}
	}
	for _, t := range s.targets() {
		if !t.VisibleWith(widgets) && (t.Point == nil || !s.Opens()) {
			return t
		}
	}
	return nil
}
