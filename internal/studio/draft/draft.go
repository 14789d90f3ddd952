// Package draft holds a case while it is recorded, and saves it into the suite's
// files in place. Nothing in it is safe for concurrent use.
package draft

import (
	"image"
	"time"

	"midwatch/internal/device"
	"midwatch/internal/event"
)

// A Draft is one case, and what it adds to the suite. Its fields may be changed
// at will; each [Folder.Save] makes the files agree with them.
type Draft struct {
	ID      string // if empty, Save makes one of the title
	Title   string
	At      string // a screen of the suite or of Screens
	Steps   []Step
	Screens []*Screen
	Popups  []*Popup
	RPC     string // a pattern for log.rpc; empty leaves the suite's
	State   string // likewise for log.state

	stored storedCase
	added  []storedTarget // by its saves, and still in use
}

// A storedCase is what the files held of a draft when it was last read or saved.
type storedCase struct {
	id, title, at string // id is empty for a case that is not in the files
	rpc, state    string
	steps         []string // as in [Step.Written]
}

// A Verb is what a step does.
type Verb string

// The verbs that can be recorded.
const (
	Tap      Verb = "tap"
	Hold     Verb = "hold"
	Swipe    Verb = "swipe"
	Scroll   Verb = "scroll"
	Key      Verb = "key"
	Type     Verb = "type"
	Wait     Verb = "wait"
	Expect   Verb = "expect"
	Snapshot Verb = "snapshot"
)

// A Step is one line of a case or a route.
type Step struct {
	Verb   Verb
	Target *Target       // of Tap, Hold, Swipe and Scroll
	By     image.Point   // a swipe's distance in the frame's pixels, or a scroll's notches
	For    time.Duration // of Hold, Swipe and Wait
	Text   string        // a key's name, what is typed, or a snapshot's name
	Anchor Anchor        // of Expect
	// Written is set on a step that was read from the files: it is the step on one
	// line. Such a step can be kept or left out, and its other fields do not count.
	Written string
}

// An Anchor describes the line that an Expect waits for.
type Anchor struct {
	Kind  event.Proof // RPCProof, StateProof or LogProof
	Value string      // the name, or for LogProof the pattern
	With  string      // a pattern, or empty
	Exit  *int        // if set, the game is to end with this status, and the rest does not count
}

// A Target is a place on a frame. With a Box it is found by its picture, with a
// Widget by that, and with neither it is the fixed point At. With only a Name it
// is a target that the suite has. Keep the pointer: it remembers what was saved.
type Target struct {
	Name   string // Save makes it fit for a file and unlike any other, and sets it to the name it used
	Named  bool   // the user chose Name, so no target of the suite may stand in
	Frame  *image.RGBA
	At     image.Point // where the input went
	Box    image.Rectangle
	Cutout image.Image // if set, what Box holds, transparent where that moves
	Index  int
	Offset image.Point
	Widget device.WidgetPath

	stored storedTarget
}

// A storedTarget is what a save wrote for a target.
type storedTarget struct {
	name    string
	path    string // of the picture, in the suite
	picture []byte
	entry   string // under `targets`, on one line
}

// A Screen is a known place to add to the suite. Keep the pointer, as for a [Target].
type Screen struct {
	Name  string // one that is free: see [Folder.ScreenName]
	See   *Target
	From  string // empty where the route starts at a launch
	Steps []Step

	stored storedEntry
}

// A Popup is one to add to the suite, which a tap on See closes. Keep the pointer, as for a [Target].
type Popup struct {
	See *Target

	stored storedEntry
}

// A storedEntry is what a save wrote for a screen or a popup.
type storedEntry struct{ name, line string }
