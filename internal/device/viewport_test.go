package device_test

import (
	"image"
	"testing"

	"midwatch/internal/device"
)

func TestBox(t *testing.T) {
	for name, c := range map[string]struct {
		surface  image.Point
		viewport image.Rectangle
		want     image.Point
	}{
		"a notch on the left":    {image.Pt(2280, 1080), image.Rect(120, 0, 2400, 1080), image.Pt(234, 270)},
		"after a half turn":      {image.Pt(2280, 1080), image.Rect(0, 0, 2280, 1080), image.Pt(114, 270)},
		"a lower resolution":     {image.Pt(1519, 720), image.Rect(120, 0, 2400, 1080), image.Pt(234, 270)},
		"no size":                {image.Point{}, image.Rect(120, 0, 2400, 1080), image.Pt(234, 270)},
		"bars at the sides":      {image.Pt(1280, 720), image.Rect(0, 0, 2400, 1080), image.Pt(336, 270)},
		"bars above and beneath": {image.Pt(1000, 500), image.Rect(0, 100, 1000, 2100), image.Pt(50, 975)},
	} {
		box := device.Layout{Size: c.surface}.Box(device.Area{X: 0.05, Y: 0.25, W: 0.95, H: 0.75}, c.viewport)
		if box.Min != c.want || !box.In(c.viewport) {
			t.Errorf("%s: %v, want it from %v", name, box, c.want)
		}
	}
}
