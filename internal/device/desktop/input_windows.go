package desktop

import (
	"context"
	"fmt"
	"image"
	"time"
	"unicode/utf16"
	"unsafe"

	"midwatch/internal/device"
	"midwatch/internal/device/win32"
)

// The flags of MOUSEINPUT and of KEYBDINPUT.
const (
	mouseMove     = 0x0001
	leftDown      = 0x0002
	leftUp        = 0x0004
	rightDown     = 0x0008
	rightUp       = 0x0010
	wheel         = 0x0800
	sideWheel     = 0x1000
	onAllMonitors = 0x4000
	absolute      = 0x8000

	keyExtended = 0x1
	keyUp       = 0x2
	keyUnicode  = 0x4
	keyScanCode = 0x8
)

// An input is an INPUT, whose union is written as its largest member.
type input struct {
	kind  uint32 // 0 for the mouse, 1 for the keyboard
	mouse mouseInput
}

type mouseInput struct {
	x, y, data int32
	flags, _   uint32
	_          uintptr
}

type keyInput struct {
	key   win32.VirtualKey
	scan  uint16
	flags uint32
}

func (k keyInput) with(flags uint32) input {
	in := input{kind: 1}
	k.flags |= flags
	*(*keyInput)(unsafe.Pointer(&in.mouse)) = k
	return in
}

// send gives inputs with nothing of the user's between them.
func send(inputs ...input) error {
	if int(win32.User.Call("SendInput", uintptr(len(inputs)), uintptr(unsafe.Pointer(&inputs[0])), unsafe.Sizeof(input{}))) != len(inputs) {
		return fmt.Errorf("%w: Windows blocked it; check that the desktop is unlocked, and that no administrator's window is in front", device.ErrRefused)
	}
	return nil
}

// fake sends inputs, and keeps a refusal for sync.
func (c *conn) fake(inputs ...input) {
	if err := send(inputs...); err != nil {
		c.refusal = err
	}
}

func (c *conn) press()   { c.button(leftDown, rightDown) }
func (c *conn) release() { c.button(leftUp, rightUp) }

// button works the main button, which is the right one for the left-handed.
func (c *conn) button(flags, swapped uint32) {
	if metric(buttonsSwap) != 0 {
		flags = swapped
	}
	// Hard on a move it names its place, so that no other move comes between.
	// Later, the game may have taken the pointer elsewhere on purpose.
	var in mouseInput
	if time.Since(c.moved) < Press/2 {
		in = c.aimed
	}
	in.flags |= flags
	c.fake(input{mouse: in})
}

// turn turns the wheel by one notch.
func (c *conn) turn(way image.Point) {
	const notch = 120
	turn := mouseInput{flags: wheel, data: int32(-way.Y * notch)}
	if way.X != 0 {
		turn = mouseInput{flags: sideWheel, data: int32(way.X * notch)}
	}
	c.fake(input{mouse: turn})
}

func pointer() image.Point {
	var at win32.Point
	win32.User.Call("GetCursorPos", uintptr(unsafe.Pointer(&at)))
	return at.Pt()
}

func (*conn) pointsAt(ctx context.Context, at image.Point) (bool, error) {
	return pointer() == at, ctx.Err()
}

// move fails unless the pointer arrives, since a press would land elsewhere.
func (c *conn) move(ctx context.Context, at image.Point) error {
	to := normalise(at, virtualScreen())
	c.aimed = mouseInput{x: int32(to.X), y: int32(to.Y), flags: mouseMove | absolute | onAllMonitors}
	for range 5 {
		c.fake(input{mouse: c.aimed})
		c.moved = time.Now()
		if err := c.sync(ctx); err != nil || pointer() == at {
			return err
		}
		if win32.User.Call("SetCursorPos", uintptr(at.X), uintptr(at.Y)); pointer() == at {
			c.aimed = mouseInput{} // it may have missed
			return nil
		}
	}
	return fmt.Errorf("%w: the pointer will not go to %v on the desktop: no monitor shows that place, or a program or a person holds the pointer", device.ErrRefused, at)
}

// normalise gives the middle of a pixel in 65,536ths of the screen.
func normalise(at image.Point, screen image.Rectangle) image.Point {
	at = at.Sub(screen.Min)
	return image.Pt((2*at.X+1)<<15/screen.Dx(), (2*at.Y+1)<<15/screen.Dy())
}

// withPlainKeyboard runs use. Neither a key nor a text depends on Caps Lock here.
func (d *Device) withPlainKeyboard(ctx context.Context, use func() error) error {
	if _, err := d.look(ctx); err != nil {
		return err
	}
	return use()
}

// keystroke sends scan codes, as a keyboard does: games that read raw input see nothing else.
func (d *Device) keystroke(ctx context.Context, k device.Keystroke) error {
	v, err := d.reach(ctx)
	if err != nil {
		return err
	}
	const toScanCode = 0
	thread, _ := v.main.id.Maker()
	layout, known := win32.User.Call("GetKeyboardLayout", uintptr(thread)), win32.Keys()
	keys := make([]keyInput, len(k.Keys))
	for i, name := range k.Keys {
		key := known[name]
		scan := uint16(win32.User.Call("MapVirtualKeyExW", uintptr(key), toScanCode, layout))
		if key == 0 || scan == 0 {
			return fmt.Errorf("%w: the keyboard's layout has no key named %q", device.ErrRefused, name)
		}
		if keys[i] = (keyInput{key: key, scan: scan, flags: keyScanCode}); key.Extended() {
			keys[i].flags |= keyExtended
		}
	}
	for _, key := range keys {
		d.conn.fake(key.with(0))
		defer d.conn.fake(key.with(keyUp))
	}
	return d.hold(ctx, max(k.For, Press))
}

func (d *Device) text(ctx context.Context, text device.Text) error {
	for _, r := range text {
		if _, err := d.reach(ctx); err != nil {
			return err
		}
		var inputs []input
		for _, unit := range utf16.AppendRune(nil, r) {
			key := keyInput{scan: unit, flags: keyUnicode}
			inputs = append(inputs, key.with(0), key.with(keyUp))
		}
		d.conn.fake(inputs...)
		if err := d.hold(ctx, beat); err != nil {
			return err
		}
	}
	return nil
}
