// Package desktop runs a game in a window on this host, and drives it as a user
// would: by the screen, the pointer and the keyboard. It works on Linux, with X11,
// and on Windows. Each supplies a conn, the desktop as the shared files use it.
package desktop

import (
	"image"
	"time"

	"midwatch/internal/device/process"
)

// Press is the shortest time for which a button or a key is held. A game that
// polls its input ten times a second misses most shorter presses.
const Press = 120 * time.Millisecond

// A Config says what to run and where to show it.
type Config struct {
	process.Spec
	// Headless, unless zero, asks for a private display of this size. Windows
	// has none, and uses the desktop.
	Headless image.Point
	// Screen is the size of the private display that is started when the host
	// has none and Headless is zero. Zero means 1920x1080.
	Screen image.Point
	// Scratch is the folder for a private display's files; see [Sweep]. Empty
	// means the system's temporary folder.
	Scratch string
	// ServerEnv is added to a private display's environment.
	ServerEnv []string
}
