package gdi

import (
	"image"
	"unicode"
	"unicode/utf16"
	"unsafe"

	"midwatch/internal/bridge/wire"
	"midwatch/internal/device/win32"
)

// The messages that carry input.
const (
	wmKeyDown    = 0x100
	wmKeyUp      = 0x101
	wmChar       = 0x102
	wmSysKeyDown = 0x104
	wmSysKeyUp   = 0x105
	wmMouseMove  = 0x200
	wmButtonDown = 0x201
	wmButtonUp   = 0x202
	wmWheel      = 0x20a
	wmSideWheel  = 0x20e
)

// A message is a MSG.
type message struct {
	_    win32.Window
	kind uint32
	w, l uintptr
	_    uint32
	at   win32.Point // of the pointer, on the screen
	_    uint32
}

// Poll returns what the player has done since the last call, in the terms that
// a bridge would use. It also answers probes, so that a game whose loop has
// stopped answers none.
func (w *Window) Poll() (events []wire.Event, _ error) {
	const remove = 1
	m := new(message)
	for win32.User.Call("PeekMessageW", uintptr(unsafe.Pointer(m)), 0, 0, 0, remove) != 0 {
		win32.User.Call("TranslateMessage", uintptr(unsafe.Pointer(m)))
		events = append(events, w.translate(m)...)
		if m.kind != wmSysKeyDown && m.kind != wmSysKeyUp { // Alt and F10 would open the window's menu
			win32.User.Call("DispatchMessageW", uintptr(unsafe.Pointer(m)))
		}
	}
	if len(events) == 0 && win32.User.Call("IsWindow", uintptr(w.id)) == 0 {
		return nil, ErrClosed
	}
	return append(events, w.focusChange()...), nil
}

// focusChange asks who is in front, since the messages that tell of it bypass
// the queue. A minimised window may stay in front when there is no other.
func (w *Window) focusChange() []wire.Event {
	was := w.away
	w.away = w.id.Minimised() || win32.Window(win32.User.Call("GetForegroundWindow")) != w.id
	switch {
	case w.away == was:
		return nil
	case w.away:
		return []wire.Event{{Kind: wire.Blur}}
	}
	return []wire.Event{{Kind: wire.Focus}}
}

func (w *Window) translate(m *message) []wire.Event {
	const notch, repeated = 120, 1 << 30
	at, notches := image.Pt(int(int16(m.l)), int(int16(m.l>>16))), int(int16(m.w>>16))/notch
	key := w.names[win32.VirtualKey(m.w)]
	switch m.kind {
	case wmMouseMove:
		return []wire.Event{{Kind: wire.Move, X: at.X, Y: at.Y}}
	case wmButtonDown:
		return []wire.Event{{Kind: wire.Press, X: at.X, Y: at.Y}}
	case wmButtonUp:
		return []wire.Event{{Kind: wire.Release, X: at.X, Y: at.Y}}
	case wmWheel:
		at = m.at.Pt().Sub(w.id.Client().Min)
		return []wire.Event{{Kind: wire.Wheel, X: at.X, Y: at.Y, DY: -notches}}
	case wmSideWheel:
		at = m.at.Pt().Sub(w.id.Client().Min)
		return []wire.Event{{Kind: wire.Wheel, X: at.X, Y: at.Y, DX: notches}}
	case wmKeyDown, wmSysKeyDown:
		if key != "" && m.l&repeated == 0 {
			return []wire.Event{{Kind: wire.KeyDown, Key: key}}
		}
	case wmKeyUp, wmSysKeyUp:
		if key != "" {
			return []wire.Event{{Kind: wire.KeyUp, Key: key}}
		}
	case wmChar:
		return w.typed(rune(m.w))
	}
	return nil
}

// typed takes one UTF-16 unit.
func (w *Window) typed(r rune) []wire.Event {
	if w.high != 0 {
		r, w.high = utf16.DecodeRune(w.high, r), 0
	} else if utf16.IsSurrogate(r) {
		w.high = r
		return nil
	}
	if unicode.IsControl(r) {
		return nil
	}
	return []wire.Event{{Kind: wire.Text, Text: string(r)}}
}
