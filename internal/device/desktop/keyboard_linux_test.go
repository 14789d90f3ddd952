package desktop

import (
	"fmt"
	"image"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jezek/xgb/xproto"
	"golang.org/x/sys/unix"

	"midwatch/internal/device"
	"midwatch/internal/device/process"
	"midwatch/internal/needs"
	"midwatch/internal/testgame/echo"
)

// typed returns the text that the game has got since the last call.
func (k *desk) typed() string {
	k.Helper()
	k.must(k.Send(k.ctx, tap(1, 2)))
	var text strings.Builder
	for line := range strings.Lines(k.await("release 1,2")) {
		var piece string
		if _, err := fmt.Sscanf(line, "typed %q", &piece); err == nil {
			text.WriteString(piece)
		}
	}
	return text.String()
}

func (k *desk) keymap() []xproto.Keysym {
	k.Helper()
	reply, err := xproto.GetKeyboardMapping(k.other.x, 8, 248).Reply()
	k.must(err)
	var plain []xproto.Keysym
	for row := range slices.Chunk(reply.Keysyms, int(reply.KeysymsPerKeycode)) {
		plain = append(plain, row[0], row[1])
	}
	return plain
}

func TestTextWhateverTheLayoutAndLocks(t *testing.T) {
	t.Parallel()
	k := privateDesk(t, echo.Spec(t), image.Pt(640, 480))
	k.launch()
	k.must(k.Send(k.ctx, press("shift"))) // a layout is set for the keyboards in use
	k.run("x11-xkb-utils", "setxkbmap", "fr,ru")
	user := locks{modifiers: xproto.ModMaskLock, layout: 1}
	k.other.setLocks(user)
	before := k.keymap()

	const want = "Azerty qW 1290 @#{}^~` éÉß жЖ 勇"
	k.must(k.Send(k.ctx, device.Text(want)))
	if got := k.typed(); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	k.must(k.Send(k.ctx, press("1")))
	k.await("keyup 1")

	k.must(k.Stop(k.ctx))
	k.must(k.conn.sync(k.ctx))
	if now, err := k.other.locks(); err != nil || now != user || !slices.Equal(k.keymap(), before) {
		t.Errorf("the keyboard was not put back: locks %+v (%v)", now, err)
	}
}

// A game that is behind looks its keys up late, so a spare key must keep its
// symbol until then.
func TestMoreSymbolsThanSpareKeysForAGameThatIsBehind(t *testing.T) {
	t.Parallel()
	k := privateDesk(t, echo.Spec(t), image.Pt(640, 480))
	k.launch()
	var want string
	for r := range rune(70) {
		want += string('一' + r)
	}
	pid := k.game.Pid()
	k.must(unix.Kill(pid, unix.SIGSTOP))
	time.AfterFunc(400*time.Millisecond, func() { _ = unix.Kill(pid, unix.SIGCONT) })
	k.must(k.Send(k.ctx, device.Text(want)))
	if got := k.typed(); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestKeyTapDoesNotRepeat(t *testing.T) {
	t.Parallel()
	xev := process.Spec{Command: []string{needs.Program(t, "xev", "x11-utils"), "-event", "keyboard"}}
	k := privateDesk(t, xev, image.Pt(640, 480))
	k.launch()
	k.must(k.Send(k.ctx, press("shift")))
	k.run("x11-xserver-utils", "xset", "r", "rate", "20", "100")

	presses := func(in device.Input) int {
		k.must(k.Send(k.ctx, in))
		k.must(k.Send(k.ctx, device.Text("z")))
		return strings.Count(k.await("0x7a, z"), "0x61, a") / 2 // a press and a release
	}
	if n := presses(press("a")); n != 1 {
		t.Errorf("a tap came as %d presses", n)
	}
	k.await("0x7a, z")
	if n := presses(device.Keystroke{Keys: []device.Key{"a"}, For: 3 * Press}); n < 2 {
		t.Errorf("a held key came as %d presses: auto-repeat was left off", n)
	}
}
