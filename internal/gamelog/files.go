package gamelog

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"midwatch/internal/device"
	"midwatch/internal/pause"
)

const (
	// minPoll is a quarter of a frame at 60 Hz, so a line's stamp is finer than
	// the game's own step. Polls are spaced out when a look at many files costs
	// more than a part in pollShare of a core, up to maxPoll.
	minPoll   = 4 * time.Millisecond
	maxPoll   = 50 * time.Millisecond
	pollShare = 30

	// maxStrays files are still followed after being renamed away or deleted,
	// since their writer may have them open. A game has a few logs at most.
	maxStrays = 8

	// maxPast contents are remembered after their files were rewritten or let
	// go. A copy turns up at about the time of the rewrite, so few are needed.
	maxPast = 32
)

// A FileLog is a [device.Log] of files.
type FileLog struct {
	disk     disk
	patterns []string
	cost     atomic.Int64 // how long the last scan took, in nanoseconds

	mu       sync.Mutex
	closed   bool
	files    []*file          // in the order found
	past     []file           // closed or rewritten, oldest first
	owners   map[string]*file // who last wrote to each stream
	blind    bool             // no scan has seen everything yet, so a file that turns up may be old
	marked   time.Time        // the last mark, or the opening
	launched bool             // a launch has been announced
	written  map[string]bool  // the paths that have grown since
}

// Files follows the files that absolute paths or globs name, each file once.
// What they hold now is old and is never delivered.
func Files(patterns ...string) *FileLog { return follow(hostDisk{}, patterns) }

// FilesOn is [Files] on a device's own storage.
func FilesOn(ctx context.Context, storage device.Storage, patterns ...string) *FileLog {
	d := &remoteDisk{storage: storage}
	d.visit(ctx)
	return follow(d, patterns)
}

func follow(d disk, patterns []string) *FileLog {
	l := &FileLog{disk: d, owners: map[string]*file{}, written: map[string]bool{}, marked: time.Now()}
	for _, pattern := range patterns {
		l.patterns = append(l.patterns, filepath.Clean(pattern))
	}
	_, err := l.scan()
	l.blind = err != nil
	l.files = slices.DeleteFunc(l.files, func(f *file) bool {
		if f.look() == nil && f.join(f.end) == nil {
			return false
		}
		// The next scan finds it again, and Read reports what is wrong.
		l.blind = true
		f.close()
		return true
	})
	return l
}

// Name implements [device.Log].
func (l *FileLog) Name() string { return strings.Join(l.patterns, ", ") }

// Read implements [device.Log]. A pattern that matches nothing is an error that
// wraps [os.ErrNotExist]; the other patterns are still read.
func (l *FileLog) Read(ctx context.Context, deliver func(device.Chunk)) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.closed {
		return os.ErrClosed
	}
	start := time.Now()
	l.disk.visit(ctx)
	missing, failed := l.scan()
	l.cost.Store(int64(time.Since(start)))
	if !l.disk.holdsOpen() {
		if failed != nil { // no file is known to have gone
			return cmp.Or(ctx.Err(), unreadable(failed))
		}
		l.loseStrays(deliver)
	}
	try := func(err error) {
		if !errors.Is(err, errChanged) {
			failed = cmp.Or(failed, err)
		}
	}

	// Newer files are measured first and read last, so that all that a copy
	// holds has been seen in its original by the time that they are compared.
	for _, f := range slices.Backward(l.files) {
		try(l.inspect(f, deliver))
	}
	var doubted []*file
	for _, f := range l.files {
		if f.doubt != nil {
			doubted = append(doubted, f)
		} else {
			try(l.drain(ctx, f, deliver))
		}
	}
	// Of two new files that begin alike, the longer is the original.
	slices.SortStableFunc(doubted, func(a, b *file) int { return cmp.Compare(b.end, a.end) })
	for _, f := range doubted {
		try(l.weigh(f, deliver))
		if f.doubt == nil {
			try(l.drain(ctx, f, deliver))
		}
	}
	for _, f := range doubted {
		l.settle(f, deliver)
	}

	if failed != nil {
		return cmp.Or(ctx.Err(), unreadable(failed))
	}
	if took := time.Since(start); !l.disk.holdsOpen() && took > stalledLink {
		deliver(device.Chunk{Gap: "the device took " + took.Round(time.Second).String() + " to answer, so its lines cannot be timed; check the link"})
	}
	l.releaseStrays(maxStrays)
	l.blind = false
	if missing != "" {
		return noMatchError(missing)
	}
	return nil
}

