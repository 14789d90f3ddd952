// Package wire is the bridge protocol of docs/bridge.md: its messages, and the
// folder through which both halves pass them.
package wire

import "midwatch/internal/device"

const (
	// Version changes only when a bridge written for the old one would break.
	// New operations and fields do not change it.
	Version = 1

	// EnvFolder names the variable that gives the game its folder.
	EnvFolder = "MIDWATCH_BRIDGE"
)

// An Op is what a [Request] asks for.
type Op string

// The operations, with the fields that each adds to its request and its reply.
const (
	Hello   Op = "hello"   // Protocol; Protocol
	Ping    Op = "ping"    //
	Capture Op = "capture" // nothing; Width, Height
	Input   Op = "input"   // Events; nothing
	Frames  Op = "frames"  // nothing; FrameMicros. A bridge may refuse it.
)

// A Request goes from midwatch to the game.
type Request struct {
	// ID is text because it becomes part of a file's name, and some engines
	// would read the number 7 and print it as 7.0.
	ID       string  `json:"id"`
	Op       Op      `json:"op"`
	Protocol int     `json:"protocol,omitempty"`
	Events   []Event `json:"events,omitempty"`
}

// A Reply answers the request with the same ID.
type Reply struct {
	ID       string `json:"id"`
	Frame    int64  `json:"frame"`           // how many frames the game has run
	Error    string `json:"error,omitempty"` // why nothing was done
	Protocol int    `json:"protocol,omitempty"`
	Width    int    `json:"width,omitempty"`
	Height   int    `json:"height,omitempty"`

	FrameMicros []int64 `json:"frame_us,omitempty"` // how long each frame took that has not been told yet
}

// A Kind is a type of [Event].
type Kind string

// The kinds, with the fields of [Event] that each sets.
const (
	Move    Kind = "move"    // X, Y
	Press   Kind = "press"   // X, Y
	Release Kind = "release" // X, Y
	Wheel   Kind = "wheel"   // X, Y, DX, DY
	KeyDown Kind = "keydown" // Key
	KeyUp   Kind = "keyup"   // Key
	Text    Kind = "text"    // Text
)

// An Event is one thing that a player does. Its numbers are written even when
// zero, which spares every bridge a default for each.
type Event struct {
	Kind Kind       `json:"type"`
	X    int        `json:"x"`
	Y    int        `json:"y"`
	DX   int        `json:"dx"`
	DY   int        `json:"dy"`
	Key  device.Key `json:"key,omitempty"`
	Text string     `json:"text,omitempty"`
}
