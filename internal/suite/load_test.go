package suite

import (
	"fmt"
	"image"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/unicode/norm"

	"midwatch/internal/device"
	"midwatch/internal/event"
	"midwatch/internal/vision"
)

func same[T any](t *testing.T, want, got T, more ...cmp.Option) {
	t.Helper()
	more = append(more, cmpopts.IgnoreUnexported(Suite{}, Secrets{}, Device{}),
		cmp.Comparer(func(a, b *regexp.Regexp) bool { return fmt.Sprint(a) == fmt.Sprint(b) }),
		cmp.Comparer(func(a, b *vision.Template) bool { return (a == nil) == (b == nil) }))
	if diff := cmp.Diff(want, got, more...); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func TestSteps(t *testing.T) {
	start := &Target{Name: "start", Images: []*Image{{"images/start.png", &vision.Template{}}}}
	spot := &Target{Name: "[3, 40]", Point: &image.Point{X: 3, Y: 40}}
	keys := func(d time.Duration, keys ...device.Key) Key { return Key{device.Keystroke{Keys: keys, For: d}} }
	line := func(pattern string) Anchor { return Anchor{Kind: event.LogProof, Pattern: regexp.MustCompile(pattern)} }
	tap := []Step{{Verb: "tap", Action: Tap{Target: start}}}
	for text, want := range map[string]Action{
		"tap: start":                                 Tap{Target: start},
		"tap: [3, 040]":                              Tap{Target: spot},
		"tap: {target: start, once: Yes}":            Tap{Target: start, Once: true},
		"hold: {target: [3, 40], for: 1.5s}":         Tap{Target: spot, For: 1500 * time.Millisecond},
		"swipe: {from: start, to: [3, 40]}":          Swipe{From: start, To: spot, For: 300 * time.Millisecond},
		"swipe: {from: start, by: [-5,0], for: 1s}":  Swipe{From: start, By: image.Pt(-5, 0), For: time.Second},
		"scroll: {target: start, by: -2}":            Scroll{start, image.Pt(0, -2)},
		"scroll: {target: start, by: [1, 0]}":        Scroll{start, image.Pt(1, 0)},
		"key: 1":                                     keys(0, "1"),
		"key: Return":                                keys(0, "enter"),
		"key: '-'":                                   keys(0, "minus"),
		"key: {name: CTRL + Page Up, for: 2 s}":      keys(2*time.Second, "ctrl", "pageup"),
		"type: 1.10":                                 Type{"1.10"},
		"type: no":                                   Type{"no"},
		"type: null":                                 Type{"null"},
		"type: 'it''s #1 & 50%sale $a'":              Type{"it's #1 & 50%sale $a"},
		"type: ${ODD}${EMPTY} $${ODD}":               Type{"a.b: [c], #d ${ODD}"},
		"see: start":                                 See{Target: start},
		"gone: {target: start, within: ${N}s}":       See{Target: start, Gone: true, Within: 3 * time.Second},
		"expect: {log: a, stall: 5m}":                Expect{Anchor: line("a"), Stall: 5 * time.Minute},
		"expect: {exit: 0}":                          Expect{Exit: new(0)},
		"expect: {log: '^${ODD}$', since: launch}":   Expect{Anchor: line(`^a\.b: \[c\], #d$`), Since: SinceLaunch},
		"expect: {state: 007, within: 1m}":           Expect{Anchor: Anchor{Kind: event.StateProof, Name: "007"}, Within: time.Minute},
		"forbid: {rpc: Pay, with: x=1}":              Forbid{Anchor{Kind: event.RPCProof, Name: "Pay", With: regexp.MustCompile("x=1")}},
		"snapshot: bag":                              Snapshot{"bag"},
		"wait: 20ms":                                 Wait{20 * time.Millisecond},
		"do: go":                                     Repeat{1, tap},
		"repeat: {times: ${N}, steps: [tap: start]}": Repeat{3, tap},
		"if: {see: start, steps: [tap: start]}":      If{See: start, Steps: tap},
		"restart: true":                              Restart{},
	} {
		t.Run(text, func(t *testing.T) {
			s := load(t, files{"suite.yaml": withSteps(text) + "routines: {go: [tap: start]}"})
			verb, _, _ := strings.Cut(text, ":")
			same(t, []Step{{Verb: verb, Action: want}}, s.Cases[0].Steps, cmpopts.IgnoreTypes(Position{}))
			same(t, Position{"suite.yaml", 6, 5}, s.Cases[0].Steps[0].Position)
		})
	}
}

func TestSettings(t *testing.T) {
	s := load(t, files{"home/.keep": "", "suite.yml": `
cases: [{id: 007, title: "Pay\n with ${PASSWORD}", at: bag, tags: shop}]
screens:
  bag: {see: later, from: lobby, steps: [key: b], leave: [key: back]}
  lobby: {see: start}
targets:
  start: {image: images\start.png, region: [10, 20, 30, 40], point: [639, 479]}
  later:
screen: 640x480
secrets: PASSWORD
limits: {react: 1s}
platforms:
  pc:
    desktop: &program {command: [${GAME}, -v, 1.10], env: {B: 1, A: no}, home: home}
    logs: [output, logs\*.log, ~/game.log]
  box: {desktop: {<<: *program, command: game, headless: 800x600}}
  any: {bridge: {command: game}}
`})
	program := Program{[]string{"/opt/my game", "-v", "1.10"}, "", []string{"B=1", "A=no"}, filepath.Join(s.Dir, "home")}
	same(t, []Platform{
		{Name: "pc", Desktop: &Desktop{Program: program}, Logs: []string{Output, filepath.Join(s.Dir, "logs", "*.log"), "~/game.log"}},
		{Name: "box", Desktop: &Desktop{Program{[]string{"game"}, "", program.Env, program.Home}, image.Pt(800, 600)}, Logs: []string{Output}},
		{Name: "any", Bridge: &Program{Command: []string{"game"}}, Logs: []string{Output}},
	}, s.Platforms)
	same(t, "quest", s.Name)
	same(t, Limits{10 * time.Second, 30 * time.Second, time.Second, time.Minute, 2 * time.Minute, 5 * time.Minute, time.Hour, 10 * time.Minute}, s.Limits)
	same(t, Gates{Passes: 1}, s.Gates)
	same(t, false, s.Keep)
	bag, lobby := s.Screens[0], s.Screens[1]
	same(t, &Case{Position: Position{"suite.yml", 2, 9}, ID: "007", Title: "Pay with ***", Tags: []string{"shop"}, At: bag}, s.Cases[0])
	same(t, &Target{Name: "start", Images: []*Image{{"images/start.png", &vision.Template{}}}, Region: image.Rect(10, 20, 40, 60), Point: &image.Point{X: 639, Y: 479}}, lobby.See)
	if bag.From != lobby || bag.See.Visible() || bag.See.Point != nil {
		t.Errorf("bag = %+v", bag)
	}

	for name, want := range map[string]string{"": "pc", "any": "any"} {
		if p, err := s.Platform(name); err != nil || p.Name != want {
			t.Errorf("Platform(%q) = %q, %v", name, p.Name, err)
		}
	}
	_, err := s.Platform("phone")
	same(t, `the suite has no platform "phone"; choose from "pc", "box", "any"`, fmt.Sprint(err))
}

func TestSettingsForSurviving(t *testing.T) {
	s := load(t, files{"suite.yaml": `
platforms: {pc: {bridge: {command: game}, hooks: {before_cycle: [./reset, ${N}], after_cycle: ./tidy}}}
log: {format: godot}
reset: keep
limits: {stall: 5s, offline: 1m}
popups: [{see: start, steps: [do: close, expect: {log: closed}]}]
routines: {close: [key: back]}
cases: [{id: a, steps: [wait: 1s]}]
`})
	same(t, map[Hook][]string{BeforeCycle: {"./reset", "3"}, AfterCycle: {"./tidy"}}, s.Platforms[0].Hooks)
	same(t, "godot", s.Log.Format)
	same(t, true, s.Keep)
	same(t, []time.Duration{5 * time.Second, time.Minute}, []time.Duration{s.Limits.Stall, s.Limits.Offline})
	same(t, "start", s.Popups[0].See.Name)
	var verbs []string
	for step := range s.Steps() {
		verbs = append(verbs, step.Verb)
	}
	same(t, []string{"key", "expect", "wait"}, verbs)
}

func ids(cases []*Case) string {
	var all []string
	for _, c := range cases {
		all = append(all, c.ID)
	}
	return strings.Join(all, " ")
}

func TestCaseFiles(t *testing.T) {
	s := load(t, files{
		"suite.yaml":      head + "cases: [id: first]",
		"cases/c.yaml":    "id: single",
		"cases/b.yml":     "---\ncases: [id: keyed]\n---\n",
		"cases/a.YAML":    "- id: listed\n- id: too",
		"cases/d.yaml":    "# none yet",
		"cases/._a.yaml":  "\x00",
		"cases/notes.txt": "[",
	})
	same(t, "first listed too keyed single", ids(s.Cases))
	again, err := Load(filepath.Join(s.Dir, "suite.yaml"), Options{})
	if err != nil {
		t.Fatal(err)
	}
	same(t, s, again)
}

func TestNoSuite(t *testing.T) {
	both := folder(t, files{"suite.yaml": "", "suite.yml": ""})
	for path, want := range map[string]string{
		both:                          "holds both",
		filepath.Join(both, "images"): "holds no suite.yaml",
		filepath.Join(both, "absent"): "cannot open the suite",
	} {
		if _, err := Load(path, Options{}); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("Load(%s) = %v, want %q", path, err, want)
		}
	}
}

