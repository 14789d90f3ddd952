package cli_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"midwatch/internal/needs"
	"midwatch/internal/testgame/phone"
	"midwatch/internal/testgame/puppet"
)

func keyguard(showing, secure bool) string {
	return fmt.Sprintf("    KeyguardServiceDelegate\n      showing=%v\n      showingAndNotOccluded=true\n      secure=%v\n    Looper state:\n      showing=true\n", showing, secure)
}

func TestDoctorOnAPhone(t *testing.T) {
	t.Parallel()
	if phone.Isolate(t) {
		return
	}
	const policy = "dumpsys window policy"
	answer := func(words, text string) func(*phone.Phone) { return func(p *phone.Phone) { p.Answer(words, text) } }
	for name, c := range map[string]struct {
		set  func(*phone.Phone)
		want []string
		run  int    // the status of a run
		says string // and a part of what it prints; empty if none is tried
	}{
		"well": {set: func(p *phone.Phone) {
			p.Answer("getprop ro.product.model", "Pixel 7\n")
			p.Answer("getprop ro.build.version.release", "15\n")
			p.Answer("dumpsys SurfaceFlinger --list", "SurfaceView["+phone.Package+"/.Main](BLAST)#7\n")
			p.Answer("dumpsys SurfaceFlinger --latency", "16666666\n1 100000000 1\n1 120000000 1\n1 140000000 1\n")
		}, want: []string{
			"ok device: Pixel 7, Android 15", "ok input", "ok lock screen", "ok battery: 90%", "ok charging", "ok heat: 30.0",
			"ok build: 1.4.2", "ok capture: gzip", "ok frame rate: 50 frames", "ok log: logcat",
		}},
		"input refused": {
			answer("input", "java.lang.SecurityException: Injecting input events requires the INJECT_EVENTS permission\n"),
			[]string{"fault input: Security settings", "ok launch"}, 2, "Security settings",
		},
		"locked":       {answer(policy, keyguard(true, true)), []string{"fault lock screen: PIN", "not checked game"}, 2, "Unlock it"},
		"a PIN is set": {answer(policy, keyguard(false, true)), []string{"warning lock screen: PIN"}, 0, "warning: lock screen"},
		"swipe to unlock": {set: func(p *phone.Phone) {
			p.Answer(policy, keyguard(true, false))
			p.Handle("wm dismiss-keyguard", func(phone.Call) int { p.Answer(policy, keyguard(false, false)); return 0 })
		}, want: []string{"ok lock screen"}},
		"flat and warm": {
			set:  answer("dumpsys battery", "Current Battery Service state:\n  USB powered: false\n  status: 3\n  present: true\n  level: 9\n  scale: 100\n  temperature: 420\n"),
			want: []string{"fault battery: 9%", "warning charging: not plugged in", "warning heat: 42.0"},
		},
		"mute":          {set: answer("log", ""), want: []string{"warning logcat: did not come back"}},
		"not installed": {set: func(p *phone.Phone) { p.Answer("cmd package", ""); p.Answer("pm path", "") }, want: []string{"fault build: not installed"}},
		"offline":       {set: (*phone.Phone).Kill, want: []string{"fault device: 127.0.0.1", "not checked game"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := ailing(t, stage{game: "start: spin\ntap buy: log <- Purchase", backEnd: onPhone})
			p := puppetPhone(t, dir, phone.Options{})
			p.Answer(policy, keyguard(false, false))
			c.set(p)
			startWith(t, dir, p.Env(), "doctor", "--json").wait().wantFindings(c.want...)
			if p.Pid() != 0 || p.Count("input") != p.Count("input keyevent 224") || p.Setting("stay_on_while_plugged_in") != "0" {
				t.Error("doctor left the game running or a setting changed, or gave input")
			}
			if c.says != "" {
				launches := p.Count("am start")
				wantText(t, startWith(t, dir, p.Env(), "run").wait().wantStatus(c.run).stderr.String(), c.says)
				if launched := p.Count("am start") > launches; launched != (c.run == 0) {
					t.Errorf("the run launched the game: %v", launched)
				}
			}
		})
	}
}

func TestDoctorKeepsACyclesManners(t *testing.T) {
	t.Parallel()
	dir := ailing(t, stage{
		game:     "start: file game.log a",
		platform: "logs: [output, game.log]\n    hooks: {before_cycle: [sh, -c, 'echo before >>diary.txt'], after_cycle: [sh, -c, 'echo after >>diary.txt']}",
	})
	writeFile(t, dir, "suite.yaml", strings.Replace(readFile(t, dir, "suite.yaml"), "stall: 500ms", "stall: 1m", 1))
	c := start(t, dir, "doctor")
	awaitTrigger(t, dir, "start")
	wantText(t, midwatch(t, dir, "run").wantStatus(2).stderr.String(), "in use by run doctor")
	if err := c.cmd.Process.Signal(syscall.SIGINT); err != nil {
		t.Fatal(err)
	}
	c.wait().wantStatus(3)
	if diary, left := readFile(t, dir, puppet.Diary), processesIn(dir); diary != "before\nstart\nafter\n" || len(left) > 0 {
		t.Errorf("the diary is %q, and these still run: %v", diary, left)
	}
}

func TestNoRoomForTheRecord(t *testing.T) {
	t.Parallel()
	needs.SmallDisk(t, "2m", func(disk string) {
		dir, data := ailing(t, stage{}), filepath.Join(disk, "not", "yet")
		wantText(t, midwatch(t, dir, "run", "--data", data).wantStatus(2).stderr.String(), "no room for the record", "--data")
		if _, err := os.Stat(filepath.Join(dir, puppet.Diary)); err == nil {
			t.Error("the game was launched")
		}
		midwatch(t, dir, "doctor", "--json", "--data", data).wantFindings("fault host disk: no room")
	})
}
