package poco

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
)

// A method is one of the SDK's calls.
type method string

const (
	getVersion method = "GetSDKVersion"
	getSize    method = "GetScreenSize"
	dump       method = "Dump"
)

// idPrefix makes each id a string, as Unreal needs, and marks echoes in the log.
const idPrefix = "midwatch-"

// A reply may hold neither a result nor an error.
type reply[T any] struct {
	ID     string `json:"id"`
	Result T      `json:"result"`
	Error  *struct {
		Message string `json:"message"`
	} `json:"error"`
}

var errGarbled = errors.New("the reply is not in Poco's protocol")

// A link is one connection. It outlives a call that gives up, because a server
// that writes to a closed socket complains in the game's log.
type link struct {
	wire
	framing  framing
	messages chan []byte // closed once failure is set
	failure  error
	end      context.CancelFunc
	sent     int
	owed     bool // the last request has had no reply
}

func listen(w wire, f framing) *link {
	alive, end := context.WithCancel(context.Background())
	l := &link{wire: w, framing: f, messages: make(chan []byte), end: end}
	go func() {
		defer close(l.messages)
		for {
			message, err := w.read(alive)
			if l.failure = err; err != nil {
				return
			}
			select {
			case l.messages <- message:
			case <-alive.Done():
			}
		}
	}()
	return l
}

func (l *link) close() {
	if l != nil {
		l.end()
		l.hangUp()
	}
}

func (l *link) next(ctx context.Context) ([]byte, error) {
	select {
	case message, open := <-l.messages:
		if !open {
			return nil, l.failure
		}
		return message, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// ask sends a request once no other is in flight, and returns the reply that has its id.
func ask[T any](ctx context.Context, l *link, m method) (reply[T], error) {
	if l.owed {
		if _, err := l.next(ctx); err != nil {
			return reply[T]{}, err
		}
	}
	l.sent, l.owed = l.sent+1, true
	id, params := fmt.Sprint(idPrefix, l.sent), ""
	if m == dump {
		params = "false" // hidden nodes too
	}
	if err := l.write(fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%q,"method":%q,"params":[%s]}`, id, m, params)); err != nil {
		return reply[T]{}, err
	}
	for {
		message, err := l.next(ctx)
		if err != nil {
			return reply[T]{}, err
		}
		if r, err := decode[T](message); err != nil || r.ID == id || len(message) == 0 {
			l.owed = false
			return r, err
		}
	}
}

// decode leaves out values of the wrong type. An empty message is the C++
// server's dump when there is no scene.
func decode[T any](message []byte) (r reply[T], _ error) {
	if bad, is := errors.AsType[*json.SyntaxError](json.Unmarshal(message, &r)); is && len(message) > 0 {
		return r, fmt.Errorf("%w: %w", errGarbled, bad)
	}
	return r, nil
}
