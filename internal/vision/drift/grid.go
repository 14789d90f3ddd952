package drift

import (
	"image"
	"slices"
)

// A grid is a picture's cells, numbered row by row.
type grid struct{ w, h int }

// A set holds some of a grid's cells.
type set []bool

func (g grid) cells() int { return g.w * g.h }

func (g grid) where(holds func(i int) bool) set {
	s := make(set, g.cells())
	for i := range s {
		s[i] = holds(i)
	}
	return s
}

func (s set) count() (n int) {
	for _, in := range s {
		if in {
			n++
		}
	}
	return n
}

// beside returns a cell's four neighbours. It stands in for those beyond the edge.
func (g grid) beside(i int) [4]int {
	x, y := i%g.w, i/g.w
	return [4]int{i - min(x, 1), i + min(g.w-1-x, 1), i - min(y, 1)*g.w, i + min(g.h-1-y, 1)*g.w}
}

// crowded returns the cells that have at least n of the set in the square around them.
func (g grid) crowded(s set, side, n int) set {
	out := make(set, g.cells())
	if !slices.Contains(s, true) {
		return out
	}
	stride := g.w + 1
	sums := make([]int32, stride*(g.h+1))
	for y := range g.h {
		var row int32
		for x, in := range s[y*g.w:][:g.w] {
			if in {
				row++
			}
			sums[(y+1)*stride+x+1] = sums[y*stride+x+1] + row
		}
	}
	for y := range g.h {
		top, bottom := sums[max(y-side/2, 0)*stride:], sums[min(y-side/2+side, g.h)*stride:]
		for x := range g.w {
			left, right := max(x-side/2, 0), min(x-side/2+side, g.w)
			out[y*g.w+x] = int(bottom[right]-bottom[left]-top[right]+top[left]) >= n
		}
	}
	return out
}

// grown returns the set with a margin.
func (g grid) grown(s set, margin int) set { return g.crowded(s, 2*margin+1, 1) }

// dense returns the set without its specks and hairlines: what lies in or
// beside a square that holds at least n of it.
func (g grid) dense(s set, side, n int) set {
	near := g.grown(g.crowded(s, side, n), side/2)
	for i := range near {
		near[i] = near[i] && s[i]
	}
	return near
}

// spread adds to the set all that can be reached from some cells by allowed steps.
func (g grid) spread(s set, from []int, allowed func(from, to int) bool) {
	for len(from) > 0 {
		i := from[len(from)-1]
		from = from[:len(from)-1]
		for _, j := range g.beside(i) {
			if !s[j] && allowed(i, j) {
				s[j], from = true, append(from, j)
			}
		}
	}
}

// patches returns the bounds of each cluster in the set, largest first.
func (g grid) patches(s set) (boxes []image.Rectangle) {
	const gap = 3 // bridges the letters of a word, and the parts of an icon
	near, seen := g.grown(s, gap), make(set, g.cells())
	for i, in := range s {
		if !in || seen[i] {
			continue
		}
		var box image.Rectangle
		g.spread(seen, []int{i}, func(_, to int) bool {
			if s[to] {
				box = box.Union(image.Rect(0, 0, 1, 1).Add(image.Pt(to%g.w, to/g.w)))
			}
			return near[to]
		})
		boxes = append(boxes, box)
	}
	slices.SortStableFunc(boxes, func(a, b image.Rectangle) int { return b.Dx()*b.Dy() - a.Dx()*a.Dy() })
	return boxes
}
