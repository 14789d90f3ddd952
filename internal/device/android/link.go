package android

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"midwatch/internal/device"
	"midwatch/internal/device/android/adb"
	"midwatch/internal/pause"
)

const (
	// heartbeat is how often the link is tried. A frozen phone stays listed as
	// online, and its streams stay open, so only asking tells.
	heartbeat = 2 * time.Second
	// silence is how long a phone may take to run nothing, behind a picture on slow Wi-Fi.
	silence = 8 * time.Second
	// commandLimit bounds a command whose caller has set no deadline. dumpsys
	// gives up after 10 s.
	commandLimit = 30 * time.Second
	// longestText bounds what is kept of a command's output.
	longestText = 8 << 20
)

// A link is the way to a phone, from one opening to its loss. Once a call has
// been cut, all fail until it is opened again: that call may yet take effect.
type link struct {
	phone   adb.Phone
	running sync.WaitGroup
	trip    atomic.Int64 // how long the last check took, in nanoseconds

	mu    sync.Mutex
	alive context.Context
	cut   context.CancelCauseFunc
}

func (l *link) open() {
	l.close()
	l.mu.Lock()
	l.alive, l.cut = context.WithCancelCause(context.Background())
	l.mu.Unlock()
	l.spawn(func(alive context.Context) {
		for pause.For(alive, heartbeat) == nil && l.check(alive) == nil {
			continue
		}
	})
}

// spawn runs f with a context that ends when the link is lost or closed.
func (l *link) spawn(f func(context.Context)) {
	alive, _ := l.state()
	l.running.Go(func() { f(alive) })
}

func (l *link) state() (context.Context, context.CancelCauseFunc) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.alive, l.cut
}

func (l *link) close() {
	if _, cut := l.state(); cut != nil {
		cut(l.lost(errors.New("its link is closed")))
	}
	l.running.Wait()
}

func (l *link) lost(why error) error {
	remedy := "check its cable, and the hub's power"
	if l.phone.OverTCP() {
		remedy = "check its network, and that wireless debugging is still on"
	}
	return fmt.Errorf("%w: phone %s: %w; %s", device.ErrLost, l.phone.Serial, why, remedy)
}

// call makes a call to the phone, which ends as soon as the link is lost.
func (l *link) call(ctx context.Context, f func(context.Context, adb.Phone) error) error {
	alive, cut := l.state()
	if alive.Err() != nil {
		return context.Cause(alive)
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(alive, cancel)()
	err := f(ctx, l.phone)
	if _, broken := errors.AsType[*adb.LinkError](err); broken {
		cut(l.lost(err))
	}
	if err != nil && alive.Err() != nil {
		return context.Cause(alive)
	}
	return err
}

// check returns [device.ErrLost] unless the phone's shell answers.
func (l *link) check(ctx context.Context) error {
	return l.call(ctx, func(ctx context.Context, p adb.Phone) error {
		bounded, cancel := context.WithTimeout(ctx, silence)
		defer cancel()
		start := time.Now()
		_, err := p.Shell(bounded, "true", io.Discard, io.Discard)
		l.trip.Store(int64(time.Since(start)))
		if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
			return &adb.LinkError{Err: fmt.Errorf("it has been silent for %v", silence)}
		}
		return err
	})
}

// Resolution implements [device.Polled]: a line, and word of a release, each take a part of a round trip.
func (l *logcat) Resolution() time.Duration { return time.Duration(l.link.trip.Load()) }

// A commandError reports a script that ended with a status other than 0.
type commandError struct {
	program string
	status  int
	said    string
}

func (e *commandError) Error() string {
	return fmt.Sprintf("`%s` on the phone ended with status %d and said %.300q", e.program, e.status, strings.TrimSpace(e.said))
}

// stream runs a script for as long as it takes, and passes on its standard output.
func (l *link) stream(ctx context.Context, script adb.Script, stdout io.Writer) error {
	return l.shell(ctx, script, stdout, new(text))
}

func (l *link) shell(ctx context.Context, script adb.Script, stdout io.Writer, said *text) error {
	return l.call(ctx, func(ctx context.Context, p adb.Phone) error {
		status, err := p.Shell(ctx, script, stdout, said)
		if err == nil && status != 0 {
			program, _, _ := strings.Cut(string(script), " ") // its arguments may be secret
			return &commandError{program, status, string(*said)}
		}
		return err
	})
}

// script runs one, and returns all that it printed: Android's commands report
// errors on either stream, and often with status 0.
func (l *link) script(ctx context.Context, script adb.Script) (string, error) {
	if _, bounded := ctx.Deadline(); !bounded {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, commandLimit)
		defer cancel()
	}
	var said text
	err := l.shell(ctx, script, &said, &said)
	return string(said), err
}

// run is [link.script] for one program and its arguments.
func (l *link) run(ctx context.Context, words ...string) (string, error) {
	return l.script(ctx, adb.Command(words...))
}

// try is [link.run] for a command that not every phone has. Only the link's
// error, or the context's, is returned.
func (l *link) try(ctx context.Context, words ...string) (string, error) {
	said, err := l.run(ctx, words...)
	if _, failed := errors.AsType[*commandError](err); failed {
		return "", nil
	}
	return strings.TrimSpace(said), err
}

// A text is the start of what a command printed.
type text []byte

func (t *text) Write(p []byte) (int, error) {
	*t = append(*t, p[:min(len(p), longestText-len(*t))]...)
	return len(p), nil
}
