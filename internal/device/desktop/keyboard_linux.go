package desktop

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jezek/xgb/xproto"

	"midwatch/internal/device"
	"midwatch/internal/device/keysym"
)

// readTime is what a game that answers no ping gets to read its keys: a frame
// of one that is barely running.
const readTime = time.Second

// withPlainKeyboard runs use with Caps Lock off and the first layout chosen, so
// that each key means what the keymap says. An event carries the state that it
// was made in, so the user's can be put back at once.
func (d *Device) withPlainKeyboard(ctx context.Context, use func() error) error {
	if _, err := d.reach(ctx); err != nil {
		return err
	}
	c := d.conn
	// The server shows the keymap of the keyboard that was used last, and ours
	// may differ from the user's. Releasing a key that is up makes ours the
	// last, and reaches no window.
	c.fake(xproto.KeyRelease, byte(xproto.Setup(c.x).MinKeycode))
	user, err := await(ctx, c, c.locks)
	if err != nil {
		return err
	}
	if user != (locks{}) {
		c.setLocks(locks{})
		defer c.setLocks(user)
	}
	return use()
}

func (d *Device) keystroke(ctx context.Context, k device.Keystroke) error {
	symbols, syms := keysym.Keys(), make([]xproto.Keysym, len(k.Keys))
	for i, name := range k.Keys {
		if syms[i] = symbols[name]; syms[i] == noSymbol {
			return fmt.Errorf("%w: there is no key named %q", device.ErrRefused, name)
		}
	}
	keys, err := d.keysFor(ctx, syms, len(syms), false)
	if err != nil {
		return err
	}
	c := d.conn
	control, err := await(ctx, c, xproto.GetKeyboardControl(c.x).Reply)
	if err != nil {
		return err
	}
	if _, err := d.reach(ctx); err != nil {
		return err
	}
	for _, key := range keys {
		// A tap stays one press, however short the user's repeat delay is and
		// however late the release.
		if k.For <= Press && control.AutoRepeats[key.code/8]&(1<<(key.code%8)) != 0 {
			c.setRepeat(key.code, xproto.AutoRepeatModeOff)
			defer c.setRepeat(key.code, xproto.AutoRepeatModeOn)
		}
		c.fake(xproto.KeyPress, byte(key.code))
		defer c.fake(xproto.KeyRelease, byte(key.code))
	}
	return d.hold(ctx, max(k.For, Press))
}

func (c *conn) setRepeat(code xproto.Keycode, mode uint32) {
	xproto.ChangeKeyboardControl(c.x, xproto.KbKey|xproto.KbAutoRepeatMode, []uint32{uint32(code), mode})
}

func (d *Device) text(ctx context.Context, text device.Text) error {
	var syms []xproto.Keysym
	for _, r := range text {
		syms = append(syms, keysymOfRune(r))
	}
	for len(syms) > 0 {
		keys, err := d.keysFor(ctx, syms, 1, true)
		if err != nil {
			return err
		}
		for _, key := range keys {
			if _, err := d.reach(ctx); err != nil {
				return err
			}
			d.conn.strike(key)
			if err := d.pause(ctx, beat); err != nil {
				return err
			}
		}
		syms = syms[len(keys):]
	}
	return nil
}

func (c *conn) strike(k key) {
	if k.shift != 0 {
		c.fake(xproto.KeyPress, byte(k.shift))
		defer c.fake(xproto.KeyRelease, byte(k.shift))
	}
	c.fake(xproto.KeyPress, byte(k.code))
	c.fake(xproto.KeyRelease, byte(k.code))
}

// keysFor returns keys for as many of the symbols as it can, from the first on,
// and for no fewer than least. When the spare keys run out it uses them anew.
func (d *Device) keysFor(ctx context.Context, syms []xproto.Keysym, least int, mayShift bool) ([]key, error) {
	for {
		inUse := len(d.conn.borrowed)
		keys, err := d.conn.findKeys(ctx, syms, mayShift)
		if err != nil || len(keys) >= least {
			return keys, err
		}
		if inUse == 0 {
			return nil, fmt.Errorf("%w: the keyboard's layout lacks a symbol and has no spare key for it; switch layouts, or set `headless: WxH`", device.ErrRefused)
		}
		if err := d.awaitKeysRead(ctx); err != nil {
			return nil, err
		}
		d.conn.returnKeys()
	}
}

// awaitKeysRead waits until the game has read the keys sent so far. It looks a
// key's symbol up only when it reads the key, so until then that must not change.
func (d *Device) awaitKeysRead(ctx context.Context) error {
	err := d.Ping(ctx) // it queues behind the keys
	for errors.Is(err, device.ErrSuspended) {
		if err = d.pause(ctx, pingRecheck); err == nil {
			err = d.Ping(ctx)
		}
	}
	if errors.Is(err, errors.ErrUnsupported) {
		return d.pause(ctx, readTime)
	}
	return err
}
