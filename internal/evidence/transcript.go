package evidence

import (
	"bufio"
	"errors"
	"os"
	"sync"
	"time"

	"midwatch/internal/event"
)

// A transcript is the log of the current cycle: the game's lines with their
// arrival times, and between them what midwatch did.
type transcript struct {
	mu   sync.Mutex
	file *os.File
	out  *bufio.Writer
}

// BeginCycle starts the cycle's log.
func (l *Locker) BeginCycle(cycle int) {
	l.note(l.log.close())
	f, err := l.create(inCycle(cycle, "game.log"))
	if err != nil {
		l.note(err)
		return
	}
	l.log.mu.Lock()
	defer l.log.mu.Unlock()
	l.log.file, l.log.out = f, bufio.NewWriter(f)
}

// Line adds one of the game's lines to the cycle's log.
func (l *Locker) Line(line event.Line) { l.log.write(line.At, "   ", line.Shown) }

// Remark adds what midwatch did to the cycle's log.
func (l *Locker) Remark(at time.Time, text string) { l.log.write(at, " > ", text) }

// Flush puts the cycle's log so far on the disk.
func (l *Locker) Flush() {
	l.log.mu.Lock()
	defer l.log.mu.Unlock()
	if l.log.out != nil {
		_ = l.log.out.Flush() // the writer keeps its error for close
	}
}

func (t *transcript) write(at time.Time, separator, text string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.out == nil {
		return
	}
	line := at.AppendFormat(t.out.AvailableBuffer(), "15:04:05.000")
	line = append(append(append(line, separator...), text...), '\n')
	_, _ = t.out.Write(line) // the writer keeps its error for close
}

func (t *transcript) close() error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.out == nil {
		return nil
	}
	err := errors.Join(t.out.Flush(), t.file.Close())
	t.file, t.out = nil, nil
	return err
}
