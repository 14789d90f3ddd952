package tally

import (
	"context"
	"io"
	"regexp"
	"strings"

	"midwatch/internal/event"
	"midwatch/internal/gamelog"
)

// Read adds the lines of a saved log, which may be logcat's.
func (t *Tally) Read(ctx context.Context, r io.Reader) error {
	var (
		l    Line
		own  bool
		long event.Header // of `logcat -v long`, which has a line to itself
	)
	return gamelog.Scan(ctx, r, func(text string) {
		l.Number++
		var ok bool
		if l.Header, l.Text, ok = cutHeader(text); ok {
			t.Add(&l)
		} else if h, ok := longHeader(text); ok {
			long = h
		} else if !strings.HasPrefix(text, "--------- ") {
			if l.Header, l.Text = long, text; l.Number == 1 {
				own = ownLog.MatchString(text)
			}
			if own && ownLog.MatchString(text[:min(len(text), ownLead)]) {
				if l.Text = text[ownLead:]; text[ownLead-2] == '>' {
					return
				}
			}
			t.Add(&l)
		}
	})
}

// ownLog matches the start of a line in a cycle's game.log, where > marks what midwatch did.
var ownLog = regexp.MustCompile(`^\d\d:\d\d:\d\d\.\d{3} [ >] `)

const ownLead = len("21:00:00.000 > ")

// cutHeader splits a line of logcat: threadtime, time, brief or tag, with any
// kind of time, or as Android Studio shows it.
func cutHeader(s string) (h event.Header, text string, ok bool) {
	n := span(s, stamp)
	front, rest := s[:n], s[n:]
	if n > 20 && s[n-1] == '/' { // Android Studio: 12-34/package W/Tag: text
		_, rest, _ = strings.Cut(rest, " ")
	}
	if len(rest) < 4 || rest[1] != '/' && (rest[1] != ' ' || n < len("1.000 1 1 ")) {
		return h, "", false
	}
	if h.Level, ok = priority(rest[0]); !ok {
		return h, "", false
	}
	if h.Tag, text, ok = strings.Cut(rest[2:], ": "); !ok {
		if h.Tag, ok = strings.CutSuffix(rest[2:], ":"); !ok {
			return h, "", false
		}
	}
	if open := strings.LastIndexByte(h.Tag, '('); rest[1] == '/' && open >= 0 {
		h.Tag, h.Thread = h.Tag[:open], h.Tag[open:]
	} else if rest[1] == ' ' {
		ids := strings.TrimRight(front, " ")
		h.Thread = ids[strings.LastIndexByte(ids, ' ')+1:]
	}
	h.Tag, h.Stamp = strings.TrimRight(h.Tag, " "), front
	return h, text, true
}

// longHeader reads a line such as "[ 01-04 21:00:00.123  12: 34 W/Tag ]".
func longHeader(s string) (h event.Header, ok bool) {
	if !strings.HasPrefix(s, "[ ") || !strings.HasSuffix(s, " ]") {
		return h, false
	}
	n := 1 + span(s[1:], stamp)
	if n < 20 || n+4 > len(s) || s[n+1] != '/' {
		return h, false
	}
	h.Level, ok = priority(s[n])
	h.Tag, h.Stamp = strings.TrimSpace(s[n+2:len(s)-1]), s[:n]
	return h, ok
}