func TestSavedAnyWayLoadsTheSame(t *testing.T) {
	text := head + "cases:\n- id: café\n  title: |\n    商店\n    🙂\n  steps: [tap: 開始é]\n"
	want := load(t, files{"suite.yaml": text, "images/開始é.png": noise(2, 20, 20)})
	utf16 := func(order unicode.Endianness) string {
		s, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
		return s
	}
	for name, saved := range map[string]string{
		"BOM": "\uFEFF" + text, "CRLF": strings.ReplaceAll(text, "\n", "\r\n"),
		"UTF-16LE": utf16(unicode.LittleEndian), "UTF-16BE": utf16(unicode.BigEndian),
	} {
		t.Run(name, func(t *testing.T) {
			got := load(t, files{"suite.yaml": saved, norm.NFD.String("images/開始é.png"): noise(2, 20, 20)})
			same(t, want, got, cmpopts.IgnoreFields(Suite{}, "Dir"))
		})
	}
	decomposed := load(t, files{"suite.yaml": norm.NFD.String(text), "images/開始é.png": noise(2, 20, 20)})
	same(t, want.Cases, decomposed.Cases)
	if _, err := decomposed.Select([]string{norm.NFD.String("café")}, nil); err != nil {
		t.Error(err)
	}
}

func TestHashCoversWhatIsUsed(t *testing.T) {
	text := withSteps("tap: start")
	base := load(t, files{"suite.yaml": text}).Hash
	for name, changes := range map[string]bool{"images/start.png": true, "cases/more.yaml": true, "images/unused.png": false} {
		content := noise(3, 24, 16)
		if strings.HasSuffix(name, ".yaml") {
			content = "id: b"
		}
		if got := load(t, files{"suite.yaml": text, name: content}).Hash; (got != base) != changes {
			t.Errorf("%s: changed = %v", name, !changes)
		}
	}
}

