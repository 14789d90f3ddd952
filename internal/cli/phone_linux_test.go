package cli_test

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"midwatch/internal/device/process"
	"midwatch/internal/report"
	"midwatch/internal/testgame/phone"
	"midwatch/internal/testgame/puppet"
)

const (
	onPhone  = "android: {package: " + phone.Package + "}"
	phoneLog = "/sdcard/Android/data/" + phone.Package + "/files/game.log"
)

// puppetPhone starts a phone that has the puppet game of a stage's folder.
func puppetPhone(tb testing.TB, dir string, opts phone.Options) *phone.Phone {
	opts.Game = process.Spec{Command: []string{os.Args[0], puppet.Arg, "script.txt", "640x360"}, Dir: dir}
	return phone.Start(tb, opts)
}

func TestDemoOnAPhone(t *testing.T) {
	t.Parallel()
	if phone.Isolate(t) {
		return
	}
	for name, log := range map[string]string{"from logcat": "", "from a file": phoneLog} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir() + "/suite"
			midwatch(t, ".", "demo", "--export", dir).wantStatus(0)
			platform := fmt.Sprintf("platforms:\n  phone: {android: {package: %s, install: game.apk}, logs: [%s]}\n", phone.Package, cmp.Or(log, "logcat"))
			writeFile(t, dir, "suite.yaml", strings.Replace(readFile(t, dir, "suite.yaml"), "platforms:\n", platform, 1))
			writeFile(t, dir, "game.apk", "PK"+strings.Repeat("x", 200_000))
			p := phone.Start(t, phone.Options{LogFile: log, Game: process.Spec{Command: []string{os.Args[0], "demo", "game"}, Env: []string{asMidwatch + "=1"}}})

			r := startWith(t, dir, p.Env(), "run", "--json", "--cycles", "2").wait().wantStatus(0).result()
			if passes := strings.Count(reasons(r), "anchor_matched"); passes != 52 || r.Build != "1.4.2" || r.Cycles[0].Device != p.Serial {
				t.Errorf("build %q on %q: %s", r.Build, r.Cycles[0].Device, reasons(r))
			}
			if n, stayOn := p.Count("pm install"), p.Setting("stay_on_while_plugged_in"); n != 1 || stayOn != "0" || p.Pid() != 0 {
				t.Errorf("%d installs, the screen's setting left at %s, and process %d left running", n, stayOn, p.Pid())
			}
		})
	}
}

// A mishap is a scenario in the shop on a phone. Its fault strikes when the first purchase is asked for.
type mishap struct {
	scenario
	file   bool // the game logs to one
	before func(*phone.Phone)
	strike func(*phone.Phone)
}

func playOnPhone(t *testing.T, mishaps []mishap) {
	for _, m := range mishaps {
		t.Run(m.name, func(t *testing.T) {
			t.Parallel()
			var opts phone.Options
			if m.file {
				m.platform, opts.LogFile = "logs: ["+phoneLog+"]", phoneLog
			}
			m.backEnd, m.game, m.cases = cmp.Or(m.backEnd, onPhone), shopGame+cmp.Or(m.game, "tap buy #1: log asked; spin"), cmp.Or(m.cases, shopCases)
			m.limits = cmp.Or(m.limits, shopLimits)
			dir := m.write(t)
			p := puppetPhone(t, dir, opts)
			if m.before != nil {
				m.before(p)
			}
			if m.strike != nil {
				p.When("asked", func() { m.strike(p) })
			}
			m.judge(t, dir, startWith(t, dir, p.Env(), "run", "--json", "--cycles", "2"))
		})
	}
}

func outage(d time.Duration) func(*phone.Phone) {
	return func(p *phone.Phone) {
		p.Kill()
		time.Sleep(d)
		p.Boot()
	}
}

func freezeFor(p *phone.Phone, d time.Duration) {
	p.Signal(syscall.SIGSTOP)
	time.Sleep(d)
	p.Signal(syscall.SIGCONT)
}

