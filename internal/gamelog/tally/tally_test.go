package tally

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"midwatch/internal/event"
)

func read(tb testing.TB, o Options, text string) []Kind {
	t := New(o)
	if err := t.Read(tb.Context(), iotest.HalfReader(strings.NewReader(text))); err != nil {
		tb.Fatal(err)
	}
	t.EndCycle()
	return t.Kinds()
}

// lettersFor spells a number in a way that no blank hides.
func lettersFor(n int) string {
	return strings.Map(func(r rune) rune { return r - '0' + 'm' }, fmt.Sprint(n))
}

func TestRecords(t *testing.T) {
	const ue = "[2027.01.04-21.00.00:123][ 42]"
	for name, c := range map[string]struct {
		log  string
		want []string
	}{
		"plain": {"\uFEFFWARNING: slow 12 ms\r\nno error here\r\n21:00:01 \x1b[31m[error]\x1b[0m lost\r\nWARNING: slow 7 ms",
			[]string{"error [3] [error] lost", "warning [1 4] WARNING: slow <*>"}},
		"a cycle's own log": {"21:00:00.000 > error: ours\n21:00:00.001   IOException: x\n21:00:00.001     at A.B ()\n", []string{"error [2] IOException: x (in A.B)"}},
		"dates with no marks": {"20270107 21:00:08 warning editor: no map\n1799355608.25 warning editor: no map\n20270107T210008 error audio: mute\n812 21:00:08 error lost\n3 error reports sent\n",
			[]string{"error [4] <*> error lost", "error [3] error audio: mute", "warning [1 2] warning editor: no map"}},
		"no frame": {"WARNING: x\nHero:jump(3)\n", []string{"warning [1] WARNING: x"}},
		"UTF-16":   {"\xff\xfeE\x00R\x00R\x00O\x00R\x00 \x00x\x00\n\x00", []string{"error [1] ERROR x"}},
		"unity": {"Pool 3 is empty\nUnityEngine.StackTraceUtility:ExtractStackTrace ()\nUnityEngine.Debug:LogWarning (object)\nPool/<Fill>d__12:MoveNext () (at Assets/Pool.cs:9)\n\n" +
			"(Filename: Assets/Pool.cs Line: 9)\n\nhello\nUnityEngine.Debug:Log (object)\n\nIOException: full\n  at Save.Write () [0x0] in <a1>:0\n",
			[]string{"error [11] IOException: full (in Save.Write)", "warning [1] Pool <*> is empty (in Pool/<Fill>d__:MoveNext)"}},
		"unreal": {ue + "LogOutputDevice: Error: === Handled ensure: ===\n" + ue + "LogOutputDevice: Error: \n" + ue + "LogOutputDevice: Error: Ensure condition failed: Pawn\n" +
			ue + "LogOutputDevice: Error: Stack: \n" + ue + "LogOutputDevice: Error: [Callstack] 0x00007ff6 Game.exe!AShop::Buy() [Shop.cpp:3]\n" +
			ue + "LogNet: Warning: late\nmore of it\n" + ue + "LogInit: Display: LogNet: Warning: late\n",
			[]string{"error [1] LogOutputDevice: Error: Ensure condition failed: Pawn (in AShop::Buy)", "warning [6] LogNet: Warning: late"}},
		"godot": {"USER SCRIPT ERROR: null\n   at: _ready (res://a.gd:3)\nUSER SCRIPT ERROR: null\n   at: _process (res://a.gd:9)\n",
			[]string{"error [3] USER SCRIPT ERROR: null (in _process)", "error [1] USER SCRIPT ERROR: null (in _ready)"}},
		"cocos": {"21:00:00 [WARN]: no frame 4\n21:00:00 [INFO]: error free\n", []string{"warning [1] [WARN]: no frame <*>"}},
		"love": {"LOVE - Warning: old call\nError: main.lua:4: nil\nstack traceback:\n\t[C]: in function 'error'\n\tmain.lua:4: in function 'draw'\n",
			[]string{"error [2] Error: main.lua:<*>: nil (in draw)", "warning [1] LOVE - Warning: old call"}},
		"logcat": {"01-04 21:00:00.123  12  34 W Unity   : low\n01-04 21:00:00.123  56  78 I Other: x\n01-04 21:00:00.123  12  34 W Unity   : and more\n" +
			"01-04 21:00:01.000 W/Unity   (  12): low\nW/Unity   (  12): low\n01-04 21:00:02.000  12  34 E godot   : WARNING: odd\n" +
			"[ 01-04 21:00:03.123    12:   34 W/Unity    ]\nlow\n",
			[]string{"warning [1 4 5 8] low", "warning [6] WARNING: odd"}},
	} {
		var got []string
		for _, k := range read(t, Options{Lines: true}, c.log) {
			got = append(got, fmt.Sprint(k.Level, " ", k.Lines, " ", k.Template))
		}
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestValuesAreBlankedAndFaultsKeptApart(t *testing.T) {
	for kinds, pairs := range map[int][][2]string{
		1: {
			{"Enemy_12 at (1.5, -2)", "Enemy_7 at (-30, 4e-3)"}, {"no res://a/hero.png", "no res://b/tree_2.png"},
			{"id 0673dd71-34c5-abcd-86c4-40623fbe45b4", "id faf974ea-cba5-4e1b-93f4-3a3bc606006f"},
			{"lost a.example.com:80", "lost 10.0.0.1:443"}, {"no /Game/rock.rock", "no /Game/tree.tree"}, {"加载12失败", "加载7失败"},
			{"12 are missing", "7 are missing"}, {"sent 9 bytes", "sent 2048 bytes (2 KB)"},
		},
		2: {
			{"IOException: x", "TimeoutException: x"}, {"no a/b.png", "no a/b.wav"}, {"bad Texture2D", "bad Texture3D"},
			{"no function 'buy'", "no function 'sell'"}, {"got ECONNRESET", "got ETIMEDOUT"}, {"status 404", "status 500"},
			{"got CS0168", "got CS0219"}, {"a/shop.lua:3: nil", "a/bag.lua:3: nil"}, {"player died", "player froze"}, {"error 404 on login", "error 500 on login"}, {"no Sound_1", "no Mesh_1"},
			{"glUniform1f() failed", "glUniform2f() failed"}, {"加载12失败", "加载12超时"},
			{strings.Repeat("long ", 200) + "red", strings.Repeat("long ", 200) + "blue"},
		},
	} {
		for _, p := range pairs {
			if got := read(t, Options{}, "ERROR: "+p[0]+"\nERROR: "+p[1]); len(got) != kinds {
				t.Errorf("%q: want %d kinds, got %+v", p, kinds, got)
			}
		}
	}
}

func TestKindsOverflowWithoutLosingCounts(t *testing.T) {
	var log strings.Builder
	for i := range MostKinds + 9 {
		fmt.Fprintf(&log, "WARNING: no %s\n", lettersFor(i))
	}
	kinds := read(t, Options{}, log.String()+"ERROR: late")
	if len(kinds) != MostKinds+2 || kinds[0].Template != "ERROR: late" || !kinds[1].Overflow() || kinds[1].Count != 9 {
		t.Errorf("%d kinds, starting %+v", len(kinds), kinds[:2])
	}
}

func TestCyclesAddUp(t *testing.T) {
	tally := New(Options{})
	for _, caseID := range []string{"a", "b"} {
		tally.Add(&Line{Text: "low", Header: event.Header{Level: event.WarningLevel}, Case: caseID})
		tally.Add(&Line{Text: "WARNING: echo", Muted: true})
		if got := tally.EndCycle(); len(got) != 1 || got[0].Count != 1 || !slices.Equal(got[0].Cases, []string{caseID}) {
			t.Errorf("cycle with %s: %+v", caseID, got)
		}
	}
	if k := tally.Kinds()[0]; k.Count != 2 || k.Cycles != 2 {
		t.Errorf("%+v", k)
	}
}

func TestAKindDoesNotDependOnOtherRecords(t *testing.T) {
	piece := rapid.SampledFrom(strings.Split(`[|]|[ | ]|(|)|:| |.|/|-|12|0x|a|Jan|Mon|user|W/|E |at |ERROR|é|_|01-04 21:00:00.123 |`+"\t", "|"))
	rapid.Check(t, func(rt *rapid.T) {
		text := func(label string) string { return strings.Join(rapid.SliceOfN(piece, 0, 12).Draw(rt, label), "") }
		line := "WARNING: x" + text("message")
		alone := read(t, Options{}, line)[0]
		among := read(t, Options{All: true}, text("before")+"\n"+text("more")+"\n"+line)
		if !slices.ContainsFunc(among, func(k Kind) bool { return k.ID == alone.ID }) {
			rt.Fatalf("%+v is not among %+v", alone, among)
		}
	})
}
