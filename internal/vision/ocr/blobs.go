package ocr

import "image"

// A cut divides a plane into ink and ground.
type cut struct {
	plane *image.Gray
	level uint8
	dark  bool // ink is below the level
}

// depth is how far a value lies on the ink's side: positive for ink.
func (c cut) depth(v uint8) int {
	if c.dark {
		return int(c.level) - int(v)
	}
	return int(v) - int(c.level) + 1
}

// A blob is a connected patch of ink: perhaps a letter, or letters that touch.
type blob struct {
	box        image.Rectangle
	area, runs int
	edge       int // the sum of the steps in value at the ends of its runs
	depth      int // of its deepest pixel
}

// sharpness is the mean step in value across the blob's outline.
func (b blob) sharpness() float64 { return float64(b.edge) / float64(2*b.runs) }

// A run is a stretch of ink in one row.
type run struct {
	from, to, y int32
	parent      int32 // an earlier run of the same blob, or itself
}

// A tracer finds blobs, and keeps its memory from one cut to the next.
type tracer struct {
	runs  []run
	blobs []blob
}

// trace returns the blobs in an area, valid until the next call. Afterwards
// each run's parent is the index of its blob.
func (t *tracer) trace(c cut, area image.Rectangle) []blob {
	t.runs, t.blobs = t.runs[:0], t.blobs[:0]
	above := 0
	for y := area.Min.Y; y < area.Max.Y; y++ {
		first := len(t.runs)
		t.scan(c, row(c.plane, area, y), y)
		for i := first; i < len(t.runs); i++ {
			for above < first && t.runs[above].to < t.runs[i].from {
				above++
			}
			for j := above; j < first && t.runs[j].from <= t.runs[i].to; j++ {
				a, b := t.root(int32(i)), t.root(int32(j))
				t.runs[max(a, b)].parent = min(a, b)
			}
		}
		above = first
	}
	for i := range t.runs {
		r := &t.runs[i]
		from, to, y := int(r.from), int(r.to), int(r.y)
		if int(r.parent) == i {
			r.parent = int32(len(t.blobs))
			t.blobs = append(t.blobs, blob{box: image.Rect(area.Min.X+from, y, area.Min.X+to, y)})
		} else {
			r.parent = t.runs[r.parent].parent
		}
		b, pix := &t.blobs[r.parent], row(c.plane, area, y)
		b.box.Min.X, b.box.Max.X, b.box.Max.Y = min(b.box.Min.X, area.Min.X+from), max(b.box.Max.X, area.Min.X+to), y+1
		b.area += to - from
		b.runs++
		b.depth = max(b.depth, c.depth(pix[(from+to)/2]))
		b.edge += c.depth(pix[min(from+1, (from+to)/2)]) - c.depth(pix[max(from-2, 0)]) +
			c.depth(pix[max(to-2, (from+to)/2)]) - c.depth(pix[min(to+1, len(pix)-1)])
	}
	return t.blobs
}

// scan adds the runs of one row.
func (t *tracer) scan(c cut, pix []uint8, y int) {
	flip, level := uint8(0), c.level
	if c.dark {
		flip, level = 255, 255-c.level+1
	}
	for x := 0; x < len(pix); x++ {
		if pix[x]^flip < level {
			continue
		}
		from := x
		for x < len(pix) && pix[x]^flip >= level {
			x++
		}
		t.runs = append(t.runs, run{int32(from), int32(x), int32(y), int32(len(t.runs))})
	}
}

func (t *tracer) root(i int32) int32 {
	for t.runs[i].parent != i {
		t.runs[i].parent = t.runs[t.runs[i].parent].parent
		i = t.runs[i].parent
	}
	return i
}

func row(plane *image.Gray, area image.Rectangle, y int) []uint8 {
	return plane.Pix[plane.PixOffset(area.Min.X, y):][:area.Dx()]
}
