// Package review lists what a night left for a person to look at, snapshots that
// changed and targets that were not found, and remembers what was decided.
package review

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io/fs"
	"os"
	"path"
	"slices"
	"time"

	"midwatch/internal/event"
	"midwatch/internal/prose"
	"midwatch/internal/record"
	"midwatch/internal/snapshot"
	"midwatch/internal/suite"
	"midwatch/internal/verdict"
	"midwatch/internal/vision"
)

// State is a night as the page shows it.
type State struct {
	Run      string    `json:"run"`
	Build    string    `json:"build"`
	Platform string    `json:"platform"`
	Started  time.Time `json:"started"`
	Changes  []Change  `json:"changes"`
	Misses   []Miss    `json:"misses"`
}

// A Change is a group of like snapshots that were flagged, or had no reference.
type Change struct {
	Key        string   `json:"key"`
	Case       string   `json:"case"`
	Name       string   `json:"name"`
	Said       string   `json:"said"`
	Kept       bool     `json:"kept"`       // there is a picture of it
	Referenced bool     `json:"referenced"` // and of what it should be
	Decision   Decision `json:"decision"`

	series event.Series
	shown  event.Snapshot
}

// A Miss is a target that was not found, with the latest frame that lacked it.
type Miss struct {
	Key      string   `json:"key"`
	Target   string   `json:"target"`
	Cases    []string `json:"cases"`
	Count    int      `json:"count"`
	Detail   string   `json:"detail"`
	Kept     bool     `json:"kept"`
	Decision Decision `json:"decision"`

	picture string
}

// A Night is one run under review. It is for one goroutine at a time.
type Night struct {
	dir       string
	shelf     snapshot.Shelf
	state     State
	decisions map[string]Decision // by key
}

// Open reviews a run, whose files are in dir, of the suite in that folder.
func Open(run event.Run, dir, suiteDir string) (*Night, error) {
	decisions, err := recall(dir)
	if err != nil {
		return nil, err
	}
	return &Night{
		dir: dir, shelf: snapshot.Shelf{Suite: suiteDir, Platform: run.Platform}, decisions: decisions,
		state: State{Run: run.ID, Build: run.Build, Platform: run.Platform, Started: run.At, Changes: changes(run, dir), Misses: misses(run, dir)},
	}, nil
}

func changes(run event.Run, dir string) (all []Change) {
	for i, series := range run.Series() {
		for _, group := range series.Groups {
			shown := group.Shown(record.Kept(dir))
			if why := cmp.Or(verdict.Flagged(shown.Flags), shown.Uncompared); why != "" {
				all = append(all, Change{
					Key: fmt.Sprintf("snapshot-%d-%d", i+1, shown.Group), Case: series.Case, Name: series.Name, Kept: shown.Picture != "",
					Said:   fmt.Sprintf("%s; seen %s, first in cycle %d", why, prose.Count(len(group), "time", "times"), group[0].Cycle),
					series: series, shown: shown,
				})
			}
		}
	}
	// What was flagged comes ahead of what is only new.
	slices.SortStableFunc(all, func(a, b Change) int { return min(len(b.shown.Flags), 1) - min(len(a.shown.Flags), 1) })
	return all
}

func misses(run event.Run, dir string) (all []Miss) {
	snapshots := map[string]bool{}
	for _, s := range run.Snapshots {
		snapshots[s.Picture], snapshots[s.Marked] = true, true
	}
	for _, cycle := range run.Attempts() {
		for _, r := range cycle.Results {
			target := r.Clue.Target
			if target == "" || r.Reason != event.TargetNotFound && r.Reason != event.NoRoute {
				continue
			}
			i := slices.IndexFunc(all, func(m Miss) bool { return m.Target == target })
			if i < 0 {
				i, all = len(all), append(all, Miss{Key: fmt.Sprintf("target-%d", len(all)+1), Target: target, Detail: r.Detail})
			}
			m := &all[i]
			if m.Count++; !slices.Contains(m.Cases, r.Case) {
				m.Cases = append(m.Cases, r.Case)
			}
			frames := slices.DeleteFunc(slices.Clone(r.Pictures), func(p string) bool { return snapshots[p] })
			if r.Fallbacks > 0 && len(frames) > 1 {
				frames = frames[:len(frames)-1] // the last was taken after the tap at its point
			}
			// A route's frame may be from after recovery, so a case's own is preferred.
			if n := len(frames); n > 0 && record.Kept(dir)(frames[n-1]) && (!m.Kept || r.Reason == event.TargetNotFound) {
				m.picture, m.Kept, m.Detail = frames[n-1], true, r.Detail
			}
		}
	}
	return all
}

