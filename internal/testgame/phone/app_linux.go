package phone

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"midwatch/internal/device"
	"midwatch/internal/event"
)

// SystemPid is the process from which Android tells of others.
const SystemPid = 900

// An app is the game on the phone.
type app struct {
	system  *System
	dev     device.Device
	logFile string
	busy    sync.Mutex // held for each call to dev
	reading sync.Mutex // held for each read of its output
	partial string
	file    *os.File

	state    sync.Mutex
	pid      int // of the latest launch
	life     context.Context
	kill     context.CancelFunc
	gone     chan struct{}
	shown    bool
	cover    string
	size     image.Point
	notch    notch
	triggers map[string]func()

	picture image.RGBA // guarded by busy
}

func (a *app) start(tb testing.TB, s *System, opts Options) {
	a.system, a.dev, a.pid, a.triggers = s, opts.Device, 4000, map[string]func(){}
	a.gone, a.kill = make(chan struct{}), func() {}
	close(a.gone)
	if opts.LogFile != "" {
		a.logFile = filepath.Join(s.Root, opts.LogFile)
	}
	go func() {
		for ctx := s.alive; ctx.Err() == nil; a.dev.Output().Wait(ctx) {
			a.drain()
		}
	}()
	tb.Cleanup(func() { a.forceStop(Call{}) })
}

func (a *app) locked(f func()) {
	a.state.Lock()
	defer a.state.Unlock()
	f()
}

// When calls f, once, when the game has printed the line.
func (a *app) When(line string, f func()) { a.locked(func() { a.triggers[line] = f }) }

// Cover puts a window with this title in front of the game, or with "" takes it away.
func (a *app) Cover(title string) { a.locked(func() { a.cover = title }) }

// Pid returns the game's process, or 0 if it does not run.
func (a *app) Pid() (pid int) {
	a.locked(func() {
		select {
		case <-a.gone:
		default:
			pid = a.pid
		}
	})
	return pid
}

// drain logs what the game has printed.
func (a *app) drain() {
	a.reading.Lock()
	defer a.reading.Unlock()
	_ = a.dev.Output().Read(context.Background(), func(c device.Chunk) { a.partial += string(c.Data) }) // it never fails
	for {
		line, rest, whole := strings.Cut(a.partial, "\n")
		if !whole {
			return
		}
		var pid int
		var trigger func()
		a.partial, line = rest, strings.TrimSuffix(line, "\r")
		a.locked(func() {
			pid, trigger = a.pid, a.triggers[line]
			delete(a.triggers, line)
		})
		if a.file != nil {
			_, _ = fmt.Fprintln(a.file, line)
		} else {
			a.system.Log(pid, 'I', "Game", line)
		}
		if trigger != nil {
			go trigger()
		}
	}
}

func (a *app) launch(c Call) int {
	if a.Pid() != 0 {
		a.comeBack(c)
		return c.say("Warning: Activity not started, its current task has been brought to the front\n")
	}
	var how device.Launch
	for i, arg := range c.Args {
		if arg == "--es" && c.Args[i+2] != "" { // an empty one must not switch off the bridge that stands in for the screen
			how.Env = append(how.Env, c.Args[i+1]+"="+c.Args[i+2])
		}
	}
	if a.logFile != "" {
		a.reading.Lock()
		a.file.Close()
		a.file, _ = os.Create(a.logFile) // the test tells if it is missing
		a.reading.Unlock()
	}
	life, kill := context.WithCancel(context.Background())
	gone := make(chan struct{})
	a.locked(func() { a.pid, a.life, a.kill, a.gone = a.pid+1, life, kill, gone })
	pid := a.Pid()
	a.system.Log(SystemPid, 'I', "am_proc_start", fmt.Sprintf("[0,%d,10200,%s,top-activity,{%[2]s/.Main}]", pid, Package))
	go func() {
		defer kill()
		exit := a.live(life, how)
		a.drain()
		words := fmt.Sprintf("exited cleanly (%d)", exit.Code)
		if exit.Signal != "" {
			words = "exited due to signal 9 (Killed)"
		}
		a.locked(func() { a.shown, a.cover = false, "" })
		a.system.Log(SystemPid, 'I', "am_proc_died", fmt.Sprintf("[0,%d,%s,0,2]", pid, Package))
		a.system.Log(SystemPid-1, 'I', "Zygote", fmt.Sprintf("Process %d %s", pid, words))
		close(gone)
	}()
	return c.say("Starting: Intent { cmp=" + c.Args[len(c.Args)-1] + " }\n")
}

// live runs the game to its end.
func (a *app) live(life context.Context, how device.Launch) event.Exit {
	a.busy.Lock()
	exited, err := a.dev.Launch(life, how)
	if err == nil {
		_ = a.dev.Capture(life, &a.picture) // for its size
	}
	size := a.picture.Rect.Size()
	a.busy.Unlock()
	killed := event.Exit{Signal: "SIGKILL"}
	if early, ok := errors.AsType[*device.ExitError](err); ok {
		return early.Exit
	} else if err != nil {
		return killed
	}
	a.locked(func() { a.shown, a.size = true, size })
	defer func() {
		a.busy.Lock()
		defer a.busy.Unlock()
		now, cancel := context.WithCancel(life)
		cancel()
		_ = a.dev.Stop(now) // it kills, and says that it was out of time
	}()
	select {
	case exit := <-exited:
		return exit
	case <-life.Done():
		return killed
	}
}

func (a *app) forceStop(Call) int {
	var gone chan struct{}
	a.locked(func() { a.kill(); gone = a.gone })
	<-gone
	return 0
}

func (a *app) pidof(c Call) int {
	if pid := a.Pid(); pid != 0 {
		return c.say(fmt.Sprintln(pid))
	}
	return 1
}

func (a *app) windows(c Call) int {
	focus, size, rotation := launcher, image.Pt(1, 1), 0
	a.locked(func() {
		if a.shown {
			focus, size = Package+"/"+Package+".Main$Game", a.notch.screen(a.size)
		}
		rotation = a.notch.rotation
		focus = cmp.Or(a.cover, focus)
	})
	return c.say(fmt.Sprintf("WINDOW MANAGER DISPLAY CONTENTS\n  Display: mDisplayId=0\n    init=%dx%d 420dpi cur=%[1]dx%[2]d app=%[1]dx%[2]d\n"+
		"  mCurrentFocus=Window{1a2b u0 %[3]s}\n    mRotation=%[4]d mDeferredRotationPauseCount=0\n", size.X, size.Y, focus, rotation))
}
