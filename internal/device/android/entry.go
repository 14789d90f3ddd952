package android

import (
	"strconv"
	"strings"
	"time"

	"midwatch/internal/lazy"
)

// An entry is one line of logcat.
type entry struct {
	stamp string    // as logcat wrote it, and takes it back
	at    time.Time // by the phone's clock; in year 0 unless the stamp is in seconds
	pid   int
	level byte
	tag   string
	text  string
}

// A tag may hold spaces and colons, and is padded.
var threadtime = lazy.Regexp(`^ *(\d+\.\d+|\d\d-\d\d \d\d:\d\d:\d\d\.\d+) +(\d+) +\d+ ([VDIWEFA]) (.*?) *:(?: |$)`)

func parseEntry(line string) (e entry, ok bool) {
	line = strings.TrimRight(line, "\r\n")
	m := threadtime().FindStringSubmatch(line[:min(len(line), 256)])
	if m == nil {
		return e, false
	}
	e = entry{stamp: m[1], at: parseStamp(m[1]), level: m[3][0], tag: m[4], text: line[len(m[0]):]}
	e.pid, _ = strconv.Atoi(m[2])
	return e, true
}

func parseStamp(stamp string) time.Time {
	if since, err := time.ParseDuration(stamp + "s"); err == nil {
		return time.Unix(0, 0).Add(since)
	}
	at, _ := time.Parse("01-02 15:04:05", stamp)
	return at
}

// A bookmark is how far logcat has been read, for telling what a new stream
// repeats. Equal lines at one instant are real, so it counts them.
type bookmark struct {
	latest    entry
	ties      int // entries at the latest time
	replaying bool
	lost      bool // the phone's clock may have been set back, behind the latest time
	repeats   int  // of those, how many a replay is still to bring
}

// rewind readies the bookmark for a new stream, and returns where that should start.
func (b *bookmark) rewind() string {
	b.replaying, b.repeats = true, b.ties
	switch {
	case b.lost:
		b.lost = false
	case b.latest.at.Year() > 1: // slightly early, since some versions leave out the instant itself
		return strconv.FormatFloat(float64(b.latest.at.UnixMilli()-1)/1000, 'f', 3, 64)
	case b.ties > 0:
		return b.latest.stamp
	}
	return lastLine
}

// lastLine starts a stream at its end.
const lastLine = "1"

// fresh notes an entry, and reports whether no earlier stream has had it.
func (b *bookmark) fresh(e entry) bool {
	switch order := e.at.Compare(b.latest.at); {
	case order > 0 || b.ties == 0:
		b.latest, b.ties, b.repeats = e, 1, 0
	case order < 0:
		return !b.replaying
	case b.replaying && b.repeats > 0:
		b.repeats--
		return false
	default:
		b.ties++
	}
	return true
}
