package android

import (
	"bufio"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strconv"
	"strings"
	"sync"
	"time"

	"midwatch/internal/device"
	"midwatch/internal/device/android/adb"
	"midwatch/internal/event"
	"midwatch/internal/pause"
)

const (
	// bookTag is the tag of the lines that midwatch writes to the phone's log.
	// When one comes back, so has all that was logged before it.
	bookTag = "midwatch"
	// echoLimit is how long such a line may take before the stream counts as stuck.
	echoLimit = 4 * time.Second
	// echoRetry spaces them while a stream is starting, which may miss one.
	echoRetry = 250 * time.Millisecond
	// stalledLink is a delay in a line that no healthy link has.
	stalledLink = 2 * time.Second
	// restartGap spaces the starts of a logcat that keeps ending.
	restartGap = 100 * time.Millisecond
)

// A logcat follows the phone's log across restarts of the stream. It is a
// [device.Courier] of the game's own lines, without their headers.
type logcat struct {
	*device.Queue
	link  *link
	token string // sets this run's lines apart

	mu      sync.Mutex
	game    *game
	place   bookmark
	abort   context.CancelFunc // ends the stream
	trouble error              // why lines may be overdue; nil once caught up
	sent    int
	echoed  int
	lag     time.Duration // from the stamp of the last echo to its arrival; mostly the two clocks' difference
	echo    chan struct{} // closed when echoed rises

	// On a phone that does not echo, lines are placed by its clock.
	mute           bool
	caught, marked time.Time
}

func newLogcat(l *link) *logcat {
	return &logcat{Queue: device.NewQueue(), link: l, token: rand.Text()[:8], echo: make(chan struct{}), abort: func() {}}
}

func (l *logcat) locked(f func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	f()
}

// start follows the log from its end, for as long as the link lasts.
func (l *logcat) start(ctx context.Context) error {
	l.locked(func() { l.place, l.mute, l.trouble = bookmark{}, false, nil })
	l.link.spawn(func(alive context.Context) {
		for err := error(nil); !errors.Is(err, device.ErrLost) && alive.Err() == nil; _ = pause.For(alive, restartGap) {
			err = l.stream(alive)
			l.locked(func() {
				l.trouble = fmt.Errorf("logcat ended: %w", cmp.Or(context.Cause(alive), err, io.EOF))
				l.Add(device.Chunk{Gap: l.trouble.Error()})
			})
		}
	})
	err := l.sound(ctx, echoLimit/2)
	if err == nil || errors.Is(err, device.ErrLost) || ctx.Err() != nil {
		return err
	}
	l.locked(func() { l.mute = true })
	return nil
}

func (l *logcat) stream(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var since string
	l.locked(func() { since, l.abort = l.place.rewind(), cancel })
	lines, stdout := io.Pipe()
	defer lines.Close()
	go func() {
		// Not --pid: word of an ANR or a kill comes from other processes.
		stdout.CloseWithError(l.link.stream(ctx, adb.Command("logcat", "-b", "main", "-b", "system", "-b", "crash", "-b", "events",
			"-v", "threadtime", "-v", "epoch", "-v", "usec", "-T", since), stdout))
	}()
	for reader := bufio.NewReaderSize(lines, 64<<10); ; {
		line, err := reader.ReadSlice('\n') // an entry has 4 kB at most
		if err != nil {
			return err
		}
		if e, ok := parseEntry(string(line)); ok {
			l.locked(func() { l.hear(e) })
		}
	}
}

func (l *logcat) hear(e entry) {
	fresh := l.place.fresh(e)
	if number, ours := strings.CutPrefix(e.text, l.token+" "); ours && e.tag == bookTag {
		if n, _ := strconv.Atoi(number); n > l.echoed {
			l.echoed, l.place.replaying, l.mute, l.lag = n, false, false, time.Since(e.at)
			close(l.echo)
			l.echo = make(chan struct{})
		}
	} else if fresh && l.game != nil {
		l.game.hear(e)
	}
}

