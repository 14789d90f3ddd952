package desktop

import (
	"context"
	"errors"
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/shm"
	"github.com/jezek/xgb/xproto"
	"golang.org/x/sys/unix"

	"midwatch/internal/device"
)

// Capture implements [device.Device]. It reads the screen, not the window, so
// that the game's menus and dialogs are in the picture.
func (d *Device) Capture(ctx context.Context, frame *image.RGBA) error {
	v, err := d.look(ctx)
	if err != nil {
		return err
	}
	shown := v.main.area.Intersect(v.screen)
	pixels, err := d.conn.grab(ctx, shown)
	if _, refused := errors.AsType[xgb.Error](err); refused {
		return fmt.Errorf("display %s would not give its picture (%w); on a Wayland desktop, set `headless: WxH`", d.display.name, err)
	}
	if err != nil {
		return err
	}
	fill(frame, v.main.area, shown, pixels)
	return nil
}

// grab returns a part of the screen as BGRX, valid until the next grab.
func (c *conn) grab(ctx context.Context, r image.Rectangle) ([]byte, error) {
	if r.Empty() {
		return nil, nil
	}
	if err := c.share(ctx, 4*r.Dx()*r.Dy()); err != nil {
		return nil, err
	}
	root, x, y, w, h := xproto.Drawable(c.root), int16(r.Min.X), int16(r.Min.Y), uint16(r.Dx()), uint16(r.Dy())
	if c.shared.offered {
		_, err := await(ctx, c, shm.GetImage(c.x, root, x, y, w, h, math.MaxUint32, xproto.ImageFormatZPixmap, c.shared.segment, 0).Reply)
		return c.shared.bytes, err
	}
	reply, err := await(ctx, c, xproto.GetImage(c.x, xproto.ImageFormatZPixmap, root, x, y, w, h, math.MaxUint32).Reply)
	if err != nil {
		return nil, err
	}
	return reply.Data, nil
}

// sharedMemory is where a local server puts pictures, sparing the socket.
type sharedMemory struct {
	offered bool
	segment shm.Seg
	bytes   []byte
}

// share makes the shared memory hold size bytes, or withdraws the offer where
// the system or the server refuses, as across a container's wall.
func (c *conn) share(ctx context.Context, size int) error {
	s := &c.shared
	if !s.offered || len(s.bytes) >= size {
		return nil
	}
	if s.bytes != nil {
		shm.Detach(c.x, s.segment)
		s.free()
	}
	err := c.attach(ctx, size)
	if err == nil {
		return nil
	}
	s.free()
	if ctx.Err() != nil || errors.Is(err, device.ErrLost) {
		return err
	}
	s.offered = false
	return nil
}

func (c *conn) attach(ctx context.Context, size int) error {
	s := &c.shared
	id, err := unix.SysvShmGet(unix.IPC_PRIVATE, size, unix.IPC_CREAT|0o600)
	if err != nil {
		return err
	}
	s.bytes, err = unix.SysvShmAttach(id, 0, 0)
	// Removed at once, it goes with its last user even if midwatch is killed.
	// Linux still lets the server attach it.
	_, removeErr := unix.SysvShmCtl(id, unix.IPC_RMID, nil)
	if err := errors.Join(err, removeErr); err != nil {
		return err
	}
	if s.segment, err = shm.NewSegId(c.x); err != nil {
		return err
	}
	attached := shm.AttachChecked(c.x, s.segment, uint32(id), false)
	_, err = await(ctx, c, func() (struct{}, error) { return struct{}{}, attached.Check() })
	return err
}

func (s *sharedMemory) free() {
	_ = unix.SysvShmDetach(s.bytes) // fails only if nothing is attached
	s.bytes = nil
}

// checkPixels accepts a screen whose pictures are BGRX, a byte for each.
func checkPixels(setup *xproto.SetupInfo, screen xproto.ScreenInfo) error {
	wide := slices.ContainsFunc(setup.PixmapFormats, func(f xproto.Format) bool {
		return f.Depth == screen.RootDepth && f.BitsPerPixel == 32
	})
	for _, depth := range screen.AllowedDepths {
		for _, v := range depth.Visuals {
			if v.VisualId == screen.RootVisual && v.RedMask == 0xff0000 && v.BlueMask == 0xff &&
				wide && setup.ImageByteOrder == xproto.ImageOrderLSBFirst {
				return nil
			}
		}
	}
	return fmt.Errorf("its %d-bit pixels are not ordinary 24-bit colour", screen.RootDepth)
}
