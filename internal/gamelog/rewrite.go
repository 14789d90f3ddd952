package gamelog

import (
	"bytes"
	"fmt"

	"midwatch/internal/device"
)

// awaitsLaunch reports whether a launch has been announced, and the new process
// has not written at path yet.
func (l *FileLog) awaitsLaunch(path string) bool { return l.launched && !l.written[path] }

// gap reports possible loss in f. The format has one verb, for the path.
func (f *file) gap(deliver func(device.Chunk), format string) {
	deliver(device.Chunk{Stream: f.path, Gap: fmt.Sprintf(format, f.path)})
}

// inspect looks at f, and starts it over if it no longer holds what was seen.
func (l *FileLog) inspect(f *file, deliver func(device.Chunk)) error {
	err := l.checkSeen(f, deliver)
	if err != nil {
		f.end = f.seen.size // nothing is read from a file in an unknown state
	} else if f.seen.size == 0 && f.end > 0 && f.doubt == nil {
		f.doubt = l.newDoubt(f)
	}
	return err
}

func (l *FileLog) checkSeen(f *file, deliver func(device.Chunk)) error {
	before := f.info
	if err := f.look(); err != nil {
		return err
	}
	touched := !f.info.Modified.Equal(before.Modified)
	if !touched && f.end == f.seen.size && !f.wire.tripped() {
		return nil
	}
	same, err := f.holds(&f.seen)
	switch {
	case err != nil:
		return err
	case f.wire.tripped() || !same:
		return l.startOver(f, deliver)
	case touched && f.seen.size > 0 && l.awaitsLaunch(f.path):
		return f.checkAppended(deliver)
	}
	return nil
}

// startOver deals with a file whose bytes have been taken away or changed.
func (l *FileLog) startOver(f *file, deliver func(device.Chunk)) error {
	// A truncation under way has changed the size before it trips the wire.
	if err := f.look(); err != nil {
		return err
	}
	edited := f.wire != nil && f.end > 0 && !f.wire.tripped()
	wasEmpty := f.seen.size == 0
	if !wasEmpty {
		l.remember(f)
	}
	f.forget()
	if err := f.look(); err != nil {
		return err
	}
	switch {
	case wasEmpty:
	case edited:
		f.gap(deliver, "%s was changed in place, so its old lines cannot be told from new ones; have the game append to its log or empty it")
		return f.join(f.end)
	case !l.awaitsLaunch(f.path):
		f.gap(deliver, "%s was truncated while the game ran, perhaps with lines unread; have its log rotated only at launch")
	}
	return nil
}

// checkAppended reports a gap if the first write after a launch may have put
// the same bytes back, rather than added to them.
func (f *file) checkAppended(deliver func(device.Chunk)) error {
	// A write moves the file's time just before its size.
	if err := f.look(); err != nil {
		return err
	}
	if f.end > f.seen.size {
		if f.wire != nil {
			return nil
		}
		// A second banner after the old text shows a game that appends.
		added, err := f.readAt(f.seen.size, tailSize)
		if err != nil || firstLineShape(added) == firstLineShape(f.seen.head) {
			return err
		}
	}
	if !f.wire.tripped() {
		f.gap(deliver, "%s was touched at launch or written again with the same lines, which are taken as old; delete it in a hook before each launch")
	}
	return nil
}

func firstLineShape(text []byte) string {
	line, _, _ := bytes.Cut(bytes.TrimPrefix(text, []byte("\uFEFF")), []byte("\n"))
	return shape(string(line))
}