// pass delivers a line of the game. It is called with the lock held.
func (l *logcat) pass(e entry) {
	if late := time.Since(e.at) - l.lag; l.lag != 0 && late > stalledLink {
		l.Add(device.Chunk{Gap: fmt.Sprintf("a line took %v to come from the phone, so it cannot be timed; check the link", late.Round(time.Second))})
	}
	header := event.Header{Level: event.Priority(e.level), Tag: e.tag, Thread: strconv.Itoa(e.pid), Stamp: e.stamp}
	l.Add(device.Chunk{Data: []byte(e.text + "\n"), Header: header, Early: l.mute && e.at.Year() > 1 && e.at.Before(l.marked)})
}

// Name implements [device.Log].
func (*logcat) Name() string { return "logcat" }

// Read implements [device.Log].
func (l *logcat) Read(ctx context.Context, deliver func(device.Chunk)) (err error) {
	if l.locked(func() { err = l.trouble }); err != nil {
		err = l.CatchUp(ctx)
	}
	l.Drain(deliver)
	l.locked(func() {
		if err == nil && l.mute && l.game != nil && l.game.last.pid == 0 {
			err = silentLog{}
		}
	})
	return err
}

// A silentLog is a log from which nothing has come, and of which nothing is known.
type silentLog struct{}

func (silentLog) Error() string {
	return "it shows neither the game's lines nor one written through adb; turn on logging in the phone's developer options"
}

// Unwrap says that no line is being held back, as for a file that is not there.
func (silentLog) Unwrap() error { return fs.ErrNotExist }

// Wait implements [device.Log]. A log in trouble is tried again soon.
func (l *logcat) Wait(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, heartbeat/4)
	defer cancel()
	l.Queue.Wait(ctx)
}

// Marked is called by the feed after it has caught up, ahead of an input.
func (l *logcat) Marked(bool) { l.locked(func() { l.marked = l.caught }) }

// CatchUp implements [device.Courier].
func (l *logcat) CatchUp(ctx context.Context) (err error) {
	var mute bool
	if l.locked(func() { mute = l.mute }); mute {
		err = l.readClock(ctx)
	} else {
		err = l.sound(ctx, echoLimit)
	}
	l.locked(func() {
		if ctx.Err() != nil {
			return
		}
		if l.trouble = err; errors.Is(err, errStuck) {
			l.place.lost = true
			l.abort()
		}
	})
	return err
}

var errStuck = errors.New("logcat has stopped passing lines on; check that `adb logcat` shows the game's")

// sounding returns the script that writes our next line, and that line's number.
func (l *logcat) sounding() (script adb.Script, n int) {
	l.locked(func() { l.sent++; n = l.sent })
	return adb.Command("log", "-t", bookTag, fmt.Sprint(l.token, " ", n)), n
}

// sound writes a line to the log, and waits for it to come back.
func (l *logcat) sound(ctx context.Context, limit time.Duration) error {
	script, n := l.sounding()
	for start := time.Now(); time.Since(start) < limit; {
		if _, err := l.link.script(ctx, script); err != nil {
			return err
		}
		for retry, again := time.After(echoRetry), false; !again; {
			var echoed int
			var echo chan struct{}
			if l.locked(func() { echoed, echo = l.echoed, l.echo }); echoed >= n {
				return nil
			}
			select {
			case <-echo:
			case <-retry:
				again = true
			case <-ctx.Done():
				return ctx.Err()
			}
		}
	}
	return errStuck
}

// readClock stands in for sound while nothing that adb logs comes back. It goes on
// trying, since the log may only have been slow to start.
func (l *logcat) readClock(ctx context.Context) error {
	script, _ := l.sounding()
	said, err := l.link.script(ctx, script+` >/dev/null 2>&1; echo "${EPOCHREALTIME:-$(date +%s.%N)}"`)
	l.locked(func() { l.caught = parseStamp(strings.TrimSpace(said)) })
	return err
}
