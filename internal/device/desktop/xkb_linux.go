package desktop

import (
	"errors"

	"github.com/jezek/xgb"
)

// xgb has no binding for the X Keyboard Extension, so the three requests that
// are needed are encoded here, after XKBproto.h.
const (
	xkbUseExtension   = 0
	xkbGetState       = 4
	xkbLatchLockState = 5
)

// locks is the lasting state of the keyboard.
type locks struct {
	modifiers byte // such as Caps Lock
	layout    byte
}

func (c *conn) xkbRequest(request byte, hasReply bool, body ...byte) *xgb.Cookie {
	cookie := c.x.NewCookie(hasReply, hasReply)
	c.x.NewRequest(append([]byte{c.x.Extensions["XKEYBOARD"], request, byte(1 + len(body)/4), 0}, body...), cookie)
	return cookie
}

func (c *conn) useXKB() error {
	reply, err := c.xkbRequest(xkbUseExtension, true, 1, 0, 0, 0).Reply() // version 1.0
	if err == nil && reply[1] == 0 {
		return errors.New("it lacks version 1 of the XKEYBOARD extension")
	}
	return err
}

func (c *conn) locks() (locks, error) {
	state, err := c.xkbRequest(xkbGetState, true, 0x00, 0x01, 0, 0).Reply() // of the core keyboard
	if err != nil {
		return locks{}, err
	}
	return locks{modifiers: state[11], layout: state[13]}, nil
}

func (c *conn) setLocks(l locks) {
	c.xkbRequest(xkbLatchLockState, false,
		0x00, 0x01, // the core keyboard
		0xff, l.modifiers, // which locks to set, and to what
		1, l.layout,
		0, 0, 0, 0, 0, 0) // no latches
}
