package vision_test

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"math/rand"
	"slices"
	"strconv"
	"strings"
	"testing"

	"midwatch/internal/vision"
)

func TestLightAndColour(t *testing.T) {
	frame, q := menu(t, "Level 3"), menuQuery(t, "Level 3")
	for _, c := range []struct {
		name   string
		frame  *image.RGBA
		want   vision.Refusal
		detail string
	}{
		{"unchanged", frame, vision.NotRefused, "found at 201,133"},
		{"JPEG", compressed(t, frame, 25), vision.NotRefused, ""},
		{"gamma", relight(frame, 1.25, 1, 0), vision.NotRefused, ""},
		{"a little darker", relight(frame, 1, 0.88, 0), vision.NotRefused, ""},
		{"hover", relight(frame, 1, 0.85, 38), vision.NotRefused, ""},
		{"dark veil", relight(frame, 1, 0.5, 0), vision.Dimmed, "there but dimmed (brightness x0.50) at 201,133"},
		{"dark capture", relight(frame, 1, 0.75, 0), vision.Dimmed, "x0.75"},
		{"white veil", relight(frame, 1, 0.5, 127), vision.Dimmed, "faded"},
		{"greyed", recolour(frame, func(r, g, b float64) [3]float64 {
			y := 0.299*r + 0.587*g + 0.114*b
			return [3]float64{y, y, y}
		}), vision.Greyed, "greyed"},
		{"red", recolour(frame, func(r, g, b float64) [3]float64 { return [3]float64{b, g, r} }), vision.WrongColour, "another colour"},
		{"black", image.NewRGBA(frame.Rect), vision.Absent, "nothing resembles it"},
		{"tiny frame", image.NewRGBA(image.Rect(0, 0, 1, 1)), vision.Absent, "does not fit"},
	} {
		t.Run(c.name, func(t *testing.T) {
			var f vision.Finder
			f.Look(c.frame)
			for _, m := range []vision.Match{f.Find(q), f.Recheck(q, menuButton())} {
				if m.Refusal != c.want || m.Found != (c.want == vision.NotRefused) || !strings.Contains(m.Detail(), c.detail) {
					t.Errorf("got %+v", m)
				}
				if c.want != vision.Absent && (m.Box != menuButton() || m.Veiled() == m.Found) {
					t.Errorf("got %+v", m)
				}
			}
		})
	}
}

func TestLookAlikesAreRefused(t *testing.T) {
	for _, labels := range [][2]string{{"Level 3", "Level 8"}, {"Stage 6", "Stage 5"}, {"Slot 1", "Slot 10"}, {"Buy all", "Buy"}, {"Save", "Sale"}} {
		q, frame := menuQuery(t, labels[0]), menu(t, labels[1])
		for _, frame := range []*image.RGBA{frame, compressed(t, frame, 60), shown(frame, image.Pt(720, 405), image.Rect(0, 0, 720, 405))} {
			if m := find(frame, q); m.Refusal != vision.Absent {
				t.Errorf("%q for %q on %v: %+v", labels[1], labels[0], frame.Rect, m)
			}
		}
	}
}

func TestOneOfManySimilarButtons(t *testing.T) {
	frame := scenery(image.Pt(800, 300), 2)
	box := func(i int) image.Rectangle { return image.Rect(0, 0, 92, 32).Add(image.Pt(i%8*99, i/8*37)) }
	for i := range 64 {
		button(t, frame, box(i), fmt.Sprint("Level ", 10+i))
	}
	for i := 0; i < 64; i += 9 {
		m := find(frame, vision.Query{Template: template(t, frame.SubImage(box(i)))})
		if !m.Found || m.Box != box(i) || len(m.Twins) > 0 {
			t.Errorf("button %d: %+v", i, m)
		}
	}
}

func TestTwinsAndRegions(t *testing.T) {
	frame, q := menu(t, "Buy"), menuQuery(t, "Buy")
	first, last := menuButton().Add(image.Pt(-150, 2)), menuButton().Add(image.Pt(-101, 71))
	button(t, frame, first, "Buy")
	button(t, frame, last, "Buy")
	veiled := menuButton().Add(image.Pt(0, -100))
	button(t, frame, veiled, "Buy")
	fill(frame, veiled, color.RGBA{A: 128})

	if m := find(frame, q); !m.Found || m.Box != first || !slices.Equal(m.Twins, []image.Rectangle{menuButton(), last}) {
		t.Errorf("everywhere: %+v", m)
	}
	q.Region = last
	if m := find(frame, q); !m.Found || m.Box != last || len(m.Twins) > 0 {
		t.Errorf("in a region: %+v", m)
	}
	if m := find(shown(frame, image.Pt(960, 540), image.Rect(0, 0, 960, 540)), q); !m.Found || m.Box.Min != last.Min.Mul(2) {
		t.Errorf("in a scaled region: %+v", m)
	}
	q.Region = last.Add(image.Pt(900, 0))
	if m := find(frame, q); m.Found {
		t.Errorf("off the screen: %+v", m)
	}
}

