package player

import (
	"context"
	"errors"
	"hash/maphash"
	"image"
	"slices"
	"time"

	"midwatch/internal/device"
	"midwatch/internal/event"
	"midwatch/internal/suite"
	"midwatch/internal/verdict"
	"midwatch/internal/vision"
)

const (
	// trustedToTap is how old an answer may be for input to rest on it. A cover
	// that draws nothing shows in no picture.
	trustedToTap = 2 * slowFrame
	// askingShare keeps the bridge to a fortieth of a long wait.
	askingShare = 40
)

// A chart is the bridge's latest answer, and the picture that it goes with.
// Each question costs up to a frame of the game, so an answer is used for as long as is safe.
type chart struct {
	locator  device.Locator      // nil if the platform has none
	standing []device.WidgetPath // those of popups and screens
	foreseen []device.WidgetPath // those of the case

	verdict.Reading
	err      error
	layout   device.Layout
	viewport image.Rectangle
	asked    time.Time
	look     time.Time // the look that it was asked for
	tiles    vision.Tiles
	held     image.Rectangle // of a target that is being watched for motion
	heldSum  uint64

	failed error // why the current look lacks an answer that it needed
	sought map[device.WidgetPath]*event.Sought
}

// refuses reports whether the last answer was that this bridge tells no widgets.
func (c *chart) refuses() bool { return errors.Is(c.err, errors.ErrUnsupported) }

// Use has the player find widgets through a locator, unless that is nil.
func (p *Player) Use(locator device.Locator, s *suite.Suite) {
	c := &p.chart
	c.locator, c.sought = locator, map[device.WidgetPath]*event.Sought{}
	for _, popup := range s.Popups {
		c.standing = append(c.standing, popup.See.Widgets()...)
	}
	for _, screen := range s.Screens {
		c.standing = append(c.standing, screen.See.Widgets()...)
	}
}

// Foresee has every question take in the widgets of these steps, so that one answer serves several.
func (p *Player) Foresee(steps []suite.Step) {
	p.chart.foreseen = nil
	for step := range suite.Walk(steps) {
		p.chart.foreseen = append(p.chart.foreseen, step.Widgets()...)
	}
}

// widgetsOf returns the paths by which a target is found on this platform.
func (p *Player) widgetsOf(t *suite.Target) []device.WidgetPath {
	if p.chart.locator == nil {
		return nil
	}
	return t.Widgets()
}

// Ask puts a question to the bridge now, whatever is known.
func (p *Player) Ask(ctx context.Context, paths ...device.WidgetPath) (verdict.Reading, error) {
	if p.ask(ctx, paths); p.chart.err != nil {
		return verdict.Reading{}, silent(ctx, p.chart.err)
	}
	return p.chart.Reading, nil
}

func (p *Player) ask(ctx context.Context, paths []device.WidgetPath) {
	c, s := &p.chart, &p.sight
	c.asked, c.look, c.held, c.Found = time.Now(), s.at, image.Rectangle{}, nil
	defer p.book(verdict.Bridge, c.asked)
	ctx, cancel := context.WithDeadline(ctx, event.Later(s.due, c.asked.Add(p.limits.React)))
	defer cancel()
	paths = slices.Compact(slices.Sorted(slices.Values(slices.Concat(paths, c.standing, c.foreseen))))
	c.layout, c.err = c.locator.Widgets(ctx, paths...)
	c.At, c.viewport = time.Now(), s.frame.Rect
	if inset, ok := p.dev.(device.Inset); ok && c.err == nil {
		c.viewport, c.err = inset.Viewport(ctx)
	}
	if c.err != nil {
		return
	}
	c.Found = map[device.WidgetPath][]device.Widget{}
	for i, path := range paths {
		c.Found[path] = c.layout.Found[i]
	}
	if !s.at.IsZero() {
		c.tiles.Set(s.tiles())
	}
}

// knows reports whether the last answer holds for the latest frame, and is no older than age.
func (p *Player) knows(paths []device.WidgetPath, age time.Duration) bool {
	c, s := &p.chart, &p.sight
	if c.asked.Before(p.hand.released) || slices.ContainsFunc(paths, func(path device.WidgetPath) bool { _, ok := c.Found[path]; return !ok }) {
		return false
	}
	since := s.at.Sub(c.At)
	if !s.changed.After(c.look) {
		return since < age
	}
	return !c.held.Empty() && since < min(age, trustedToTap) && s.sumOf(c.held) == c.heldSum
}

// slowAsk is the pace of questions while the picture does not change.
func (p *Player) slowAsk() time.Duration { return min(time.Second, p.limits.React/3) }

// consult gets an answer for the latest frame, and reports whether there is one.
func (p *Player) consult(ctx context.Context, paths []device.WidgetPath, age time.Duration) bool {
	c := &p.chart
	if tried := c.err != nil && c.look.Equal(p.sight.at); !tried && !p.knows(paths, age) {
		p.ask(ctx, paths)
	}
	if c.err != nil {
		c.failed = c.err
	}
	return c.err == nil
}

// hold lets the pixels in and around a box stand in for the next answers: while they stay, so has its widget.
func (p *Player) hold(box image.Rectangle) {
	if c := &p.chart; c.held.Empty() {
		c.held = box.Inset(-box.Dy()/4 - 2).Intersect(p.sight.frame.Rect)
		c.heldSum = p.sight.sumOf(c.held)
	}
}

func (s *sight) sumOf(r image.Rectangle) uint64 {
	var h maphash.Hash
	h.SetSeed(s.seed)
	r = r.Intersect(s.frame.Rect)
	for y := r.Min.Y; y < r.Max.Y; y++ {
		_, _ = h.Write(s.frame.Pix[s.frame.PixOffset(r.Min.X, y):][:4*r.Dx()]) // it never fails
	}
	return h.Sum64()
}

// breather is how long to go without looking after a question, in a wait that has lasted so long.
func (p *Player) breather(lasted time.Duration) time.Duration {
	return min(lasted/2, askingShare*p.chart.At.Sub(p.chart.asked), p.slowAsk())
}

// Free reports whether looking for the target in the latest frame asks the bridge nothing.
func (p *Player) Free(t *suite.Target) bool {
	paths := p.widgetsOf(t)
	return len(paths) == 0 || p.knows(paths, p.slowAsk())
}

// Resembles reports whether the latest frame has the target's image or text, which asks the bridge nothing.
func (p *Player) Resembles(ctx context.Context, t *suite.Target) bool {
	if !t.Pictured() {
		return false
	}
	defer p.book(verdict.Search, time.Now())
	return p.scan(ctx, t, gaze{any: true}).Found
}

// Outdated reports whether react has passed, since the given time and since the
// last answer, and the screen is no longer as it was at that answer.
func (p *Player) Outdated(since time.Time) bool {
	c := &p.chart
	return time.Since(event.Later(since, c.At)) >= p.limits.React && p.sight.tiles().Change(&c.tiles) > stirring
}

// silent explains a question that got no answer.
func silent(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if errors.Is(err, device.ErrLost) {
		return err
	}
	return verdict.Findingf(event.BridgeLost, "The bridge did not tell of the game's widgets: %v. It answered at the launch: see what game.log says of it, and try `midwatch widgets`.", err)
}
