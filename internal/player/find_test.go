package player

import (
	"image"
	"image/color"
	"image/draw"
	"strings"
	"testing"

	"midwatch/internal/suite"
	"midwatch/internal/testgame/puppet"
	"midwatch/internal/vision"
)

func pictured(t *testing.T, names ...string) (images []*suite.Image) {
	for _, name := range names {
		template, err := vision.NewTemplate(puppet.Picture(name))
		if err != nil {
			t.Fatal(err)
		}
		images = append(images, &suite.Image{Template: template})
	}
	return images
}

func TestChoosingAmongEqualButtons(t *testing.T) {
	// A shop of four rows. The second row's button is dimmed, and the last has none.
	p := New(nil, &suite.Suite{}, nil)
	frame := &p.sight.frame
	*frame = *image.NewRGBA(image.Rect(0, 0, 640, 360))
	paint(frame, frame.Rect, 60)
	place := func(column, row int) image.Rectangle {
		return image.Rect(0, 0, 96, 48).Add(image.Pt(40+400*column, 20+80*row))
	}
	for row, item := range []string{"play", "bag", "next", "quit"} {
		draw.Draw(frame, place(0, row), puppet.Picture(item), image.Point{}, draw.Src)
		if row < 3 {
			draw.Draw(frame, place(1, row), puppet.Picture("buy"), image.Point{}, draw.Src)
		}
	}
	draw.Draw(frame, place(1, 1), image.NewUniform(color.RGBA{A: 128}), image.Point{}, draw.Over)
	p.sight.scout.Look(frame)

	buy := pictured(t, "buy")
	by := func(item string) *suite.Target { return &suite.Target{Name: item, Images: pictured(t, item)} }
	for name, c := range map[string]struct {
		target  suite.Target
		at      image.Point
		refusal string
	}{
		"no choice":              {target: suite.Target{Images: buy}, refusal: "2 equal matches"},
		"the first":              {target: suite.Target{Images: buy, Index: 1}, at: centre(place(1, 0))},
		"the dimmed one":         {target: suite.Target{Images: buy, Index: 2}, refusal: "dimmed"},
		"the last":               {target: suite.Target{Images: buy, Index: -1}, at: centre(place(1, 2))},
		"past the last":          {target: suite.Target{Images: buy, Index: 4}, refusal: "only 3 times"},
		"by its item":            {target: suite.Target{Images: buy, Near: by("next")}, at: centre(place(1, 2))},
		"a dimmed row":           {target: suite.Target{Images: buy, Near: by("bag")}, refusal: "dimmed"},
		"a row with none":        {target: suite.Target{Images: buy, Near: by("quit")}, refusal: "not in a row"},
		"an absent item":         {target: suite.Target{Images: buy, Near: by("close")}, refusal: "close, which was not found"},
		"the second image":       {target: suite.Target{Images: pictured(t, "close", "bag"), Offset: image.Pt(100, -5)}, at: centre(place(0, 1)).Add(image.Pt(100, -5))},
		"the first of two looks": {target: suite.Target{Images: pictured(t, "next", "bag"), Index: 1}, at: centre(place(0, 1))},
		"two looks at once":      {target: suite.Target{Images: pictured(t, "next", "bag")}, refusal: "2 equal matches"},
		"a column's next":        {target: suite.Target{Images: pictured(t, "play", "bag"), Near: by("quit")}, refusal: "close to it"},
		"its own screen":         {target: suite.Target{Images: buy, Screen: image.Pt(1280, 720), Region: image.Rect(800, 0, 1280, 160)}, at: centre(place(1, 0))},
	} {
		m := p.find(t.Context(), &c.target, gaze{})
		if m.single() != (c.refusal == "") || !strings.Contains(m.detail(), c.refusal) || m.single() && p.aim(&c.target, m) != c.at {
			t.Errorf("%s: %s, aimed at %v", name, m.detail(), p.aim(&c.target, m))
		}
	}
}

func TestNearNeverTakesANeighboursButton(t *testing.T) {
	items, buy := []string{"play", "bag", "next"}, pictured(t, "buy")
	for name, c := range map[string]struct {
		pitch, way image.Point // from item to item, and from an item to its button
		plain      bool        // `near` alone finds a button that is there
	}{
		"after, in a row":     {image.Pt(260, 0), image.Pt(110, 0), true},
		"closer to the next":  {image.Pt(260, 0), image.Pt(150, 0), false},
		"before, in a row":    {image.Pt(260, 0), image.Pt(-110, 0), false},
		"below, in a column":  {image.Pt(0, 140), image.Pt(0, 60), true},
		"above, in a column":  {image.Pt(0, 140), image.Pt(0, -60), false},
		"below, side by side": {image.Pt(130, 0), image.Pt(0, 120), true},
	} {
		for present := range 1 << len(items) {
			p := New(nil, &suite.Suite{}, nil)
			frame := &p.sight.frame
			*frame = *image.NewRGBA(image.Rect(0, 0, 900, 480))
			paint(frame, frame.Rect, 60)
			place := func(i int) image.Rectangle { return image.Rect(120, 70, 216, 118).Add(c.pitch.Mul(i)) }
			for i, item := range items {
				if draw.Draw(frame, place(i), puppet.Picture(item), image.Point{}, draw.Src); present>>i&1 == 1 {
					draw.Draw(frame, place(i).Add(c.way), puppet.Picture("buy"), image.Point{}, draw.Src)
				}
			}
			p.sight.scout.Look(frame)
			for i, item := range items {
				for _, apart := range []image.Point{{}, c.way} {
					m := p.find(t.Context(), &suite.Target{Images: buy, Near: &suite.Target{Name: item, Images: pictured(t, item)}, Apart: apart}, gaze{})
					must := present>>i&1 == 1 && (c.plain || apart == c.way)
					if m.single() && m.Box != place(i).Add(c.way) || must && !m.single() {
						t.Errorf("%s, with buttons %03b, near %s, apart %v: %s", name, present, item, apart, m.detail())
					}
				}
			}
		}
	}
}

func TestNearPassesOverAPrice(t *testing.T) {
	items := []string{"play", "bag", "next"}
	for name, c := range map[string]struct{ pitch, way image.Point }{
		"a list of rows":     {image.Pt(0, 140), image.Pt(130, 0)},
		"cards side by side": {image.Pt(130, 0), image.Pt(0, 110)},
		"wide cards":         {image.Pt(290, 0), image.Pt(130, 0)},
	} {
		p := New(nil, &suite.Suite{}, nil)
		frame := &p.sight.frame
		*frame = *image.NewRGBA(image.Rect(0, 0, 900, 480))
		paint(frame, frame.Rect, 60)
		place := func(i int) image.Rectangle { return image.Rect(20, 20, 116, 68).Add(c.pitch.Mul(i)) }
		for i, item := range items {
			price := centre(place(i)).Add(c.way.Div(2))
			draw.Draw(frame, place(i), puppet.Picture(item), image.Point{}, draw.Src)
			paint(frame, image.Rectangle{price, price}.Inset(-6), 250)
			draw.Draw(frame, place(i).Add(c.way), puppet.Picture("buy"), image.Point{}, draw.Src)
		}
		p.sight.scout.Look(frame)
		for i, item := range items {
			m := p.find(t.Context(), &suite.Target{Images: pictured(t, "buy"), Near: &suite.Target{Name: item, Images: pictured(t, item)}}, gaze{})
			if !m.single() || m.Box != place(i).Add(c.way) {
				t.Errorf("%s, near %s: %s", name, item, m.detail())
			}
		}
	}
}