func TestOtherScreenSizes(t *testing.T) {
	frame, q := menu(t, "Options"), menuQuery(t, "Options")
	for name, c := range map[string]struct {
		screen image.Point
		part   image.Rectangle
	}{
		"smaller":     {image.Pt(320, 180), image.Rect(0, 0, 320, 180)},
		"letterboxed": {image.Pt(900, 405), image.Rect(90, 0, 810, 405)},
		"filled":      {image.Pt(600, 270), image.Rect(0, -34, 600, 304)},
		"unscaled":    {image.Pt(640, 400), image.Rect(7, 9, 487, 279)},
		"stretched":   {image.Pt(360, 270), image.Rect(0, 0, 360, 270)},
	} {
		var f vision.Finder
		f.Look(shown(frame, c.screen, c.part))
		m := f.Find(q)
		centre := func(r image.Rectangle) image.Point { return r.Min.Add(r.Max).Div(2) }
		off := centre(m.Box).Sub(vision.Scale(centre(menuButton()), q.Screen, c.part.Size()).Add(c.part.Min))
		if !m.Found || !off.In(image.Rect(-2, -2, 3, 3)) {
			t.Errorf("%s: %+v, off by %v", name, m, off)
		}
		if again := f.Recheck(q, m.Box); !again.Found || again.Box != m.Box {
			t.Errorf("%s: found at %v, then %+v", name, m.Box, again)
		}
	}
}

func TestTransparency(t *testing.T) {
	ring := func(inner color.NRGBA) *image.NRGBA {
		icon := image.NewNRGBA(image.Rect(0, 0, 40, 40))
		for i := range 1600 {
			x, y := i%40, i/40
			switch d := (x-20)*(x-20) + (y-20)*(y-20); {
			case d < 60:
				icon.SetNRGBA(x, y, inner)
			case d < 300:
				icon.SetNRGBA(x, y, color.NRGBA{250, 210, 40, 255})
			default:
				icon.SetNRGBA(x, y, color.NRGBA{uint8(i * 97), uint8(i * 31), uint8(i), 0})
			}
		}
		return icon
	}
	label := image.NewNRGBA(image.Rect(0, 0, 100, 48))
	write(t, label, label.Rect, "Start")
	for name, icon := range map[string]*image.NRGBA{"coin": ring(color.NRGBA{120, 40, 0, 255}), "one-colour ring": ring(color.NRGBA{}), "label": label} {
		q := vision.Query{Template: template(t, icon)}
		for seed := range int64(3) {
			frame := scenery(image.Pt(320, 200), seed)
			fill(frame, image.Rect(0, 0, 120, 60), color.RGBA{250, 210, 40, 255})
			fill(frame, image.Rect(200, 0, 320, 60), color.White)
			if m := find(frame, q); m.Found {
				t.Errorf("%s, absent from scenery %d: %+v", name, seed, m)
			}
			box := icon.Rect.Add(image.Pt(77+int(seed), 101))
			draw.Draw(frame, box, icon, image.Point{}, draw.Over)
			if m := find(frame, q); !m.Found || m.Box != box {
				t.Errorf("%s on scenery %d: %+v", name, seed, m)
			}
			if m := find(relight(frame, 1, 0.6, 0), q); m.Found {
				t.Errorf("%s, veiled on scenery %d: %+v", name, seed, m)
			}
		}
	}
}

func TestShapeInColourAlone(t *testing.T) {
	frame, box := scenery(image.Pt(320, 200), 3), image.Rect(50, 60, 90, 100)
	fill(frame, box, color.RGBA{0, 130, 0, 255})
	fill(frame, box.Inset(11), color.RGBA{255, 0, 0, 255}) // of the same luma
	if m := find(frame, vision.Query{Template: template(t, frame.SubImage(box))}); !m.Found || m.Box != box {
		t.Errorf("got %+v", m)
	}
}

