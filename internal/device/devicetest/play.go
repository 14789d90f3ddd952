package devicetest

import (
	"context"
	"errors"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"midwatch/internal/device"
)

func picture(t *trial) {
	t.launch()
	frame := image.NewRGBA(image.Rect(3, 4, 500, 400))
	memory := &frame.Pix[0]
	t.awaitPicture(frame, 0)
	if &frame.Pix[0] != memory {
		t.Error("Capture did not reuse a frame that was large enough")
	}
	t.tap(10, 20)
	t.awaitPicture(new(image.RGBA), 1)
	t.printed("press 10,20")
}

func taps(t *trial) {
	t.launch()
	for _, at := range []image.Point{{17, 101}, {17, 101}, {0, 0}, Size().Sub(image.Pt(1, 1))} {
		t.tap(at.X, at.Y)
		t.expect(fmt.Sprintf("press %d,%d", at.X, at.Y), fmt.Sprintf("release %d,%d", at.X, at.Y))
	}
}

// slowGame plays a game that looks at the state of its controls once a frame,
// and so misses a press that begins and ends between two.
func slowGame(t *trial) {
	t.launch(EnvFPS + "=10")
	for _, brisk := range []bool{false, true} {
		t.send(device.Stroke{From: image.Pt(30, 40), To: image.Pt(30, 40), Brisk: brisk})
		t.expect("press 30,40", "held", "release 30,40")
		t.await("free")
		t.send(device.Keystroke{Keys: []device.Key{"left"}})
		t.expect("keydown left", "held", "keyup left")
		t.await("free")
	}
}

func hold(t *trial) {
	t.launch()
	// Longer than the 660 ms after which an X server starts to repeat a key.
	const long = 800 * time.Millisecond
	at := image.Pt(50, 60)
	t.lasts(device.Stroke{From: at, To: at, For: long / 2}, long/2)
	t.expect("press 50,60", "release 50,60")
	t.lasts(device.Keystroke{Keys: []device.Key{"up"}, For: long}, long)
	got := slices.DeleteFunc(t.sinceLast(), func(line string) bool { return !strings.HasPrefix(line, "key") })
	if !slices.Equal(got, []string{"keydown up", "keyup up"}) {
		t.Errorf("a held key came as %q", got)
	}
}

func (t *trial) lasts(in device.Input, least time.Duration) {
	t.Helper()
	start := time.Now()
	t.send(in)
	if took := time.Since(start); took < least {
		t.Errorf("%+v was over in %v", in, took)
	}
}

func swipe(t *trial) {
	t.launch()
	const long = 500 * time.Millisecond
	t.lasts(device.Stroke{From: image.Pt(20, 180), To: image.Pt(320, 30), For: long}, long)
	t.await("press 20,180")
	last, between := 20, 0
	for _, line := range t.await("release 320,30") {
		var x, y int
		if _, err := fmt.Sscanf(line, "move %d,%d", &x, &y); err != nil {
			continue
		}
		if off := y - (180 - (x-20)/2); x < last && !slices.Contains(t.lacks, Order) || x > 320 || off < -1 || off > 1 {
			t.Fatalf("the swipe strayed to %d,%d", x, y)
		}
		if last = x; x > 20 && x < 320 {
			between++
		}
	}
	if between == 0 {
		t.Error("the swipe jumped to its end")
	}
}

func scroll(t *trial) {
	t.launch()
	if slices.Contains(t.lacks, Wheel) {
		t.awaitPicture(new(image.RGBA), 0)
		t.send(device.Scroll{At: image.Pt(70, 80), By: image.Pt(0, 3)})
		t.expect("press 70,80", "release 70,20")
		return
	}
	for _, by := range []image.Point{{0, 3}, {2, -1}, {-1, 0}} {
		t.send(device.Scroll{At: image.Pt(70, 80), By: by})
		var got image.Point
		for _, line := range t.sinceLast() {
			var turn image.Point
			if _, err := fmt.Sscanf(line, "wheel 70,80 %d,%d", &turn.X, &turn.Y); err == nil {
				got = got.Add(turn)
			}
		}
		if got != by {
			t.Errorf("the wheel turned by %v at 70,80, want %v", got, by)
		}
	}
}

