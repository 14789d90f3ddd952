package wire

import (
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"io"
	"os"

	"midwatch/internal/device"
)

const (
	pictureFile = "picture.rgba"

	// maxSide admits an 8K screen either way up.
	maxSide = 8192
)

// WritePicture stores the game's picture, whose rows must have no gaps.
func (f Folder) WritePicture(picture *image.RGBA) error {
	// Writing over the old picture reuses its pages; emptying the file first
	// would have the system free and find them again every time.
	file, err := os.OpenFile(f.path(pictureFile), os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(picture.Pix)
	return errors.Join(err, file.Truncate(int64(len(picture.Pix))), file.Close())
}

// ReadPicture loads the picture that a reply gave the size of, and makes it
// opaque: what engines leave in a screen's alpha channel means nothing.
func (f Folder) ReadPicture(size image.Point, picture *image.RGBA) error {
	if min(size.X, size.Y) < 1 || max(size.X, size.Y) > maxSide {
		return fmt.Errorf("a picture cannot be %dx%d: each side must be from 1 to %d", size.X, size.Y, maxSide)
	}
	file, err := os.Open(f.path(pictureFile))
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if want := int64(4 * size.X * size.Y); info.Size() != want {
		return fmt.Errorf("%s has %d bytes, but %dx%d in RGBA takes %d", pictureFile, info.Size(), size.X, size.Y, want)
	}
	device.Resize(picture, size)
	if _, err := io.ReadFull(file, picture.Pix); err != nil {
		return fmt.Errorf("reading %s: %w", pictureFile, err)
	}
	makeOpaque(picture.Pix)
	return nil
}

func makeOpaque(pix []byte) {
	const alphas = 0xff000000_ff000000
	le := binary.LittleEndian
	for ; len(pix) >= 16; pix = pix[16:] {
		le.PutUint64(pix, le.Uint64(pix)|alphas)
		le.PutUint64(pix[8:], le.Uint64(pix[8:])|alphas)
	}
	for i := 3; i < len(pix); i += 4 {
		pix[i] = 0xff
	}
}
