package evidence

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"midwatch/internal/event"
)

const (
	logChunk = 64 << 10  // written at a time
	logTail  = 256 << 10 // the latest lines that wait in memory while there is no room, at least

	// A trace has the lastLines of the log, each cut at lastLength bytes.
	lastLines  = 24
	lastLength = 400

	// logParts is the part of the budget that one cycle's log may take before
	// only its tails are kept, so that one flood leaves room for the other cycles.
	logParts = 64
)

var errFlood = errors.New("the game wrote more in one cycle than a cycle's log may hold; have it log less")

// A transcript is the log of the current cycle: the game's lines with their
// arrival times, and between them what midwatch did. When it may not grow, its
// latest lines wait in memory, since those before a fault matter most.
type transcript struct {
	room   *room
	losses *losses

	mu      sync.Mutex
	path    string // empty outside a cycle
	file    *os.File
	size    int64
	synced  bool
	worth   Worth             // Trouble once the cycle has had some
	waiting []byte            // whole lines
	refused error             // why they wait
	last    [lastLines][]byte // a ring
	lines   int               // in this cycle
	skipped int               // lines lost just before them
}

// BeginCycle starts the cycle's log, or goes on with it.
func (l *Locker) BeginCycle(cycle int) {
	t := &l.log
	t.close()
	t.mu.Lock()
	defer t.mu.Unlock()
	t.path, t.lines = l.file(inCycle(cycle, "game.log")), 0
	t.refused = t.open()
}

// Line adds one of the game's lines to the cycle's log.
func (l *Locker) Line(line event.Line) { l.log.add(line.At, "   ", line.Shown) }

// Remark adds what midwatch did to the cycle's log.
func (l *Locker) Remark(at time.Time, text string) { l.log.add(at, " > ", text) }

// LastLines returns the end of the cycle's log.
func (l *Locker) LastLines() (lines []string) {
	t := &l.log
	t.mu.Lock()
	defer t.mu.Unlock()
	for i := max(0, t.lines-lastLines); i < t.lines; i++ {
		lines = append(lines, strings.ToValidUTF8(string(t.last[i%lastLines]), ""))
	}
	return lines
}

// Flush puts the cycle's log so far on the disk.
func (l *Locker) Flush() { l.log.flush(Routine) }

func (t *transcript) add(at time.Time, separator, text string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.path == "" {
		return
	}
	start := len(t.waiting)
	t.waiting = at.AppendFormat(t.waiting, "15:04:05.000")
	t.waiting = append(append(append(t.waiting, separator...), text...), '\n')
	last := &t.last[t.lines%lastLines]
	*last, t.lines = append((*last)[:0], t.waiting[start:min(start+lastLength, len(t.waiting)-1)]...), t.lines+1
	if len(t.waiting) < logChunk || t.refused != nil && len(t.waiting) < 2*logTail {
		return
	}
	if t.refused = errFlood; t.size < t.room.budget/logParts {
		t.refused = t.write(routineShare)
	}
	t.trim(logTail)
}

// flush writes what waits, and returns once the disk has it.
func (t *transcript) flush(worth Worth) {
	t.mu.Lock()
	t.worth = max(t.worth, worth)
	t.writeTail()
	file, synced := t.file, t.synced
	t.synced = true
	t.mu.Unlock()
	if file != nil && !synced {
		_ = file.Sync() // unlocked, so that no line is timed late; some file systems cannot
	}
}

// writeTail writes what waits even past the cycle's part of the budget.
func (t *transcript) writeTail() {
	if len(t.waiting) == 0 {
		return
	}
	t.refused = t.write(routineShare)
	if t.refused != nil && t.worth == Trouble {
		t.refused = t.write(troubleShare)
	}
}

// write appends all that waits, or nothing.
func (t *transcript) write(s share) error {
	if err := t.open(); err != nil {
		return err
	}
	data := t.waiting
	if t.skipped > 0 {
		data = append(fmt.Appendf(nil, "%12s > %d lines are left out here, for lack of room\n", "", t.skipped), data...)
	}
	size := int64(len(data))
	if err := t.room.take(size, s); err != nil {
		return err
	}
	if _, err := t.file.WriteAt(data, t.size); err != nil {
		t.room.free(size)
		_ = t.file.Truncate(t.size) // if half a line stays, the next write covers it
		return err
	}
	t.size, t.waiting, t.skipped, t.synced = t.size+size, t.waiting[:0], 0, false
	return nil
}

// trim gives up the oldest of the waiting lines, leaving those that reach into
// the last keep bytes.
func (t *transcript) trim(keep int) {
	if len(t.waiting) <= keep {
		return
	}
	cut := bytes.LastIndexByte(t.waiting[:len(t.waiting)-keep], '\n') + 1
	lines := bytes.Count(t.waiting[:cut], []byte{'\n'})
	t.waiting, t.skipped = append(t.waiting[:0], t.waiting[cut:]...), t.skipped+lines
	t.losses.add(logLines, lines, t.refused)
}

func (t *transcript) open() error {
	if t.file != nil {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(t.path), 0o750); err != nil {
		return err
	}
	file, err := os.OpenFile(t.path, os.O_WRONLY|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	info, err := file.Stat()
	if err != nil {
		return errors.Join(err, file.Close())
	}
	t.file, t.size = file, info.Size()
	return nil
}

func (t *transcript) close() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.writeTail()
	t.trim(0)
	if t.skipped > 0 {
		_ = t.write(firstShare) // only the note that lines are missing
	}
	if t.file != nil {
		t.losses.add(logLines, 1, t.file.Close())
	}
	t.path, t.file, t.size, t.worth, t.skipped = "", nil, 0, Routine, 0
}
