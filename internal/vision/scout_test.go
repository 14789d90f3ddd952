package vision_test

import (
	"image"
	"image/draw"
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

// `midwatch find` uses a Finder, and a run a Scout.
func TestAPreviewScoresAsARunInAWindowThatGrew(t *testing.T) {
	before := scenery(image.Pt(1296, 759), 1)
	button(t, before, menuButton(), "Options")
	q := vision.Query{Template: template(t, before.SubImage(menuButton())), Screen: before.Rect.Size()}
	frame := shown(before, image.Pt(1312, 798), before.Rect.Add(image.Pt(8, 31)))
	var s vision.Scout
	s.Look(frame)
	preview, run := find(frame, q), s.Find(q, vision.Usual)
	if !run.Found || run.Box != menuButton().Add(image.Pt(8, 31)) || preview.Box != run.Box || preview.Score != run.Score {
		t.Errorf("the preview has %+v, and the run %+v", preview, run)
	}
}

func TestTheLitButtonIsChosenBesideAGreyOne(t *testing.T) {
	frame, grey := menu(t, "Buy"), menuButton().Sub(image.Pt(150, 60))
	draw.Draw(frame, grey, recolour(frame, func(r, g, b float64) [3]float64 {
		y := 0.299*r + 0.587*g + 0.114*b
		return [3]float64{y, y, y}
	}), menuButton().Min, draw.Src)
	if m := find(frame, menuQuery(t, "Buy")); !m.Found || m.Box != menuButton() || len(m.Twins) > 0 {
		t.Errorf("got %+v", m)
	}
}