func TestFaultsOfThePhonesLink(t *testing.T) {
	t.Parallel()
	if phone.Isolate(t) {
		return
	}
	lost := func(name string) scenario {
		return scenario{name: name, status: 3, want: "device_lost anchor_matched" + clean, incidents: "device_lost [repair relaunch] 1"}
	}
	forGood := scenario{name: "adbd gone for good", status: 3, want: "device_lost run_ended", says: []string{"could not be repaired"}}
	forGood.limits = strings.Replace(shopLimits, "offline: 20s", "offline: 4s", 1)
	forGood.platform, forGood.then = "hooks: {repair: [sh, -c, 'echo $MIDWATCH_DEVICE >hub']}", func(t *testing.T, dir string, r report.Result) {
		wantText(t, readFile(t, dir, "hub"), r.Cycles[0].Device)
	}
	forbid := lost("adbd frozen under a forbid")
	forbid.cases, forbid.game = forbidding, "tap buy #1: log <- Purchase; after 200ms; log asked; after 200ms; log ERROR"
	freeze := func(p *phone.Phone) { freezeFor(p, 12*time.Second) }
	playOnPhone(t, []mishap{
		{scenario: lost("adbd frozen"), strike: freeze},
		{scenario: forbid, strike: freeze},
		{
			scenario: scenario{name: "a stall that makes a line late", stage: stage{game: "tap buy #1: after 400ms; log asked; after 600ms; log <- Purchase"}, status: 3, want: "log_lost anchor_matched" + clean},
			strike:   func(p *phone.Phone) { freezeFor(p, 5*time.Second) },
		},
		{scenario: forGood, strike: (*phone.Phone).Kill},
		{scenario: lost("adbd killed in the middle of a frame"), strike: func(p *phone.Phone) {
			var once sync.Once
			whole := p.Handler("screencap")
			p.Handle("screencap", func(c phone.Call) int {
				once.Do(func() {
					var frame bytes.Buffer
					whole(phone.Call{Context: c, Args: c.Args, Out: &frame})
					_, _ = c.Out.Write(frame.Bytes()[:frame.Len()/2])
					outage(time.Second)(p)
				})
				return whole(c)
			})
		}},
		{
			scenario: scenario{name: "half a frame, and then silence", status: 3, want: "capture_failed anchor_matched" + clean,
				stage: stage{game: "tap buy #1: log asked; spin", limits: strings.Replace(shopLimits, "within: 4s", "within: 1h", 1)}},
			strike: func(p *phone.Phone) {
				whole, game := p.Handler("screencap"), p.Pid()
				p.Handle("screencap", func(c phone.Call) int {
					if p.Pid() != game {
						return whole(c)
					}
					_, _ = c.Out.Write(make([]byte, 640*360*2))
					<-c.Done()
					return 1
				})
			},
		},
		{scenario: lost("adbd killed while a file is followed"), file: true, strike: outage(time.Second)},
		{scenario: lost("the server killed"), strike: func(p *phone.Phone) { p.ADB("kill-server") }},
	})
}

