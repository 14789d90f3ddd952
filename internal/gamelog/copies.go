package gamelog

import (
	"bytes"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"midwatch/internal/device"
)

const (
	// copyGrace is how long a backup may take to show itself as one, by being
	// whole and its original rewritten. It covers a copy of some 100 MB, and is
	// shorter than any wait for an anchor.
	copyGrace = 250 * time.Millisecond

	// longestKept bounds the search for the end of an old log in a new one.
	longestKept = 16 << 20

	// clockSlack allows for the coarsest file times, which are FAT's.
	clockSlack = 2 * time.Second
)

// A doubt hangs over a file that began while we watched, for as long as all
// that it holds repeats another log. Its lines are withheld.
type doubt struct {
	since   time.Time
	launch  bool  // it is the first thing at its path since a launch
	old     int64 // this many bytes were there before the last mark
	settled bool  // what it holds has been found a backup, or reported as a gap
}

func (l *FileLog) newDoubt(f *file) *doubt {
	movedBack := slices.ContainsFunc(l.past, func(p file) bool {
		return !p.matched && p.info.sameFile(f.info) && p.info.Modified.Equal(f.info.Modified)
	})
	d := &doubt{since: time.Now(), launch: l.awaitsLaunch(f.path) && !movedBack}
	if l.blind || f.info.Modified.Before(l.marked.Add(-clockSlack)) {
		d.old = f.end
	}
	return d
}

// weigh compares a doubted file with the logs that it might be a copy of, and
// lifts the doubt once it has text of its own.
func (l *FileLog) weigh(f *file, deliver func(device.Chunk)) error {
	if f.end <= f.seen.size {
		return nil
	}
	if err := f.join(f.end); err != nil {
		return err
	}
	l.written[f.path] = true
	f.doubt.settled = false
	repeated, err := l.repeated(f)
	if err != nil || repeated == f.seen.size {
		return err
	}
	kept, err := l.keptEnd(f)
	if err != nil {
		return err
	}
	return f.trust(max(repeated, kept, f.doubt.old), deliver)
}

// keptEnd returns how many bytes at the start of f are the end of the log that
// it replaces, as after `tail log > new; mv new log`.
func (l *FileLog) keptEnd(f *file) (int64, error) {
	earlier := slices.Clone(l.past)
	for _, o := range l.files {
		earlier = append(earlier, *o)
	}
	for _, o := range slices.Backward(earlier) {
		if o.handle == f.handle || o.path != f.path || o.seen.size == 0 {
			continue
		}
		text, err := f.readAt(0, min(f.end, o.seen.size-1, longestKept))
		if err != nil {
			return 0, err
		}
		if banner, _, _ := bytes.Cut(o.seen.head, []byte("\n")); f.doubt.launch && bytes.HasPrefix(text, banner) {
			break // the log has been begun anew
		}
		return int64(overlap(o.seen.tail, text)), nil
	}
	return 0, nil
}

// overlap returns the length of the start of text that ends as an older text did, with tail.
func overlap(tail, text []byte) int {
	if i := bytes.LastIndex(text, tail); i >= 0 {
		return i + len(tail)
	}
	for !bytes.HasPrefix(text, tail) {
		_, tail, _ = bytes.Cut(tail, []byte("\n"))
	}
	return len(tail)
}

// settle reports a gap for a withheld file that has not proved a backup in time.
func (l *FileLog) settle(f *file, deliver func(device.Chunk)) {
	if f.doubt == nil || f.doubt.settled || f.seen.size == 0 {
		return
	}
	if original := l.backedUp(f); original != nil {
		f.seen.origin, f.doubt.settled = original.seen.origin, true
	} else if time.Since(f.doubt.since) >= copyGrace {
		f.doubt.settled = true
		f.gap(deliver, "%s only repeats an older log, so it is taken as a copy; if it is not, delete old logs in a hook, and if it is, name only the live log under `logs`")
	}
}

// trust lifts the doubt from all but the first bytes of f.
func (f *file) trust(from int64, deliver func(device.Chunk)) error {
	if err := f.join(from); err != nil {
		return err
	}
	f.doubt = nil
	if from > 0 {
		f.gap(deliver, "the start of %s may be older than the last input, and was skipped; delete old logs in a hook before each launch")
	}
	return nil
}

// originals returns the logs, present and past, that f might be a copy of.
func (l *FileLog) originals(f *file) []*file {
	all := slices.Clone(l.files)
	for i := range l.past {
		all = append(all, &l.past[i])
	}
	return slices.DeleteFunc(all, func(o *file) bool {
		n := min(len(o.seen.head), len(f.seen.head))
		if o == f || n == 0 || !bytes.Equal(o.seen.head[:n], f.seen.head[:n]) {
			return true
		}
		// A game may well write what it wrote in an earlier run.
		earlierRun := o.seen.origin == f.path || namedAfter(o.seen.origin, f.path)
		return (f.doubt.launch && earlierRun) || stampedAlike(o.seen.origin, f.path)
	})
}

// repeated returns how many bytes at the start of f are a copy of another log.
func (l *FileLog) repeated(f *file) (int64, error) {
	var most int64
	for _, o := range l.originals(f) {
		if o.seen.size > f.seen.size {
			return f.seen.size, nil // it may be half-written
		}
		whole, err := f.holds(&o.seen)
		if err != nil {
			return 0, err
		}
		if whole {
			most = max(most, o.seen.size)
		}
	}
	return most, nil
}

// backedUp returns the log of which f is plainly the backup: the two are equal,
// and the game has begun another in its place.
func (l *FileLog) backedUp(f *file) *file {
	for _, o := range l.originals(f) {
		succeeded := slices.ContainsFunc(l.files, func(next *file) bool {
			return next != o && next.matched && next.path == o.path && next.doubt == nil
		})
		if succeeded && o.seen.size == f.seen.size && bytes.Equal(o.seen.tail, f.seen.tail) {
			return o
		}
	}
	return nil
}

// namedAfter reports whether backup is log's name with something added, as in
// Player-prev.log or game.log.1.
func namedAfter(backup, log string) bool {
	ext := filepath.Ext(log)
	return len(backup) > len(log) && filepath.Dir(backup) == filepath.Dir(log) &&
		(strings.HasPrefix(backup, log) || (strings.HasPrefix(backup, strings.TrimSuffix(log, ext)) && strings.HasSuffix(backup, ext)))
}

var (
	digits = regexp.MustCompile(`\d+`)
	// A stamp is a date or a time of day at least, and at most both with a fraction.
	stamp = regexp.MustCompile(`(\d\d[-_.:T ]?){2,7}\d\d`)
)

// shape is text without the values of its numbers.
func shape(text string) string { return digits.ReplaceAllLiteralString(text, "0") }

// stampedAlike reports whether two paths differ only in their timestamps. Such
// files are the logs of two runs; nothing copies one to the other.
func stampedAlike(a, b string) bool {
	return shape(a) == shape(b) && !slices.Equal(stamp.FindAllString(a, -1), stamp.FindAllString(b, -1))
}
