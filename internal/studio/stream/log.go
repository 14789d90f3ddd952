package stream

import (
	"context"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"midwatch/internal/event"
)

const (
	keptLines = 10_000
	longest   = 2000                  // bytes of a line that are kept
	gather    = 50 * time.Millisecond // between batches
)

// A Log shows lines to any number of pages. A page that connects, or that has
// fallen behind, gets the last 10,000. The zero value is ready for use, from any goroutine.
type Log struct {
	mu    sync.Mutex
	ring  [keptLines]logLine
	added int
}

// A logBatch is one message.
type logBatch struct {
	Missed int       `json:"missed,omitempty"` // lines before these that the page will never get
	Lines  []logLine `json:"lines"`
}

type logLine struct {
	Text string     `json:"text"`
	Kind lineKind   `json:"kind,omitempty"`
	Mark event.Mark `json:"mark,omitempty"`
	Cut  bool       `json:"cut,omitempty"` // Text is only the line's start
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
	l.ring[l.added%keptLines] = logLine{Text: text, Kind: kindOf(line), Mark: line.Mark, Cut: len(line.Shown) > longest}
	l.added++
}

// ServeHTTP serves one page's WebSocket, until the page leaves or the request's context ends.
// The page acknowledges each batch with a message of its own.
func (l *Log) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	conn, err := websocket.Accept(w, r, nil)
	if err != nil {
		return // Accept has answered
	}
	defer func() { _ = conn.CloseNow() }()
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	var owed atomic.Bool // an acknowledgement
	go func() {
		defer cancel()
		for {
			if _, _, err := conn.Read(ctx); err != nil {
				return
			}
			owed.Store(false)
		}
	}()
	tick := time.NewTicker(gather)
	defer tick.Stop()
	for sent := 0; ; {
		select {
		case <-tick.C:
		case <-ctx.Done():
			return
		}
		if owed.Load() {
			continue
		}
		if batch := l.since(sent); len(batch.Lines) > 0 {
			sent += batch.Missed + len(batch.Lines)
			if owed.Store(true); batch.send(ctx, conn) != nil {
				return
			}
		}
	}
}

func (b logBatch) send(ctx context.Context, conn *websocket.Conn) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	return wsjson.Write(ctx, conn, b)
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