func TestFaultsOnAPhone(t *testing.T) {
	t.Parallel()
	if phone.Isolate(t) {
		return
	}
	tell := func(lines ...string) func(*phone.Phone) {
		return func(p *phone.Phone) {
			for _, line := range lines {
				tag, text, _ := strings.Cut(strings.NewReplacer("PKG", phone.Package, "$$", fmt.Sprint(p.Pid())).Replace(line), ": ")
				tag, own := strings.CutPrefix(tag, "own ")
				p.Log(map[bool]int{true: p.Pid(), false: phone.SystemPid}[own], 'E', tag, text)
			}
		}
	}
	ends := func(name, reason, says string, lines ...string) mishap {
		return mishap{scenario: scenario{name: name, status: 1, want: reason + " anchor_matched" + clean, says: []string{says}}, strike: tell(lines...)}
	}
	const replies = "tap buy #1: log asked; after 600ms; log <- Purchase; show reward"
	const passes = "anchor_matched anchor_matched" + clean
	playOnPhone(t, []mishap{
		ends("a Java crash", "crashed", "Java crash (java.lang.IllegalStateException: no shop)",
			"own AndroidRuntime: Process: PKG, PID: $$", "own AndroidRuntime: java.lang.IllegalStateException: no shop"),
		ends("a native crash", "crashed", "native crash (SIGSEGV)", "own libc: Fatal signal 11 (SIGSEGV), code 1 in tid 7 (Render)"),
		ends("an ANR", "stalled", "ANR (Input dispatching timed out)", "am_anr: [0,$$,PKG,1,Input dispatching timed out]"),
		ends("a kill for memory", "crashed", "low memory", "lowmemorykiller: Kill 'PKG' ($$), uid 10200, oom_score_adj 0 to free 9kB"),
		{scenario: scenario{name: "an exit", stage: stage{game: "tap buy #1: exit 3"}, status: 1, want: "crashed anchor_matched" + clean, says: []string{"status 3"}}},
		{
			scenario: scenario{name: "logcat ends, and the anchor comes", stage: stage{game: replies}, want: passes},
			strike:   (*phone.Phone).EndLogcat,
		}, {
			scenario: scenario{name: "logcat ends, and it does not", status: 3, want: "log_lost anchor_matched" + clean},
			strike:   (*phone.Phone).EndLogcat,
		}, {
			scenario: scenario{name: "logcat ends under a forbid", stage: stage{game: replies, cases: forbidding}, status: 3, want: "log_lost anchor_matched" + clean},
			strike:   (*phone.Phone).EndLogcat,
		}, {
			scenario: scenario{name: "another app's line is no anchor", status: 1, want: "anchor_missing anchor_matched" + clean},
			strike:   tell("Game: <- Purchase"),
		}, {
			scenario: scenario{name: "a call that keeps the anchor away", status: 3, want: "disturbed anchor_matched" + clean, says: []string{"InCall"}},
			strike:   func(p *phone.Phone) { p.Cover("com.android.dialer/.InCall") },
		}, {
			scenario: scenario{name: "the game quits, and its process stays", status: 1, want: "crashed anchor_matched" + clean, says: []string{"status 0"}},
			strike: func(p *phone.Phone) {
				p.Answer("dumpsys activity activities", "  * Hist  #0: ActivityRecord{1 u0 a.home/.Home t1}\n")
				p.Cover("a.home/.Home")
				tell("wm_finish_activity: [0,1,2,PKG/.Main,app-request]")(p)
			},
		}, {
			scenario: scenario{name: "its own crash dialog, with nothing in the log", status: 1, want: "crashed anchor_matched" + clean},
			strike:   func(p *phone.Phone) { p.Cover("Application Error: " + phone.Package) },
		}, {
			scenario: scenario{name: "another app's crash and dialog", stage: stage{game: replies}, want: passes, says: []string{`"worked": "dismiss"`}},
			strike: func(p *phone.Phone) {
				tell("AndroidRuntime: FATAL EXCEPTION: main", "AndroidRuntime: Process: PKG2, PID: 900", "ActivityManager: ANR in PKG2 (PKG2/.Main)")(p)
				p.Cover("Application Not Responding: " + phone.Package + "2")
			},
		}, {
			scenario: scenario{name: "input refused for a while", stage: stage{game: replies}, status: 3, want: "anchor_matched input_refused" + clean, says: []string{"Security settings"}},
			strike: func(p *phone.Phone) {
				works := p.Handler("input swipe")
				p.Handle("input swipe", func(c phone.Call) int {
					p.Handle("input swipe", works)
					_, _ = fmt.Fprintln(c.Out, "java.lang.SecurityException: Injecting input events requires the INJECT_EVENTS permission")
					return 0
				})
			},
		}, {
			scenario: scenario{name: "a phone that does not echo its log", stage: stage{game: replies}, want: passes},
			before:   func(p *phone.Phone) { p.Answer("log", "") },
		}, {
			scenario: scenario{name: "text arrives as it is", want: passes, stage: stage{game: replies,
				cases: strings.Replace(shopCases, "{see: reward}", `{type: "it's #1 & 50%sale $a"}`, 1)}},
			before: func(p *phone.Phone) {
				t.Cleanup(func() {
					if p.Count("input text it's%s#1%s&%s50%") != 2 || p.Count("input text sale%s$a") != 2 {
						t.Error("the text was mangled")
					}
				})
			},
		},
	})
}

