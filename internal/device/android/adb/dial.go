package adb

import (
	"context"
	"fmt"
	"net"
	"strconv"
)

// Dial connects to a port on the phone's loopback. Unlike a forward, it leaves
// nothing behind in the server, and fails if nothing listens there.
func (p Phone) Dial(ctx context.Context, port int) (net.Conn, error) {
	var refusal error
	socket, err := p.Server.converse(ctx, []string{"host:transport:" + p.Serial}, func(c conn) error {
		refusal = c.ask("tcp:" + strconv.Itoa(port))
		return ctx.Err()
	})
	if err == nil && refusal != nil {
		socket.Close()
		return nil, fmt.Errorf("nothing listens on the phone's port %d: %s", port, refusal.Error()) // the link is sound
	}
	return socket, err
}
