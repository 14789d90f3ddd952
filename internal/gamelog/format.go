package gamelog

import (
	"regexp"
	"slices"
	"strings"
)

// A Format is an engine's way of logging. The zero value is plain.
type Format string

// An engine is all that is known of one format.
type engine struct {
	format   Format
	unbuffer string

	// crashes are the lines with which the engine gives up. A script error after
	// which it goes on to the next frame is not among them.
	crashes []marker

	// A suspect line is a crash only if a line that proves it follows.
	suspect, proof marker
}

// A marker describes a line. Nearly every line lacks the literal, and is spared the pattern.
type marker struct {
	literal string
	pattern *regexp.Regexp
}

// mark describes a line that starts with the literal between two patterns.
// Starting there keeps a game's chat, or a quoted crash report, from matching.
func mark(before, literal, after string) marker {
	return marker{literal, regexp.MustCompile(`^\s*` + before + regexp.QuoteMeta(literal) + after)}
}

func (m marker) matches(text string) bool {
	return m.pattern != nil && strings.Contains(text, m.literal) && m.pattern.MatchString(text)
}

// What engines put in front of a message.
const (
	unityTime   = `(?:\d[\d:.TZ-]+\|\w+\|)?` // with -timestamps
	unrealTime  = `(?:\[[\d.:\- ]+\])*`
	unrealError = unrealTime + `(?:\w+: ?Error: )?`
	loveTag     = `(?:\[LOVE\] )?` // on Android
)

var luaPanic = mark(``, "PANIC: unprotected error in call to Lua API", ``)

var engines = []engine{
	{
		format:   "plain",
		unbuffer: "Have the game flush its log after each line.",
	},
	{
		format:   "unity",
		unbuffer: "Start the player with `-logFile -` and read `output`; if the game writes a log of its own, set AutoFlush on its StreamWriter.",
		crashes: []marker{
			mark(unityTime, "Crash!!!", `\s*$`),
			mark(unityTime, "Caught fatal signal", ` - signo:\d`),
			mark(unityTime, "Native Crash Reporting", `\s*$`),
			mark(`signal \d+ `, "(SIG", `\w+\), code `),
		},
	},
	{
		format:   "unreal",
		unbuffer: "Start the game with -FORCELOGFLUSH. A Shipping build logs nothing unless it is built with bUseLoggingInShipping.",
		crashes: []marker{
			mark(unrealError, "=== Critical error: ===", ``),
			mark(unrealError, "appError called: ", ``),
			mark(unrealError, "Fatal error", `(?:!\s*$|: \[File:)`),
			mark(unrealError, "Assertion failed: ", `.*\[File:`), // without a place, it is a functional test's
			mark(unrealError, "Unhandled Exception: ", `(?:EXCEPTION_|SIG|0x)`),
			mark(unrealTime+`\w+`, ": Fatal: ", ``),
		},
	},
	{
		format:   "godot",
		unbuffer: "Turn on the project setting application/run/flush_stdout_on_print, without which a release export holds back print().",
		crashes:  []marker{mark(`(?:ERROR: )?(?:handle_crash|CrashHandlerException): `, "Program crashed", ``)},
	},
	{
		format:   "cocos",
		unbuffer: "Call setvbuf(stdout, nullptr, _IONBF, 0) as the game starts, since the engine does not flush its output.",
		crashes:  []marker{mark(`(?:[\d:]+ )?`, "[FATAL]: ", ``), luaPanic},
	},
	{
		format:   "love",
		unbuffer: "Put io.stdout:setvbuf(\"no\") at the top of main.lua, and on Windows start the game with lovec.exe.",
		crashes:  []marker{mark(loveTag, "Error: ", `.*(?:\.lua|"\]):\d+: `), luaPanic},
		// Games print "Error: " too, but without a traceback.
		suspect: mark(loveTag, "Error: ", ``),
		proof:   mark(loveTag, "stack traceback:", ``),
	},
}

// Formats returns every format, the default first.
func Formats() []Format {
	var all []Format
	for _, e := range engines {
		all = append(all, e.format)
	}
	return all
}

// Unbuffer is a sentence that says how to make the engine write each line at once.
func (f Format) Unbuffer() string { return f.engine().unbuffer }

func (f Format) engine() *engine {
	return &engines[max(0, slices.IndexFunc(engines, func(e engine) bool { return e.format == f }))]
}
