package drift

import "image"

const (
	// scattered is the number of separate changes that speaks for animation.
	// A fault is in a place or two.
	scattered = 4
	// youngGroup is the size below which a group cannot yet know what moves.
	youngGroup = 4
)

// A Group is pictures that look alike. It learns what moves from its members,
// and keeps about 350 kB however many they are.
type Group struct {
	study     *study
	reference *Reference
	surprises int  // members that differed when they joined
	wild      bool // its animation keeps to no rule
}

// NewGroup starts a group with its first picture.
func NewGroup(first *Look) *Group {
	return &Group{study: newStudy(first), reference: newReference(first, make(set, first.cells()), nil)}
}

// Add makes a picture of the group's size a member.
func (g *Group) Add(l *Look) { g.add(l, g.reference.differences(l).count() > 0) }

func (g *Group) add(l *Look, surprise bool) {
	if surprise {
		g.surprises++
	}
	g.study.add(l)
	// A large group has little left to learn.
	if n := g.study.looks; surprise || n <= fewLooks || n%fewLooks == 0 {
		g.reference = newReference(g.study.first, g.study.moves(), nil)
	}
}

// restless reports whether most members brought something new.
func (g *Group) restless() bool { return 2*g.surprises >= g.study.looks }

// sameScene reports whether a picture has at least a fifth of the group's still edges.
func (g *Group) sameScene(l *Look) bool {
	r, edges, kept := g.reference, 0, 0
	for i := range r.tones {
		if r.roles[i] < moving && r.edgeAt(i) {
			if edges++; max(r.tones[i].distance(l.tones[i]), r.tones[i-1].distance(l.tones[i-1])) <= tolerance {
				kept++
			}
		}
	}
	return 5*kept >= edges
}

// stirred reports whether changes are scattered over a third of the screen.
func stirred(l *Look, changes set) bool {
	patches := l.patches(changes)
	var all image.Rectangle
	for _, p := range patches {
		all = all.Union(p)
	}
	return len(patches) >= scattered && 3*all.Dx()*all.Dy() >= l.cells()
}

// vanished reports whether something among the differences is in one picture
// and not in the other. What only moves takes its colours along.
func vanished(from, to *Look, differences, changes set) bool {
	var colours palette
	for i, in := range changes {
		if in {
			colours.add(to.tones[i])
		}
	}
	colours.widen()
	return from.dense(from.where(func(i int) bool { return differences[i] && !colours.has(from.tones[i]) }), 6, 14).count() > 0
}

// animates reports whether a picture's differences are the group's own motion.
func (g *Group) animates(l *Look, differences set) bool {
	if g.study.looks >= youngGroup && !g.restless() && !g.reference.teems(l) || !g.sameScene(l) {
		return false
	}
	first := g.study.first
	changes := changed(first, l)
	return g.wild || (g.restless() || stirred(l, changes)) && !vanished(first, l, differences, changes) && !vanished(l, first, differences, changes)
}

// Join adds a picture to the group that it looks like, and returns its index, or
// -1 if there is none. With force, the nearest will do. The groups are of the
// picture's size.
func Join(groups []*Group, l *Look, force bool) int {
	differences, nearest, unrepeated := make([]set, len(groups)), -1, len(groups) > 1
	for i, g := range groups {
		if differences[i] = g.reference.differences(l); differences[i].count() == 0 {
			g.add(l, false)
			return i
		}
		if nearest < 0 || differences[i].count() < differences[nearest].count() {
			nearest = i
		}
		unrepeated = unrepeated && g.study.looks == 1
	}
	for i, g := range groups {
		if g.animates(l, differences[i]) {
			g.add(l, true)
			return i
		}
	}
	// A screen that has not looked the same twice is animated too.
	if unrepeated && groups[nearest].sameScene(l) {
		groups[nearest].wild, force = true, true
	}
	if !force || nearest < 0 {
		return -1
	}
	groups[nearest].add(l, true)
	return nearest
}
