package suite

import (
	"strings"
	"testing"
)

func TestSharedAnchors(t *testing.T) {
	// Cases are parted by |.
	for cases, want := range map[string]string{
		"expect: {rpc: A} | expect: {rpc: A}":                                     "neighbouring",
		"expect: {rpc: A, with: x} | | expect: {rpc: A}":                          "neighbouring",
		"expect: {log: A} | if: {see: start, steps: [expect: {log: A, with: x}]}": "neighbouring",
		"expect: {rpc: A, with: x} | expect: {rpc: A, with: y}":                   "",
		"expect: {rpc: A} | expect: {state: A}":                                   "",
		"expect: {rpc: A} | key: a | expect: {rpc: A}":                            "",
		"expect: {rpc: A} | forbid: {rpc: A}":                                     "",
		"expect: {rpc: A}, see: start, expect: {rpc: A}":                          "twice",
		"repeat: {times: 9, steps: [expect: {rpc: A}]}":                           "twice",
		"repeat: {times: 9, steps: [key: a, expect: {rpc: A}]}":                   "",
	} {
		text := head + "cases:\n"
		for i, steps := range strings.Split(cases, "|") {
			text += "- {id: " + string(rune('a'+i)) + ", steps: [" + steps + "]}\n"
		}
		review := load(t, files{"suite.yaml": text}).Review()
		if got := review.Warnings; len(got) != min(len(want), 1) || !strings.Contains(got.Error(), want) || review.PlatformWords != 0 {
			t.Errorf("%s: want %q, got:\n%v", cases, want, got)
		}
	}
}

func TestPlatformWords(t *testing.T) {
	for step, want := range map[string]int{
		"type: adb shell input tap 1 2":                           2,
		"type: KEYCODE_BACK":                                      1,
		"key: Page_Up":                                            1,
		`type: D:\Games\run.EXE`:                                  2,
		`expect: {log: 'saved /sdcard/a'}`:                        1,
		`expect: {log: 'C:\\Saves'}`:                              1,
		`forbid: {rpc: A, with: 'game\.exe'}`:                     1,
		`repeat: {times: 5, steps: [type: xdotool]}`:              1,
		`expect: {log: 'x:\d+ y:\s\w+'}`:                          0,
		"type: the android opens windows, a shell and a headband": 0,
		"type: https://example.com/tmp/a quest.execute":           0,
		"type: ${GAME}":                                           0,
		"key: home":                                               0,
	} {
		text := withSteps(step) + "- {id: adb, title: logcat, skip: needs xdotool}"
		if got := load(t, files{"suite.yaml": text}).Review(); got.PlatformWords != want || len(got.Warnings) != want {
			t.Errorf("%s: want %d, got %d:\n%v", step, want, got.PlatformWords, got.Warnings)
		}
	}

	review := load(t, files{"suite.yaml": withSteps("do: r\ndo: r") + "routines: {r: [type: adb]}\nscreens: {s: {see: start, steps: [type: adb]}}"}).Review()
	same(t, 2, review.PlatformWords)
	first := review.Warnings[0]
	same(t, Problem{Position{"suite.yaml", 8, 22}, first.Message, first.Remedy, "routines: {r: [type: adb]}", true}, first)
}

func TestDevicesThatShareAnAccount(t *testing.T) {
	s := load(t, files{"suite.yaml": withSteps("tap: start\nexpect: {rpc: A}") +
		"devices: {a: {set: {ACCOUNT: qa1}}, b: {set: {ACCOUNT: qa2}}, c: {set: {ACCOUNT: qa1}}}\n"})
	if w := s.Review().Warnings; len(w) != 1 || w[0].Message != `the devices "a" and "c" have the same values` {
		t.Error(w)
	}
}
