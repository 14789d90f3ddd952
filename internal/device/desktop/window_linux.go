package desktop

import (
	"context"
	"image"
	"slices"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/res"
	"github.com/jezek/xgb/xproto"
)

// frameDepth is how far down in its frame a window manager puts a window.
const frameDepth = 3

type windowID = xproto.Window

func (d *Device) survey(ctx context.Context) (view, error) { return await(ctx, d.conn, d.conn.survey) }

// survey lists the visible windows of all applications. One that is destroyed
// meanwhile is left out.
func (c *conn) survey() (view, error) {
	tree, err := xproto.QueryTree(c.x, c.root).Reply()
	if err != nil {
		return view{}, err
	}
	// A desktop has hundreds of hidden windows, so all are asked about at once.
	asked := make([]xproto.GetWindowAttributesCookie, len(tree.Children))
	for i, top := range tree.Children {
		asked[i] = xproto.GetWindowAttributes(c.x, top)
	}
	var v view
	for i, top := range tree.Children {
		a, err := asked[i].Reply()
		if err != nil || a.MapState != xproto.MapStateViewable || a.Class != xproto.WindowClassInputOutput {
			continue
		}
		id := c.unframe(top)
		if area, err := c.area(id); err == nil {
			v.windows = append(v.windows, window{id: id, area: area, pids: c.makers(id)})
		}
	}
	// Last, so that a connection that broke above is an error, not an empty view.
	v.screen, err = c.area(c.root)
	return v, err
}

// unframe returns the application's window in a window manager's frame, which
// the manager marks with WM_STATE, or top itself if there is none.
func (c *conn) unframe(top xproto.Window) xproto.Window {
	level := []xproto.Window{top}
	for range frameDepth + 1 {
		asked := make([]xproto.GetPropertyCookie, len(level))
		for i, id := range level {
			asked[i] = xproto.GetProperty(c.x, false, id, c.atoms.state, xproto.AtomAny, 0, 0)
		}
		for i, id := range level {
			if state, err := asked[i].Reply(); err == nil && state.Type != xproto.AtomNone {
				return id
			}
		}
		var below []xproto.Window
		for _, id := range level {
			if tree, err := xproto.QueryTree(c.x, id).Reply(); err == nil {
				below = append(below, tree.Children...)
			}
		}
		level = below
	}
	return top
}

func (c *conn) area(id xproto.Window) (image.Rectangle, error) {
	placed := xproto.TranslateCoordinates(c.x, id, c.root, 0, 0)
	size, err := xproto.GetGeometry(c.x, xproto.Drawable(id)).Reply()
	if err != nil {
		return image.Rectangle{}, err
	}
	origin, err := placed.Reply()
	if err != nil {
		return image.Rectangle{}, err
	}
	return image.Rect(0, 0, int(size.Width), int(size.Height)).Add(image.Pt(int(origin.DstX), int(origin.DstY))), nil
}

// makers returns the process ids that go with a window. The server knows that
// of a local client; _NET_WM_PID serves where the server is on another host or
// outside our container.
func (c *conn) makers(id xproto.Window) (pids []int) {
	for _, pid := range c.property(id, c.atoms.pid) {
		pids = append(pids, int(pid))
	}
	if !c.has("X-Resource") {
		return pids
	}
	spec := []res.ClientIdSpec{{Client: uint32(id), Mask: res.ClientIdMaskLocalClientPID}}
	if reply, err := res.QueryClientIds(c.x, 1, spec).Reply(); err == nil && len(reply.Ids) == 1 && len(reply.Ids[0].Value) == 1 {
		pids = append(pids, int(reply.Ids[0].Value[0]))
	}
	return pids
}

// property returns a window's short list of 32-bit values, if it has it.
func (c *conn) property(id xproto.Window, name xproto.Atom) (values []uint32) {
	reply, err := xproto.GetProperty(c.x, false, id, name, xproto.AtomAny, 0, 32).Reply()
	if err != nil || reply.Format != 32 {
		return nil
	}
	for value := range slices.Chunk(reply.Value, 4) {
		values = append(values, xgb.Get32(value))
	}
	return values
}

// message sends a client message about a window.
func (c *conn) message(to xproto.Window, mask uint32, about xproto.Window, kind xproto.Atom, data [5]uint32) {
	event := xproto.ClientMessageEvent{Format: 32, Window: about, Type: kind, Data: xproto.ClientMessageDataUnionData32New(data[:])}
	xproto.SendEvent(c.x, false, to, mask, string(event.Bytes()))
}
