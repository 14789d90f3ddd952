// Package evidence keeps what a person may want to look at afterwards: the
// pictures, films and log of each cycle, in the run's folder. Losing any of it
// never costs a verdict, so its calls return no errors; Close reports them.
package evidence

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"midwatch/internal/event"
)

// unfinished ends the name of a file until all of it is written.
const unfinished = ".part"

// A Locker holds one run's evidence. Its methods may be called concurrently,
// but none after Close.
type Locker struct {
	dir      string
	room     room
	losses   losses
	pictures darkroom
	reel     reel
	log      transcript

	mu    sync.Mutex
	cycle int
	count int             // of the pictures and films in that cycle
	named map[string]bool // the labels that have a picture
}

// Open starts keeping evidence in a run's folder, which with what it already
// holds will not grow past budget bytes.
func Open(dir string, budget int64) *Locker { return open(dir, budget, diskSpace) }

func open(dir string, budget int64, space func(dir string) (disk, error)) *Locker {
	l := &Locker{dir: dir, named: map[string]bool{}}
	l.room.budget, l.room.space = budget, func() (disk, error) { return space(dir) }
	l.log.room, l.log.losses = &l.room, &l.losses
	l.takeStock()
	l.pictures.start(l)
	return l
}

// Dir returns the run's folder.
func (l *Locker) Dir() string { return l.dir }

// Close finishes writing, and tells what could not be kept and why.
func (l *Locker) Close() error {
	l.pictures.finish()
	l.log.close()
	return l.losses.report()
}

// takeStock counts what an earlier process of the run left, and clears away
// what it was killed in the middle of.
func (l *Locker) takeStock() {
	_ = os.MkdirAll(l.dir, 0o750) // if this fails, so does each write, which is reported
	_ = filepath.WalkDir(l.dir, func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.HasSuffix(file, unfinished) && os.Remove(file) == nil {
			return nil //nolint:nilerr // a folder that cannot be read must not hide the others
		}
		if info, err := entry.Info(); err == nil {
			l.room.used += info.Size()
		}
		if name, ok := strings.CutSuffix(entry.Name(), ".png"); ok {
			_, label, _ := strings.Cut(name, "-")
			l.named[label] = true
		}
		return nil
	})
}

// store writes a file whole or not at all, at a path under the run's folder.
func (l *Locker) store(name string, data []byte, s share) error {
	size := int64(len(data))
	if err := l.room.take(size, s); err != nil {
		return err
	}
	file := l.file(name)
	err := os.MkdirAll(filepath.Dir(file), 0o750)
	if err == nil {
		err = os.WriteFile(file+unfinished, data, 0o666)
	}
	if err == nil {
		err = os.Rename(file+unfinished, file)
	}
	if err != nil {
		l.room.free(size)
		_ = os.Remove(file + unfinished) // it may never have been made
	}
	return err
}

func (l *Locker) file(name string) string { return filepath.Join(l.dir, filepath.FromSlash(name)) }

// nextName numbers a cycle's pictures and films in the order of their taking.
func (l *Locker) nextName(cycle int, label string) string {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.cycle != cycle {
		l.cycle, l.count = cycle, 0
		entries, _ := os.ReadDir(l.file(inCycle(cycle, ""))) // only a resumed cycle has any
		for _, e := range entries {
			number, _, _ := strings.Cut(e.Name(), "-")
			n, _ := strconv.Atoi(number)
			l.count = max(l.count, n)
		}
	}
	l.count++
	return inCycle(cycle, fmt.Sprintf("%03d-%s", l.count, fileName(label)))
}

// firstOf reports whether the label is new to the run.
func (l *Locker) firstOf(label string) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	name := fileName(label)
	known := l.named[name]
	l.named[name] = true
	return !known
}

// inCycle returns the path of a cycle's file under the run's folder.
func inCycle(cycle int, name string) string { return path.Join(event.CycleDir(cycle), name) }

// fileName makes users' text safe as part of a file name on every system.
func fileName(text string) string {
	const most = 50 // at four bytes each, well under the usual limit of 255
	name := []rune(strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Letter, unicode.Mark, unicode.Number) || r == '_' {
			return r
		}
		return '-'
	}, text))
	return string(name[:min(len(name), most)])
}
