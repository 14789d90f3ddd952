//go:build linux || darwin

package process

// An identity tells a process from a later one with the same id.
type identity struct {
	pid  int
	born string
}

// A status is a row of the system's table of processes.
type status struct {
	identity
	parent, session int
	dead, stopped   bool
}

// anyLeft looks twice before it says no, since a process that forks and ends
// during one look leaves a child that the look never listed.
func anyLeft(look func() []identity) bool {
	for range 2 {
		if len(look()) > 0 {
			return true
		}
	}
	return false
}
