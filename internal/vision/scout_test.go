package vision_test

import (
	"image"
	"math"
	"testing"

	"midwatch/internal/vision"
)

// zoomedMenu is a menu whose UI is drawn larger or smaller on a screen of the usual size.
func zoomedMenu(t *testing.T, label string, zoom float64) *image.RGBA {
	frame := menu(t, label)
	size := image.Pt(int(480*zoom), int(270*zoom))
	return shown(frame, frame.Rect.Size(), image.Rectangle{Max: size}.Add(frame.Rect.Size().Sub(size).Div(2)))
}

func TestAnyZoomIsFoundAndNoLookAlike(t *testing.T) {
	q := menuQuery(t, "Level 3")
	for zoom := 0.54; zoom <= vision.MostZoom; zoom *= 1.07 {
		if m := find(zoomedMenu(t, "Level 3", zoom), q); !m.Found || math.Abs(m.Zoom/zoom-1) > 0.03 {
			t.Errorf("at %.2f: %s", zoom, m.Detail())
		}
		if m := find(zoomedMenu(t, "Level 7", zoom), q); m.Found {
			t.Errorf("at %.2f, another level is %s", zoom, m.Detail())
		}
	}
}

func TestAScoutKeepsToTheDevicesZoom(t *testing.T) {
	var s vision.Scout
	play, quit := menuQuery(t, "Play"), menuQuery(t, "Quit")
	for i, c := range []struct {
		label string
		zoom  float64
		query vision.Query
		reach vision.Reach
		found bool
	}{
		{"Play", 1.5, play, vision.Usual, true}, // nothing is known yet
		{"Play", 1.62, play, vision.Usual, true},
		{"Quit", 1, play, vision.Usual, false},
		{"Quit", 0.7, quit, vision.Usual, false},
		{"Quit", 1.5, quit, vision.Usual, true},
		{"Quit", 0.7, quit, vision.Wide, true},
	} {
		s.Look(zoomedMenu(t, c.label, c.zoom))
		if m := s.Spot(c.query, c.reach); m.Found != c.found {
			t.Errorf("look %d: %s", i, m.Detail())
		}
	}
}

func TestAScoutAllocatesNothingForAFrame(t *testing.T) {
	var s vision.Scout
	frames, there, absent := []*image.RGBA{menu(t, "Play"), relight(menu(t, "Play"), 1, 0.5, 0)}, menuQuery(t, "Play"), menuQuery(t, "Quit")
	if n := testing.AllocsPerRun(3, func() {
		for i, frame := range frames {
			s.Look(frame)
			if s.Spot(there, vision.Usual).Found != (i == 0) || s.Find(there, vision.Usual).Found != (i == 0) || s.Find(absent, vision.Wide).Found {
				t.Error("a wrong answer")
			}
		}
	}); n > 0 {
		t.Errorf("%v allocations", n)
	}
}
