//go:build !linux && !darwin

package process

// A sweep finds nothing here. On Windows there is nothing to find: each job
// object has ended its processes along with their owner.
type sweep struct{}

func newSweep(Mark) sweep { return sweep{} }

func (sweep) ask() bool   { return false }
func (sweep) alive() bool { return false }
func (sweep) kill()       {}
