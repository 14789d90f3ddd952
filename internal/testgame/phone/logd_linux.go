package phone

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"
)

// A logd is the phone's log.
type logd struct {
	mu      sync.Mutex
	entries []logEntry
	grown   chan struct{} // closed at each change
	endings int
}

type logEntry struct {
	at   time.Time
	line string
}

// Log writes a line to the phone's log.
func (l *logd) Log(pid int, level byte, tag, text string) {
	l.change(func() {
		at := time.Now()
		l.entries = append(l.entries, logEntry{at, fmt.Sprintf("%19d.%06d %5d %5[3]d %c %-8s: %s\n", at.Unix(), at.Nanosecond()/1000, pid, level, tag, text)})
	})
}

// EndLogcat ends each reader of the log, as happens to one that falls behind.
func (l *logd) EndLogcat() { l.change(func() { l.endings++ }) }

func (l *logd) change(f func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	f()
	close(l.grown)
	l.grown = make(chan struct{})
}

// logcat follows the log from the time or the count that ends its arguments.
func (l *logd) logcat(c Call) int {
	l.mu.Lock()
	next, endings := max(len(l.entries)-1, 0), l.endings
	if from := c.Args[len(c.Args)-1]; strings.Contains(from, ".") {
		since, _ := time.ParseDuration(from + "s")
		next, _ = slices.BinarySearchFunc(l.entries, time.Unix(0, 0).Add(since), func(e logEntry, at time.Time) int { return e.at.Compare(at) })
	}
	l.mu.Unlock()
	for c.say("--------- beginning of main\n"); ; {
		l.mu.Lock()
		entries, grown, ended := l.entries[next:], l.grown, l.endings != endings
		l.mu.Unlock()
		if ended {
			return 1 + c.say("logcat: Unexpected EOF!\n")
		}
		for _, e := range entries {
			c.say(e.line)
		}
		next += len(entries)
		select {
		case <-grown:
		case <-c.Done():
			return 0
		}
	}
}
