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
	frames         int
	late           int // frames in which a reaction would have come to rest
}

type fate struct {
	stirred   bool // it was moving before the input
	away      bool // in the latest frame, it differed from before
	wasAway   bool // it did so in two frames running
	wandered  bool // at some time it differed from before, however little
	leapt     int  // the last frame, from 1, in which it changed plainly; 0 if none
	low, high [3]uint8
}

// A Tally counts tiles by what became of them.
type Tally struct {
	Tiles   int
	Stirred int // were moving before the input
	Changed int // looked otherwise for a while, or still do
	Quiet   int // are at rest
	Sudden  int // leapt to another look together, and are at rest there
	Woken   int // were still before the input, and keep leaping
}

// Begin takes two frames from before the input. Motion inside except, where
// the pointer arrived between the two, is no sign of a moving screen.
func (a *Aftermath) Begin(before, later *Tiles, except image.Rectangle) {
	a.before.Set(before)
	a.tiles = append(a.tiles[:0], make([]fate, len(before.means))...)
	for i, mean := range before.means {
		if before.size != later.size || mean == later.means[i] || before.tile(i).Overlaps(except) {
			continue
		}
		// What moves will soon be next door.
		for next := range before.neighbours(i) {
			a.tiles[next].stirred = true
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
	a.frames, a.late = 0, 0
}

// LookAgain starts afresh the frames that tell what is at rest.
func (a *Aftermath) LookAgain() { a.late = 0 }

// See takes the next frame. It is late if a reaction would be over by then.
func (a *Aftermath) See(t *Tiles, late bool) {
	if t.size != a.before.size {
		t = &Tiles{size: a.before.size, means: make([][3]uint8, len(a.tiles))} // all is changed
	}
	a.frames++
	for i, mean := range t.means {
		f := &a.tiles[i]
		away := tileGap(mean, a.before.means[i]) > plainChange
		f.away, f.wasAway = away, f.wasAway || away && f.away
		f.wandered = f.wandered || tileGap(mean, a.before.means[i]) > quietSpan
		if tileGap(mean, a.latest.means[i]) > plainChange {
			f.leapt = a.frames
		}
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
	leaps, restless := make([]int, a.frames+2), make([]int, a.frames+2)
	for _, f := range a.tiles {
		count(&t.Stirred, f.stirred)
		count(&t.Changed, f.wasAway || f.away)
		count(&t.Quiet, f.quiet())
		count(&leaps[f.leapt], f.lasting())
		count(&restless[f.leapt], f.lasting() && f.stirred)
		count(&t.Woken, tileGap(f.low, f.high) > 3*plainChange && f.leapt > 0 && !f.stirred)
	}
	// A panel comes within two looks. Drifting scenery takes a few tiles in each,
	// and the more the fewer looks there are, as on a busy host.
	for frame := range a.frames + 1 {
		drift := (restless[frame] + restless[frame+1]) * 2 / max(a.frames, 2)
		t.Sudden = max(t.Sudden, leaps[frame]+leaps[frame+1]-drift)
	}
	t.Tiles = len(a.tiles)
	return t, a.late >= 2
}

func (f fate) quiet() bool   { return tileGap(f.low, f.high) <= quietSpan }
func (f fate) lasting() bool { return f.quiet() && f.away && f.leapt > 0 }

// Marked reports whether a tile has leapt to another look and is at rest there.
// Outside the control, the wake of what moves, here or in whole, does not count.
func (a *Aftermath) Marked(control image.Rectangle, whole *Aftermath) bool {
	near, far := a.wake(), whole.wake()
	for i, f := range a.tiles {
		if tile := a.before.tile(i); f.lasting() && (tile.In(control) || !near[i] && !far[whole.before.index(tile.Min)]) {
			return true
		}
	}
	return false
}

// wake tells which tiles are joined to a moving one by tiles that have changed:
// the plain inside of a cloud is at rest, but its edge is not.
func (a *Aftermath) wake() []bool {
	wake := make([]bool, len(a.tiles))
	var front []int
	for i, f := range a.tiles {
		if !f.quiet() || f.stirred && f.wandered {
			wake[i], front = true, append(front, i)
		}
	}
	for n := 0; n < len(front); n++ {
		for next := range a.before.neighbours(front[n]) {
			if !wake[next] && a.tiles[next].wandered {
				front = append(front, next)
			}
			wake[next] = true
		}
	}
	return wake
}
