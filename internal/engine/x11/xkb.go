//go:build linux

package x11

import (
	"encoding/binary"
	"errors"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
)

// The little of the XKEYBOARD extension that is needed here, which xgb lacks.
// The layouts are those of X11/extensions/XKBproto.h.
const (
	xkbName = "XKEYBOARD"

	xkbUseExtension   = 0
	xkbSelectEvents   = 1
	xkbPerClientFlags = 21

	xkbCoreKeyboard     = 0x100
	xkbDetectableRepeat = 1 << 0
	xkbNewKeyboardOrMap = 1<<0 | 1<<1 // events
	xkbKeySyms          = 1 << 1      // a part of the map
)

// detectRepeats has the server repeat a held key as presses alone. By default
// it sends a release before each, and no rule on timestamps can tell that from
// a program that types one key twice within a millisecond.
func detectRepeats(conn *xgb.Conn) error {
	ext, err := xproto.QueryExtension(conn, uint16(len(xkbName)), xkbName).Reply()
	if err != nil {
		return err
	}
	if !ext.Present {
		return errors.New("the X server lacks the " + xkbName + " extension")
	}
	send := func(minor byte, hasReply bool, fields ...uint16) *xgb.Cookie {
		request := binary.LittleEndian.AppendUint16([]byte{ext.MajorOpcode, minor}, uint16(1+len(fields)/2))
		for _, field := range fields {
			request = binary.LittleEndian.AppendUint16(request, field)
		}
		cookie := conn.NewCookie(true, hasReply)
		conn.NewRequest(request, cookie)
		return cookie
	}
	if _, err := send(xkbUseExtension, true, 1, 0).Reply(); err != nil { // version 1.0
		return err
	}
	// A client of the extension hears of a new layout only if it asks, and then
	// in the extension's own events.
	xgb.NewEventFuncs[int(ext.FirstEvent)] = func([]byte) xgb.Event { return xproto.MappingNotifyEvent{} }
	err = send(xkbSelectEvents, false,
		xkbCoreKeyboard, xkbNewKeyboardOrMap, 0, xkbNewKeyboardOrMap, xkbKeySyms, xkbKeySyms).Check()
	if err != nil {
		return err
	}
	// After the device and padding, five 32-bit masks: which flags, their values,
	// and three that stay empty.
	_, err = send(xkbPerClientFlags, true,
		xkbCoreKeyboard, 0, xkbDetectableRepeat, 0, xkbDetectableRepeat, 0, 0, 0, 0, 0, 0, 0).Reply()
	return err
}
