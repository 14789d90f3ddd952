package crop

import (
	"image"
	"image/draw"
	"slices"

	"midwatch/internal/vision"
)

// Differences of colour, in levels of 255.
const (
	smooth = 5   // between neighbours on one surface
	sharp  = 24  // across the edge of a letter or an icon
	bold   = 100 // across that of lettering that stands out from scenery
	stark  = 170 // across that of white on black, or nearly
	stir   = 12  // of one pixel between frames, if it moves
)

// A scene is the last frame, with those before it.
type scene struct {
	*image.RGBA
	frames []*image.RGBA
	scouts []*vision.Scout
	// owners holds for each pixel its place in surfaces, from 1, once that is known.
	owners   []int32
	surfaces []surface
}

// newScene returns nil if there is no frame. Frames of another size than the last are left out.
func newScene(frames []*image.RGBA) *scene {
	if len(frames) == 0 || frames[len(frames)-1] == nil || frames[len(frames)-1].Rect.Empty() {
		return nil
	}
	last := frames[len(frames)-1]
	frames = slices.DeleteFunc(slices.Clone(frames), func(f *image.RGBA) bool { return f == nil || f.Rect != last.Rect })
	return &scene{RGBA: last, frames: frames, scouts: make([]*vision.Scout, len(frames))}
}

func (s *scene) scout(frame int) *vision.Scout {
	if s.scouts[frame] == nil {
		s.scouts[frame] = new(vision.Scout)
		s.scouts[frame].Look(s.frames[frame])
	}
	return s.scouts[frame]
}

// line is about the height of a line of text on a screen of this size.
func (s *scene) line() int { return max(16, min(s.Rect.Dx(), s.Rect.Dy())/40) }

func differ(a, b []uint8) int {
	r, g, bl := int(a[0])-int(b[0]), int(a[1])-int(b[1]), int(a[2])-int(b[2])
	return max(r, -r, g, -g, bl, -bl)
}

// step is the difference between a pixel and the one that is by away, or 0 outside the frame.
func (s *scene) step(p, by image.Point) int {
	q := p.Add(by)
	if !p.In(s.Rect) || !q.In(s.Rect) {
		return 0
	}
	return differ(s.Pix[s.PixOffset(p.X, p.Y):], s.Pix[s.PixOffset(q.X, q.Y):])
}

func (s *scene) moves(x, y int) bool {
	now := s.Pix[s.PixOffset(x, y):]
	for _, f := range s.frames[:len(s.frames)-1] {
		if differ(now, f.Pix[f.PixOffset(x, y):]) > stir {
			return true
		}
	}
	return false
}

// restless reports whether something in the box keeps changing. What changed only once has
// appeared or been hovered: to erase that would leave a picture that is found without the control.
func (s *scene) restless(box image.Rectangle) bool {
	changes := 0
	for i, now := range s.frames[1:] {
		before, moved := s.frames[i], 0
		for y := box.Min.Y; y < box.Max.Y; y++ {
			for x := box.Min.X; x < box.Max.X; x++ {
				if differ(now.Pix[now.PixOffset(x, y):], before.Pix[before.PixOffset(x, y):]) > stir {
					moved++
				}
			}
		}
		if moved > area(box)/200 {
			changes++
		}
	}
	return changes >= 2
}

// drifts reports whether most of a box keeps changing.
func (s *scene) drifts(box image.Rectangle) bool {
	moved := 0
	for i := range area(box) {
		if s.moves(box.Min.X+i%box.Dx(), box.Min.Y+i/box.Dx()) {
			moved++
		}
	}
	return 2*moved > area(box) && s.restless(box)
}

func cut(frame *image.RGBA, box image.Rectangle) *image.NRGBA {
	picture := image.NewNRGBA(image.Rectangle{Max: box.Size()})
	draw.Draw((*image.RGBA)(picture), picture.Rect, frame, box.Min, draw.Src) // opaque, so the bytes are the same
	for i := 3; i < len(picture.Pix); i += 4 {
		picture.Pix[i] = 255
	}
	return picture
}

// cutOut returns the box with all that animates erased, or nil if nearly all of it does.
// A colour that moves in many places is erased everywhere: it is scenery that has not moved yet.
func (s *scene) cutOut(box image.Rectangle) *image.NRGBA {
	shade := func(p []uint8) int { return int(p[0]>>4)<<8 | int(p[1]>>4)<<4 | int(p[2]>>4) }
	var all, moving [1 << 12]int
	var moved []image.Point
	picture := cut(s.RGBA, box)
	for i := range area(box) {
		p := picture.Pix[4*i:]
		all[shade(p)]++
		if s.moves(box.Min.X+i%box.Dx(), box.Min.Y+i/box.Dx()) {
			moving[shade(p)]++
			p[3], moved = 0, append(moved, image.Pt(i%box.Dx(), i/box.Dx()))
		}
	}
	// A few frames catch only some of a glitter. Where there is picture to spare, what lies around it goes too.
	if 5*len(moved) < area(box) {
		for _, p := range moved {
			draw.Draw(picture, dot(p).Inset(-2), image.Transparent, image.Point{}, draw.Src)
		}
	}
	kept := 0
	for i := range area(box) {
		p := picture.Pix[4*i:][:4]
		if p[3] == 0 || 3*moving[shade(p)] > all[shade(p)] {
			clear(p)
		} else {
			kept++
		}
	}
	if kept < area(box)/50 {
		return nil
	}
	return picture
}