func TestAnImageIsLoadedOnce(t *testing.T) {
	steps := load(t, files{"suite.yaml": withSteps("tap: start\ntap: other") + "targets: {other: ./images/start.png}"}).Cases[0].Steps
	if steps[0].Action.(Tap).Target.Images[0].Template != steps[1].Action.(Tap).Target.Images[0].Template {
		t.Error("two templates for one file")
	}
}

func BenchmarkLoad(b *testing.B) {
	for _, size := range []struct{ cases, images int }{{5000, 1}, {50_000, 1}, {5000, 2000}} {
		b.Run(fmt.Sprintf("%d cases %d images", size.cases, size.images), func(b *testing.B) {
			content := files{}
			for i := range size.images {
				content[fmt.Sprintf("images/t%d.png", i)] = noise(int64(i), 160, 48)
			}
			var text strings.Builder
			for i := range size.cases {
				fmt.Fprintf(&text, "- id: c%d\n  title: Case %[1]d\n  steps:\n  - tap: t%d\n  - expect: {rpc: R%[1]d, within: 5s}\n  - key: back\n  - expect: {log: 'closed %[1]d'}\n", i, i%size.images)
			}
			content["suite.yaml"] = head + "cases:\n" + text.String()
			dir := folder(b, content)
			for b.Loop() {
				s, err := Load(dir, Options{})
				if err != nil {
					b.Fatal(err)
				}
				s.Review()
			}
		})
	}
}
