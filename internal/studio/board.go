package studio

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"
	"sync"
	"time"

	"github.com/coder/websocket"
)

// patience is how long a page may take to receive the state.
const patience = 10 * time.Second

// A board holds the latest state for the pages. A slow page skips states.
type board struct {
	mu      sync.Mutex
	text    []byte
	changed chan struct{}
}

func (b *board) post(state State) {
	text, err := json.Marshal(state)
	b.mu.Lock()
	defer b.mu.Unlock()
	if err != nil || bytes.Equal(text, b.text) {
		return
	}
	if b.changed != nil {
		close(b.changed)
	}
	b.text, b.changed = text, make(chan struct{})
}

func (b *board) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	conn, err := websocket.Accept(w, r, nil)
	if err != nil {
		return
	}
	defer func() { _ = conn.CloseNow() }()
	ctx := conn.CloseRead(r.Context())
	for {
		b.mu.Lock()
		text, changed := b.text, b.changed
		b.mu.Unlock()
		sending, cancel := context.WithTimeout(ctx, patience)
		err := conn.Write(sending, websocket.MessageText, text)
		cancel()
		if err != nil {
			return
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return
		}
	}
}
