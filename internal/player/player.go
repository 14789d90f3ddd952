// Package player does what a person at the game would do: it looks, finds
// targets, and gives input. It steers and may withhold a verdict, but never
// gives one.
package player

import (
	"cmp"
	"hash/maphash"
	"image"
	"time"

	"midwatch/internal/device"
	"midwatch/internal/suite"
	"midwatch/internal/verdict"
	"midwatch/internal/vision"
)

// A Player plays on one device, from one goroutine.
type Player struct {
	dev    device.Device
	screen image.Point // the size at which the suite's images and points were taken
	limits suite.Limits

	film    func(time.Time, *image.RGBA)
	spy     func(Look) // may be nil
	steward Steward
	idling  bool
	sheet   *verdict.Timesheet // nil between turns

	sight    sight
	chart    chart
	trace    trace
	hand     hand
	pulse    pulse
	shy      map[*suite.Target]bool // targets that cannot be found under the pointer
	met      map[*suite.Target]bool // those that have been found
	lettered map[*suite.Target]bool // those whose text was found when their image was not
	lively   map[*suite.Target]int  // above zero if the screen has mostly been moving ahead of its taps
}

// New makes a player for a suite. It shows film each frame that it captures.
func New(dev device.Device, s *suite.Suite, film func(time.Time, *image.RGBA)) *Player {
	p := &Player{dev: dev, film: film, screen: s.Screen, limits: s.Limits, shy: map[*suite.Target]bool{}, met: map[*suite.Target]bool{}, lettered: map[*suite.Target]bool{}, lively: map[*suite.Target]int{}}
	p.sight.seed = maphash.MakeSeed()
	p.hand.pointer, _ = dev.(device.Hoverer)
	p.pulse.prober, _ = dev.(device.Prober)
	return p
}

// Clock has the player book its work to a timesheet or, with nil, to none.
func (p *Player) Clock(sheet *verdict.Timesheet) { p.sheet = sheet }

func (p *Player) book(account verdict.Account, since time.Time) {
	if p.sheet != nil {
		p.sheet.Book(account, since, time.Now())
	}
}

// Launched forgets all that was true of the game before.
func (p *Player) Launched() {
	p.sight.at, p.sight.changed, p.pulse.ignored, p.pulse.life = time.Time{}, time.Now(), 0, Untold
	p.sight.streak, p.sight.unshown, p.trace.target = 0, 0, nil
	p.chart.Found, p.chart.err = nil, nil
	p.hand = hand{pointer: p.hand.pointer, away: p.hand.pointer != nil}
}

// Frame returns the latest picture, valid until the next call that looks, or
// nil if there has been none since the launch.
func (p *Player) Frame() *image.RGBA {
	if p.sight.at.IsZero() {
		return nil
	}
	return &p.sight.frame
}

// pointOf maps a target's point to the latest frame.
func (p *Player) pointOf(t *suite.Target) image.Point {
	return vision.Scale(*t.Point, cmp.Or(t.Screen, p.screen), p.Size())
}

// Shift moves a point of the latest frame by a distance of the suite, as far
// as the frame goes.
func (p *Player) Shift(from, by image.Point) image.Point {
	return p.inFrame(from.Add(vision.Scale(by, p.screen, p.Size())))
}

func (p *Player) inFrame(at image.Point) image.Point {
	size := p.Size()
	return image.Pt(max(0, min(at.X, size.X-1)), max(0, min(at.Y, size.Y-1)))
}
