package gamelog

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// fatalLines returns the lines of a log that say the game has crashed.
func fatalLines(t *testing.T, rules Rules, log string) (fatal []string) {
	t.Helper()
	m := newMemory()
	b := watch(t, rules, m)
	m.write(log)
	check(t, b.Flush(t.Context()))
	for _, line := range b.lines {
		if line.Fatal {
			fatal = append(fatal, line.Text)
		}
	}
	return fatal
}

func TestCrashMarkers(t *testing.T) {
	const stamp = "[2027.01.04-21.00.00:123][ 42]"
	for format, c := range map[Format]struct{ crashes, healthy []string }{
		"unity": {[]string{
			"Crash!!!\r",
			"2027-01-04T21:00:00.123Z|0x1a2c|Crash!!!",
			"Caught fatal signal - signo:11 code:1 errno:0 addr:0x8",
			"\tNative Crash Reporting",
			"signal 11 (SIGSEGV), code 1 (SEGV_MAPERR), fault addr 00000000",
		}, []string{
			"NullReferenceException: Object reference not set to an instance of an object\n  at Shop.Buy () [0x0] in <0>:0",
			"Ann says: Crash!!!", "Crash!!! 200 points", "Native Crash Reporting is enabled",
		}},
		"unreal": {[]string{
			stamp + "LogWindows: Error: === Critical error: ===",
			stamp + "LogCore: Error: appError called: Assertion failed: Pawn",
			stamp + "LogWindows:Error: Fatal error!",
			"Fatal error: [File:Shop.cpp] [Line: 12]",
			"Assertion failed: Gold >= 0 [File:Shop.cpp] [Line: 12]",
			"LogWindows: Error: Unhandled Exception: EXCEPTION_ACCESS_VIOLATION reading address 0x0",
			stamp + "LogMemory: Fatal: out of memory",
		}, []string{
			stamp + "LogOutputDevice: Error: === Handled ensure: ===",
			stamp + "LogOutputDevice: Error: Ensure condition failed: Pawn [File:Shop.cpp] [Line: 12]",
			stamp + "LogOutputDevice: Error: [Callstack] 0x00007ff6 Game.exe!UShop::Buy()",
			stamp + "LogFunctionalTest: Error: Assertion failed: 'the door is open'",
			stamp + "LogHttp: Warning: Fatal error: the server is away",
			"LogWindows: Started CrashReportClient (pid=1)",
		}},
		"godot": {[]string{
			"handle_crash: Program crashed with signal 11",
			"\x1b[1;31mCrashHandlerException: Program crashed\x1b[0m",
		}, []string{
			"SCRIPT ERROR: Invalid call. Nonexistent function 'buy' in base 'Nil'.\n   at: _ready (res://shop.gd:12)",
			"ERROR: set_locale: Unsupported locale 'C'", "Program crashed last time; restoring the save",
		}},
		"cocos": {[]string{
			"21:00:00 [FATAL]: no device",
			"PANIC: unprotected error in call to Lua API (not enough memory)",
		}, []string{
			"21:00:00 [ERROR]: Uncaught TypeError: shop is undefined",
			"[LUA-print] LUA ERROR: shop.lua:12: attempt to index a nil value\nstack traceback:",
		}},
		"love": {[]string{
			"Error: main.lua:12: attempt to index a nil value\nstack traceback:",
			"Error: Syntax error: main.lua:3: '=' expected near 'end'",
			`[LOVE] Error: [love "boot.lua"]:321: No code to run`,
			"Error: a message without a place,\non two lines\nstack traceback:",
		}, []string{
			"Error: cannot reach 127.0.0.1:80: refused", "stack traceback:", "LOVE - Warning: main.lua:3: deprecated",
			"Error: no save yet\n" + strings.Repeat("tick\n", proofReach) + "stack traceback:",
		}},
	} {
		for _, log := range c.crashes {
			if fatal := fatalLines(t, Rules{Format: format}, log); len(fatal) != 1 {
				t.Errorf("%s: %q has the fatal lines %q", format, log, fatal)
			}
			if fatal := fatalLines(t, Rules{}, log); fatal != nil {
				t.Errorf("plain: %q is fatal", fatal)
			}
		}
		for _, log := range c.healthy {
			if fatal := fatalLines(t, Rules{Format: format}, log); fatal != nil {
				t.Errorf("%s: %q is fatal", format, fatal)
			}
		}
	}
}

func TestIgnoreExemptsALineFromTheFormatsMarkers(t *testing.T) {
	rules := Rules{Format: "love", Ignore: []*regexp.Regexp{regexp.MustCompile(`mods/`)}}
	fatal := fatalLines(t, rules, "Error: mods/hat.lua:1: caught\nstack traceback:\nError: main.lua:1: not caught")
	if len(fatal) != 1 || !strings.Contains(fatal[0], "not caught") {
		t.Errorf("fatal: %q", fatal)
	}
}

func TestHealthyLogsHaveNoFatalLine(t *testing.T) {
	dir := os.Getenv("MIDWATCH_HEALTHY_LOGS")
	if dir == "" {
		t.Skip("set MIDWATCH_HEALTHY_LOGS to a folder with the .log files of games that did not crash")
	}
	files, _ := filepath.Glob(filepath.Join(dir, "*.log"))
	if len(files) == 0 {
		t.Fatalf("no logs in %s", dir)
	}
	for _, file := range files {
		log, err := os.ReadFile(file)
		check(t, err)
		for _, format := range Formats() {
			if fatal := fatalLines(t, Rules{Format: format}, string(log)); fatal != nil {
				t.Errorf("%s as %s: %q", file, format, fatal)
			}
		}
	}
}

func TestEveryFormatHasItsRemedyAndItsDocs(t *testing.T) {
	docs, err := os.ReadFile("../../docs/logs.md")
	check(t, err)
	for _, format := range Formats() {
		if !strings.Contains(string(docs), "| `"+string(format)+"` | "+format.Unbuffer()+" |") {
			t.Errorf("the docs lack %s: %s", format, format.Unbuffer())
		}
	}
	if Format("").Unbuffer() != Format("plain").Unbuffer() {
		t.Error("the zero format is not plain")
	}
}
