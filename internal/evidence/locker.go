// Package evidence keeps what a person may want to look at afterwards: the
// pictures and the log of each cycle, in the run's folder. Losing any of it
// never costs a verdict, so its calls return no errors; Close reports them.
package evidence

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"unicode"
)

// A Locker holds one run's evidence.
type Locker struct {
	dir      string
	pictures darkroom
	log      transcript

	mu    sync.Mutex
	lost  int
	cause error // of the first loss
}

// Open starts keeping evidence in a run's folder.
func Open(dir string, budget int64) *Locker {
	l := &Locker{dir: dir}
	l.pictures.start(l)
	return l
}

// Close finishes writing, and tells what could not be kept.
func (l *Locker) Close() error {
	l.pictures.finish()
	l.note(l.log.close())
	if l.lost > 0 {
		return fmt.Errorf("%d pictures or logs could not be kept: %w", l.lost, l.cause)
	}
	return nil
}

func (l *Locker) note(err error) {
	if err == nil {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.lost++; l.cause == nil {
		l.cause = err
	}
}

// create makes a file at a path under the run's folder.
func (l *Locker) create(name string) (*os.File, error) {
	file := filepath.Join(l.dir, filepath.FromSlash(name))
	if err := os.MkdirAll(filepath.Dir(file), 0o750); err != nil {
		return nil, err
	}
	return os.Create(file)
}

// inCycle returns the path of a cycle's file under the run's folder.
func inCycle(cycle int, name string) string { return path.Join(fmt.Sprintf("cycle-%04d", cycle), name) }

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
