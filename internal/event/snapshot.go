package event

import (
	"cmp"
	"image"
	"slices"
)

// A Flag is something about a snapshot that a person should look at.
type Flag string

// The flags.
const (
	Differs Flag = "differs" // from its reference
	Magenta Flag = "magenta" // the colour of a missing texture
	Blank   Flag = "blank"
)

// A Snapshot is what one snapshot step saw.
type Snapshot struct {
	Cycle  int
	Device string // its lane's key, in a merged run
	Case   string
	Name   string
	Size   image.Point
	Group  int // of look-alikes under this case and name, from 1 in order of appearance
	Flags  []Flag
	// Uncompared says why it was not compared with a reference; empty if it was.
	Uncompared string
	// Picture and Marked are as in [Result.Pictures], or empty if not kept.
	Picture, Marked string
}

func (Snapshot) event() {}

// A Series is a run's snapshots of one case and name.
type Series struct {
	Case, Name string
	Groups     []Lookalikes // largest first
}

// Lookalikes are the snapshots of one group, in order. They share their size and flags.
type Lookalikes []Snapshot

// Series sorts the run's snapshots by case and name, in order of appearance.
func (r Run) Series() []Series {
	var all []Series
	index := map[[2]string]int{}
	for _, shot := range r.Snapshots {
		key := [2]string{shot.Case, shot.Name}
		if _, known := index[key]; !known {
			index[key], all = len(all), append(all, Series{Case: shot.Case, Name: shot.Name})
		}
		s := &all[index[key]]
		i := s.Index(shot.Group)
		if i < 0 {
			i, s.Groups = len(s.Groups), append(s.Groups, nil)
		}
		s.Groups[i] = append(s.Groups[i], shot)
	}
	for _, s := range all {
		slices.SortStableFunc(s.Groups, func(a, b Lookalikes) int { return cmp.Compare(len(b), len(a)) })
	}
	return all
}

// BySize splits a series into one for each size of screen, that of the largest group first.
func (s Series) BySize() (all []Series) {
	for _, g := range s.Groups {
		i := slices.IndexFunc(all, func(o Series) bool { return o.Groups[0][0].Size == g[0].Size })
		if i < 0 {
			i, all = len(all), append(all, Series{Case: s.Case, Name: s.Name})
		}
		all[i].Groups = append(all[i].Groups, g)
	}
	return all
}

// Index returns where the group of that number is, or -1.
func (s Series) Index(group int) int {
	return slices.IndexFunc(s.Groups, func(g Lookalikes) bool { return g[0].Group == group })
}

// Shown returns the snapshot that stands for the group: the first whose picture
// exists or, failing that, the first. It names no file that does not exist.
func (g Lookalikes) Shown(exists func(path string) bool) Snapshot {
	i := slices.IndexFunc(g, func(s Snapshot) bool { return s.Picture != "" && exists(s.Picture) })
	shown := g[max(i, 0)]
	if i < 0 {
		shown.Picture = ""
	}
	if shown.Marked != "" && !exists(shown.Marked) {
		shown.Marked = ""
	}
	return shown
}
