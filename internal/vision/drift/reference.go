package drift

import (
	"image"
	"slices"
)

// A role says how a cell is judged.
type role uint8

const (
	still   role = iota // its tone must stay
	rim                 // still, but what moves may show through: its edges must stay
	moving              // it may take any colour of the moving areas
	ignored             // anything goes
)

const (
	// rimWidth covers the shadow and the soft outline of what stands before scenery.
	rimWidth = 3
	// edge is a step between two tones that is drawn, and not shaded.
	edge = 28
)

// A Reference is how a screen should look, and where it moves.
type Reference struct {
	*Look
	roles   []role
	palette palette // of the moving areas
}

func newReference(l *Look, moves, ignores set) *Reference {
	r := &Reference{Look: l, roles: make([]role, l.cells())}
	near := l.grown(l.where(func(i int) bool { return moves[i] || ignores != nil && ignores[i] }), rimWidth)
	for i := range r.roles {
		switch {
		case ignores != nil && ignores[i]:
			r.roles[i] = ignored
		case moves[i]:
			r.roles[i] = moving
			r.palette.add(l.tones[i])
		case near[i]:
			r.roles[i] = rim
		}
	}
	r.palette.widen()
	return r
}

// Compare returns where a picture differs, largest first. One of another size
// is not comparable.
func (r *Reference) Compare(l *Look) (differences []image.Rectangle, ok bool) {
	if l.size != r.size {
		return nil, false
	}
	return r.boxes(r.differences(l)), true
}

func (r *Reference) differences(l *Look) set {
	lost, foreign := make(set, r.cells()), make(set, r.cells())
	for i, t := range l.tones {
		if t == r.tones[i] || t.distance(r.tones[i]) <= tolerance {
			continue
		}
		switch r.roles[i] {
		case still:
			lost[i] = true
		case rim:
			lost[i], foreign[i] = r.lostEdge(l, i), !r.palette.has(t)
		case moving:
			foreign[i] = !r.palette.has(t)
		case ignored:
		}
	}
	// A caret or a spark fills less of its square than the smallest icon does.
	if lost = r.dense(lost, 6, 14); slices.Contains(lost, true) && r.teems(l) {
		lost = r.dense(lost, 8, 30)
	}
	for i, in := range r.dense(foreign, 10, 70) {
		lost[i] = lost[i] || in
	}
	return lost
}

// teems reports whether small things stir all over what was taken for still:
// traffic or weather that the reference's few cycles did not show.
func (r *Reference) teems(l *Look) bool {
	const speck, many = 8, 12
	stirs := changed(r.Look, l)
	for i := range stirs {
		stirs[i] = stirs[i] && r.roles[i] == still
	}
	specks := slices.DeleteFunc(r.patches(stirs), func(p image.Rectangle) bool { return max(p.Dx(), p.Dy()) > speck })
	return len(specks) >= many
}

// lostEdge reports whether an edge between a cell and a still neighbour has
// faded to less than a third.
func (r *Reference) lostEdge(l *Look, i int) bool {
	for _, j := range r.beside(i) {
		if r.roles[j] >= moving || r.tones[i].distance(r.tones[j]) < edge {
			continue
		}
		whole, kept := 0, 0
		for c := range 3 {
			was := int(r.tones[i][c]) - int(r.tones[j][c])
			whole, kept = whole+was*was, kept+was*(int(l.tones[i][c])-int(l.tones[j][c]))
		}
		if 3*kept < whole {
			return true
		}
	}
	return false
}

// Shares returns how much of the screen moves, and how much is ignored.
func (r *Reference) Shares() (moves, ignores float64) {
	share := func(of role) float64 { return float64(r.having(of).count()) / float64(max(r.cells(), 1)) }
	return share(moving), share(ignored)
}

func (r *Reference) having(of role) set {
	return r.where(func(i int) bool { return r.roles[i] == of })
}

// A palette is a set of tones, in steps of 8: a bit for each luma, by the chromas.
type palette [32 * 32]uint32

func (p *palette) add(t tone)      { p[int(t[1]/8)*32+int(t[2]/8)] |= 1 << (t[0] / 8) }
func (p *palette) has(t tone) bool { return p[int(t[1]/8)*32+int(t[2]/8)]&(1<<(t[0]/8)) != 0 }

// widen adds the neighbouring hues, and lighter and darker shades.
func (p *palette) widen() {
	was := slices.Clone(p[:])
	for i, lumas := range was {
		lumas |= lumas<<1 | lumas>>1
		lumas |= lumas<<2 | lumas>>2
		for cb := max(i/32-1, 0); cb <= min(i/32+1, 31); cb++ {
			for cr := max(i%32-1, 0); cr <= min(i%32+1, 31); cr++ {
				p[cb*32+cr] |= lumas
			}
		}
	}
}
