package tally

import (
	"slices"
	"strings"

	"midwatch/internal/event"
	"midwatch/internal/gamelog"
)

// A record is one message, with the lines that belong to it.
type record struct {
	open     bool
	first    Line
	level    level
	message  string
	function string // of the first frame that is not the logger's
	framed   bool   // its stack has begun

	// Unreal gives each line of a report the same category and level.
	banner, titled bool
}

// join adds a line to the record, or counts the record and begins the next.
func (t *Tally) join(r *record, l *Line) {
	indent := span(l.Text, space)
	text := l.Text[indent:]
	if text == "" {
		// LÖVE puts a blank line before a traceback; in logcat it ends an entry.
		if l.Header.Level != "" {
			t.count(r)
		}
		return
	}
	lead := readLead(text)
	if r.open && l.Header.Level == r.first.Header.Level && r.takes(l, text, lead, t.Format) {
		return
	}
	t.count(r)
	if lead.level == unstated && t.Format != "plain" && thrown(lead.message) {
		lead.level = failure
	}
	// Unreal and Godot give logcat one priority for several levels, so the line's own word comes first.
	if lead.level <= info && l.Header.Level != "" {
		lead.level = level(slices.Index(levels[:], l.Header.Level))
	}
	*r = record{open: true, first: *l, level: lead.level, message: lead.message, banner: strings.HasPrefix(lead.body, ": === ")}
}

// takes adds the line if it continues the record.
func (r *record) takes(l *Line, text string, lead lead, format gamelog.Format) bool {
	unreal := format == "unreal" || format == ""
	if lead.level != unstated {
		return lead.level == r.level && unreal && r.takesReport(l, lead) || r.sameEntry(l) && !r.framed
	}
	indented := len(text) < len(l.Text)
	// A game's own line can look like one of Unity's frames.
	bare := r.framed || format == "unity" || strings.HasPrefix(text, "Unity") || format == "" && thrown(r.message)
	if function, ok := frame(text, indented, bare); ok {
		r.framed = true
		if logged := loggedAt(function); logged > r.level {
			r.level = logged
		}
		if r.function == "" && !logger(function) {
			r.function = function
		}
		return true
	}
	if r.sameEntry(l) {
		if r.first.Header.Tag == "AndroidRuntime" && !r.framed && thrown(text) {
			r.message, r.first.Text = text, text // the lines before it name only the thread and the process
		}
		return true
	}
	return r.level > info && (indented || unreal && unrealTimed(r.first.Text) && text[0] != '[' && !thrown(text))
}

// sameEntry reports whether logcat has split one message into this line and the
// record's. Other tags log too many separate lines in a millisecond to tell.
func (r *record) sameEntry(l *Line) bool {
	h := l.Header
	return (h.Tag == "Unity" || h.Tag == "AndroidRuntime") && h.Stamp != "" && h == r.first.Header && l.Text != r.first.Text
}

// takesReport adds a line of Unreal's report of an ensure or a crash.
func (r *record) takesReport(l *Line, lead lead) bool {
	body := lead.body[span(lead.body, filler):]
	if call, ok := strings.CutPrefix(body, "[Callstack] "); ok {
		if _, call, ok = strings.Cut(call, "!"); ok && r.function == "" && !logger(call) {
			r.function, _, _ = strings.Cut(call, "(")
		}
		r.framed = true
		return true
	}
	if body == "" || body == "Stack:" || body == "Stack: " {
		return true
	}
	category := lead.message[:len(lead.message)-len(lead.body)]
	if !r.banner || r.framed || strings.HasPrefix(body, "=== ") || !strings.HasPrefix(r.message, category) {
		return false
	}
	if !r.titled {
		r.message, r.first.Text, r.titled = lead.message, l.Text, true
		return true
	}
	return sameTime(r.first, *l)
}

func sameTime(a, b Line) bool {
	const second = len("[2027.01.04-21.00.00")
	return unrealTimed(a.Text) && unrealTimed(b.Text) && a.Text[:second] == b.Text[:second]
}

func unrealTimed(s string) bool {
	return len(s) > 30 && s[0] == '[' && s[5] == '.' && s[24] == ']' && s[25] == '['
}

// priority returns the level of one of logcat's letters, and whether it is one.
func priority(c byte) (event.Level, bool) {
	return event.Priority(c), strings.IndexByte("VDIWEFA", c) >= 0
}