// State returns how the review stands.
func (n *Night) State() State {
	s := n.state
	s.Changes, s.Misses = append([]Change{}, s.Changes...), append([]Miss{}, s.Misses...)
	for i, c := range s.Changes {
		s.Changes[i].Decision, s.Changes[i].Referenced = n.decisions[c.Key], record.Kept(n.shelf.Suite)(n.shelf.Picture(c.shown))
	}
	for i, m := range s.Misses {
		s.Misses[i].Decision = n.decisions[m.Key]
	}
	return s
}

var errUnlisted = errors.New("the run under review has no such item; press Review again")

func (n *Night) change(key string) (Change, error) {
	if i := slices.IndexFunc(n.state.Changes, func(c Change) bool { return c.Key == key }); i >= 0 {
		return n.state.Changes[i], nil
	}
	return Change{}, errUnlisted
}

func (n *Night) miss(key string) (Miss, error) {
	if i := slices.IndexFunc(n.state.Misses, func(m Miss) bool { return m.Key == key }); i >= 0 {
		return n.state.Misses[i], nil
	}
	return Miss{}, errUnlisted
}

// Accept makes a change the reference. Looks of the same snapshot that were accepted before stay right.
func (n *Night) Accept(ctx context.Context, key string) error {
	c, err := n.change(key)
	if err != nil {
		return err
	}
	groups := []int{c.shown.Group}
	for _, other := range n.state.Changes {
		if other.Key != key && n.decisions[other.Key] == Accepted && n.shelf.Picture(other.shown) == n.shelf.Picture(c.shown) {
			groups = append(groups, other.shown.Group)
		}
	}
	if _, err := n.shelf.Approve(ctx, n.dir, c.series, groups); err != nil {
		return fmt.Errorf("%s/%s cannot be accepted: %w", c.Case, c.Name, err)
	}
	return n.decide(key, Accepted)
}

// Reject notes that a change is a fault. The reference stays, so the next run flags it again.
func (n *Night) Reject(key string) error {
	c, err := n.change(key)
	if err != nil {
		return err
	}
	if n.decisions[key] == Accepted {
		return fmt.Errorf("it is the reference already; to undo that, restore %s and its mask from version control", n.shelf.Picture(c.shown))
	}
	return n.decide(key, Rejected)
}

// Recrop hands a miss's target and frame to cut, and notes it if that succeeds.
func (n *Night) Recrop(key string, cut func(target string, frame *image.RGBA) error) error {
	m, err := n.miss(key)
	if err != nil {
		return err
	}
	file, err := os.OpenInRoot(n.dir, m.picture)
	if err != nil {
		return fmt.Errorf("its frame was not kept (%w); run the case again", err)
	}
	defer file.Close()
	frame, err := png.Decode(file)
	if err != nil {
		return fmt.Errorf("its frame %s cannot be read (%w); run the case again", m.picture, err)
	}
	if err := cut(m.Target, vision.RGBA(frame)); err != nil {
		return err
	}
	return n.decide(key, Recropped)
}

// A Side is one of an item's pictures.
type Side string

// The sides. The reference of a miss is its target's picture.
const (
	Seen      Side = "seen"
	Marked    Side = "marked" // as seen, with what differs marked if anything is
	Reference Side = "reference"
)

// Picture opens a PNG file, which lies inside the run's folder or the suite's.
func (n *Night) Picture(s *suite.Suite, key string, side Side) (*os.File, error) {
	dir, name := n.dir, ""
	if c, err := n.change(key); err == nil {
		name = map[Side]string{Seen: c.shown.Picture, Marked: cmp.Or(c.shown.Marked, c.shown.Picture), Reference: n.shelf.Picture(c.shown)}[side]
		if side == Reference {
			dir = n.shelf.Suite
		}
	} else if m, err := n.miss(key); err == nil && side != Reference {
		name = m.picture
	} else if t := s.Targets()[m.Target]; err == nil && t != nil && len(t.Images) > 0 {
		dir, name = s.Dir, t.Images[0].Path
	}
	if path.Ext(name) != ".png" {
		return nil, fs.ErrNotExist
	}
	return os.OpenInRoot(dir, name)
}
