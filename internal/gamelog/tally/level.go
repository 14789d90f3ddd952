package tally

import (
	"strings"

	"midwatch/internal/event"
)

type level uint8

const (
	unstated level = iota
	info
	warning
	failure
)

var levels = [...]event.Level{unstated: "", info: event.InfoLevel, warning: event.WarningLevel, failure: event.ErrorLevel}

// levelNamed returns the level that a word stands for, in any case.
func levelNamed(word string) level {
	var lower [len("critical")]byte
	if len(word) < 3 || len(word) > len(lower) {
		return unstated
	}
	for i := range len(word) {
		lower[i] = word[i] | 0x20
	}
	switch string(lower[:len(word)]) {
	case "warning", "warn", "wrn":
		return warning
	case "error", "err", "fatal", "critical", "severe", "panic":
		return failure
	case "info", "debug", "trace", "verbose", "display", "notice", "log":
		return info
	}
	return unstated
}

// A lead is what stands at the start of a line.
type lead struct {
	level   level
	message string // the line without its time
	body    string // what follows the level
}

// mostTags is how many times, tags and categories may stand before a level.
const mostTags = 8

// readLead finds the level that a line starts or is tagged with.
func readLead(s string) lead {
	l := lead{message: s}
	timeOnly, named := true, false // as to what has been passed over
	for range mostTags {
		if s = s[span(s, filler):]; timeOnly {
			l.message = s
		}
		if s == "" {
			break
		}
		switch c := s[0]; {
		case c == '[':
			end := strings.IndexByte(s, ']')
			if end < 0 {
				return l
			}
			tag := s[1:end]
			if s = s[end+1:]; span(tag, stamp) == len(tag) || class[tag[0]]&digit != 0 && strings.Contains(tag, ":") && !strings.Contains(tag, " ") {
				continue
			}
			tag, _, _ = strings.Cut(strings.TrimSpace(tag), ":") // as in [Warning:Mod]
			if l.level = levelNamed(strings.TrimSpace(tag)); l.level != unstated {
				l.body = s
				return l
			}
			timeOnly = false
		case class[c]&digit != 0:
			n := span(s, stamp&^space)
			switch {
			case n < len(s) && s[n] == '|': // Unity's time, then its thread
				n += 1 + span(s[n+1:], letter|digit)
			case n < len(s) && s[n] != ' ':
				return l
			case !isTime(s[:n]):
				timeOnly, named = false, true // a count, or a process
			default:
				named = false // a word after a time is not what some number counts
			}
			s = s[n:]
		default:
			s = strings.TrimPrefix(s, "level=")
			n := span(s, letter|digit|underscore)
			word, colon := s[:n], n < len(s) && s[n] == ':'
			capitals := span(word, upper) == n
			if found := levelNamed(word); found != unstated && (colon || (capitals || !named) && (n == len(s) || class[s[n]]&filler != 0 || s[n] == '!')) {
				l.level, l.body = found, s[n:]
				return l
			}
			// A category, or a word such as Godot's SCRIPT, may come first.
			if n == 0 || !colon && !capitals || named && !capitals {
				return l
			}
			s, timeOnly, named = s[n:], false, true
		}
	}
	return l
}

// isTime tells a date or a time of day from other numbers. Eight digits or more
// are a date with no marks, or seconds since 1970.
func isTime(s string) bool {
	first := span(s, digit)
	return first >= len("20270107") || first < len(s)-2 && (s[first] == '-' || s[first] == '/' || s[first] == ':' || s[first] == '.' && first == len("2027") && strings.Count(s, ".") == 2)
}

// thrown reports whether a message starts with the type of an exception.
func thrown(s string) bool {
	n := span(s, letter|digit|underscore|dot)
	name := s[:n]
	if n < len(s) && s[n] != ':' {
		return name == "Exception" || name == "Uncaught" || strings.HasPrefix(s, "Unhandled Exception") || strings.HasPrefix(s, "Assertion failed")
	}
	return strings.HasSuffix(name, "Exception") || strings.HasSuffix(name, "Error")
}

// Level returns the level that a line states, or "" if it states none.
func Level(line string) event.Level {
	l := readLead(line)
	if l.level == unstated && thrown(l.message) {
		return event.ErrorLevel
	}
	return levels[l.level]
}
