package snapshot

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"midwatch/internal/event"
	"midwatch/internal/record"
	"midwatch/internal/vision/drift"
)

// mostStudied pictures of a group teach what moves. More add only time.
const mostStudied = 40

// An Approval tells what was stored as a reference.
type Approval struct {
	Case     string  `json:"case"`
	Name     string  `json:"name"`
	Group    int     `json:"group"`
	Cycle    int     `json:"cycle"`    // whose picture it is
	Learned  int     `json:"learned"`  // from how many pictures
	Blinking []int   `json:"blinking"` // other groups that were taken for the same screen
	Picture  string  `json:"picture"`  // under the suite's folder, with forward slashes
	Mask     string  `json:"mask"`
	Moving   float64 `json:"moving"` // shares of the screen
	Ignored  float64 `json:"ignored"`
	Replaced bool    `json:"replaced"`
}

// Approve stores a reference for a series of the run whose files are in dir.
// The first of the named groups gives the picture, and all teach what moves.
// With none named, it takes the largest.
func (s Shelf) Approve(ctx context.Context, dir string, series event.Series, named []int) (Approval, error) {
	groups, err := choose(series, named)
	if err != nil {
		return Approval{}, err
	}
	shown := groups[0].Shown(record.Kept(dir))
	if shown.Picture == "" {
		return Approval{}, fmt.Errorf("no picture of group %d was kept; run it again, with a larger --evidence if room was short", shown.Group)
	}
	picture, err := load(dir, shown.Picture)
	if err != nil {
		return Approval{}, err
	}
	look := drift.See(picture)
	var looks []*drift.Look
	for _, g := range groups {
		looks = append(looks, sample(ctx, dir, g, mostStudied)...)
	}
	a := Approval{Case: series.Case, Name: series.Name, Group: shown.Group, Cycle: shown.Cycle, Blinking: []int{}}
	reference := drift.Learn(look, looks)
	for _, g := range series.Groups[1:] {
		// What shows only now and then is more likely a fault.
		if len(named) > 0 || len(g) < 2 || 3*len(g) < len(groups[0]) || spoiled(g) != "" {
			continue
		}
		more := sample(ctx, dir, g, mostStudied)
		if len(more) > 0 && reference.Blinks(more[0]) {
			looks, a.Blinking = append(looks, more...), append(a.Blinking, g[0].Group)
			reference = drift.Learn(look, looks)
		}
	}
	if err := ctx.Err(); err != nil {
		return Approval{}, err
	}
	a.Picture, a.Mask = s.place(shown)
	old, err := load(s.Suite, a.Mask)
	if a.Replaced = err == nil; a.Replaced {
		reference, err = reference.Ignoring(old) // a person may have painted it
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Approval{}, fmt.Errorf("the mask %s cannot be used (%w); mend it or delete it", a.Mask, err)
	}
	a.Learned = len(looks)
	a.Moving, a.Ignored = reference.Shares()
	if err := s.store(a.Mask, reference.Mask()); err != nil {
		return Approval{}, err
	}
	return a, s.store(a.Picture, picture)
}

func choose(series event.Series, named []int) (groups []event.Lookalikes, err error) {
	if largest := series.Groups[0]; len(named) == 0 {
		if flag := spoiled(largest); flag != "" {
			return nil, fmt.Errorf("its largest group is flagged %s; if the screen should look so, name it with --group %d", flag, largest[0].Group)
		}
		return series.Groups[:1], nil
	}
	for _, number := range named {
		i := series.Index(number)
		if i < 0 {
			return nil, fmt.Errorf("it has no group %d; its groups go up to %d", number, len(series.Groups))
		}
		if groups = append(groups, series.Groups[i]); series.Groups[i][0].Size != groups[0][0].Size {
			return nil, fmt.Errorf("groups %d and %d differ in size; approve each by itself", named[0], number)
		}
	}
	return groups, nil
}

// spoiled returns the flag that makes a group unfit to be a reference, if any.
func spoiled(g event.Lookalikes) event.Flag {
	if i := slices.IndexFunc(g[0].Flags, func(f event.Flag) bool { return f != event.Differs }); i >= 0 {
		return g[0].Flags[i]
	}
	return ""
}
