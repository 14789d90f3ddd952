package android

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"midwatch/internal/event"
	"midwatch/internal/pause"
)

const (
	// roll is how often the game's process is asked for. Logcat mostly tells sooner.
	roll = 500 * time.Millisecond
	// leaving is how long an activity that has finished may take to go.
	leaving = 3 * time.Second
)

// pids lists the processes that bear the package's own name.
func (d *Device) pids(ctx context.Context) (pids []int, err error) {
	said, err := d.link.run(ctx, "pidof", d.config.Package)
	if failed, ok := errors.AsType[*commandError](err); ok && failed.status == 1 && strings.TrimSpace(said) == "" {
		return nil, nil
	}
	for word := range strings.FieldsSeq(said) {
		if pid, err := strconv.Atoi(word); err == nil {
			pids = append(pids, pid)
		}
	}
	slices.Sort(pids) // a fork has the same name, and mostly a later id
	return pids, err
}

// pid returns the game's process, or 0 if none is known.
func (d *Device) pid() (pid int) {
	if d.playing() {
		d.log.locked(func() { pid = d.game.pid })
	}
	return pid
}

// alive reports whether the game's process is there, unless that cannot be told.
func (d *Device) alive(ctx context.Context) bool {
	pids, err := d.pids(ctx)
	return err != nil || slices.Contains(pids, d.pid())
}

// playing reports whether a game has been launched, and its end not yet told.
func (d *Device) playing() bool {
	if d.game == nil {
		return false
	}
	select {
	case <-d.game.ended:
		return false
	default:
		return true
	}
}

// watch returns when the game has ended, or has crashed or hung and only waits
// behind a dialog. A lost link says nothing of the game.
func (d *Device) watch(ctx context.Context, g *game) event.Exit {
	var pid int
	var fate news
	var doubted time.Time
	known := func() bool {
		d.log.locked(func() { pid, fate, doubted = g.pid, *cmp.Or(g.fate, &news{}), g.doubted })
		return fate.kind != started
	}
	for !known() {
		if pid != 0 {
			if pids, err := d.pids(ctx); err == nil && !slices.Contains(pids, pid) {
				break
			}
			// Twice, since one activity may finish just before it starts the next.
			if time.Since(doubted) < leaving && d.hasLeft(ctx) && pause.For(ctx, transition/2) == nil && d.hasLeft(ctx) && !known() {
				return event.Exit{}
			}
		}
		select {
		case <-g.stirred:
		case <-time.After(roll):
		case <-ctx.Done():
			return event.Exit{Code: -1, Signal: "SIGKILL"}
		}
	}
	ctx, cancel := context.WithTimeout(ctx, echoLimit)
	defer cancel()
	// Android says that a process has died before it says why.
	for wait := launchLook; ; wait *= 2 {
		_ = d.log.CatchUp(ctx) // the end is told with or without the last lines
		if known() && fate.kind <= lowMemory {
			return fate.exit()
		}
		dump, _ := d.link.try(ctx, "dumpsys", "activity", "exit-info", g.pkg) // from Android 11
		if told, ok := parseExitInfo(dump, pid); ok && (told.kind < fate.kind || fate.kind == started || fate.kind == died) {
			return told.exit()
		}
		if fate.kind == signalled || fate.kind == exited || wait > transition || pause.For(ctx, wait) != nil {
			return fate.exit()
		}
	}
}

// hasLeft reports whether the game has no activity left. Android keeps the
// process of a game that has quit.
func (d *Device) hasLeft(ctx context.Context) bool {
	if v, err := d.view(ctx); err != nil || v.cover(d.config.Package) == "" {
		return false
	}
	dump, _ := d.link.try(ctx, "dumpsys", "activity", "activities") // a phone that does not say keeps its game
	return lacksActivity(dump, d.config.Package)
}

func lacksActivity(dump, pkg string) (lacks bool) {
	for line := range strings.Lines(dump) {
		if !strings.Contains(line, "* Hist ") {
			continue
		}
		if lacks = true; strings.Contains(line, " "+pkg+"/") && !strings.Contains(line, " f}") { // f marks one that is finishing
			return false
		}
	}
	return lacks
}
