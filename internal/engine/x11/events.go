//go:build linux

package x11

import (
	"cmp"
	"errors"
	"fmt"
	"sync"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"

	"midwatch/internal/bridge/wire"
)

// An inbox holds what has come since the game's last frame.
type inbox struct {
	sync.Mutex
	events []wire.Event
	pings  []xproto.ClientMessageEvent
	end    error
}

// Poll returns what the player has done since the last call, in the terms that
// a bridge would use. It also answers pings, so that a game whose loop has
// stopped answers none.
func (w *Window) Poll() ([]wire.Event, error) {
	w.inbox.Lock()
	events, pings, end := w.inbox.events, w.inbox.pings, w.inbox.end
	w.inbox.events, w.inbox.pings = nil, nil
	w.inbox.Unlock()
	for _, ping := range pings {
		ping.Window = w.root
		xproto.SendEvent(w.conn, false, w.root,
			xproto.EventMaskSubstructureNotify|xproto.EventMaskSubstructureRedirect, string(ping.Bytes()))
	}
	if len(events) > 0 {
		return events, nil // the game sees its last inputs before the end
	}
	return nil, end
}

// listen fills the inbox until the connection ends. Keys are looked up as they
// come: by a slow game's next frame, a keycode may mean something else.
func (w *Window) listen(keys *keyboard) {
	for {
		event, failure := w.conn.WaitForEvent()
		if failure != nil {
			continue // only the answer to a ping is sent unchecked
		}
		events, end := w.translate(event, keys)
		w.inbox.Lock()
		w.inbox.events = append(w.inbox.events, events...)
		w.inbox.end = cmp.Or(w.inbox.end, end)
		w.inbox.Unlock()
		if event == nil {
			return
		}
	}
}

func (w *Window) translate(event xgb.Event, keys *keyboard) ([]wire.Event, error) {
	switch e := event.(type) {
	case nil:
		return nil, errors.New("the X server has gone")
	case xproto.MotionNotifyEvent:
		return []wire.Event{{Kind: wire.Move, X: int(e.EventX), Y: int(e.EventY)}}, nil
	case xproto.ButtonPressEvent:
		return buttonPress(e), nil
	case xproto.ButtonReleaseEvent:
		if e.Detail == xproto.ButtonIndex1 {
			return []wire.Event{{Kind: wire.Release, X: int(e.EventX), Y: int(e.EventY)}}, nil
		}
	case xproto.KeyPressEvent:
		return keys.press(e.Detail, e.State), nil
	case xproto.KeyReleaseEvent:
		return keys.release(e.Detail), nil
	case xproto.FocusOutEvent:
		// The releases of held keys will go to another window.
		return append(keys.releaseAll(), focusChange(wire.Blur, xproto.FocusInEvent(e))...), nil
	case xproto.FocusInEvent:
		return focusChange(wire.Focus, e), nil
	case xproto.MappingNotifyEvent:
		if err := keys.load(); err != nil {
			return nil, fmt.Errorf("reading the keyboard's layout: %w", err)
		}
	case xproto.DestroyNotifyEvent:
		return nil, ErrClosed
	case xproto.ClientMessageEvent:
		return nil, w.message(e)
	}
	return nil, nil
}

// focusChange leaves out what the server tells of grabs and of the pointer.
func focusChange(kind wire.Kind, e xproto.FocusInEvent) []wire.Event {
	if e.Mode == xproto.NotifyModeGrab || e.Mode == xproto.NotifyModeUngrab || e.Detail == xproto.NotifyDetailPointer {
		return nil
	}
	return []wire.Event{{Kind: kind}}
}

func (w *Window) message(e xproto.ClientMessageEvent) error {
	if e.Type != w.protocols {
		return nil
	}
	switch xproto.Atom(e.Data.Data32[0]) {
	case w.deleteWindow:
		return ErrClosed
	case w.ping:
		w.inbox.Lock()
		defer w.inbox.Unlock()
		w.inbox.pings = append(w.inbox.pings, e)
	}
	return nil
}

// buttonPress knows the left button, and buttons 4 to 7, which are the wheel.
func buttonPress(e xproto.ButtonPressEvent) []wire.Event {
	event := wire.Event{Kind: wire.Wheel, X: int(e.EventX), Y: int(e.EventY)}
	switch e.Detail {
	case 1:
		event.Kind = wire.Press
	case 4:
		event.DY = -1
	case 5:
		event.DY = 1
	case 6:
		event.DX = -1
	case 7:
		event.DX = 1
	default:
		return nil
	}
	return []wire.Event{event}
}
