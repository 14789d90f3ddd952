package doctor

import (
	"fmt"
	"maps"
	"sync"

	"midwatch/internal/event"
)

// A hearing is what the logs have held so far.
type hearing struct {
	lines      map[string]int    // by source
	unreadable map[string]string // why, by the log's name
	gap        string            // the first
	rpc, state int               // lines that the suite's patterns caught
	last       string
}

func (h hearing) lastWords() string {
	if h.last == "" {
		return ""
	}
	return fmt.Sprintf("; its last line was %.200q", h.last)
}

// A listener keeps a hearing for a feed.
type listener struct {
	fatal func(event.Line)

	mu sync.Mutex
	hearing
}

func newListener(fatal func(event.Line)) *listener {
	return &listener{fatal: fatal, hearing: hearing{lines: map[string]int{}, unreadable: map[string]string{}}}
}

func (l *listener) Line(line event.Line) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if line.Mark == 0 {
		return // from before the launch
	}
	l.lines[line.Source]++
	if l.last = line.Shown; line.Fatal {
		l.fatal(line)
	}
	if line.RPC != "" && !line.Echo && !line.Ignored {
		l.rpc++
	}
	if line.State != "" && !line.Echo && !line.Ignored {
		l.state++
	}
}

func (l *listener) Gap(_, why string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.gap == "" {
		l.gap = why
	}
}

func (l *listener) Unreadable(source, why string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.unreadable[source] = why
}

func (l *listener) now() hearing {
	l.mu.Lock()
	defer l.mu.Unlock()
	h := l.hearing
	h.lines, h.unreadable = maps.Clone(h.lines), maps.Clone(h.unreadable)
	return h
}