func TestTwoPhonesOnOneServer(t *testing.T) {
	t.Parallel()
	if phone.Isolate(t) {
		return
	}
	s := stage{backEnd: onPhone, game: shopGame + "tap buy #1: log asked; after 300ms; log <- Purchase; show reward", cases: shopCases, limits: shopLimits}
	first, second := s.write(t), s.write(t)
	ill := puppetPhone(t, first, phone.Options{})
	well := puppetPhone(t, second, phone.Options{Beside: ill})
	run := func(dir string, args ...string) *call {
		return startWith(t, dir, ill.Env(), append([]string{"run", "--json"}, args...)...)
	}
	wantText(t, run(first).wait().wantStatus(2).stderr.String(), ill.Serial, well.Serial, "--device")

	other := run(second, "--device", well.Serial, "--for", "8s")
	eventually(t, "the first launch", func() bool { return well.Pid() != 0 })
	wantText(t, run(first, "--device", well.Serial).wait().wantStatus(2).stderr.String(), "is in use")
	ill.When("asked", func() { outage(2 * time.Second)(ill) })
	scenario{status: 3, want: "device_lost anchor_matched"}.judge(t, first, run(first, "--device", ill.Serial))
	if r := other.wait().wantStatus(0).result(); incidents(r) != "none" {
		t.Errorf("the other run had incidents: %s", incidents(r))
	}
}

func TestCheckRefusesWhatAPhoneCannotType(t *testing.T) {
	dir := stage{backEnd: onPhone, cases: "cases: [{id: name, steps: [{type: Grüße}]}]"}.write(t)
	wantText(t, midwatch(t, dir, "check").wantStatus(2).stderr.String(), "suite.yaml:8", "only ASCII")
}

func TestANightEndsOnAPhoneThatWillNotObey(t *testing.T) {
	t.Parallel()
	if phone.Isolate(t) {
		return
	}
	prepared := func(t *testing.T) (string, *phone.Phone) {
		t.Parallel()
		dir := stage{backEnd: onPhone, game: shopGame, cases: "cases: [{id: a, steps: [{tap: buy}, {expect: {rpc: Purchase}}]}]", limits: shopLimits}.write(t)
		return dir, puppetPhone(t, dir, phone.Options{})
	}
	refuse := func(c phone.Call) int {
		_, _ = fmt.Fprintln(c.Out, "java.lang.SecurityException: no INJECT_EVENTS permission")
		return 255
	}
	t.Run("every input refused", func(t *testing.T) {
		dir, p := prepared(t)
		p.Handle("input", refuse)
		wantText(t, startWith(t, dir, p.Env(), "run").wait().wantStatus(2).stderr.String(), "Security settings")
	})
	t.Run("every touch refused", func(t *testing.T) {
		dir, p := prepared(t)
		p.Handle("input swipe", refuse)
		scenario{status: 3, want: "input_refused" + strings.Repeat(" | input_refused", 4), says: []string{"Security settings"}}.
			judge(t, dir, startWith(t, dir, p.Env(), "run", "--json", "--cycles", "300"))
	})
	t.Run("the last command never returns", func(t *testing.T) {
		dir, p := prepared(t)
		p.When("<- Purchase", func() { p.Handle("am force-stop", func(c phone.Call) int { <-c.Done(); return 0 }) })
		scenario{want: "anchor_matched"}.judge(t, dir, startWith(t, dir, p.Env(), "run", "--json"))
	})
}