func TestRecheckSeesMotion(t *testing.T) {
	q := menuQuery(t, "Play")
	var f vision.Finder
	for _, by := range []image.Point{{0, 0}, {1, 0}, {0, -1}, {-3, 2}, {40, 0}} {
		frame := scenery(q.Screen, 4)
		button(t, frame, menuButton().Add(by), "Play")
		f.Look(frame)
		if m := f.Recheck(q, menuButton()); m.Found != (by.X < 40) || m.Found && m.Box != menuButton().Add(by) {
			t.Errorf("moved by %v: %+v", by, m)
		}
	}
}

// One Finder serves every round, so that stale buffers would show.
func TestAnyCropIsFoundExactly(t *testing.T) {
	random := rand.New(rand.NewSource(1))
	var f vision.Finder
	for round := range int64(60) {
		size := image.Pt(100+random.Intn(100), 100+random.Intn(60))
		frame := scenery(size, round)
		crop := image.Pt(24+random.Intn(77), 24+random.Intn(77))
		box := image.Rectangle{Max: crop}.Add(image.Pt(random.Intn(size.X-crop.X+1), random.Intn(size.Y-crop.Y+1)))
		tpl, err := vision.NewTemplate(frame.SubImage(box))
		if err != nil {
			continue
		}
		f.Look(frame)
		if m := f.Find(vision.Query{Template: tpl}); !m.Found || m.Box != box && !slices.Contains(m.Twins, box) {
			t.Errorf("round %d, %v: %+v", round, box, m)
		}
	}
}

func TestOddQueriesGiveSaneAnswers(t *testing.T) {
	random := rand.New(rand.NewSource(2))
	point := func(n int) image.Point { return image.Pt(random.Intn(n), random.Intn(n)) }
	var f vision.Finder
	for round := range 400 {
		frame := scenery(point(90).Add(image.Pt(1, 1)), int64(round))
		icon := image.NewNRGBA(image.Rectangle{Max: point(50)})
		draw.Draw(icon, icon.Rect, frame, point(10), draw.Src)
		if round%3 == 0 {
			random.Read(icon.Pix)
		}
		tpl, err := vision.NewTemplate(icon)
		if err != nil {
			continue
		}
		q := vision.Query{Template: tpl, Screen: point(150).Mul(round % 2), Region: image.Rectangle{Min: point(30).Sub(point(30)), Max: point(120)}}
		f.Look(frame.SubImage(image.Rectangle{Min: point(3), Max: frame.Rect.Max}).(*image.RGBA))
		m := f.Find(q)
		for _, m := range []vision.Match{m, f.Recheck(q, m.Box), f.Recheck(q, image.Rectangle{Min: point(40), Max: point(100)})} {
			if sane := m.Score >= 0 && m.Score <= 1 && m.Box.In(frame.Rect) && m.Detail() != ""; !sane {
				t.Errorf("round %d: %+v", round, m)
			}
		}
	}
}

func TestScale(t *testing.T) {
	p := image.Pt(961, 820)
	if got := vision.Scale(p, image.Pt(1920, 1080), image.Pt(1280, 540)); got != image.Pt(641, 410) {
		t.Errorf("got %v", got)
	}
	if got := vision.Scale(p, image.Point{}, image.Pt(1280, 720)); got != p {
		t.Errorf("from no screen: got %v", got)
	}
}

func BenchmarkFinder(b *testing.B) {
	for _, lines := range []int{540, 1080, 2160} {
		b.Run(strconv.Itoa(lines), func(b *testing.B) { benchmarkOn(b, scenery(image.Pt(lines*16/9, lines), 1)) })
	}
}

func benchmarkOn(b *testing.B, frame *image.RGBA) {
	box := image.Rect(600, 400, 840, 472)
	button(b, frame, box, "Options")
	present, absent := vision.Query{Template: template(b, frame.SubImage(box))}, vision.Query{Template: menuQuery(b, "Quit").Template}
	var f vision.Finder
	for _, c := range []struct {
		name string
		run  func() vision.Match
	}{
		{"present", func() vision.Match { return f.Find(present) }},
		{"absent", func() vision.Match { return f.Find(absent) }},
		{"recheck", func() vision.Match { return f.Recheck(present, box) }},
	} {
		b.Run(c.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				f.Look(frame)
				c.run()
			}
		})
	}
}
