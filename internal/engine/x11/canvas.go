//go:build linux

package x11

import (
	"encoding/binary"
	"errors"
	"fmt"
	"image"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/shm"
	"github.com/jezek/xgb/xproto"
	"golang.org/x/sys/unix"

	"midwatch/internal/device"
)

// Paint has draw fill a picture, and returns once the server shows it.
func (w *Window) Paint(draw func(*image.RGBA)) error {
	c := w.canvas
	draw(&c.picture)
	swapRedAndBlue(c.picture.Pix)
	err := c.put()
	if _, gone := errors.AsType[xproto.DrawableError](err); gone {
		return ErrClosed
	} else if err != nil {
		return fmt.Errorf("drawing the window: %w", err)
	}
	return nil
}

// A canvas is the memory that a window's pictures are drawn in.
type canvas struct {
	conn    *xgb.Conn
	window  xproto.Drawable
	gc      xproto.Gcontext
	picture image.RGBA
	segment shm.Seg // picture's memory, if the server shares it; else zero
}

func newCanvas(conn *xgb.Conn, window xproto.Window, size image.Point) (*canvas, error) {
	gc, err := xproto.NewGcontextId(conn)
	if err != nil {
		return nil, err
	}
	c := &canvas{conn: conn, window: xproto.Drawable(window), gc: gc}
	if err := xproto.CreateGCChecked(conn, gc, c.window, 0, nil).Check(); err != nil {
		return nil, err
	}
	c.segment, c.picture.Pix = share(conn, 4*size.X*size.Y)
	device.Resize(&c.picture, size)
	return c, nil
}

// share returns memory that the server can read, or nothing if it cannot, as
// when it is on another machine.
func share(conn *xgb.Conn, size int) (shm.Seg, []byte) {
	if shm.Init(conn) != nil {
		return 0, nil
	}
	id, err := unix.SysvShmGet(unix.IPC_PRIVATE, size, unix.IPC_CREAT|0o600)
	if err != nil {
		return 0, nil
	}
	memory, err := unix.SysvShmAttach(id, 0, 0)
	// Marked at once, the segment goes with its last user, even after a kill.
	// Linux still lets the server attach it.
	_, _ = unix.SysvShmCtl(id, unix.IPC_RMID, nil)
	if err != nil {
		return 0, nil
	}
	segment, err := shm.NewSegId(conn)
	if err != nil || shm.AttachChecked(conn, segment, uint32(id), true).Check() != nil {
		_ = unix.SysvShmDetach(memory)
		return 0, nil
	}
	return segment, memory
}

func (c *canvas) free() {
	if c.segment != 0 {
		_ = unix.SysvShmDetach(c.picture.Pix)
	}
}

// put waits for the server, so that the next picture cannot tear this one.
func (c *canvas) put() error {
	width, height := uint16(c.picture.Rect.Dx()), c.picture.Rect.Dy()
	if c.segment != 0 {
		return shm.PutImageChecked(c.conn, c.window, c.gc, width, uint16(height), 0, 0, width, uint16(height), 0, 0,
			depth, xproto.ImageFormatZPixmap, 0, c.segment, 0).Check()
	}
	// A request holds at most 256 KiB, so the picture goes in strips. All are
	// sent before any is checked, to cross the network only once.
	const header = 24
	stride := c.picture.Stride
	rows := (4*int(xproto.Setup(c.conn).MaximumRequestLength) - header) / stride
	var strips []xproto.PutImageCookie
	for y := 0; y < height; y += rows {
		n := min(rows, height-y)
		strips = append(strips, xproto.PutImageChecked(c.conn, xproto.ImageFormatZPixmap, c.window, c.gc,
			width, uint16(n), 0, int16(y), 0, depth, c.picture.Pix[y*stride:(y+n)*stride]))
	}
	for _, strip := range strips {
		if err := strip.Check(); err != nil {
			return err
		}
	}
	return nil
}

// swapRedAndBlue turns RGBA into the server's BGRA, two pixels at a time.
func swapRedAndBlue(pix []byte) {
	const reds, others = 0x000000ff_000000ff, 0xff00ff00_ff00ff00
	for ; len(pix) >= 8; pix = pix[8:] {
		v := binary.LittleEndian.Uint64(pix)
		binary.LittleEndian.PutUint64(pix, v&others|v&reds<<16|v>>16&reds)
	}
	if len(pix) >= 4 {
		pix[0], pix[2] = pix[2], pix[0]
	}
}
