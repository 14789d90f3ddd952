package starter

import (
	"context"
	"errors"
	"fmt"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"midwatch/internal/device/android"
	"midwatch/internal/device/process"
	"midwatch/internal/event"
	"midwatch/internal/gamelog"
	"midwatch/internal/gamelog/tally"
	"midwatch/internal/rig"
	"midwatch/internal/suite"
)

const (
	launchTime = 2 * time.Minute // a run's default
	closeTime  = 30 * time.Second
	mostLines  = 20_000
)

// ErrGame means that the game ran, but did not come up.
var ErrGame = errors.New("the game did not start")

// A trial launches a game as its suite will.
type trial struct {
	game    *Game
	device  string
	dir     string // the suite's
	workDir string // the command's
	scratch string
	home    string // in scratch
}

// A sighting is what one launch showed.
type sighting struct {
	size  image.Point
	lines []event.Line
	files []string // the logs that it wrote, as globs
}

// order describes the game to a rig. The fresh home folder is the trial's own, so that it can be searched.
func (t *trial) order(files []string) rig.Order {
	g := t.game
	p := suite.Platform{Name: "phone", Logs: append([]string{suite.Output}, files...)}
	if g.Package != "" {
		p.Android = &suite.Android{Config: android.Config{Package: g.Package}}
	} else {
		p.Name, p.Desktop = "pc", &suite.Desktop{Program: suite.Program{Command: g.Command, Dir: t.workDir}, Headless: g.Headless}
		if g.FreshHome {
			p.Desktop.Env = process.HomeEnv(t.home)
		}
	}
	return rig.Order{Suite: &suite.Suite{Dir: t.dir}, Platform: p, Device: t.device, Key: t.scratch}
}

// launch starts the game, follows its output and the files, and ends it. It gives no input.
func (t *trial) launch(ctx context.Context, files []string) (seen sighting, err error) {
	ctx, cancel := context.WithTimeout(ctx, launchTime)
	defer cancel()
	if t.home, err = os.MkdirTemp(t.scratch, "home-"); err != nil {
		return seen, err
	}
	// Each launch has a home of its own name, so that no line which holds it looks the same twice.
	placed := make([]string, len(files))
	for i, file := range files {
		if placed[i] = file; strings.HasPrefix(file, "~/") {
			placed[i] = filepath.ToSlash(t.home) + file[1:]
		} else if t.game.Package == "" && !filepath.IsAbs(file) {
			placed[i] = filepath.ToSlash(filepath.Join(t.dir, file))
		}
	}
	r, err := rig.Open(ctx, t.order(placed))
	if err != nil {
		return seen, err
	}
	defer func() {
		closing, cancel := context.WithTimeout(context.WithoutCancel(ctx), closeTime)
		defer cancel()
		err = errors.Join(err, r.Close(closing))
	}()
	before := t.logFiles(ctx, r.Device)
	ear := &listener{heard: make(chan struct{}, 1), kinds: map[string]bool{}}
	feed := gamelog.Follow(gamelog.Rules{Format: t.game.Engine}, func(text string) string { return text }, ear, r.Logs...)
	defer feed.Close()
	slow := 1.0
	if t.game.Package == "" {
		slow = slowdown(ctx)
	}
	seen.size, err = watch(ctx, r, feed, ear, slow)
	if err != nil {
		_ = feed.Flush(ctx) // its last words are a help, if they can be had
		if errors.Is(err, exec.ErrNotFound) || errors.Is(err, os.ErrNotExist) || errors.Is(err, os.ErrPermission) {
			return seen, err
		}
		return seen, fmt.Errorf("%w: %w%s", ErrGame, err, lastWords(ear.all()))
	}
	seen.lines = ear.all()
	if i := slices.IndexFunc(seen.lines, func(l event.Line) bool { return l.Fatal }); i >= 0 {
		return seen, fmt.Errorf("%w: it logged a crash%s", ErrGame, lastWords(seen.lines[:i+1]))
	}
	found := written(before, t.logFiles(ctx, r.Device))
	if len(files) > 0 {
		found = slices.DeleteFunc(placed, func(glob string) bool { return !adds(glob, seen.lines) })
	}
	for _, glob := range found {
		seen.files = append(seen.files, t.asWritten(glob))
	}
	return seen, nil
}

func lastWords(lines []event.Line) (text string) {
	for _, l := range lines[max(0, len(lines)-5):] {
		text += fmt.Sprintf("\n  | %.300s", l.Text)
	}
	return text
}

// A listener keeps a launch's first lines.
type listener struct {
	heard chan struct{} // told of each new kind of line, so a heartbeat is quiet
	kinds map[string]bool
	mu    sync.Mutex
	lines []event.Line
}

func (l *listener) Line(line event.Line) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.lines) == mostLines {
		return
	}
	l.lines = append(l.lines, line)
	if kind := tally.Template(line.Text); !l.kinds[kind] {
		l.kinds[kind] = true
		select {
		case l.heard <- struct{}{}:
		default:
		}
	}
}

func (l *listener) all() []event.Line {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.lines)
}

// A line that is lost is merely not chosen.
func (*listener) Gap(_, _ string)        {}
func (*listener) Unreadable(_, _ string) {}
