package tally

import (
	"strings"
	"testing"
	"unicode/utf8"

	"midwatch/internal/gamelog"
)

// FuzzTally holds that each record is counted once, at a line of its own, under a short and valid template.
func FuzzTally(f *testing.F) {
	for _, seed := range []string{
		"NullReferenceException: no Enemy_12 at 0x7f00 (2 KB)\nUnityEngine.Debug:LogError (object)\nShop:<Buy>b__3_0 (int) (at Assets/Shop.cs:12)\n\n(Filename: a.cs Line: 1)\n",
		"[2027.01.04-21.00.00:123][  0]LogOutput: Error: === Handled ensure: ===\n[2027.01.04-21.00.00:123][  0]LogOutput: Error: [Callstack] 0x1 a!B() [c]\n",
		"SCRIPT ERROR: GET /a/b?c=1 gave HTTP 404 on Mon Jan  4, port a.example:80\n   at: go (res://勇.gd:3)\n",
		"Error: main.lua:1: file 'a.png' took <1 ms\n\nstack traceback:\n\t[C]: in function 'error'\n",
		"--------- beginning of main\n01-04 21:00:00.123  12  34 E AndroidRuntime: FATAL EXCEPTION\nW/Unity   ( 12): a\n[ 01-04 21:00:00.123  12: 34 W/Tag ]\nb\n",
		"21:00:00.000 > tap\n21:00:00.001   level=warn [Warning:Mod] user 'bob' 1,250\n",
	} {
		f.Add(seed, uint8(0))
	}
	formats := append([]gamelog.Format{""}, gamelog.Formats()...)
	f.Fuzz(func(t *testing.T, log string, format uint8) {
		tally := New(Options{Format: formats[int(format)%len(formats)], All: true, Lines: true})
		if err := tally.Read(t.Context(), strings.NewReader(log)); err != nil {
			t.Fatal(err)
		}
		tally.EndCycle()
		counted := map[int]bool{}
		for _, k := range tally.Kinds() {
			if k.Count != len(k.Lines) || k.Level == "" || len(k.Template) > longestTemplate+len("… #01234567") || !utf8.ValidString(k.Template) || !utf8.ValidString(k.Example) {
				t.Errorf("a faulty kind: %#v", k)
			}
			for _, line := range k.Lines {
				if counted[line] {
					t.Errorf("line %d begins two records", line)
				}
				counted[line] = true
			}
		}
		// These take a game's text as it comes.
		Level(log)
		IsFrame(log)
		if template := Template(log); utf8.ValidString(log) && !utf8.ValidString(template) {
			t.Errorf("the template cuts a character: %q", template)
		}
	})
}

// Reading the row again for each of its dots would take hours.
func TestARowOfDots(t *testing.T) {
	if line := "Loading" + strings.Repeat(".", 4<<20); Template(line) != line {
		t.Error("the row changed")
	}
}
