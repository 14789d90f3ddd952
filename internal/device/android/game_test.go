package android

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"midwatch/internal/device"
)

// overhear plays a log to a game, and returns its lines and its end.
func overhear(pkg string, pid int, log string) (lines []string, end string) {
	g := newGame(pkg, func(e entry) { lines = append(lines, e.text) }, func(device.Chunk) { lines = append(lines, "gap") })
	if pid != 0 {
		g.adopt(pid)
	}
	for line := range strings.Lines(log) {
		if e, ok := parseEntry(line); ok {
			g.hear(e)
		}
	}
	if g.fate != nil {
		end = g.fate.exit().String()
	}
	return lines, end
}

func TestWhatLogcatTellsOfAGame(t *testing.T) {
	for name, c := range map[string]struct{ log, lines, end string }{
		"its own lines, from before its id is known": {
			log:   "70 I Unity   : early|9 I am_proc_start: [0,70,10200,org.sky.forge,top,x]|71 I Unity   : another's|70 W My:Odd tag: a: b|70 I Unity   :",
			lines: "early|a: b|",
		},
		"a service": {
			log:   "9 I ActivityManager: Start proc 70:org.sky.forge/u0a2 for x|9 I ActivityManager: Start proc 72:org.sky.forge:net/u0a2|72 I Net: up|9 I am_proc_died: [0,72,org.sky.forge:net]|72 I Net: reused",
			lines: "up",
		},
		"a crash before it is known": {
			log:   "70 E AndroidRuntime: FATAL EXCEPTION: main|70 E AndroidRuntime: Process: org.sky.forge, PID: 70|70 E AndroidRuntime: a.Bad: x|70 E AndroidRuntime: \tat y|9 I Zygote  : Process 70 exited due to signal 9 (Killed)",
			lines: "FATAL EXCEPTION: main|Process: org.sky.forge, PID: 70|a.Bad: x|\tat y", end: "had a Java crash (a.Bad: x)",
		},
		"Unity's native crash":   {log: "+70 E AndroidRuntime: FATAL EXCEPTION: UnityMain|70 E AndroidRuntime: java.lang.Error: signal 11 (SIGSEGV), code 1", lines: "*", end: "had a native crash (SIGSEGV)"},
		"a tombstone":            {log: "+80 F DEBUG   : pid: 70, tid: 75, name: T  >>> org.sky.forge <<<|80 F DEBUG   : backtrace:", lines: "*", end: "had a native crash"},
		"an ANR where it draws":  {log: "+9 I am_proc_start: [0,72,1,org.sky.forge:unity,top-activity,x]|9 I am_anr  : [0,72,org.sky.forge:unity,1,slow]", end: "had an ANR (slow) in its process org.sky.forge:unity"},
		"an update":              {log: "+9 I ActivityManager: Killing 70:org.sky.forge/u0a2 (adj 0): stop org.sky.forge due to installPackageLI", end: "was ended by the phone (installPackage)"},
		"an ANR":                 {log: "+9 E ActivityManager: ANR in org.sky.forge (org.sky.forge/.Main)", end: "had an ANR"},
		"low memory, told late":  {log: "+9 I ActivityManager: Process org.sky.forge (pid 70) has died|5 I lowmemorykiller: Kill 'org.sky.forge' (70), uid 1", end: "was killed by the phone for low memory"},
		"an old Zygote's signal": {log: "+8 I Zygote  : Process 70 exited due to signal (6)", end: "was ended by SIGABRT"},
		"another app's troubles": {log: "+9 E ActivityManager: ANR in org.sky.forge2|71 F libc    : Fatal signal 6 (SIGABRT)|9 I am_anr  : [0,71,a.home,-1,x]|9 I am_proc_died: [0,69,org.sky.forge]"},
		"lines left out":         {log: "+70 I Unity   : tick|70 I chatty  : uid=1(org.sky.forge) T identical 2 lines|70 I chatty  : uid=1(org.sky.forge) expire 102 lines", lines: "tick|tick|tick|gap"},
	} {
		rest, known := strings.CutPrefix(c.log, "+")
		log := "--------- beginning of main\n"
		for line := range strings.SplitSeq(rest, "|") {
			pid, tail, _ := strings.Cut(line, " ")
			log += fmt.Sprintf("         1799000000.123456 %5s     3 %s\r\n", pid, tail)
		}
		lines, end := overhear(pkg, map[bool]int{true: 70}[known], log)
		if got := strings.Join(lines, "|"); got != c.lines && (c.lines != "*" || len(lines) != 2) || end != c.end {
			t.Errorf("%s: lines %q, end %q", name, got, end)
		}
	}
}

func TestExitInfoGoesByTheProcess(t *testing.T) {
	const dump = "ApplicationExitInfo #0:\n timestamp=1 pid=71 realUid=1\n process=webview reason=13 (OTHER KILLS BY SYSTEM) subreason=1 (X) status=0\n" +
		"ApplicationExitInfo #1:\n pid=70\n reason=3 (LOW_MEMORY)\n status=0\nApplicationExitInfo #2: pid=69 reason=1 (EXIT_SELF) subreason=0 status=4"
	for pid, want := range map[int]string{69: "exited with status 4", 70: "was killed by the phone for low memory", 71: "ended (Android's reason 13 OTHER KILLS BY SYSTEM)", 7: "ended"} {
		if n, _ := parseExitInfo(dump, pid); n.exit().String() != want {
			t.Errorf("process %d %v", pid, n.exit())
		}
	}
}

func TestAResumedStreamRepeatsAndLosesNothing(t *testing.T) {
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		var log []entry
		for at := time.Unix(1.8e9, 0); len(log) < 40; at = at.Add(time.Duration(random.IntN(3)*random.IntN(900)) * time.Microsecond) {
			log = append(log, entry{at: at, text: "the same", pid: len(log)})
		}
		var b bookmark
		var heard []entry
		for written := 1; written <= len(log); written++ {
			from := b.rewind()
			since, _ := slices.BinarySearchFunc(log, parseStamp(from), func(e entry, at time.Time) int { return e.at.Compare(at) })
			written = min(written+random.IntN(5), len(log))
			for _, e := range log[since:cmp.Or(map[bool]int{true: written}[from != lastLine], 1)] {
				if b.fresh(e) {
					heard = append(heard, e)
				}
			}
		}
		if !slices.Equal(heard, log) {
			t.Fatalf("seed %d: heard %d of %d", seed, len(heard), len(log))
		}
	}
}

func TestRealLogcat(t *testing.T) {
	for _, c := range []struct {
		file, pkg string
		pid       int
		end       string
	}{
		{"logcat-java-crash.txt", "com.google.android.volta", 23682, "had a Java crash (java.lang.RuntimeException: An error"},
		{"logcat-java-crash.txt", "com.example.game", 5, ""},
		{"logcat-native-crash-android7.txt", "com.android.systemui", 3624, "had a native crash (SIGSEGV)"},
		{"logcat-events-anr-died.txt", "com.google.android.gms", 2103, "had an ANR (executing service com.google.android.gms/.reminders.service.RemindersIntentService)"},
		{"logcat-events-anr-died.txt", "android.process.acore", 26297, "ended"},
	} {
		if _, end := overhear(c.pkg, c.pid, realOutput(t, c.file)); !strings.HasPrefix(end, c.end) || c.end == "" && end != "" {
			t.Errorf("%s: %s %s", c.file, c.pkg, end)
		}
	}
}
