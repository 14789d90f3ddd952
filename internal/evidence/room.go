package evidence

import (
	"errors"
	"sync"
)

// A Worth ranks evidence for the disk budget.
type Worth int

// What is routine gives way to what shows trouble.
const (
	Routine Worth = iota
	Trouble
)

// A share is how full the room may get, in eighths, before a kind of evidence
// stops. Nothing is evicted, so a file that the record names stays there.
type share int64

const (
	routineShare share = 4 // snapshots and logs
	firstShare   share = 5 // the first snapshot of each name
	filmShare    share = 7
	troubleShare share = 8 // pictures of trouble, and the log just before it
)

// recordFloor is the free space left to the record, which takes a few
// megabytes a night. A disk too small to spare it keeps an eighth of itself.
const recordFloor = 64 << 20

var (
	errBudget = errors.New("the run's budget for evidence was running out, and failures come first; take fewer snapshots, or log less")
	errDisk   = errors.New("the disk is nearly full; delete old runs, or choose another disk with --data")
)

// A disk is the size of a file system and what this user may still write to it, in bytes.
type disk struct{ size, free int64 }

// A room is the space that evidence may fill: the budget, or what the disk can
// spare if that is less.
type room struct {
	budget int64
	space  func() (disk, error)

	mu   sync.Mutex
	used int64
}

// take books bytes that are about to be written, or says why it cannot.
func (r *room) take(size int64, s share) error {
	d, err := r.space() // asked each time, since the game and others fill the disk too
	r.mu.Lock()
	defer r.mu.Unlock()
	capacity, full := r.budget, errBudget
	if spare := r.used + d.free - min(recordFloor, d.size/8); err == nil && d.size > 0 && spare < capacity {
		capacity, full = spare, errDisk
	}
	if r.used+size > capacity/8*int64(s) {
		return full
	}
	r.used += size
	return nil
}

// free gives back bytes that were booked and not written.
func (r *room) free(size int64) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.used -= size
}
