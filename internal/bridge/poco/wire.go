package poco

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"

	"github.com/coder/websocket"
)

// longestReply is some twenty times a dump of 7,500 nodes.
const longestReply = 64 << 20

type dialer func(context.Context) (net.Conn, error)

// A framing is how a server tells one message from the next.
type framing int

const (
	undecided framing = iota
	lengthFirst
	webSocket
)

// A wire carries whole messages. A write cannot block: only one short request is in flight.
type wire interface {
	write(message []byte) error
	read(ctx context.Context) ([]byte, error)
	hangUp()
}

func connect(ctx context.Context, dial dialer, f framing) (*link, error) {
	socket, err := dial(ctx)
	if err != nil {
		return nil, err
	}
	if f != webSocket {
		return listen(framedWire{socket, f == undecided}, lengthFirst), nil
	}
	client := &http.Client{
		Transport:     &http.Transport{DialContext: func(context.Context, string, string) (net.Conn, error) { return socket, nil }},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	conn, _, err := websocket.Dial(ctx, "ws://127.0.0.1/", &websocket.DialOptions{HTTPClient: client})
	if err != nil {
		socket.Close()
		return nil, err
	}
	conn.SetReadLimit(longestReply)
	return listen(webWire{conn}, webSocket), nil
}

type framedWire struct {
	socket net.Conn
	trial  bool // the server may turn out to speak HTTP
}

// write makes one write, since two of the servers never join the parts of a request.
func (w framedWire) write(message []byte) error {
	if w.trial {
		message = append(message, "\r\n\r\n"...) // nothing to JSON, and the end of a bad request to HTTP
	}
	_, err := w.socket.Write(append(binary.LittleEndian.AppendUint32(nil, uint32(len(message))), message...))
	return err
}

func (w framedWire) read(context.Context) ([]byte, error) {
	var header [4]byte
	if _, err := io.ReadFull(w.socket, header[:]); err != nil {
		return nil, fmt.Errorf("it was closed with no reply: %w", err)
	}
	length := binary.LittleEndian.Uint32(header[:])
	if string(header[:]) == "HTTP" {
		return nil, errors.New("a web server answers")
	} else if length > longestReply {
		return nil, fmt.Errorf("%w: it claims %d bytes, and the limit is 64 MiB", errGarbled, length)
	}
	message := make([]byte, length)
	_, err := io.ReadFull(w.socket, message)
	return message, err
}

func (w framedWire) hangUp() { w.socket.Close() }

type webWire struct{ conn *websocket.Conn }

func (w webWire) write(message []byte) error {
	return w.conn.Write(context.Background(), websocket.MessageText, message)
}

func (w webWire) read(ctx context.Context) ([]byte, error) {
	_, message, err := w.conn.Read(ctx)
	if errors.Is(err, websocket.ErrMessageTooBig) {
		err = fmt.Errorf("%w: %w", errGarbled, err)
	}
	return message, err
}

func (w webWire) hangUp() { _ = w.conn.CloseNow() } // it may be closed already
