// Package gamelog follows a game's logs as they are written and turns them
// into lines, stamped on arrival.
package gamelog

import "regexp"

// Rules tell how one game logs.
type Rules struct {
	Format Format
	RPC    *regexp.Regexp // finds a received RPC, with its name in the group "name"; may be nil
	State  *regexp.Regexp // likewise for a state that is entered
	Fatal  []*regexp.Regexp
	Ignore []*regexp.Regexp
}
