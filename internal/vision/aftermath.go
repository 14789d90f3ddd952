package vision

import "image"

const (
	// quietSpan is how far the mean of a tile that is at rest may wander.
	quietSpan = 4
	// plainChange is the least change in a tile's mean that a person would see.
	plainChange = 16
)

// An Aftermath follows what becomes of some tiles after an input, and tells
// that apart from what they do by themselves. The zero value is ready to use.
type Aftermath struct {
	before, latest Tiles
	tiles          []fate
	late           int // frames in which a reaction would have come to rest
}

type fate struct {
	stirred   bool // it was moving before the input
	away      bool // in the latest frame, it differed from before
	wasAway   bool // it did so in two frames running
	leapt     bool // it changed plainly from one frame to the next
	low, high [3]uint8
}

// A Tally counts tiles by what became of them.
type Tally struct {
	Tiles   int
	Stirred int // were moving before the input
	Changed int // looked otherwise for a while, or still do
	Quiet   int // are at rest
	Lasting int // leapt to another look and are at rest there
	Woken   int // were still before the input, and keep leaping
}

// Begin takes two frames from before the input. Motion inside except, where
// the pointer arrived between the two, is no sign of a moving screen.
func (a *Aftermath) Begin(before, later *Tiles, except image.Rectangle) {
	a.before.Set(before)
	a.tiles = append(a.tiles[:0], make([]fate, len(before.means))...)
	grid := image.Rectangle{Max: before.size}
	for i, mean := range before.means {
		if before.size != later.size || mean == later.means[i] || before.tile(i).Overlaps(except) {
			continue
		}
		// What moves will soon be next door.
		x, y := i%grid.Dx(), i/grid.Dx()
		next := image.Rect(x-1, y-1, x+2, y+2).Intersect(grid)
		for y := next.Min.Y; y < next.Max.Y; y++ {
			for x := next.Min.X; x < next.Max.X; x++ {
				a.tiles[y*grid.Dx()+x].stirred = true
			}
		}
	}
	a.Restart()
}

// Restart forgets the frames since the input.
func (a *Aftermath) Restart() {
	a.latest.Set(&a.before)
	for i, f := range a.tiles {
		a.tiles[i] = fate{stirred: f.stirred}
	}
	a.late = 0
}

// See takes the next frame. It is late if a reaction would be over by then.
func (a *Aftermath) See(t *Tiles, late bool) {
	if t.size != a.before.size {
		t = &Tiles{size: a.before.size, means: make([][3]uint8, len(a.tiles))} // all is changed
	}
	for i, mean := range t.means {
		f := &a.tiles[i]
		away := tileGap(mean, a.before.means[i]) > plainChange
		f.away, f.wasAway = away, f.wasAway || away && f.away
		f.leapt = f.leapt || tileGap(mean, a.latest.means[i]) > plainChange
		if !late || a.late == 0 {
			f.low, f.high = mean, mean
		}
		for c, v := range mean {
			f.low[c], f.high[c] = min(f.low[c], v), max(f.high[c], v)
		}
	}
	if a.latest.Set(t); late {
		a.late++
	}
}

// Tally counts the tiles, and reports whether it has seen enough to.
func (a *Aftermath) Tally() (t Tally, ripe bool) {
	count := func(n *int, is bool) {
		if is {
			*n++
		}
	}
	for _, f := range a.tiles {
		span := tileGap(f.low, f.high)
		count(&t.Stirred, f.stirred)
		count(&t.Changed, f.wasAway || f.away)
		count(&t.Quiet, span <= quietSpan)
		count(&t.Lasting, span <= quietSpan && f.away && f.leapt)
		count(&t.Woken, span > 3*plainChange && f.leapt && !f.stirred)
	}
	t.Tiles = len(a.tiles)
	return t, a.late >= 2
}
