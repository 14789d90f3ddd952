// Package vision finds a cropped image on a screen, and says why when it
// refuses a place that looks close. docs/vision.md describes the method.
package vision

import (
	"fmt"
	"image"
	"image/draw"
	_ "image/jpeg" // registers the format with image.Decode
	_ "image/png"  // likewise
	"io"
	"os"
)

// The limits of Load. They leave room for an 8K screenshot, and stop a small
// file that claims a huge picture from exhausting memory.
const (
	MaxSide      = 8192
	MaxFileBytes = 64 << 20
)

// Load reads a PNG or JPEG file. It checks the limits before it decodes.
func Load(path string) (image.Image, error) {
	// Stat comes first because opening a named pipe would wait for a writer.
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a regular file: name a PNG or JPEG file", path)
	}
	if info.Size() > MaxFileBytes {
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB: crop it or save it compressed", path, MaxFileBytes>>20)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()

	header, _, err := image.DecodeConfig(file)
	if err != nil {
		return nil, fmt.Errorf("%s is not a PNG or JPEG image (%w): save it as PNG", path, err)
	}
	if header.Width > MaxSide || header.Height > MaxSide {
		return nil, fmt.Errorf("%s is %dx%d, over the limit of %d pixels a side: crop it", path, header.Width, header.Height, MaxSide)
	}
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return nil, err
	}
	img, _, err := image.Decode(file)
	if err != nil {
		return nil, fmt.Errorf("%s is damaged (%w): save it again", path, err)
	}
	return img, nil
}

// RGBA returns img with its origin at 0,0. An image that already has this form
// is returned as it is, not copied.
func RGBA(img image.Image) *image.RGBA {
	if rgba, ok := img.(*image.RGBA); ok && rgba.Rect.Min == (image.Point{}) {
		return rgba
	}
	rgba := image.NewRGBA(image.Rectangle{Max: img.Bounds().Size()})
	draw.Draw(rgba, rgba.Rect, img, img.Bounds().Min, draw.Src)
	return rgba
}
