package worker

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"midwatch/internal/event"
	"midwatch/internal/fleet"
	"midwatch/internal/lab/parcel"
	"midwatch/internal/record"
	"midwatch/internal/rig"
)

// keepTime is how long cached files that no run uses are kept, and results that came too late.
const keepTime = 14 * 24 * time.Hour

// The folders in a worker's data folder.
const (
	lanesDir  = "lanes"  // evidence that the hub does not have yet
	suitesDir = "suites" // a copy of the suite for each device at work
	owedDir   = "owed"   // clean-up actions that each device has yet to run
	cacheDir  = "cache"
	lateDir   = "late" // results of runs that the hub no longer had
)

func (w *worker) cache() parcel.Cache { return parcel.Cache{Dir: filepath.Join(w.Dir, cacheDir)} }

// laneDir is named by this host alone, so that no name from the hub becomes a path.
func (w *worker) laneDir(b berth) string {
	return filepath.Join(w.Dir, lanesDir, strconv.FormatInt(b.id, 10))
}

// takeUp ends the games that a killed worker left running, and closes its lanes.
// It returns those that have something to ship.
func (w *worker) takeUp(ctx context.Context) (berths []berth, err error) {
	ctx, cancel := fleet.Errand(ctx)
	defer cancel()
	lanes, err := w.outbox.leftovers(ctx)
	if err != nil {
		return nil, err
	}
	for _, l := range lanes {
		berths = append(berths, l.berth)
		w.warn(rig.EndOrphans(ctx, w.laneDir(l.berth)))
		if l.sealed || l.last == 0 {
			continue
		}
		w.Say(fmt.Sprintf("%s was cut off when this worker last ran; sending what is left of it", l.berth))
		p := post{outbox: w.outbox, berth: l.berth, sweeper: sweeper{dir: w.laneDir(l.berth)}}
		if err := p.recall(ctx); err != nil {
			return nil, err
		}
		const why = "its worker was killed, or its host went down"
		if err := p.send(ctx, event.Note{Kind: event.WorkerLost, At: time.Now(), Detail: "the worker " + w.Name + " was killed or its host went down, and has started again"}, letter{}); err != nil {
			return nil, err
		}
		if err := p.seal(ctx, event.RunEnded{At: time.Now(), Cut: why}); err != nil {
			return nil, err
		}
	}
	w.warn(os.RemoveAll(filepath.Join(w.Dir, suitesDir)))
	return berths, nil
}

// salvage keeps, for a person to read, the verdicts of a lane whose run was collected without them.
func (w *worker) salvage(ctx context.Context, b berth) error {
	var lines []byte
	tally := event.Tally{}
	for after := 0; ; {
		letters, err := w.outbox.waiting(ctx, b, after)
		if err != nil {
			return err
		} else if len(letters) == 0 {
			break
		}
		for _, l := range letters {
			after, lines = l.N, append(append(lines, l.Event...), '\n')
			e, _ := event.Decode(l.Event) // the line is kept all the same
			switch e := e.(type) {
			case event.CaseEnded:
				tally[e.Result.Verdict()]++
			case event.Crash:
				tally[event.Fail]++
			}
		}
	}
	if tally.Judged() == 0 {
		return nil
	}
	from, to := w.laneDir(b), filepath.Join(w.Dir, lateDir, fmt.Sprintf("%s-%d", record.LaneKey(b.run), b.id))
	if err := errors.Join(os.MkdirAll(from, 0o750), os.MkdirAll(filepath.Dir(to), 0o750)); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(from, "events.jsonl"), lines, 0o600); err != nil {
		return err
	}
	if _, err := os.Stat(to); err != nil { // or it was moved just before a kill
		if err := os.Rename(from, to); err != nil {
			return err
		}
	}
	w.Warn(fmt.Errorf("%s came too late for its report, with %d PASS and %d FAIL; its events and evidence are in %s", b, tally[event.Pass], tally[event.Fail], to))
	return nil
}

// prune frees the disk of what has grown old.
func (w *worker) prune() {
	since := time.Now().Add(-keepTime)
	w.warn(w.cache().Prune(since))
	late, _ := os.ReadDir(filepath.Join(w.Dir, lateDir)) // most workers have none
	for _, entry := range late {
		if info, err := entry.Info(); err == nil && info.ModTime().Before(since) {
			w.warn(os.RemoveAll(filepath.Join(w.Dir, lateDir, entry.Name())))
		}
	}
}
