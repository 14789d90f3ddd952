package android_test

import (
	"context"
	"encoding/binary"
	"errors"
	"flag"
	"image"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"midwatch/internal/device"
	"midwatch/internal/device/android"
	"midwatch/internal/device/android/adb"
	"midwatch/internal/device/devicetest"
	"midwatch/internal/testgame/echo"
	"midwatch/internal/testgame/phone"
)

var repairs = flag.Int("repairs", 8, "how many to make in the test for leaks, with ten captures each")

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// playing returns a phone on which the echo game runs.
func playing(t *testing.T, opts phone.Options, config android.Config, prepare func(*phone.Phone)) (*phone.Phone, *android.Device) {
	t.Parallel()
	opts.Game, config.Package = echo.Spec(t), phone.Package
	p := phone.Start(t, opts)
	if prepare != nil {
		prepare(p)
	}
	dev, err := android.Open(t.Context(), p.Phone, config)
	must(t, err)
	t.Cleanup(func() { must(t, dev.Close(context.WithoutCancel(t.Context()))) })
	_, err = dev.Launch(t.Context(), device.Launch{})
	must(t, err)
	return p, dev
}

func TestQuirks(t *testing.T) {
	if phone.Isolate(t) {
		return
	}
	var frame = new(image.RGBA)
	t.Run("a foldable's dark panel is passed over", func(t *testing.T) {
		_, dev := playing(t, phone.Options{}, android.Config{}, func(p *phone.Phone) {
			p.Answer("dumpsys SurfaceFlinger --display-id", "Display 4619827677550801152 (HWC display 0): port=0\nDisplay 4619827677550801153 (HWC display 1): port=1\n")
			lit := p.Handler("screencap")
			p.Handle("screencap", func(c phone.Call) int {
				if slices.Contains(c.Args, "4619827677550801153") {
					return lit(c)
				}
				_, _ = io.WriteString(c.Out, strings.Repeat("[Warning] Multiple displays were found, so one was picked.\n", 3))
				_ = binary.Write(c.Out, binary.LittleEndian, []int32{1, 1, 1, 1, 0})
				return 0
			})
		})
		if must(t, dev.Capture(t.Context(), frame)); frame.Rect.Size() != devicetest.Size() {
			t.Errorf("captured %v", frame.Rect)
		}
	})
	t.Run("the quickest way to capture is kept", func(t *testing.T) {
		p, dev := playing(t, phone.Options{}, android.Config{}, func(p *phone.Phone) {
			quick := p.Handler("screencap")
			p.Handle("screencap", func(c phone.Call) int { time.Sleep(time.Second); return quick(c) })
			p.Handle("screencap -p", quick)
		})
		if must(t, dev.Capture(t.Context(), new(image.RGBA))); p.Count("screencap -p") != 2 {
			t.Error("PNG was not kept")
		}
	})
	t.Run("an old phone cannot hold a key", func(t *testing.T) {
		p, dev := playing(t, phone.Options{API: 26}, android.Config{}, nil)
		must(t, dev.Send(t.Context(), device.Keystroke{Keys: []device.Key{device.Back}}))
		err := dev.Send(t.Context(), device.Keystroke{Keys: []device.Key{"up"}, For: time.Second})
		if !errors.Is(err, device.ErrRefused) || p.Count("input keyevent 4") != 1 {
			t.Errorf("got %v", err)
		}
	})
	t.Run("the setting that a killed run left is put back", func(t *testing.T) {
		p, dev := playing(t, phone.Options{}, android.Config{}, func(p *phone.Phone) {
			_, err := android.Open(t.Context(), p.Phone, android.Config{})
			must(t, err)
		})
		during := p.Setting("stay_on_while_plugged_in")
		if must(t, dev.Close(t.Context())); during != "7" || p.Setting("stay_on_while_plugged_in") != "0" {
			t.Errorf("it was %s, and is %s", during, p.Setting("stay_on_while_plugged_in"))
		}
	})
	for reboots, config := range []android.Config{{}, {Reboot: true}} {
		t.Run("a relapse reboots only if asked", func(t *testing.T) {
			p, dev := playing(t, phone.Options{}, config, nil)
			for range 3 {
				_ = dev.Repair(t.Context()) // the one that reboots asks for another
			}
			if must(t, dev.Check(t.Context())); p.Count("reboot") != reboots {
				t.Errorf("%d reboots", p.Count("reboot"))
			}
		})
	}
	t.Run("a file that is no APK is named", func(t *testing.T) {
		_, dev := playing(t, phone.Options{}, android.Config{}, nil)
		path := filepath.Join(t.TempDir(), "game.aab")
		must(t, os.WriteFile(path, []byte("no"), 0o600))
		if err := dev.Install(t.Context(), path); err == nil || !strings.Contains(err.Error(), "NOT_APK") {
			t.Errorf("got %v", err)
		}
	})
	t.Run("any word reaches a command as it is", func(t *testing.T) {
		p, _ := playing(t, phone.Options{}, android.Config{}, nil)
		words := []string{"", "a=b", "~", "#x", "$HOME `id` $(id)", `'"\`, "a\nb", "*", "{a,b}", "勇者", "!;&|<>"}
		var said strings.Builder
		status, err := p.Shell(t.Context(), adb.Command(append([]string{"printf", "[%s]"}, words...)...), &said, &said)
		if want := "[" + strings.Join(words, "][") + "]"; status != 0 || err != nil || said.String() != want {
			t.Errorf("status %d, %v: %s", status, err, said.String())
		}
	})
}

func TestCapturesAndRepairsLeaveNothingBehind(t *testing.T) {
	if phone.Isolate(t) {
		return
	}
	p, dev := playing(t, phone.Options{}, android.Config{}, nil)
	type gauge struct{ goroutines, files, processes, megabytes int }
	var frame image.RGBA
	after := func(rounds int) gauge {
		for range rounds {
			must(t, dev.Repair(t.Context()))
			_, err := dev.Launch(t.Context(), device.Launch{})
			for i := 0; i < 10 && err == nil; i++ {
				err = dev.Capture(t.Context(), &frame)
			}
			must(t, err)
		}
		runtime.GC()
		var memory runtime.MemStats
		runtime.ReadMemStats(&memory)
		files, _ := filepath.Glob("/proc/self/fd/*")
		roots, _ := filepath.Glob("/proc/[0-9]*/root")
		onPhone := slices.DeleteFunc(roots, func(link string) bool { root, _ := os.Readlink(link); return root != p.Root })
		return gauge{runtime.NumGoroutine(), len(files), len(onPhone), int(memory.HeapAlloc >> 20)}
	}
	// A leak of one in each round is past the slack for what is just ending.
	first, last, slack := after(1), after(*repairs), 5
	if t.Log(first, last); first.processes == 0 || last.goroutines > first.goroutines+slack || last.files > first.files+slack || last.processes > first.processes+slack || last.megabytes > first.megabytes+slack {
		t.Errorf("from %+v to %+v", first, last)
	}
}
