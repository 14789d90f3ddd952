package stream

import (
	"encoding/json"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/coder/websocket"

	"midwatch/internal/event"
)

const (
	keptLines = 10_000
	longest   = 2000 // bytes of a line that are kept
	logRest   = 50 * time.Millisecond
)

// A Log shows lines to any number of pages. A page that connects, or that has
// fallen behind, gets the last 10,000. The zero value is ready for use, from any goroutine.
type Log struct {
	mu      sync.Mutex
	ring    [keptLines]logLine
	added   int
	readers map[bell]struct{}
}

// A logBatch is one message.
type logBatch struct {
	Missed int       `json:"missed,omitempty"` // lines before these that the page will never get
	Lines  []logLine `json:"lines"`
}

type logLine struct {
	Text string   `json:"text"`
	Kind lineKind `json:"kind,omitempty"`
	Cut  bool     `json:"cut,omitempty"` // Text is only the line's start
}

// A lineKind is what the suite's rules make of a line.
type lineKind string

func kindOf(line event.Line) lineKind {
	switch {
	case line.Fatal:
		return "fatal"
	case line.Ignored:
		return "ignored"
	case line.RPC != "":
		return "rpc"
	case line.State != "":
		return "state"
	}
	return ""
}

// Add shows a line, with its secrets masked, unless it is an echo. It never waits for a page.
func (l *Log) Add(line event.Line) {
	if line.Echo {
		return
	}
	// The clone lets go of the block that the line was read in.
	text := strings.Clone(strings.ToValidUTF8(line.Shown[:min(len(line.Shown), longest)], ""))
	l.mu.Lock()
	defer l.mu.Unlock()
	l.ring[l.added%keptLines] = logLine{Text: text, Kind: kindOf(line), Cut: len(line.Shown) > longest}
	l.added++
	for news := range l.readers {
		news.ring()
	}
}

// ServeHTTP serves one page's WebSocket, until the page leaves or the request's context ends.
func (l *Log) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	news := l.join()
	defer l.leave(news)
	sent := 0
	feed{kind: websocket.MessageText, news: news, rest: logRest, next: func() []byte {
		batch := l.since(sent)
		if len(batch.Lines) == 0 {
			return nil
		}
		sent += batch.Missed + len(batch.Lines)
		message, _ := json.Marshal(batch) // strings and numbers cannot fail
		return message
	}}.serve(w, r)
}

func (l *Log) join() bell {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.readers == nil {
		l.readers = map[bell]struct{}{}
	}
	news := newBell()
	l.readers[news] = struct{}{}
	return news
}

func (l *Log) leave(news bell) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.readers, news)
}

// since returns what follows the first n lines.
func (l *Log) since(n int) logBatch {
	l.mu.Lock()
	defer l.mu.Unlock()
	batch := logBatch{Missed: max(0, l.added-keptLines-n)}
	for i := n + batch.Missed; i < l.added; i++ {
		batch.Lines = append(batch.Lines, l.ring[i%keptLines])
	}
	return batch
}
