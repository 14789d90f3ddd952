package drift

const (
	// fewLooks cannot have shown all that moves, so more is allowed for.
	fewLooks = 8
	// shading is the largest step between two cells of one smooth backdrop.
	shading = 7
)

// A study counts how often each cell has left its first tone.
type study struct {
	first   *Look
	changes []uint16
	looks   int
}

func newStudy(first *Look) *study {
	return &study{first: first, changes: make([]uint16, first.cells()), looks: 1}
}

// changed returns the cells that differ by more than the capture's own noise.
func changed(a, b *Look) set {
	// A lossless capture repeats some edges exactly, however much moves.
	noise, edges, exact := 3, 0, 0
	for i, t := range a.tones {
		if a.edgeAt(i) {
			if edges++; t == b.tones[i] && a.tones[i-1] == b.tones[i-1] {
				exact++
			}
		}
	}
	if 10*exact < edges {
		noise = tolerance
	}
	return a.where(func(i int) bool { return a.tones[i].distance(b.tones[i]) > noise })
}

func (s *study) add(l *Look) {
	if s.looks == 1<<16-1 {
		return
	}
	s.looks++
	for i, in := range changed(s.first, l) {
		if in {
			s.changes[i]++
		}
	}
}

// moves returns what was seen to move, what lies amid that, and the smooth
// backdrop that it may drift across.
func (s *study) moves() set {
	l := s.first
	// What seldom changes was only crossed by a particle.
	seen := l.where(func(i int) bool { return int(s.changes[i])*fewLooks >= s.looks })
	side := 5
	if s.looks < fewLooks {
		side = 7
	}
	moves := l.crowded(seen, side, side*side*2/5)
	var from []int
	for i := range moves {
		if moves[i] = moves[i] || seen[i]; moves[i] {
			from = append(from, i)
		}
	}
	l.spread(moves, from, func(from, to int) bool { return l.tones[from].distance(l.tones[to]) <= shading })
	return moves
}

// Learn makes a reference of a picture, from others of the same screen. None
// of those will differ from it. Any of another size is passed over.
func Learn(picture *Look, others []*Look) *Reference {
	s := newStudy(picture)
	var alike []*Look
	for _, l := range others {
		if l.size == picture.size {
			s.add(l)
			alike = append(alike, l)
		}
	}
	r := newReference(picture, s.moves(), nil)
	// What is ignored leaves the palette, which can bring out more.
	for again := true; again; {
		again = false
		for _, l := range alike {
			again = r.admit(l) || again
		}
		r = newReference(picture, r.having(moving), r.having(ignored))
	}
	return r
}

// admit ignores the places where a picture differs, and reports whether there were any.
func (r *Reference) admit(l *Look) (differed bool) {
	for i, in := range r.grown(r.differences(l), rimWidth) {
		if in {
			r.roles[i], differed = ignored, true
		}
	}
	return differed
}

// Blinks reports whether a picture differs by no more than a blinking light or
// badge would: a four-hundredth of the screen, or 48 pixels square at 720p.
func (r *Reference) Blinks(l *Look) bool {
	return l.size == r.size && r.differences(l).count() <= r.cells()/400
}
