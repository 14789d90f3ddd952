package player

import (
	"image"
	"image/color"
	"image/draw"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"midwatch/internal/suite"
)

// A scene draws the screen as it is at a time since the tap.
type scene func(frame *image.RGBA, since time.Duration)

func paint(frame *image.RGBA, r image.Rectangle, grey uint8) {
	draw.Draw(frame, r, image.NewUniform(color.Gray{Y: grey}), image.Point{}, draw.Src)
}

// waves moves every pixel, as a title screen does.
func waves(frame *image.RGBA, since time.Duration) {
	for x := 0; x < frame.Rect.Dx(); x += 4 {
		paint(frame, image.Rect(x, 0, x+4, frame.Rect.Dy()), uint8(120+90*math.Sin(float64(x)/30+4*since.Seconds())))
	}
}

func wall(frame *image.RGBA, _ time.Duration) { paint(frame, frame.Rect, 60) }

// effectOf plays a tap on a button over the backdrop, and the game's reaction.
func effectOf(box image.Rectangle, backdrop, reaction scene) Effect {
	p, tap := New(nil, &suite.Suite{Limits: suite.Limits{React: 2 * time.Second}}, nil), time.Unix(1e9, 0)
	s := &p.sight
	s.frame = *image.NewRGBA(image.Rect(0, 0, 640, 360))
	show := func(since time.Duration) {
		backdrop(&s.frame, since)
		if paint(&s.frame, box, 200); since > 0 && reaction != nil {
			reaction(&s.frame, since)
		}
		s.at, s.measured = tap.Add(since), false
	}
	show(-33 * time.Millisecond)
	p.hand.vicinity = around(box, centre(box), s.frame.Rect)
	p.hand.sighted.take(s, p.hand.vicinity)
	show(0)
	p.Trace(&suite.Target{}, box)
	p.hand.released = tap
	for since := promptReply; since <= p.limits.React; since += idleLook {
		show(since)
		p.observe()
	}
	return p.trace.judge()
}

func TestEffectOfATap(t *testing.T) {
	for seed := range uint64(12) {
		random := rand.New(rand.NewPCG(seed, 0))
		box := image.Rect(0, 0, 80, 30).Add(image.Pt(60+random.IntN(200), 40+random.IntN(200)))
		tick := func(f *image.RGBA, _ time.Duration) { paint(f, image.Rect(8, 8, 20, 20).Add(box.Min), 30) }
		far := func(f *image.RGBA, _ time.Duration) { paint(f, image.Rect(560, 300, 600, 320), 250) }
		panel := func(f *image.RGBA, _ time.Duration) { paint(f, image.Rect(420, 0, 640, 360), 250) }
		spinner := func(f *image.RGBA, since time.Duration) {
			paint(f, image.Rect(8, 4, 32, 28).Add(box.Min), uint8(since/idleLook%2*150))
		}
		cloud := func(f *image.RGBA, since time.Duration) {
			wall(f, since)
			paint(f, image.Rect(-150, -30, -20, 60).Add(box.Min).Add(image.Pt(int(40*since.Seconds()), 0)), 100)
		}
		for name, c := range map[string]struct {
			backdrop, reaction scene
			want               Effect
		}{
			"nothing on a still screen":      {wall, nil, Dropped},
			"nothing on a moving screen":     {waves, nil, Dropped},
			"nothing behind a passing cloud": {cloud, nil, Dropped},
			"a checkbox before a cloud":      {cloud, tick, Worked},
			"a checkbox on a still screen":   {wall, tick, Worked},
			"a checkbox on a moving screen":  {waves, tick, Worked},
			"a far label on a still screen":  {wall, far, Worked},
			"a far panel on a moving screen": {waves, panel, Worked},
			"a spinner on a moving screen":   {waves, spinner, Unknown},
		} {
			if got := effectOf(box, c.backdrop, c.reaction); got != c.want {
				t.Errorf("seed %d, %s: effect %d, want %d", seed, name, got, c.want)
			}
		}
	}
}
