// Package wire is the bridge protocol of docs/bridge.md: its messages, and the
// folder through which both halves pass them.
package wire

import (
	"encoding/json"
	"fmt"

	"midwatch/internal/device"
)

const (
	// Version changes only when a bridge written for the old one would break.
	// New operations and fields do not change it.
	Version = 1

	// EnvFolder names the variable that gives the game its folder.
	EnvFolder = "MIDWATCH_BRIDGE"
	// EnvBeside names the variable that is set when the game is played in its window.
	EnvBeside = "MIDWATCH_BESIDE"
	// PortFlag and a number are the argument that has the game listen on a port.
	PortFlag = "--midwatch-bridge="

	// maxMessage holds a tree of 100,000 widgets at 670 bytes each, and keeps a
	// bridge that has run wild from filling the memory.
	maxMessage = 64 << 20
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
	Widgets Op = "widgets" // Paths; Width, Height, Found. Likewise.
	Tree    Op = "tree"    // nothing; Width, Height, Found. Likewise.
)

// A Request goes from midwatch to the game.
type Request struct {
	// ID is text because it becomes part of a file's name, and some engines
	// would read the number 7 and print it as 7.0.
	ID       string  `json:"id"`
	Op       Op      `json:"op"`
	Protocol int     `json:"protocol,omitempty"`
	Events   []Event `json:"events,omitempty"`

	Paths []device.WidgetPath `json:"paths,omitempty"`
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

	Found [][]Widget `json:"found,omitempty"`
}

// Answers returns an error unless this is the reply to the request with the id.
func (r Reply) Answers(id string) error {
	if r.ID != id {
		return fmt.Errorf("the reply to request %q carries the id %.60q", id, r.ID)
	}
	return nil
}

// Decode reads a message, which came from the named source.
func Decode[M Request | Reply](source string, data []byte) (none M, err error) {
	var message M
	if err := json.Unmarshal(data, &message); err != nil {
		return none, fmt.Errorf("%s holds %.60q: %w", source, data, err)
	}
	return message, nil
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
	Blur    Kind = "blur"    // nothing: the game goes to the background. A bridge may refuse it.
	Focus   Kind = "focus"   // nothing: it comes back. Likewise.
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
