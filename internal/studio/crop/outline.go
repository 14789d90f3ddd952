package crop

import "image"

// leastSide is the least width and height of a control's inside.
const leastSide = 8

// plausible reports whether a box has a control's size, and something in it.
func (s *scene) plausible(box image.Rectangle) bool {
	if min(box.Dx(), box.Dy()) < leastSide || box.Dx() > s.Rect.Dx()*9/10 || box.Dy() > s.Rect.Dy()/3 {
		return false
	}
	marks, inner := 0, box.Inset(2)
	for y := inner.Min.Y; y < inner.Max.Y && marks < leastSide; y++ {
		for x := inner.Min.X; x < inner.Max.X; x++ {
			if s.inked(image.Pt(x, y)) {
				marks++
			}
		}
	}
	return marks >= leastSide
}

// A surface is a patch of the frame with no edge across it.
type surface struct {
	id     int32
	box    image.Rectangle
	pixels int
}

func (s *scene) surfaceAt(p image.Point) surface {
	w, h := s.Rect.Dx(), s.Rect.Dy()
	if s.owners == nil {
		s.owners = make([]int32, w*h)
	}
	if id := s.owners[p.Y*w+p.X]; id != 0 {
		return s.surfaces[id-1]
	}
	f := surface{id: int32(len(s.surfaces) + 1), box: dot(p)}
	joins := func(x, y, from int) bool {
		return s.owners[y*w+x] == 0 && differ(s.Pix[y*s.Stride+4*x:], s.Pix[from:]) <= smooth
	}
	// It fills a row at a time, and notes one place in each stretch above and below.
	for todo := []image.Point{p}; len(todo) > 0; {
		p, todo = todo[len(todo)-1], todo[:len(todo)-1]
		if s.owners[p.Y*w+p.X] != 0 {
			continue
		}
		row, left, right := p.Y*s.Stride, p.X, p.X
		for left > 0 && joins(left-1, p.Y, row+4*left) {
			left--
		}
		for right < w-1 && joins(right+1, p.Y, row+4*right) {
			right++
		}
		for x := left; x <= right; x++ {
			s.owners[p.Y*w+x] = f.id
		}
		f.box, f.pixels = f.box.Union(image.Rect(left, p.Y, right+1, p.Y+1)), f.pixels+right-left+1
		for _, y := range [2]int{p.Y - 1, p.Y + 1} {
			for x, open := left, false; y >= 0 && y < h && x <= right; x++ {
				was := open
				if open = joins(x, y, row+4*x); open && !was {
					todo = append(todo, image.Pt(x, y))
				}
			}
		}
	}
	s.surfaces = append(s.surfaces, f)
	return f
}

// face returns the inside of the smallest surface that surrounds a point. The click
// may be on a letter or on the rim, so surfaces are sought on four rays from it.
func (s *scene) face(at image.Point) (best image.Rectangle) {
	const rim = 4
	seen := map[int32]bool{}
	for _, way := range []image.Point{{1, 0}, {-1, 0}, {0, 1}, {0, -1}} {
		for i, p := 0, at; i < 2*s.line() && p.In(s.Rect); i, p = i+1, p.Add(way) {
			f := s.surfaceAt(p)
			if f.box.Dy() > s.Rect.Dy()/3 {
				break
			}
			if seen[f.id] || !at.In(f.box.Inset(-rim)) || 3*f.pixels < area(f.box) {
				continue
			}
			seen[f.id] = true
			box := s.inside(f)
			// Only a rim, and not a neighbour, may lie between a click and its face.
			if s.plausible(box) && (best.Empty() || area(box) < area(best) && (at.In(f.box) || !at.In(best) || box.In(best.Inset(rim)))) {
				best = box
			}
		}
	}
	return best
}

// inside is a surface's box less its round corners, where the background shows.
// It is empty if the surface does not run along most of that box's sides, as a letter does not.
func (s *scene) inside(f surface) image.Rectangle {
	owns := func(x, y int) int {
		if s.owners[y*s.Rect.Dx()+x] == f.id {
			return 1
		}
		return 0
	}
	for by := 0; by <= min(f.box.Dx(), f.box.Dy())/5; by++ {
		b := f.box.Inset(by)
		right, bottom := b.Max.X-1, b.Max.Y-1
		if owns(b.Min.X, b.Min.Y)+owns(right, b.Min.Y)+owns(b.Min.X, bottom)+owns(right, bottom) < 3 {
			continue
		}
		held := 0
		for x := b.Min.X; x <= right; x++ {
			held += owns(x, b.Min.Y) + owns(x, bottom)
		}
		for y := b.Min.Y; y <= bottom; y++ {
			held += owns(b.Min.X, y) + owns(right, y)
		}
		if held >= 2*(b.Dx()+b.Dy())*4/5 {
			return b
		}
		break
	}
	return image.Rectangle{}
}

// ruled reports whether a straight edge runs along the given way between p and the pixel before it.
func (s *scene) ruled(p, along image.Point) bool {
	back := image.Pt(-along.Y, -along.X)
	return s.step(p, back) > 2*smooth && (s.step(p, along) <= smooth || s.step(p.Add(back), along) <= smooth)
}

// ruledFor reports whether such an edge runs for nearly all of a length.
func (s *scene) ruledFor(p, along image.Point, length int) bool {
	for i, spare := 0, 1+length/8; i < length; i, p = i+1, p.Add(along) {
		if !s.ruled(p, along) {
			if spare--; spare < 0 {
				return false
			}
		}
	}
	return true
}

// framed returns the smallest box of four straight edges around a point. It finds
// the controls that have no plain face: pictures, and icons that fill their buttons.
func (s *scene) framed(at image.Point) (best image.Rectangle) {
	const least, mostRules = 16, 10
	across, down := image.Pt(1, 0), image.Pt(0, 1)
	rules := func(y, way int) (ys []int) {
		for n := 0; n < s.Rect.Dy()/5 && len(ys) < mostRules; n, y = n+1, y+way {
			if s.ruledFor(image.Pt(at.X-least+1, y), across, least) || s.ruledFor(image.Pt(at.X, y), across, least) || s.ruledFor(image.Pt(at.X-least/2, y), across, least) {
				ys = append(ys, y)
			}
		}
		return ys
	}
	side := func(x, way, top, bottom int) (int, bool) {
		for n := 0; n < s.Rect.Dx()/3; n, x = n+1, x+way {
			if s.ruledFor(image.Pt(x, top), down, bottom-top) {
				return x, true
			}
		}
		return 0, false
	}
	bottoms := rules(at.Y+1, 1)
	for _, top := range rules(at.Y, -1) {
		for _, bottom := range bottoms {
			if bottom-top < least {
				continue
			}
			left, hasLeft := side(at.X, -1, top, bottom)
			right, hasRight := side(at.X+1, 1, top, bottom)
			box := image.Rect(left, top, right, bottom)
			if hasLeft && hasRight && box.Dx() >= least && (best.Empty() || area(box) < area(best)) &&
				s.ruledFor(box.Min, across, box.Dx()) && s.ruledFor(image.Pt(left, bottom), across, box.Dx()) && s.plausible(box) {
				best = box
			}
		}
	}
	if min(best.Dx(), best.Dy()) >= 2*least { // it can spare its rim, where a mark of selection may blink
		return best.Inset(3)
	}
	return best
}
