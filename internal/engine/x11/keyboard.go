//go:build linux

package x11

import (
	"maps"
	"slices"
	"unicode"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"

	"midwatch/internal/bridge/wire"
	"midwatch/internal/device"
	"midwatch/internal/device/keysym"
)

// A keyboard turns keycodes into keys and text.
type keyboard struct {
	conn   *xgb.Conn
	names  map[xproto.Keysym]device.Key
	layout map[xproto.Keycode][2]xproto.Keysym // without and with Shift
	held   map[xproto.Keycode]device.Key       // as named when pressed; empty if it has no name
}

func newKeyboard(conn *xgb.Conn) (*keyboard, error) {
	k := &keyboard{conn: conn, names: map[xproto.Keysym]device.Key{}, held: map[xproto.Keycode]device.Key{}}
	for key, sym := range keysym.Keys() {
		k.names[sym] = key
	}
	if err := detectRepeats(conn); err != nil {
		return nil, err
	}
	return k, k.load()
}

func (k *keyboard) load() error {
	setup := xproto.Setup(k.conn)
	reply, err := xproto.GetKeyboardMapping(k.conn, setup.MinKeycode, byte(setup.MaxKeycode-setup.MinKeycode+1)).Reply()
	if err != nil {
		return err
	}
	k.layout = map[xproto.Keycode][2]xproto.Keysym{}
	code := setup.MinKeycode
	for row := range slices.Chunk(reply.Keysyms, int(reply.KeysymsPerKeycode)) {
		var syms [2]xproto.Keysym
		copy(syms[:], row)
		k.layout[code] = syms
		code++
	}
	return nil
}

func (k *keyboard) press(code xproto.Keycode, modifiers uint16) (events []wire.Event) {
	if _, repeat := k.held[code]; repeat {
		return nil
	}
	syms := k.layout[code]
	key := k.names[syms[0]]
	k.held[code] = key
	if key != "" {
		events = append(events, wire.Event{Kind: wire.KeyDown, Key: key})
	}
	if r, ok := typed(syms, modifiers); ok {
		events = append(events, wire.Event{Kind: wire.Text, Text: string(r)})
	}
	return events
}

func (k *keyboard) release(code xproto.Keycode) []wire.Event {
	key := k.held[code]
	delete(k.held, code)
	if key == "" {
		return nil
	}
	return []wire.Event{{Kind: wire.KeyUp, Key: key}}
}

func (k *keyboard) releaseAll() (events []wire.Event) {
	for _, code := range slices.Sorted(maps.Keys(k.held)) {
		events = append(events, k.release(code)...)
	}
	return events
}

// typed returns the character that a key types, as Xlib would have it: on a
// letter's key Shift and Caps Lock undo each other, and on any other key Caps
// Lock makes a capital of what Shift chose.
func typed(syms [2]xproto.Keysym, modifiers uint16) (rune, bool) {
	if modifiers&(xproto.ModMaskControl|xproto.ModMask1) != 0 {
		return 0, false // a shortcut
	}
	shift, caps := modifiers&xproto.ModMaskShift != 0, modifiers&xproto.ModMaskLock != 0
	r, ok := keysym.Rune(syms[0])
	shifted, shiftedOK := keysym.Rune(syms[1])
	if shifted != r && shifted == unicode.ToUpper(r) {
		shift, caps = shift != caps, false
	}
	if shift && syms[1] != 0 {
		r, ok = shifted, shiftedOK
	}
	if caps {
		r = unicode.ToUpper(r)
	}
	return r, ok
}
