package tally

import "strings"

// stackWords start the lines of a stack that name no function.
var stackWords = []string{
	"stack traceback:", "Stack trace:", "STACK:", "(Filename: ", "Rethrow as ", "Caused by: ", "--- End of ",
	"(wrapper ", "GDScript backtrace", "Parameter name: ",
}

// frame reports whether a line is part of a stack, and returns the function that it names, if any.
// With bare, a call with nothing in front of it is taken as a frame.
func frame(s string, indented, bare bool) (function string, ok bool) {
	if strings.HasPrefix(s, "at ") || strings.HasPrefix(s, "at: ") || strings.HasPrefix(s, "At: ") {
		// C#, Java, JavaScript and Godot
		function, _, called := strings.Cut(s[3:], "(")
		if !called {
			return "", indented
		}
		return strings.TrimSpace(function), true
	}
	if indented && strings.Contains(s, ": in ") { // Lua
		if _, function, _ = strings.Cut(s, ": in function '"); s[0] == '[' && !strings.HasPrefix(s, "[string ") {
			return "", true
		}
		return strings.TrimSuffix(function, "'"), true
	}
	if strings.IndexByte("sS(RC-GP", s[0]) >= 0 {
		for _, word := range stackWords {
			if s[0] == word[0] && strings.HasPrefix(s, word) {
				return "", true
			}
		}
	}
	if !bare || s[len(s)-1] != ')' && s[len(s)-1] != ' ' && s[0] != '0' {
		return "", false
	}
	if strings.HasPrefix(s, "0x0000") && strings.Contains(s, " (") { // Unity's native frames
		return "", true
	}
	// Unity: Shop:Buy (int) (at Assets/Shop.cs:12)
	function, _, called := strings.Cut(s, "(")
	function = strings.TrimSuffix(function, " ")
	if !called || function == "" || class[s[0]]&letter == 0 || strings.Contains(function, " ") {
		return "", false
	}
	owner, method, _ := strings.Cut(function, ":")
	if method != "" && class[method[0]]&(digit|colon|slash) == 0 && owner != "" || strings.Contains(s, ") (at ") {
		return function, true
	}
	return "", false
}

// loggedAt returns the level that a frame of Unity's logger shows.
func loggedAt(function string) level {
	method, ok := strings.CutPrefix(function, "UnityEngine.Debug:")
	switch {
	case !ok:
		return unstated
	case strings.HasPrefix(method, "LogWarning"):
		return warning
	case strings.HasPrefix(method, "LogError"), strings.HasPrefix(method, "LogException"), strings.Contains(method, "Assert"):
		return failure
	}
	return unstated
}

// logger reports whether a function only carried the message.
func logger(function string) bool {
	for _, prefix := range []string{"UnityEngine.Debug", "UnityEngine.Logger", "UnityEngine.StackTraceUtility", "FDebug::", "DispatchCheckVerify", "console."} {
		if strings.HasPrefix(function, prefix) {
			return true
		}
	}
	switch function {
	case "warn", "warnID", "error", "errorID", "push_warning", "push_error":
		return true
	}
	return false
}

// appendFunction leaves out the numbers that a compiler gives to lambdas and
// coroutines, which change from build to build.
func appendFunction(to []byte, name string) []byte {
	for {
		before, after, generated := strings.Cut(name, "__")
		if to = append(to, before...); !generated {
			return to
		}
		after = strings.TrimPrefix(after, "DisplayClass")
		to, name = append(to, "__"...), after[span(after, digit|underscore):]
	}
}

// IsFrame reports whether a line, seen alone, is part of a stack.
func IsFrame(line string) bool {
	text := line[span(line, space):]
	if text == "" {
		return false
	}
	_, ok := frame(text, len(text) < len(line), strings.HasPrefix(text, "Unity") || strings.Contains(text, ") (at "))
	return ok
}
