package android

import (
	"context"
	"image"
	"strings"
	"time"

	"midwatch/internal/lazy"
)

// An inset is the game's window as it was last read, and on which screen.
type inset struct {
	game     *game
	size     image.Point
	rotation int
	frame    image.Rectangle // empty if the phone does not tell
	readAt   time.Time
}

// insetLife is how long a frame is trusted, since bars can come and go with no turn of the screen.
const insetLife = 5 * time.Second

// Viewport implements [device.Inset]. Each call asks for the rotation: a half
// turn moves the notch to the other side, and leaves the picture's size as it was.
func (d *Device) Viewport(ctx context.Context) (image.Rectangle, error) {
	v, err := d.view(ctx)
	if err != nil {
		return image.Rectangle{}, err
	}
	in := &d.inset
	if in.game != d.game || in.size != v.size || in.rotation != v.rotation || time.Since(in.readAt) > insetLife {
		dump, err := d.link.try(ctx, "dumpsys", "window", "windows")
		if err != nil {
			return image.Rectangle{}, err
		}
		*in = inset{d.game, v.size, v.rotation, parseFrame(dump, d.config.Package), time.Now()}
	}
	return project(in.frame, v.size, d.screen.size), nil
}

var (
	windowHeading = lazy.Regexp(`(?m)^ *Window #\d+ Window\{\w+ (?:u\d+ )?`)
	// It is mFrame up to Android 11.
	windowFrame = lazy.Regexp(`(?m)(?:\bmFrame|^ *Frames:.* frame)=\[(-?\d{1,5}),(-?\d{1,5})\]\[(-?\d{1,5}),(-?\d{1,5})\]`)
	// An activity's own window, and not a dialog or a view laid over it.
	baseWindow = lazy.Regexp(`\bty=(?:BASE_APPLICATION|1)\b`)
)

// parseFrame finds the package's topmost activity in `dumpsys window windows`.
func parseFrame(dump, pkg string) image.Rectangle {
	for _, window := range windowHeading().Split(dump, -1)[1:] {
		if !strings.HasPrefix(window, pkg+"/") || !baseWindow().MatchString(window) || strings.Contains(window, "mHasSurface=false") {
			continue
		}
		if m := windowFrame().FindStringSubmatch(window); m != nil {
			return image.Rectangle{Min: pointOf(m), Max: pointOf(m[2:])}
		}
	}
	return image.Rectangle{}
}

// project maps a frame on the screen to the picture, as [screen.touch] does the other way.
func project(frame image.Rectangle, screen, picture image.Point) image.Rectangle {
	if frame.Empty() {
		frame = image.Rectangle{Max: screen}
	}
	switch {
	case frame.Empty():
		return image.Rectangle{Max: picture}
	case screen.X*screen.Y*picture.X == 0 || crosswise(screen, picture):
		return frame
	}
	scale := min(float64(picture.X)/float64(screen.X), float64(picture.Y)/float64(screen.Y))
	along := func(at, from, to int) int { return int((float64(at)-float64(from)/2)*scale + float64(to)/2 + 0.5) }
	return image.Rect(along(frame.Min.X, screen.X, picture.X), along(frame.Min.Y, screen.Y, picture.Y),
		along(frame.Max.X, screen.X, picture.X), along(frame.Max.Y, screen.Y, picture.Y))
}
