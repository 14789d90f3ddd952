package vision

import (
	"image"
	"math"
	"slices"
	"sync"
)

// The cell counts of the three grids on which a place is compared. Each is
// about ten times the cost of the one before, and sees far fewer places.
const (
	roughCells = 300
	fineCells  = 1500
	fullCells  = 40000
)

// maxPlans bounds a template's cache while a window is being resized.
const maxPlans = 32

// A plan is a template prepared for one size on the screen. It never changes.
type plan struct {
	template    *Template
	size        image.Point
	rough, full grid
	// Not every plan needs these.
	probe func() *probe
	fine  func() *grid
	edges func() *edges
}

func (t *Template) plan(size image.Point) *plan {
	t.mu.Lock()
	defer t.mu.Unlock()
	if p, ok := t.plans[size]; ok {
		return p
	}
	if len(t.plans) == maxPlans {
		clear(t.plans)
	}
	m := t.model(size)
	p := &plan{template: t, size: size, full: m.grid(m.cellFor(fullCells))}
	p.rough = m.faithfulGrid(roughCells, &p.full)
	p.probe = sync.OnceValue(func() *probe { return new(newProbe(t.model(size))) })
	p.fine = sync.OnceValue(func() *grid { return new(t.model(size).faithfulGrid(fineCells, &p.full).slopes()) })
	p.edges = sync.OnceValue(func() *edges { return new(newEdges(&p.full)) })
	t.plans[size] = p
	return p
}

// A shape is what a template's channel should look like.
type shape struct {
	value, mask plane
	// coverage is the share of the template that counts.
	coverage float64
}

// A model is a shape at one size.
type model struct {
	*shape
	size    image.Point
	sampler *sampler
}

func (t *Template) model(size image.Point) model { return model{t.shape(), size, new(sampler)} }

func (t *Template) makeShape() *shape {
	bounds, red := t.pixels.Rect, primary(0)
	if t.pixels.Opaque() {
		m := &shape{coverage: 1}
		m.value.build((*image.RGBA)(t.pixels), bounds, t.channel)
		return m
	}
	value, mask := image.NewRGBA(bounds), image.NewRGBA(bounds)
	m := &shape{}
	if t.channel.keyed {
		// The shape is in the alpha. The ramp is the channel's own, at an edge
		// against a typical background.
		for i := 0; i < len(value.Pix); i += 4 {
			value.Pix[i] = uint8(max(0, min(255, 2*255*int(t.pixels.Pix[i+3])/int(t.solid)-170)))
		}
		m.value.build(value, bounds, red)
		// A band around it counts too, or any patch of its colour would match.
		band := max(3, min(bounds.Dx(), bounds.Dy())/10)
		for i := range bounds.Dx() * bounds.Dy() {
			x, y := i%bounds.Dx(), i/bounds.Dx()
			if m.value.sum(image.Rect(x, y, x+1, y+1).Inset(-band).Intersect(bounds)) > 0 {
				mask.Pix[4*i] = 255
			}
		}
	} else {
		for i := 0; i < len(value.Pix); i += 4 {
			if p := t.pixels.Pix[i : i+4]; p[3] >= t.solid {
				copy(value.Pix[i:], p)
				mask.Pix[i] = 255
			}
		}
		m.value.build(value, bounds, t.channel)
	}
	m.mask.build(mask, bounds, red)
	m.coverage = float64(m.mask.sum(bounds)) / float64(255*bounds.Dx()*bounds.Dy())
	return m
}

// sample averages the model over cells that tile at, which is in screen pixels.
// A cell's weight is 1 if it counts, and 0 if the background shows through it.
func (m model) sample(at pose, cells image.Point) (values, weights []float32) {
	sx, sy := float64(m.value.rect.Dx())/float64(m.size.X), float64(m.value.rect.Dy())/float64(m.size.Y)
	at = pose{at.x * sx, at.y * sy, at.w * sx, at.h * sy}
	if values = m.sampler.sample(nil, &m.value, at, cells); m.mask.sums == nil {
		return values, slices.Repeat([]float32{1}, len(values))
	}
	weights = m.sampler.sample(nil, &m.mask, at, cells)
	for i, cover := range weights {
		if cover < 250 {
			values[i], weights[i] = 0, 0
		} else {
			values[i], weights[i] = values[i]*255/cover, 1
		}
	}
	return values, weights
}

// cellFor is the side, in screen pixels, of a cell that fits about n times into
// what counts. It stays small enough for a plane's sums to hold.
func (m model) cellFor(n int) float64 {
	return min(128, math.Sqrt(m.coverage*float64(m.size.X*m.size.Y)/float64(n)))
}

// grid cuts the model into cells of the given side, but none finer than a pixel
// of the screen or of the template.
func (m model) grid(cell float64) grid {
	count := func(screen, own int) int { return min(screen, own, max(minSide, round(float64(screen)/cell))) }
	size := image.Pt(count(m.size.X, m.value.rect.Dx()), count(m.size.Y, m.value.rect.Dy()))
	values, weights := m.sample(poseOf(image.Rectangle{Max: m.size}), size)
	return newGrid(size, values, weights)
}

// faithfulGrid has about n cells, or more where so few would average the shape
// away or fall between the transparent parts.
func (m model) faithfulGrid(n int, full *grid) grid {
	for cell := m.cellFor(n); ; cell *= 0.75 {
		g := m.grid(cell)
		if g.count >= float32(n)/3 && g.deviation >= full.deviation/2 {
			return g
		}
		if len(g.values) >= len(full.values) {
			return *full
		}
	}
}
