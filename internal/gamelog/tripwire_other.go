//go:build !linux

package gamelog

import "os"

// A tripwire is always nil here. On Windows a mapping would keep the game from
// truncating its log, and other systems need not discard a private page.
type tripwire []byte

func layTripwire(*os.File) tripwire { return nil }

func (tripwire) tripped() bool { return false }

func (tripwire) remove() {}
