package player

import (
	"context"
	"image"
	"testing"
	"testing/synctest"
	"time"

	"midwatch/internal/device"
	"midwatch/internal/suite"
)

// A panel is a game with one button, and the bridge that tells of it.
type panel struct {
	device.Device
	born      time.Time
	slides    time.Duration // for so long, a pixel every 10 ms
	twinkles  bool          // a far corner changes in every frame
	reach     device.Reach
	questions int
	frames    int
}

const panelSide, askTime = 400, 10 * time.Millisecond

func (g *panel) box() image.Rectangle {
	return image.Rect(0, 100, 40, 120).Add(image.Pt(int(min(time.Since(g.born), g.slides)/(10*time.Millisecond)), 0))
}

func (g *panel) Capture(_ context.Context, frame *image.RGBA) error {
	*frame = *image.NewRGBA(image.Rect(0, 0, panelSide, panelSide))
	paint(frame, g.box(), 200)
	if g.frames++; g.twinkles {
		frame.Pix[0] = byte(g.frames)
	}
	return nil
}

func (g *panel) Widgets(_ context.Context, paths ...device.WidgetPath) (layout device.Layout, _ error) {
	g.questions++
	time.Sleep(askTime)
	box := g.box()
	for range paths {
		layout.Found = append(layout.Found, []device.Widget{{Reach: g.reach, Area: device.Area{
			X: float64(box.Min.X) / panelSide, Y: float64(box.Min.Y) / panelSide, W: float64(box.Dx()) / panelSide, H: float64(box.Dy()) / panelSide,
		}}})
	}
	return layout, nil
}

func (g *panel) Tree(ctx context.Context) (device.Layout, error) { return g.Widgets(ctx, "*") }

func TestTheBridgeIsAskedSeldom(t *testing.T) {
	const find = 10 * time.Second
	for name, c := range map[string]struct {
		panel
		most int
	}{
		"at rest":                   {panel{reach: device.Reachable}, 1},
		"at rest on a lively scene": {panel{reach: device.Reachable, twinkles: true}, 1},
		"sliding in":                {panel{reach: device.Reachable, slides: time.Second}, 70},
		"hidden":                    {panel{reach: device.Hidden}, 11},
		"hidden on a lively scene":  {panel{reach: device.Hidden, twinkles: true}, 35},
	} {
		synctest.Test(t, func(t *testing.T) {
			game, s := &c.panel, &suite.Suite{Limits: suite.Limits{Find: find, React: 3 * time.Second, Stall: time.Minute}}
			popup := &suite.Target{Widget: "Offer"}
			game.born, s.Popups = time.Now(), []*suite.Popup{{See: popup}}
			p := New(game, s, func(time.Time, *image.RGBA) {})
			p.Use(game, s)
			seen, err := p.Locate(t.Context(), &suite.Target{Widget: "Buy"}, find)
			if reachable := game.reach == device.Reachable; reachable != (err == nil) || reachable && (seen.At != centre(game.box()) || time.Since(game.born) < game.slides) {
				t.Errorf("%s: aimed at %v after %v, for %v: %v", name, seen.At, time.Since(game.born), game.box(), err)
			}
			p.Shows(t.Context(), popup)
			if err := p.Idle(t.Context(), time.Now().Add(find)); err != nil || game.questions > c.most {
				t.Errorf("%s: %d questions, want at most %d: %v", name, game.questions, c.most, err)
			}
		})
	}
}
