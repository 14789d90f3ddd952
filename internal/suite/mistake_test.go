package suite

import (
	"fmt"
	"math/rand"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

// oneMistake loads a suite in which § marks the place of the only mistake.
func oneMistake(t *testing.T, marked, want string) {
	t.Run(want, func(t *testing.T) {
		before, after, _ := strings.Cut(marked, "§")
		lines := strings.Split(before, "\n")
		at := Position{"suite.yaml", len(lines), utf8.RuneCountInString(lines[len(lines)-1]) + 1}
		ps := problems(t, files{"suite.yaml": before + after, "images/text.png": "text"})
		if len(ps) != 1 || ps[0].Position != at || ps[0].Remedy == "" || !strings.Contains(ps[0].Message+" "+ps[0].Remedy, want) {
			t.Errorf("want one mistake at %d:%d, got:\n%v", at.Line, at.Column, ps)
		}
	})
}

func TestMistakesInSteps(t *testing.T) {
	for steps, want := range map[string]string{
		"§tpa: start":                            `Did you mean "tap"?`,
		"§restart":                               "expected a step",
		"{tap: start, §key: a}":                  "one step has both",
		"{tap: start, §within: 3s}":              "options go inside",
		"§tap:":                                  "empty",
		"expect: {rpc: A, §withn: 1s}":           `Did you mean "within"?`,
		"expect: {widget: §A//B}":                "an empty name",
		"expect: {widget: A, text: §'.*'}":       "matches every text",
		"expect: {widget: A, with: §b}":          "a widget has none",
		"expect: {log: A, text: §b}":             "names none",
		"tap: §satrt":                            `Did you mean "start"?`,
		"tap: {§traget: start}":                  `Did you mean "target"?`,
		"tap: {target: start, once: §maybe}":     "true or false",
		"tap: §[1, 2, 3]":                        "2 numbers",
		"tap: [1, §-2]":                          "from 0 to",
		"tap: §[640, 10]":                        "inside the 640x480 screen",
		"tap: §text":                             "cannot use the image",
		"hold: §{target: start}":                 `needs the key "for"`,
		"hold: §start":                           "a mapping for hold",
		"swipe: §{from: start}":                  "one of the keys to, by",
		"swipe: {from: [5, 5], by: §[-6, 0]}":    "end of the swipe",
		"scroll: {target: start, by: §0}":        "moves by nothing",
		"key: §entr":                             `Did you mean "enter"?`,
		"key: §KEYCODE_BACK":                     `Did you mean "back"?`,
		"key: §a+A":                              "twice",
		`type: §"go\n"`:                          "`key: enter`",
		"type: §!hello":                          "leading !",
		"type: §${NOBODY}":                       "--set NOBODY=VALUE",
		"type: §${a b}":                          "$${",
		"see: §[1, 2]":                           "only a point",
		"gone: §spot":                            "spot is only a point",
		"if: {see: §spot, steps: [key: a]}":      "cannot be seen",
		"expect: {rpc: A, state: §B}":            `both "rpc" and "state"`,
		"expect: §{within: 1s}":                  "one of the keys rpc, state, log, widget, exit",
		"expect: {rpc: A, within: §30}":          "Write 30s",
		"expect: {rpc: A, stall: §3}":            "Write 3s",
		"expect: {rpc: A, since: §ever}":         "case or launch",
		"expect: {exit: 0, with: §x}":            "an exit has none",
		"expect: {log: §'a|'}":                   "matches empty text",
		"expect: {rpc: A, with: §${EMPTY}}":      "empty ${NAME}",
		"expect: {log: §'(a'}":                   "missing closing )",
		"forbid: {log: a, §within: 1s}":          `unknown key "within" in forbid`,
		"wait: §-1s":                             "above zero",
		"wait: §1000h":                           "at most 168h",
		"do: §leav":                              `Did you mean "leave"?`,
		"repeat: {times: §0, steps: [key: a]}":   "from 1 to",
		"repeat: {times: 2, steps: §[]}":         "no steps",
		"restart: §false":                        "`restart: true`",
		"do: leave\nexpect: {log: bye}\n§key: a": "after the exit that is expected at suite.yaml:",
		"repeat: {times: 2, steps: [§key: a, expect: {exit: 0}]}":               "comes after the exit",
		"do: leave\nif: {see: start, steps: [restart: true]}\n§key: a":          "between the two",
		"§repeat: {times: 101, steps: [repeat: {times: 100, steps: [key: a]}]}": "more than 10000 steps",
		`type: "C:§\games"`: "single quotes",
		"type: a§: b":       "not valid YAML",
		"type: §*a":         "Define it with &NAME",
		"type: §'open":      "Close the quote",
		"type: 商店§\x1b":     "without control characters",
		"type: caf§\xff":    "as UTF-8",
	} {
		oneMistake(t, "screen: 640x480\ntargets: {spot: {point: [1, 1]}}\nroutines: {leave: [key: q, expect: {exit: 0}]}\n"+withSteps(steps), want)
	}
}

func TestMistakesInSettings(t *testing.T) {
	const cases = "cases: [id: a]\n"
	for text, want := range map[string]string{
		"§limts: {}":                                                      `Did you mean "limits"?`,
		"targets: {a: {text: Go, index: §0}}":                             "from 1",
		"targets: {a: {text: Go, index: §1, near: start}}":                "Keep one",
		"targets: {a: {text: Go, apart: §[9, 0]}}":                        "Add `near`",
		"targets: {a: {text: Go, near: §a}}":                              "by way of itself",
		"targets: {a: {text: Go, near: §b}, b: {point: [1, 1]}}":          "nothing can be found near it",
		"targets: {a: {text: Go, language: §German}}":                     "as tesseract does",
		"targets: {a: {text: §'...'}}":                                    "no letter",
		"targets: {a: {screen: 10x10, point: §[20, 5]}}":                  "10x10 screen",
		"reset: §never":                                                   "one of relaunch, keep",
		"popups: §{see: start}":                                           "a list of popups",
		"popups: [§{see: start}]":                                         `a popup needs the key "steps"`,
		"popups: [{see: start, steps: §[]}]":                              "no steps",
		"popups: [{see: §[1, 2], steps: [key: a]}]":                       "only a point",
		"popups: [{see: start, steps: [§restart: true]}]":                 "cannot use `restart`",
		"popups: [{see: start, steps: [key: a, §expect: {exit: 0}]}]":     "cannot use `expect` with `exit`",
		"popups: [{see: start, steps: [§expect: {log: a, since: case}]}]": "cannot use `expect` with `since`",
		"popups: [{see: start, steps: [do: r]}]\nroutines: {r: [if: {see: start, steps: [§forbid: {log: a}]}]}": "the popup at suite.yaml:4 cannot use `forbid`",
		"§weather: []":                       "The nearest is",
		"§log: {}":                           "written twice, first on line 2",
		"§---\nname: b":                      "second YAML document",
		"limits:\n§\tfind: 1s":               "spaces, not tabs",
		"§name:\u00a0a\nscreen: 9x9":         "no-break space",
		"screen: §1080p":                     "WIDTHxHEIGHT",
		"gates: {passes: §-1}":               "0 or more",
		"secrets: [§PASWORD]":                "${PASWORD} is not set",
		"secrets: [§${PASSWORD}]":            "name alone",
		"targets: {a: §images/no.png}":       "mend the path",
		"targets: {a: §[1, 2]}":              "{point: [x, y]}",
		"targets: {a: {region: §[0,0,5,5]}}": "no widget, image or text",
		"targets: {a: {image: §images/start.png, region: [0,0,5,5]}}":                                      "24x16 image cannot be found in a 5x5 region",
		"targets: {a: {image: images/start.png, region: §[0,0,0,5]}}":                                      "region is empty",
		"targets: {é: {}, §e\u0301: {}}":                                                                   "written twice",
		"screens: {a: {see: start, from: §b, steps: [key: a]}, b: {see: start, from: a, steps: [key: a]}}": "circle: a from b from a",
		"screens: {lobby: {see: start}, b: {see: start, from: §loby, steps: [key: a]}}":                    `Did you mean "lobby"?`,
		"screens: {a: {see: start}, b: {see: start, from: §a}}":                                            "no steps lead",
		"screens: {a: {see: start, leave: §[key: a]}}":                                                     "Add `from`",
		"routines: {a: [do: §a]}":                                                                          "a calls a",
		"routines: {a: [do: b], b: [if: {see: start, steps: [do: §a]}]}":                                   "a calls b calls a",
		"routines: {a: &x [repeat: {times: 2, steps: §*x}]}":                                               "inside its own anchor",
		"routines: {a: &x [tap: §nothing], b: *x}":                                                         "unknown target",
		"limits: {<<: §3}": "mapping to merge",
	} {
		oneMistake(t, head+cases+text, want)
	}
	for text, want := range map[string]string{
		"§{}":                                   "no platform",
		"{pc: §{logs: output}}":                 "one of the keys desktop, bridge",
		"{pc: {bridge: {command: §./game -w}}}": "as a list",
		"{pc: {bridge: {poco: §5001}}}":         "no picture and no input",
		"{pc: {bridge: §true}}":                 "no game to run",
		"{pc: {desktop: {command: x}, bridge: {command: §x}}}":               "two ways to start",
		"{pc: {desktop: {command: x}, bridge: {port: §65536}}}":              "from 1 to 65535",
		"{pc: {desktop: {command: x}, bridge: {port: 1, poco: §2}}}":         "Keep one",
		"{pc: {android: {package: a.b}, bridge: §true}}":                     "needs a port",
		"{pc: {bridge: {command: §[]}}}":                                     "a program to run",
		"{pc: {bridge: {command: x, §headless: 9x9}}}":                       `unknown key "headless"`,
		"{pc: {bridge: {command: x, home: §suite.yaml}}}":                    "no folder",
		"{pc: {bridge: {command: x}, hooks: {§before_cyle: x}}}":             `Did you mean "before_cycle"?`,
		"{pc: {bridge: {command: x}, hooks: {after_cycle: §rm -r save}}}":    "read as one word",
		"{pc: {bridge: {command: x}}}\nlog: {format: §Unity3D}":              "one of plain, unity, unreal, godot, cocos, love",
		"{pc: {bridge: {command: x}, logs: [§logcat]}}":                      "unknown log",
		"{pc: {bridge: {command: x}, logs: [a.b, §./a.b]}}":                  "listed twice",
		"{pc: {bridge: {command: x}}}\nlog: {rpc: §'<- (.+)'}":               "no group called name",
		"{pc: {bridge: {command: x}}}\nlog: {ignore: ['^$', §'x*']}":         "matches every line",
		"{pc: {bridge: {command: x}}}\nroutines: {r: [expect: {state: §A}]}": "how the game logs its states",
	} {
		oneMistake(t, cases+"platforms: "+text, want)
	}
	for text, want := range map[string]string{
		"[id: é, id: §e\u0301]":       "already used at suite.yaml:3",
		"[§{title: a}]":               `needs the key "id"`,
		`[id: §"a\e[2J"]`:             "without control characters",
		"[{id: a, skip: §false}]":     "expected a reason",
		"[{id: a, skip: x, na: §y}]":  `both "skip" and "na"`,
		"[{id: a, steps: §{key: a}}]": "a list of steps",
		"[{id: a, steps: [expect: {exit: 0}]}, {id: b}, {id: c, steps: [§key: a]}]": "give it `at`",
	} {
		oneMistake(t, head+"cases: "+text, want)
	}
	oneMistake(t, "§"+head, "no cases")
}

func TestInputAfterExitAndRelaunch(t *testing.T) {
	s := load(t, files{"suite.yaml": head + `screens: {lobby: {see: start}}
cases:
- {id: a, steps: [repeat: {times: 2, steps: [restart: true, key: q, expect: {exit: 0}]}]}
- {id: b, steps: [restart: true, key: q, expect: {exit: 0}, expect: {log: saved}]}
- {id: c, at: lobby, steps: [key: q]}`})
	same(t, "a b c", ids(s.Cases))
}

func TestMistakesComeAllAtOnce(t *testing.T) {
	var places []string
	for _, p := range problems(t, files{
		"suite.yaml":       "platforms: [",
		"cases/a.yaml":     "id: a\nat: lobby\nsteps: [tap: bag, do: x, expect: {rpc: A}, wait: 3]\ntitel: x",
		"cases/b.yaml":     "- id: 'b",
		"cases/c.yaml":     "- id: a",
		"cases/old/d.yaml": "id: d",
	}) {
		places = append(places, p.Position.String())
	}
	same(t, []string{"cases/a.yaml:3", "cases/a.yaml:4", "cases/b.yaml:1", "cases/c.yaml:1", "cases/old/d.yaml:0", "suite.yaml:2"}, places)
}

func TestBounds(t *testing.T) {
	lines := func(count int, format string) string {
		var b strings.Builder
		for i := range count {
			fmt.Fprintf(&b, format+"\n", i+1, i)
		}
		return b.String()
	}
	for name, c := range map[string]struct{ text, want string }{
		"size":           {strings.Repeat("#", MaxFileBytes+1), "too large"},
		"nesting":        {"name: " + strings.Repeat("[", 200) + strings.Repeat("]", 200), "100 levels"},
		"deep nesting":   {"name: " + strings.Repeat("[", 50_000), "100 levels"},
		"nested aliases": {"a0: &a0 x\n" + lines(200, "a%d: &a%[1]d [*a%d]"), "100 levels"},
		"aliases":        {"a0: &a0 x\n" + lines(60, "a%d: &a%[1]d [*a%d, *a%[2]d, *a%[2]d]"), "aliases written out"},
		"merges":         {"a0: &a0 {x: 1}\n" + lines(40, "a%d: &a%[1]d {<<: [*a%d, *a%[2]d]}"), "aliases written out"},
		"doubling":       {"routines:\n r0: [key: a]\n" + lines(80, " r%d: [do: r%d, do: r%[2]d]"), "10000 steps"},
		"calls up":       {"routines:\n r0: [key: a]\n" + lines(300, " r%d: [do: r%d]"), "100 levels"},
		"calls down":     {"routines:\n" + lines(300, " r%[2]d: [do: r%[1]d]") + " r300: [key: a]", "100 levels"},
		"mistakes":       {lines(3000, "k%d: %d"), "only the first 1000"},
	} {
		if first := problems(t, files{"suite.yaml": head + "cases: [id: a]\n" + c.text})[0]; !strings.Contains(first.Message, c.want) {
			t.Errorf("%s: want %q, got %v", name, c.want, first)
		}
	}
}

func TestProblemsShowNoSecret(t *testing.T) {
	text := withSteps("tap: ${PASSWORD}\nkey: ${PASSWORD}\nwait: ${PASSWORD}\ndo: ${PASSWORD}\nexpect: {log: '(${PASSWORD}'}\nwait: "+password) +
		"targets: {a: 'images/${PASSWORD}.png'}\nsecrets: [PASSWORD]"
	ps := problems(t, files{"suite.yaml": text})
	if shown := fmt.Sprintf("%v %#v", ps, ps); len(ps) != 7 || strings.Contains(shown, "t(er") || strings.Contains(shown, `t\(er`) {
		t.Error(ps)
	}
}

func TestProblemString(t *testing.T) {
	p := Problem{Position: Position{"a.yaml", 3, 8}, Message: "bad \x1b[2J", Remedy: "Mend it.", Source: "\t商店\a:  x\u202e"}
	same(t, `a.yaml:3:8: error: bad \x1b[2J
        商店\a:  x\u202e
                 ^
  Mend it.`, p.String())

	p = Problem{Position: Position{"a.yaml", 1, 501}, Source: strings.Repeat("a", 500) + "X" + strings.Repeat("b", 500), Warning: true}
	lines := strings.Split(p.String(), "\n")
	if !strings.Contains(lines[0], "warning") || len(lines[1]) > 120 || strings.Index(lines[1], "X") != strings.Index(lines[2], "^") {
		t.Error(p)
	}
}

// Whatever an edit does to a suite, it loads whole or is refused with advice.
func TestDamagedSuites(t *testing.T) {
	examples, dir := documentedSuites(t)
	pieces := []string{"", "[", "]", "{}", "[]", ": ", "\n", "- ", "&a ", "*a", "<<: ", "~", "${", "'", "\x1b", "!", "---\n", "0", "? "}
	random := rand.New(rand.NewSource(1))
	for range 400 {
		text := examples[random.Intn(len(examples))]
		for range 1 + random.Intn(3) {
			at := random.Intn(len(text))
			text = text[:at] + pieces[random.Intn(len(pieces))] + text[min(at+random.Intn(8), len(text)):]
		}
		write(t, dir, files{"suite.yaml": text})
		s, err := Load(dir, options())
		if err == nil {
			s.Review()
			for _, c := range s.Cases {
				for step := range Walk(c.Steps) {
					if step.Action == nil {
						t.Fatalf("a step without an action in:\n%s", text)
					}
				}
			}
			continue
		}
		for _, p := range err.(Problems) { //nolint:errorlint // nothing else may come from a folder with a suite file
			if p.Line < 1 || p.Remedy == "" || strings.ContainsFunc(p.String(), func(r rune) bool { return r != '\n' && unicode.IsControl(r) }) {
				t.Fatalf("%#v from:\n%s", p, text)
			}
		}
	}
}
