package android

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"slices"
	"time"

	"midwatch/internal/device"
	"midwatch/internal/device/android/adb"
	"midwatch/internal/lazy"
)

// A method is one way of getting a picture. Which is quickest depends on the
// phone, the cable and the picture.
type method struct {
	name string
	cost time.Duration // lately
}

// A screen is what is known of capturing this phone.
type screen struct {
	methods  []method    // those that work; empty until they have been timed
	display  string      // the panel in use, on a phone that has several
	sideways bool        // its pictures may not turn with the screen
	natural  image.Point // what `wm size` says
	size     image.Point // of the last picture

	header      []byte // of the last raw picture, if its pixels needed no converting
	wire, plain bytes.Buffer
	panel       image.RGBA
}

// Capture implements [device.Device].
func (d *Device) Capture(ctx context.Context, frame *image.RGBA) error {
	if !d.playing() {
		return device.ErrNoGame
	}
	s := &d.screen
	if len(s.methods) == 0 {
		if err := d.timeMethods(ctx); err != nil {
			return err
		}
	}
	// They were timed on a splash screen, which packs better than the game will.
	m, start := &s.methods[0], time.Now()
	err := d.shoot(ctx, m.name, s.display, frame)
	if took := time.Since(start); err == nil || took > m.cost {
		m.cost += (min(took, 2*m.cost) - m.cost) / 4
		s.rank()
	}
	if err == nil && s.sideways {
		var v view
		if v, err = d.view(ctx); crosswise(v.size, frame.Rect.Size()) && v.rotation%2 == 1 {
			device.Resize(&s.panel, frame.Rect.Size())
			copy(s.panel.Pix, frame.Pix)
			upright(frame, &s.panel, v.rotation)
		}
	}
	if err == nil {
		s.size = frame.Rect.Size()
	}
	return err
}

func (s *screen) rank() {
	slices.SortStableFunc(s.methods, func(a, b method) int { return cmp.Compare(a.cost, b.cost) })
}

// The names of the methods.
const (
	rawMethod  = "raw"
	gzipMethod = "gzip"
	pngMethod  = "PNG"
)

func (d *Device) timeMethods(ctx context.Context) (failed error) {
	s := &d.screen
	var methods []method
	var frame image.RGBA
	// Raw goes twice, since the first capture also pays for its memory.
	for i, name := range []string{rawMethod, gzipMethod, pngMethod, rawMethod} {
		start := time.Now()
		err := d.shoot(ctx, name, s.display, &frame)
		if errors.Is(err, device.ErrLost) || ctx.Err() != nil {
			return cmp.Or(err, ctx.Err())
		}
		if failed = cmp.Or(failed, err); err == nil && i > 0 {
			methods = append(methods, method{name, time.Since(start)})
		}
	}
	if s.methods = methods; len(methods) == 0 {
		return failed
	}
	s.rank()
	return nil
}

func (d *Device) shoot(ctx context.Context, method, display string, frame *image.RGBA) error {
	s, words := &d.screen, []string{"screencap"}
	if display != "" {
		words = append(words, "-d", display)
	}
	script := adb.Command(words...)
	switch method {
	case gzipMethod:
		script += " | gzip -1"
	case pngMethod:
		script += " -p"
	}
	s.wire.Reset()
	w := wire{Buffer: &s.wire, pixels: frame.Pix}
	if method == rawMethod && s.header != nil && frame.Rect == (image.Rectangle{Max: rawSize(s.header)}) {
		w.header = s.header
	}
	if err := d.link.stream(ctx, script, &w); err != nil || w.direct() && w.filled == len(frame.Pix) {
		return err
	}
	switch method {
	case gzipMethod:
		s.plain.Reset()
		packed, err := gzip.NewReader(&s.wire)
		if err == nil {
			_, err = s.plain.ReadFrom(io.LimitReader(packed, largestPicture))
		}
		if err != nil {
			return fmt.Errorf("the phone sent no whole picture: %w", err)
		}
		return decodeRaw(frame, s.plain.Bytes())
	case pngMethod:
		return decodePNG(frame, s.wire.Bytes())
	}
	data := s.wire.Bytes()
	err := decodeRaw(frame, data)
	if s.header = nil; err == nil && len(data)-len(frame.Pix) <= 16 && len(data) > len(frame.Pix) && pixelFormats[word(data, 2)].rgb == nil {
		s.header, s.wire = slices.Clone(data[:len(data)-len(frame.Pix)]), bytes.Buffer{}
	}
	return err
}

// The ids take 64 bits. Virtual displays are listed in other words.
var physicalDisplay = lazy.Regexp(`(?m)^Display (\d+) \(HWC display`)

// survey learns how the phone shows the game: on which panel, and which way up.
func (d *Device) survey(ctx context.Context) error {
	s := &d.screen
	said, err := d.link.try(ctx, "wm", "size")
	if s.natural = parseSize(said); err == nil {
		said, err = d.link.try(ctx, "dumpsys", "SurfaceFlinger", "--display-id")
	}
	if panels := physicalDisplay().FindAllStringSubmatch(said, -1); len(panels) > 1 {
		d.choosePanel(ctx, panels)
	}
	var v view
	if err == nil {
		v, err = d.view(ctx)
	}
	if err == nil && !s.sideways && v.rotation%2 == 1 && d.shoot(ctx, rawMethod, s.display, &s.panel) == nil {
		s.sideways = crosswise(v.size, s.panel.Rect.Size())
	}
	s.panel = image.RGBA{}
	return err
}

// choosePanel picks the one that is lit and, among those, the one that takes input.
func (d *Device) choosePanel(ctx context.Context, panels [][]string) {
	s, best := &d.screen, -1
	for _, m := range panels {
		if d.shoot(ctx, rawMethod, m[1], &s.panel) != nil {
			continue
		}
		merit, size := 0, s.panel.Rect.Size()
		if !blank(&s.panel) {
			merit += 2
		}
		if size == s.natural || size == image.Pt(s.natural.Y, s.natural.X) {
			merit++
		}
		if merit > best {
			s.display, best = m[1], merit
		}
	}
}

// touch maps a point of the last picture to where input must go. With a size
// override, some phones capture the panel, which shows the screen fitted into it.
func (s *screen) touch(at image.Point, v view) image.Point {
	size := v.size
	if size == (image.Point{}) {
		if size = s.natural; crosswise(size, s.size) {
			size = image.Pt(size.Y, size.X)
		}
	}
	if size == s.size || size.X*s.size.X == 0 {
		return at
	}
	scale := max(float64(size.X)/float64(s.size.X), float64(size.Y)/float64(s.size.Y))
	along := func(at, from, to int) int {
		return min(max(int((float64(at)+0.5-float64(from)/2)*scale+float64(to)/2), 0), to-1)
	}
	return image.Pt(along(at.X, s.size.X, size.X), along(at.Y, s.size.Y, size.Y))
}
