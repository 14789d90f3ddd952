package engine

import (
	"image"

	"midwatch/internal/engine/x11"
)

var errClosed = x11.ErrClosed

func openWindow(opts Options, size image.Point) (*x11.Window, error) {
	return x11.Open(x11.Options{Title: opts.Title, Size: size, NoPings: opts.NoPings})
}