// hover asks nothing of a device that has no pointer.
func hover(t *trial) {
	hoverer, ok := t.dev.(device.Hoverer)
	if !ok {
		return
	}
	t.launch()
	t.must("Hover", hoverer.Hover(t.ctx, image.Pt(90, 91)))
	t.await("move 90,91")
	t.tap(5, 6)
	t.expect("press 5,6", "release 5,6")
}

func keys(t *trial) {
	t.launch()
	// In chords, since a back end may hold each keystroke for a tenth of a second.
	// Modifiers and Escape go alone: they can change what other keys mean.
	alone := []device.Key{device.Back, "escape", "shift", "ctrl", "alt"}
	others := slices.DeleteFunc(device.Keys(), func(k device.Key) bool { return slices.Contains(alone, k) })
	chords := slices.Concat(slices.Collect(slices.Chunk(alone, 1)), slices.Collect(slices.Chunk(others, 10)))
	for _, chord := range append(chords, []device.Key{"ctrl", "shift", "s"}) {
		t.send(device.Keystroke{Keys: chord})
		var downs, ups []string
		for _, key := range chord {
			if key == "escape" {
				key = device.Back
			}
			downs = append(downs, "keydown "+string(key))
			ups = slices.Insert(ups, 0, "keyup "+string(key))
		}
		t.expect(append(downs, ups...)...)
	}
}

func text(t *trial) {
	t.launch()
	for _, want := range []string{
		`it's #1 & 50%sale $a "Grüße" 勇者`,
		`it's #1 & 50%sale $a`,
		"Hello,  AAbb \\n `ls` <|>;*?~%s",
		"Ärger в Москве 🙂",
	} {
		if err := t.dev.Send(t.ctx, device.Text(want)); slices.Contains(t.lacks, Unicode) && errors.Is(err, device.ErrRefused) && len(want) > len([]rune(want)) {
			want = ""
		} else {
			t.must("Send", err)
		}
		var got strings.Builder
		for _, line := range t.sinceLast() {
			var piece string
			if _, err := fmt.Sscanf(line, "typed %q", &piece); err == nil {
				got.WriteString(piece)
			}
		}
		if got.String() != want {
			t.Errorf("typed %q, and the game got %q", want, got.String())
		}
	}
}

func cancelledSend(t *trial) {
	t.launch()
	for _, in := range []device.Input{
		device.Stroke{From: image.Pt(8, 9), To: image.Pt(8, 9), For: time.Hour},
		device.Stroke{From: image.Pt(8, 9), To: image.Pt(200, 100), For: time.Hour},
		device.Keystroke{Keys: []device.Key{"shift", "right"}, For: time.Hour},
	} {
		if err := t.interrupt(in, "held"); !errors.Is(err, context.Canceled) {
			t.Fatalf("a cancelled %+v returned %v", in, err)
		}
		t.await("free")
	}
}

// frozenGame lets calls succeed, as they do where input is queued and the screen
// is read from outside the game. They may not wait for it.
func frozenGame(t *trial) {
	thaw := filepath.Join(t.TempDir(), "thaw")
	t.launch(EnvOnPress+"="+string(Freeze), EnvFile+"="+thaw)
	at := image.Pt(11, 12)
	if err := t.interrupt(device.Stroke{From: at, To: at, For: time.Hour}, "frozen"); !errors.Is(err, context.Canceled) {
		t.Fatalf("a cancelled hold returned %v", err)
	}
	t.blamesNoRig()
	t.must("thawing", os.WriteFile(thaw, nil, 0o600))
	t.await("release 11,12")
	t.sinceLast() // ends only when nothing is held
	t.awaitPicture(new(image.RGBA), 2)
}
