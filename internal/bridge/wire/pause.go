package wire

import "time"

// Pause is how long to leave the folder alone after looking in vain for as long
// as waited. Backing off adds at most a sixteenth to a wait. A millisecond is
// about the shortest sleep that systems honour; eight are half a frame at 60
// frames a second, and cost an idle half next to nothing.
func Pause(waited time.Duration) time.Duration {
	return min(max(waited/16, time.Millisecond), 8*time.Millisecond)
}
