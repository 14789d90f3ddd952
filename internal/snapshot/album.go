package snapshot

import (
	"context"
	"image"
	"slices"
	"sync"

	"midwatch/internal/event"
	"midwatch/internal/record"
	"midwatch/internal/vision/drift"
)

// mostGroups of one name and one set of flags is all that a person will look
// through. Further pictures join the nearest.
const mostGroups = 8

// An Album judges and groups the snapshots of one run.
type Album struct {
	shelf Shelf
	pages map[pageKey]*page
	last  map[[2]string]int // the highest group's number, by case and name
}

type pageKey struct {
	id, name string
	size     image.Point
}

// A page is the snapshots of one case, name and size.
type page struct {
	reference *drift.Reference
	whyNot    string
	blank     bool // the reference is
	magenta   int  // pixels of the reference
	groups    []group
}

type group struct {
	number int
	flags  []event.Flag
	looks  *drift.Group // nil for those that match the reference, which need no sorting
}

// NewAlbum returns an empty album.
func NewAlbum(shelf Shelf) *Album {
	return &Album{shelf: shelf, pages: map[pageKey]*page{}, last: map[[2]string]int{}}
}

func (a *Album) page(shot event.Snapshot) *page {
	key := pageKey{shot.Case, shot.Name, shot.Size}
	if a.pages[key] == nil {
		p := &page{}
		if p.reference, p.whyNot = a.shelf.reference(shot); p.reference != nil {
			p.blank, p.magenta = p.reference.Blank(), area(p.reference.Magenta())
		}
		a.pages[key] = p
	}
	return a.pages[key]
}

// Unapproved reports whether a snapshot of this frame would have no reference.
func (a *Album) Unapproved(shot event.Snapshot, frame *image.RGBA) bool {
	shot.Size = frame.Rect.Size()
	return a.page(shot).reference == nil
}

func area(boxes []image.Rectangle) (pixels int) {
	for _, b := range boxes {
		pixels += b.Dx() * b.Dy()
	}
	return pixels
}

// A Sighting is a snapshot as judged, before its pictures are kept.
type Sighting struct {
	event.Snapshot
	Boxes []image.Rectangle // what to mark
	First bool              // of its group
}

// Add judges the frame of a snapshot that has its cycle, case and name.
func (a *Album) Add(shot event.Snapshot, frame *image.RGBA) Sighting {
	shot.Size = frame.Rect.Size()
	p, look := a.page(shot), drift.See(frame)
	s := Sighting{Snapshot: shot}
	if s.Uncompared = p.whyNot; p.reference != nil {
		if s.Boxes, _ = p.reference.Compare(look); len(s.Boxes) > 0 {
			s.Flags = append(s.Flags, event.Differs)
		}
	}
	// What was approved is no longer news.
	if boxes := look.Magenta(); area(boxes) > p.magenta*3/2 {
		s.Flags, s.Boxes = append(s.Flags, event.Magenta), append(s.Boxes, boxes...)
	}
	if !p.blank && look.Blank() {
		s.Flags = append(s.Flags, event.Blank)
	}
	if s.Group = p.join(s.Snapshot, look); s.Group == 0 {
		key := [2]string{shot.Case, shot.Name}
		a.last[key]++
		s.Group, s.First = a.last[key], true
		p.start(s.Snapshot, look)
	}
	return s
}

func matches(shot event.Snapshot) bool { return shot.Uncompared == "" && len(shot.Flags) == 0 }

// join returns the number of the group that took the snapshot, or 0.
func (p *page) join(shot event.Snapshot, look *drift.Look) int {
	var numbers []int
	var candidates []*drift.Group
	for _, g := range p.groups {
		switch {
		case g.looks == nil && matches(shot):
			return g.number
		case g.looks != nil && !matches(shot) && slices.Equal(g.flags, shot.Flags):
			numbers, candidates = append(numbers, g.number), append(candidates, g.looks)
		}
	}
	if i := drift.Join(candidates, look, len(candidates) >= mostGroups); i >= 0 {
		return numbers[i]
	}
	return 0
}

func (p *page) start(shot event.Snapshot, look *drift.Look) *drift.Group {
	g := group{number: shot.Group, flags: shot.Flags}
	if !matches(shot) {
		g.looks = drift.NewGroup(look)
	}
	p.groups = append(p.groups, g)
	return g.looks
}

// Resume takes up the groups of a run whose files are in dir. One that has lost
// all its pictures keeps its number, and takes no more members.
func (a *Album) Resume(ctx context.Context, run event.Run, dir string) {
	const most = 8 // pictures of each group, at some 30 ms each
	for _, series := range run.Series() {
		key := [2]string{series.Case, series.Name}
		for _, members := range series.Groups {
			first := members[0]
			a.last[key] = max(a.last[key], first.Group)
			if matches(first) {
				a.page(first).start(first, nil)
			} else if looks := sample(ctx, dir, members, most); len(looks) > 0 {
				g := a.page(first).start(first, looks[0])
				for _, l := range looks[1:] {
					g.Add(l)
				}
			}
		}
	}
}

// pictureReaders decode side by side, which is most of an approval's time. Each holds a whole picture.
const pictureReaders = 4

// sample reads some of a group's pictures, spread evenly from its first.
func sample(ctx context.Context, dir string, members event.Lookalikes, most int) (looks []*drift.Look) {
	exists := record.Kept(dir)
	kept := slices.DeleteFunc(slices.Clone(members), func(s event.Snapshot) bool { return s.Picture == "" || !exists(s.Picture) })
	n := min(len(kept), most)
	looks = make([]*drift.Look, n)
	var readers sync.WaitGroup
	for reader := range pictureReaders {
		readers.Go(func() {
			for i := reader; i < n && ctx.Err() == nil; i += pictureReaders {
				shot := kept[i*len(kept)/n]
				if picture, err := load(dir, shot.Picture); err == nil && picture.Rect.Size() == shot.Size {
					looks[i] = drift.See(picture)
				}
			}
		})
	}
	readers.Wait()
	return slices.DeleteFunc(looks, func(l *drift.Look) bool { return l == nil })
}
