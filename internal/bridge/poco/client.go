// Package poco is a client of the Poco SDK as Unity, Unreal and Cocos games carry
// it. The SDK can only dump the whole tree, so all selection happens here.
package poco

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"net"
	"time"

	"midwatch/internal/device"
)

// An engine is a family of servers that behave alike.
type engine int

const (
	unasked engine = iota
	unity
	unreal
	cocosScript // Lua, JavaScript and Creator
	cocosNative
)

// A Client is a [device.Locator] and a [device.Prober] for one goroutine. It
// connects when it is first asked, and again whenever it must.
type Client struct {
	dial     dialer
	link     *link // nil unless there is one that may still work
	framing  framing
	engine   engine
	dumpTime time.Duration // of the latest dump
}

// New returns a client of the server that dial reaches.
func New(dial func(context.Context) (net.Conn, error)) *Client { return &Client{dial: dial} }

// Close drops the connection. A later call makes a new one.
func (c *Client) Close() error {
	c.link.close()
	c.link = nil
	return nil
}

// Widgets implements [device.Locator], with one dump.
func (c *Client) Widgets(ctx context.Context, paths ...device.WidgetPath) (device.Layout, error) {
	return c.look(ctx, len(paths), func(i int, way []string) bool { return paths[i].Names(way) })
}

// Tree implements [device.Locator].
func (c *Client) Tree(ctx context.Context) (device.Layout, error) {
	return c.look(ctx, 1, func(int, []string) bool { return true })
}

// Ping implements [device.Prober]. Unreal's and the C++ server answer from a
// thread of their own, which proves nothing of the game's loop.
func (c *Client) Ping(ctx context.Context) (err error) {
	if !c.threaded() {
		err = c.identify(ctx, false)
	}
	if err == nil && c.threaded() {
		return errors.ErrUnsupported
	}
	return err
}

func (c *Client) threaded() bool { return c.engine == unreal || c.engine == cocosNative }

// identify tells the engine by the version, which each gives in its own way.
func (c *Client) identify(ctx context.Context, persist bool) error {
	r, err := call[json.RawMessage](ctx, c, request{method: getVersion, persist: persist})
	switch version := string(r.Result); {
	case err != nil:
		return err
	case version == "" || version == "null":
		c.engine = cocosNative
	case version == `"1.0"`:
		c.engine = unreal
	case version[0] == '"':
		c.engine = cocosScript
	default:
		c.engine = unity
	}
	return nil
}

func (c *Client) look(ctx context.Context, lists int, wanted selector) (layout device.Layout, err error) {
	if c.engine == unasked {
		if err := c.identify(ctx, true); err != nil {
			return layout, err
		}
	}
	// Only Unity's surface can differ in shape from its window. It turns with the phone.
	if c.engine == unity {
		r, err := call[[2]float64](ctx, c, request{method: getSize, persist: true})
		if err != nil {
			return layout, err
		}
		layout.Size = image.Pt(int(r.Result[0]), int(r.Result[1]))
	}
	start := time.Now()
	r, err := call[node](ctx, c, request{method: dump, persist: true, usual: c.dumpTime})
	switch {
	case err != nil:
		return layout, err
	case r.Error != nil:
		return layout, fmt.Errorf("the game's Poco SDK could not list its widgets, and said %.300q", r.Error.Message)
	case r.Result.Payload == nil:
		return layout, errors.New("the game's Poco SDK answered with no widgets; the game may be between scenes")
	}
	c.dumpTime = time.Since(start)
	layout.Found = find(&r.Result, c.engine, lists, wanted)
	return layout, nil
}
