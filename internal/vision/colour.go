package vision

import (
	"fmt"
	"image"
	"math"
)

const (
	// A patch is wide enough to outlast the half-resolution colour of JPEG and
	// video. There are at most maxPatches each way, each read at no more than
	// patchSamples points each way.
	patchSide    = 6
	maxPatches   = 16
	patchSamples = 6
)

// A shade is a sum or mean of colours as luma and two colour differences.
type shade struct{ y, u, v float64 }

func shadeOf(rgb [3]int, n int) shade {
	r, g, b := float64(rgb[0])/float64(n), float64(rgb[1])/float64(n), float64(rgb[2])/float64(n)
	y := 0.299*r + 0.587*g + 0.114*b
	return shade{y, 0.564 * (b - y), 0.713 * (r - y)}
}

func (s shade) chroma() float64 { return math.Sqrt(s.u*s.u + s.v*s.v) }

// A tone compares the light and colour of a place with the template's.
type tone struct {
	// wantLight and light are the level of the template's brighter parts, and
	// of the same parts in the frame.
	wantLight, light float64
	contrast         float64
	// wantChroma and chroma are the strength of colour on each side.
	wantChroma, chroma float64
	// stray is the colour that no change of brightness explains, and worstStray
	// the same for the worst patch.
	stray, worstStray float64
}

func (s search) toneAt(at pose) tone {
	// The rough grid is too coarse for blur to pass for lost contrast.
	// The fine one is less swayed by the background.
	t := tone{contrast: s.fitAt(s.fine(), at).gain}
	t.contrast = max(t.contrast, s.fitAt(&s.rough, at).gain)
	var total float64
	for i, v := range s.rough.values {
		if v > 0 {
			weight := float64(v * v)
			total += weight
			t.wantLight += weight * float64(v+s.rough.mean)
			t.light += weight * float64(s.cells[i])
		}
	}
	t.wantLight, t.light = t.wantLight/max(1, total), t.light/max(1, total)

	count := func(side int) int { return max(1, min(maxPatches, side/patchSide)) }
	own := s.template.Size()
	patches := image.Pt(count(min(s.size.X, own.X)), count(min(s.size.Y, own.Y)))
	var wantLuma, luma float64
	total = 0
	for i := range patches.X * patches.Y {
		want, got, cover := s.patch(at, image.Pt(i%patches.X, i/patches.X), patches)
		if cover == 0 {
			continue
		}
		// Brightening or dimming stretches a colour along its own direction.
		along := max(0.7, min(1.4, (want.u*got.u+want.v*got.v)/max(1, want.u*want.u+want.v*want.v)))
		stray := shade{u: got.u - along*want.u, v: got.v - along*want.v}.chroma()
		total += cover
		wantLuma, luma = wantLuma+cover*want.y, luma+cover*got.y
		t.wantChroma += cover * want.chroma() * want.chroma()
		t.chroma += cover * got.chroma() * got.chroma()
		t.stray += cover * stray * stray
		t.worstStray = max(t.worstStray, cover*stray)
	}
	if total > 0 {
		t.wantChroma, t.chroma, t.stray = math.Sqrt(t.wantChroma/total), math.Sqrt(t.chroma/total), math.Sqrt(t.stray/total)
		if s.template.channel.keyed {
			// A keyed channel is not a measure of light.
			t.wantLight, t.light, t.contrast = wantLuma/total, luma/total, 1
		}
	}
	return t
}

// patch averages the template and the frame over the solid part of one patch,
// and says what share of the patch that is.
func (s search) patch(at pose, index, patches image.Point) (want, got shade, cover float64) {
	pixels, own := s.template.pixels, s.template.Size()
	var inTemplate, inFrame [patchSamples]int
	for i := range patchSamples {
		x := (float64(index.X) + (float64(i)+0.5)/patchSamples) / float64(patches.X)
		inTemplate[i], inFrame[i] = 4*int(x*float64(own.X)), 4*(int(at.x+x*at.w)-s.frame.Rect.Min.X)
	}
	var wantSum, gotSum [3]int
	n := 0
	for j := range patchSamples {
		y := (float64(index.Y) + (float64(j)+0.5)/patchSamples) / float64(patches.Y)
		templateRow := pixels.Pix[int(y*float64(own.Y))*pixels.Stride:]
		frameRow := s.frame.Pix[(int(at.y+y*at.h)-s.frame.Rect.Min.Y)*s.frame.Stride:]
		for i := range patchSamples {
			a, b := templateRow[inTemplate[i]:][:4], frameRow[inFrame[i]:][:4]
			if a[3] < s.template.solid {
				continue
			}
			n++
			for c := range 3 {
				wantSum[c] += int(a[c])
				gotSum[c] += int(b[c])
			}
		}
	}
	if n == 0 {
		return shade{}, shade{}, 0
	}
	return shadeOf(wantSum, n), shadeOf(gotSum, n), float64(n) / (patchSamples * patchSamples)
}

func (t tone) brightness() float64 { return t.light / max(1, t.wantLight) }

// A change of gamma or a hover highlight stays inside each of these limits; a
// dialog's veil, a disabled state or a tint does not.

func (t tone) darker() bool {
	return t.brightness() < 0.66 || t.brightness() < 0.8 && t.wantLight-t.light > 24
}
func (t tone) brighter() bool {
	return t.brightness() > 1.4 && t.light-t.wantLight > 45 || t.contrast > 1.7
}
func (t tone) faded() bool  { return t.contrast < 0.72 }
func (t tone) greyed() bool { return t.wantChroma > 6 && t.chroma < 0.4*t.wantChroma }
func (t tone) tinted() bool {
	return t.stray > 9+0.12*t.wantChroma || t.worstStray > 36+0.2*t.wantChroma
}

func (t tone) refusal() Refusal {
	switch {
	case t.darker():
		return Dimmed
	case t.greyed():
		return Greyed
	case t.tinted(), t.brighter():
		return WrongColour
	case t.faded():
		return Dimmed
	default:
		return NotRefused
	}
}

// String says why the tone is refused.
func (t tone) String() string {
	switch {
	case t.darker():
		return fmt.Sprintf("dimmed (brightness x%.2f)", t.brightness())
	case t.greyed():
		return fmt.Sprintf("greyed (colour x%.2f)", t.chroma/t.wantChroma)
	case t.tinted():
		return "in another colour"
	case t.brighter():
		return fmt.Sprintf("much brighter than its image (brightness x%.2f)", t.brightness())
	default:
		return fmt.Sprintf("faded (contrast x%.2f)", t.contrast)
	}
}
