//go:build linux

// Package x11 is the engine's window on an X server.
package x11

import (
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"io"
	"os"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
)

// ErrClosed means that the player has closed the window.
var ErrClosed = errors.New("the window was closed")

// depth is the only colour depth in use on today's servers.
const depth = 24

// A Window shows pictures of one size and collects the player's input.
type Window struct {
	conn   *xgb.Conn
	root   xproto.Window
	id     xproto.Window
	canvas *canvas
	inbox  inbox

	protocols, deleteWindow, ping xproto.Atom
}

// Options describe a window.
type Options struct {
	Title   string
	Size    image.Point
	NoPings bool // it does not offer to answer pings
}

// Open shows a window on the display that DISPLAY names.
func Open(opts Options) (*Window, error) {
	xgb.Logger.SetOutput(io.Discard) // its chatter would land in the game's log
	conn, err := xgb.NewConn()
	if err != nil {
		return nil, fmt.Errorf("cannot open a window; set DISPLAY to a running X server: %w", err)
	}
	w := &Window{conn: conn}
	if err := w.create(opts); err != nil {
		w.Close()
		return nil, fmt.Errorf("opening a window: %w", err)
	}
	return w, nil
}

// Close removes the window.
func (w *Window) Close() {
	hangUp(w.conn)
	if w.canvas != nil {
		w.canvas.free()
	}
}

// hangUp closes a connection and waits for its reader, which uses global tables
// in xgb that the next connection's extensions will write.
func hangUp(conn *xgb.Conn) {
	conn.Close()
	for {
		if event, failure := conn.WaitForEvent(); event == nil && failure == nil {
			return
		}
	}
}

func (w *Window) create(opts Options) (err error) {
	setup, size := xproto.Setup(w.conn), opts.Size
	screen := setup.DefaultScreen(w.conn)
	if screen.RootDepth != depth || setup.ImageByteOrder != xproto.ImageOrderLSBFirst {
		return fmt.Errorf("the screen must have %d-bit, little-endian colour", depth)
	}
	w.root = screen.Root
	if w.id, err = xproto.NewWindowId(w.conn); err != nil {
		return err
	}
	const events = xproto.EventMaskKeyPress | xproto.EventMaskKeyRelease |
		xproto.EventMaskButtonPress | xproto.EventMaskButtonRelease | xproto.EventMaskPointerMotion |
		xproto.EventMaskFocusChange | xproto.EventMaskStructureNotify
	err = xproto.CreateWindowChecked(w.conn, depth, w.id, w.root, 0, 0, uint16(size.X), uint16(size.Y), 0,
		xproto.WindowClassInputOutput, screen.RootVisual,
		xproto.CwBackPixel|xproto.CwEventMask, []uint32{screen.BlackPixel, events}).Check()
	if err != nil {
		return err
	}
	if err := w.describe(opts); err != nil {
		return err
	}
	if w.canvas, err = newCanvas(w.conn, w.id, size); err != nil {
		return err
	}
	keys, err := newKeyboard(w.conn)
	if err != nil {
		return err
	}
	go w.listen(keys)
	return xproto.MapWindowChecked(w.conn, w.id).Check()
}

// describe sets the properties that window managers read.
func (w *Window) describe(opts Options) error {
	var name, utf8, pid xproto.Atom
	for text, atom := range map[string]*xproto.Atom{
		"WM_PROTOCOLS": &w.protocols, "WM_DELETE_WINDOW": &w.deleteWindow, "_NET_WM_PING": &w.ping,
		"_NET_WM_NAME": &name, "UTF8_STRING": &utf8, "_NET_WM_PID": &pid,
	} {
		reply, err := xproto.InternAtom(w.conn, false, uint16(len(text)), text).Reply()
		if err != nil {
			return err
		}
		*atom = reply.Atom
	}
	host, err := os.Hostname()
	if err != nil {
		return err
	}
	// WM_SIZE_HINTS, with equal least and greatest sizes to forbid resizing.
	const hasMinSize, hasMaxSize = 1 << 4, 1 << 5
	width, height := uint32(opts.Size.X), uint32(opts.Size.Y)
	hints := [18]uint32{0: hasMinSize | hasMaxSize, 5: width, height, width, height}
	protocols := []uint32{uint32(w.deleteWindow), uint32(w.ping)}
	if opts.NoPings {
		protocols = protocols[:1]
	}
	return errors.Join(
		w.setText(xproto.AtomWmName, utf8, opts.Title),
		w.setText(name, utf8, opts.Title),
		w.setText(xproto.AtomWmClientMachine, xproto.AtomString, host), // which gives the pid its meaning
		w.setWords(pid, xproto.AtomCardinal, uint32(os.Getpid())),
		w.setWords(w.protocols, xproto.AtomAtom, protocols...),
		w.setWords(xproto.AtomWmNormalHints, xproto.AtomWmSizeHints, hints[:]...),
	)
}

func (w *Window) setText(property, kind xproto.Atom, text string) error {
	return xproto.ChangePropertyChecked(w.conn, xproto.PropModeReplace, w.id, property, kind,
		8, uint32(len(text)), []byte(text)).Check()
}

func (w *Window) setWords(property, kind xproto.Atom, words ...uint32) error {
	var data []byte
	for _, word := range words {
		data = binary.LittleEndian.AppendUint32(data, word)
	}
	return xproto.ChangePropertyChecked(w.conn, xproto.PropModeReplace, w.id, property, kind,
		32, uint32(len(words)), data).Check()
}
