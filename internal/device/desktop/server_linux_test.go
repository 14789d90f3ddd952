package desktop

import (
	"context"
	"errors"
	"image"
	"net"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"midwatch/internal/device"
	"midwatch/internal/testgame/echo"
)

func TestLostServerIsReportedAndReplaced(t *testing.T) {
	t.Parallel()
	for _, signal := range []unix.Signal{unix.SIGKILL, unix.SIGSTOP} {
		t.Run(unix.SignalName(signal), func(t *testing.T) {
			t.Parallel()
			k := privateDesk(t, echo.Spec(t), image.Pt(640, 480))
			k.launch()
			k.conn.silence = 300 * time.Millisecond
			k.must(unix.Kill(k.server.process.Pid(), signal))
			k.until("the loss", func() bool {
				// Each call gives up before the server is given up.
				ctx, cancel := context.WithTimeout(k.ctx, 50*time.Millisecond)
				defer cancel()
				return errors.Is(k.Capture(ctx, new(image.RGBA)), device.ErrLost)
			})
			for _, err := range []error{k.Send(k.ctx, tap(1, 1)), k.Send(k.ctx, device.Text("a")), k.Hover(k.ctx, image.Pt(1, 1)),
				k.Ping(k.ctx), k.Wake(k.ctx), k.Check(k.ctx)} {
				if !errors.Is(err, device.ErrLost) {
					t.Errorf("got %v, want ErrLost", err)
				}
			}
			k.must(k.Repair(k.ctx))
			k.must(k.Check(k.ctx))
			k.launch()
			k.must(k.Send(k.ctx, tap(7, 8)))
			k.await("release 7,8")
		})
	}
}

func TestCancelledCallLeavesTheConnectionUsable(t *testing.T) {
	t.Parallel()
	k := privateDesk(t, idle(), image.Pt(640, 480))
	k.show(image.Rect(0, 0, 100, 100), red())
	k.launch()
	k.must(unix.Kill(k.server.process.Pid(), unix.SIGSTOP))
	k.until("a call to time out", func() bool {
		ctx, cancel := context.WithTimeout(k.ctx, 50*time.Millisecond)
		defer cancel()
		return errors.Is(k.Capture(ctx, new(image.RGBA)), context.DeadlineExceeded)
	})
	k.must(unix.Kill(k.server.process.Pid(), unix.SIGCONT))
	if got := k.capture().RGBAAt(5, 5); got != red() {
		t.Errorf("got %v", got)
	}
}

func TestPrivateDisplayNeedsItsCookieAndLeavesNothing(t *testing.T) {
	t.Setenv("DISPLAY", "")
	k := newDesk(t)
	k.open(Config{Screen: image.Pt(320, 200)})
	if screen, err := k.other.area(k.other.root); err != nil || screen.Max != image.Pt(320, 200) {
		t.Errorf("the screen is %v (%v)", screen, err)
	}
	if _, err := dial(k.ctx, display{name: k.display.name}); err == nil || !strings.Contains(err.Error(), "refused") {
		t.Errorf("without the cookie: %v", err)
	}
	files := []string{k.display.authority, socketPrefix + strconv.Itoa(k.server.number)}
	k.must(k.Close(k.ctx))
	for _, file := range files {
		if _, err := os.Stat(file); err == nil {
			t.Errorf("%s was left", file)
		}
	}
}

func TestOpenSaysWhatToDo(t *testing.T) {
	t.Setenv("DISPLAY", "nonsense")
	if _, err := Open(t.Context(), Config{}); err == nil || !strings.Contains(err.Error(), "headless") {
		t.Errorf("with a bad DISPLAY: %v", err)
	}
	t.Setenv("PATH", t.TempDir())
	if _, err := Open(t.Context(), Config{Headless: image.Pt(64, 64)}); err == nil || !strings.Contains(err.Error(), "install xvfb") {
		t.Errorf("without Xvfb: %v", err)
	}
}

func TestAddress(t *testing.T) {
	for name, want := range map[string]address{
		":0": {}, "unix:3.1": {"", 3, 1}, "localhost:10.0": {"localhost", 10, 0}, "[::1]:2": {"::1", 2, 0},
	} {
		if got, err := (display{name: name}).address(); err != nil || got != want {
			t.Errorf("%s: %+v, %v", name, got, err)
		}
	}
}

func TestFindCookie(t *testing.T) {
	file := slices.Concat(authorityEntry(1, []byte("one")), authorityEntry(12, []byte("twelve")))
	for number, want := range map[int]string{1: "one", 12: "twelve", 2: ""} {
		if got := findCookie(file, number, &net.UnixAddr{}); string(got) != want {
			t.Errorf("display %d: %q", number, got)
		}
	}
	for n := range file {
		if got := findCookie(file[:n], 12, &net.UnixAddr{}); string(got) != "twelve"[:len(got)] {
			t.Errorf("cut at %d: %q", n, got)
		}
	}
}
