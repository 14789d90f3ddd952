// Package snapshot compares a run's snapshots with their references, sorts them
// into look-alikes, and stores those that a person approves beside the suite.
package snapshot

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"midwatch/internal/event"
	"midwatch/internal/prose"
	"midwatch/internal/vision"
	"midwatch/internal/vision/drift"
)

const maskSuffix = ".mask.png"

// A Shelf holds a suite's references for one platform.
type Shelf struct {
	Suite    string // its folder
	Platform string
}

// place returns a reference's picture and mask, under the suite's folder.
func (s Shelf) place(shot event.Snapshot) (picture, mask string) {
	stem := fmt.Sprintf("%s.%dx%d", stem(fileName(s.Platform), shot), shot.Size.X, shot.Size.Y)
	return stem + ".png", stem + maskSuffix
}

func stem(platform string, shot event.Snapshot) string {
	return path.Join("references", platform, fileName(shot.Case), fileName(shot.Name))
}

var unsafeText = regexp.MustCompile(`[^\pL\pN_-]+`)

// fileName makes a name safe on every system, where case may count for nothing.
// One that had to change gets a checksum, so that no two share a file.
func fileName(name string) string {
	safe := fmt.Sprintf("%.40s", unsafeText.ReplaceAllString(strings.ToLower(name), "-"))
	if safe == name && safe != "" && !prose.Reserved(safe) {
		return safe
	}
	sum := sha256.Sum256([]byte(name))
	return fmt.Sprintf("%s+%x", safe, sum[:4])
}

func load(dir, name string) (*image.RGBA, error) {
	img, err := vision.Load(filepath.Join(dir, filepath.FromSlash(name)))
	if err != nil {
		return nil, err
	}
	return vision.RGBA(img), nil
}

// reference returns a snapshot's reference, or why there is none to compare with.
func (s Shelf) reference(shot event.Snapshot) (r *drift.Reference, whyNot string) {
	pictureFile, maskFile := s.place(shot)
	picture, err := load(s.Suite, pictureFile)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		if others, _ := fs.Glob(os.DirFS(s.Suite), stem("*", shot)+".*x*[0-9].png"); len(others) > 0 {
			return nil, fmt.Sprintf("%dx%d on %s is not comparable with %s", shot.Size.X, shot.Size.Y, s.Platform, others[0])
		}
		return nil, "no reference"
	case err != nil:
		return nil, fmt.Sprintf("its reference cannot be read: %v", err)
	case picture.Rect.Size() != shot.Size:
		return nil, fmt.Sprintf("%s is not of the size that its name says", pictureFile)
	}
	mask, err := load(s.Suite, maskFile)
	if err == nil {
		r, err = drift.Masked(drift.See(picture), mask)
	}
	if err != nil {
		return nil, fmt.Sprintf("its mask %s cannot be used: %v", maskFile, err)
	}
	return r, ""
}

// store writes a picture whole or not at all, and never outside the suite's folder.
func (s Shelf) store(name string, img image.Image) error {
	root, err := os.OpenRoot(s.Suite)
	if err != nil {
		return err
	}
	defer root.Close()
	var file bytes.Buffer
	if err := errors.Join(png.Encode(&file, img), root.MkdirAll(path.Dir(name), 0o777)); err != nil {
		return err
	}
	draft := name + ".part"
	defer func() { _ = root.Remove(draft) }() // gone already, if all went well
	if err := root.WriteFile(draft, file.Bytes(), 0o666); err != nil {
		return err
	}
	return root.Rename(draft, name)
}

// Picture returns where a snapshot's reference is or would be, under the suite's folder.
func (s Shelf) Picture(shot event.Snapshot) string {
	picture, _ := s.place(shot)
	return picture
}
