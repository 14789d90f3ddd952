package crop

import (
	"cmp"
	"image"
	"math"
	"slices"

	"midwatch/internal/vision"
)

// Landmark crops something that identifies the screen: by choice a large line of text on
// a plain ground, high in the middle. It passes over what also shows in a frame of elsewhere.
func Landmark(frames []*image.RGBA, elsewhere ...*image.RGBA) Crop {
	const tries = 8
	best := Crop{Advice: "Nothing here identifies the screen: drag a box around its title, or a button that only it has."}
	s := newScene(frames)
	if s == nil {
		return best
	}
	boxes := s.headings()
	for _, box := range boxes[:min(len(boxes), tries)] {
		c := s.try(box)
		if !c.Unique || c.Index > 0 {
			continue
		}
		if slices.ContainsFunc(elsewhere, func(other *image.RGBA) bool {
			var scout vision.Scout
			q := queryFor(c.Picture)
			q.Screen = s.Rect.Size()
			scout.Look(other)
			return scout.Spot(q, vision.Usual).Found
		}) {
			continue
		}
		if c.Stable {
			return c
		}
		if best.Picture == nil {
			best = c
		}
	}
	return best
}

// headings returns the frame's labels, the fittest for a landmark first.
func (s *scene) headings() []image.Rectangle {
	// Text that fills a button or a title bar runs into its border, and shows only from inside.
	boxes, stride := s.labels(s.Rect, bold), s.line()/2
	seen := map[int32]bool{}
	for y := stride; y < s.Rect.Dy(); y += stride {
		for x := stride; x < s.Rect.Dx(); x += 4 * stride {
			if f := s.surfaceAt(image.Pt(x, y)); !seen[f.id] && f.box.Dy() <= 3*s.line() && 2*f.pixels > area(f.box) {
				seen[f.id] = true
				if box := s.inside(f); s.plausible(box) {
					boxes = append(boxes, box)
				}
			}
		}
	}
	worth := map[image.Rectangle]float64{}
	for _, box := range boxes {
		c := centre(box)
		x, y := float64(c.X)/float64(s.Rect.Dx()), float64(c.Y)/float64(s.Rect.Dy())
		astray := 2*math.Abs(x-0.5) + math.Abs(y-0.2)
		if y < 0.1 && math.Abs(x-0.5) > 0.15 || y > 0.9 { // where counters stand, on every screen
			astray += 4
		}
		wordy := min(1, float64(box.Dx())/float64(3*box.Dy()))
		lines := float64(box.Dy()) / float64(2*s.line())
		size := min(math.Sqrt(lines), 1/(lines*lines)) // what is much taller than text is a picture, or several things
		worth[box] = math.Pow(s.plainness(box), 4) * wordy * wordy * size * s.lettering(box) / (0.5 + astray)
		if s.surfaceAt(box.Min).id != s.surfaceAt(box.Max.Sub(image.Pt(1, 1))).id || s.crossed(box) {
			worth[box] /= 3
		}
	}
	slices.SortStableFunc(boxes, func(a, b image.Rectangle) int { return cmp.Compare(worth[b], worth[a]) })
	return boxes
}

// crossed reports whether a straight edge cuts a box in two, so that it holds several things, and perhaps a setting.
func (s *scene) crossed(box image.Rectangle) bool {
	for x := box.Min.X + 1; x < box.Max.X; x++ {
		if s.ruledFor(image.Pt(x, box.Min.Y+2*cell), image.Pt(0, 1), box.Dy()-4*cell) && s.surfaceAt(image.Pt(x, centre(box).Y)).box.Dx() > 3*s.line() &&
			s.surfaceAt(image.Pt(x, centre(box).Y)).id != s.surfaceAt(box.Min).id {
			return true
		}
	}
	return false
}

// plainness is the share of a box's top and bottom rows that is smooth and still.
func (s *scene) plainness(box image.Rectangle) float64 {
	plain := 0
	for _, y := range [2]int{box.Min.Y, box.Max.Y - 1} {
		for x := box.Min.X; x < box.Max.X; x++ {
			if s.step(image.Pt(x, y), image.Pt(1, 0)) <= 1 && !s.moves(x, y) {
				plain++
			}
		}
	}
	return float64(plain) / float64(2*box.Dx())
}

// lettering is 1 if the middle row of a box crosses as many strokes as a word has, and less if fewer.
func (s *scene) lettering(box image.Rectangle) float64 {
	const word = 10
	strokes, was := 0, false
	for p := image.Pt(box.Min.X, centre(box).Y); p.X < box.Max.X; p.X++ {
		is := s.step(p, image.Pt(2, 0)) > bold
		if is && !was {
			strokes++
		}
		was = is
	}
	return math.Pow(min(1, float64(strokes+1)/word), 2)
}
