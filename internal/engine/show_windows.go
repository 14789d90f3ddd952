package engine

import (
	"image"

	"midwatch/internal/engine/gdi"
)

var errClosed = gdi.ErrClosed

func openWindow(opts Options, size image.Point) (*gdi.Window, error) {
	return gdi.Open(opts.Title, size)
}