// Wait implements [device.Log]. It polls, because notifications are not sent
// for shared folders or mapped files, and on Windows lag behind the writes.
func (l *FileLog) Wait(ctx context.Context) {
	_ = pause.For(ctx, l.Resolution()) // the caller sees the context end
}

// Resolution implements [device.Polled].
func (l *FileLog) Resolution() time.Duration {
	return min(max(minPoll, pollShare*time.Duration(l.cost.Load())), maxPoll)
}

// Marked implements [Marker].
func (l *FileLog) Marked(launch bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.marked = time.Now()
	for _, f := range l.files {
		if f.doubt != nil {
			f.doubt.old = f.seen.size
		}
		f.skip = f.skip && !launch
	}
	if launch {
		l.launched = true
		clear(l.written)
		l.releaseStrays(0)
	}
}

// Close lets go of the files.
func (l *FileLog) Close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, f := range l.files {
		f.close()
	}
	l.files, l.closed = nil, true
}

// scan finds where the files are now and opens the new ones. It returns a
// pattern that matches none, if there is one.
func (l *FileLog) scan() (missing string, failed error) {
	for _, f := range l.files {
		f.matched = false
	}
	for _, pattern := range l.patterns {
		matches, err := expand(l.disk, pattern)
		failed = cmp.Or(failed, err)
		matches = slices.DeleteFunc(matches, func(m match) bool { return !m.info.Type.IsRegular() })
		if len(matches) == 0 {
			missing = cmp.Or(missing, pattern)
		}
		for _, m := range matches {
			if l.recognise(m) {
				continue
			}
			f, err := openFile(l.disk, m.path)
			switch {
			case err != nil:
				failed = cmp.Or(failed, unlessAbsent(err))
			case l.recognise(match{m.path, f.info}): // renamed to here a moment ago
				f.close()
			default:
				l.files = append(l.files, f)
			}
		}
	}
	return missing, failed
}

func (l *FileLog) recognise(m match) bool {
	i := slices.IndexFunc(l.files, func(f *file) bool { return f.info.sameFile(m.info) })
	if i >= 0 && !l.files[i].matched {
		l.files[i].path, l.files[i].matched = m.path, true
	}
	return i >= 0
}

// releaseStrays closes all but the newest few of the files that no pattern names.
func (l *FileLog) releaseStrays(keep int) {
	for i := len(l.files) - 1; i >= 0; i-- {
		if f := l.files[i]; !f.matched {
			if keep--; keep < 0 {
				l.remember(f)
				f.close()
				l.files = slices.Delete(l.files, i, i+1)
			}
		}
	}
}

// loseStrays lets go of the files that can no longer be reached.
func (l *FileLog) loseStrays(deliver func(device.Chunk)) {
	for _, f := range l.files {
		if !f.matched && !l.awaitsLaunch(f.path) {
			f.gap(deliver, "%s was moved or deleted while the game ran, perhaps with lines unread; have its log rotated only at launch")
		}
	}
	l.releaseStrays(0)
}

func (l *FileLog) remember(f *file) {
	l.past = append(l.past, file{path: f.path, matched: f.matched, info: f.info, seen: f.seen})
	l.past = slices.Delete(l.past, 0, max(0, len(l.past)-maxPast))
}

// drain delivers what lies between the bytes seen and the file's end.
func (l *FileLog) drain(ctx context.Context, f *file, deliver func(device.Chunk)) error {
	for f.seen.size < f.end {
		if err := ctx.Err(); err != nil {
			return err
		}
		data, err := f.next()
		if err != nil {
			return err
		}
		if f.stream == "" || l.owners[f.stream] != f {
			l.claim(f, deliver)
		}
		f.seen.add(data)
		l.written[f.path] = true
		if f.skip {
			end := f.seen.encoding().lineEnd(data)
			if end < 0 {
				continue
			}
			data, f.skip = data[end:], false
		}
		deliver(device.Chunk{Stream: f.stream, Data: data})
	}
	return nil
}

// claim starts a stream anew for f. A file that is joined part of the way in
// has its byte order mark sent again.
func (l *FileLog) claim(f *file, deliver func(device.Chunk)) {
	chunk := device.Chunk{Stream: f.path, Fresh: true, Data: []byte(f.seen.encoding())}
	if f.stream != "" && f.seen.midLine() {
		f.skip = true
		chunk.Gap = f.stream + " was replaced in the middle of a line; have the game rotate its log only at launch"
	}
	f.stream, l.owners[f.path] = f.path, f
	deliver(chunk)
}
