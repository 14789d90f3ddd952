package vision_test

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"midwatch/internal/vision"
)

func TestLoad(t *testing.T) {
	dir := t.TempDir()
	save := func(name string, content []byte) string {
		path := filepath.Join(dir, name)
		if err := os.WriteFile(path, content, 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	encode := func(img image.Image) []byte {
		var file bytes.Buffer
		if err := png.Encode(&file, img); err != nil {
			t.Fatal(err)
		}
		return file.Bytes()
	}
	want := scenery(image.Pt(60, 40), 1)
	good := encode(want)
	if got, err := vision.Load(save("good.png", good)); err != nil || !bytes.Equal(vision.RGBA(got).Pix, want.Pix) {
		t.Errorf("a good file came back changed, or with error %v", err)
	}
	huge := save("huge.png", good)
	if err := os.Truncate(huge, vision.MaxFileBytes+1); err != nil {
		t.Fatal(err)
	}
	// Only the header is there, so the refusal cannot have come from decoding.
	wide := encode(image.NewGray(image.Rect(0, 0, vision.MaxSide+1, 1)))[:33]
	for path, reason := range map[string]string{
		dir:                                  "not a regular file",
		huge:                                 "larger than the limit",
		save("wide.png", wide):               "8193x1",
		save("text.png", []byte("no image")): "not a PNG or JPEG",
		save("cut.png", good[:len(good)/2]):  "damaged",
	} {
		if _, err := vision.Load(path); err == nil || !strings.Contains(err.Error(), reason) {
			t.Errorf("%s: got %v, want %q", path, err, reason)
		}
	}
}

func TestUselessTemplatesAreRefused(t *testing.T) {
	solid, gradient := image.NewRGBA(image.Rect(0, 0, 40, 40)), image.NewRGBA(image.Rect(0, 0, 40, 40))
	fill(solid, solid.Rect, color.RGBA{200, 30, 30, 255})
	for x := range 40 {
		fill(gradient, image.Rect(x, 0, x+1, 40), color.Gray{uint8(2 * x)})
	}
	for _, c := range []struct {
		img    image.Image
		reason string
	}{
		{solid, "flat"},
		{gradient, "flat"},
		{image.NewNRGBA(solid.Rect), "transparent"},
		{scenery(image.Pt(100, 5), 1), "too small"},
	} {
		if _, err := vision.NewTemplate(c.img); err == nil || !strings.Contains(err.Error(), c.reason) {
			t.Errorf("got %v, want %q", err, c.reason)
		}
	}
}
