package record

import (
	"bufio"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// lockGrace lets the system release the lock of a process that was just killed.
const lockGrace = time.Second

// ErrAlive says that another process holds a run's journal.
var ErrAlive = errors.New("it is still running")

// Dir returns the folder that holds a run's files.
func (s *Store) Dir(run string) string { return filepath.Join(RunsDir(s.dir), run) }

// RunsDir returns the folder that holds a data folder's runs, each under its id.
func RunsDir(data string) string { return filepath.Join(data, "runs") }

// A Folder is where a run's files are.
type Folder struct {
	Dir     string
	reserve reserve // empty unless this process holds the run
}

// Folder returns a run's folder, whoever holds the run.
func (s *Store) Folder(run string) *Folder { return &Folder{Dir: s.Dir(run)} }

// NewRun makes the folder of a run that starts at the given time, stores its
// orders, and returns the journal that takes its events.
func (s *Store) NewRun(ctx context.Context, at time.Time, orders Orders) (*Journal, error) {
	stamp := at.Format("20060102-150405")
	id := stamp
	for n := 2; errors.Is(os.Mkdir(s.Dir(id), 0o750), fs.ErrExist); n++ {
		id = fmt.Sprintf("%s-%d", stamp, n)
	}
	j, err := s.Reopen(ctx, id)
	if err != nil {
		return nil, err
	}
	if err := j.writeOrders(ctx, orders); err != nil {
		return nil, errors.Join(err, j.Close())
	}
	return j, nil
}

// Reopen returns the journal of a run, which only one process can hold.
func (s *Store) Reopen(ctx context.Context, id string) (*Journal, error) {
	dir := s.Dir(id)
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return nil, err
	}
	j := &Journal{ID: id, Folder: Folder{dir, reserve(filepath.Join(dir, ".reserve"))}, db: s.db, lock: flock.New(filepath.Join(dir, ".lock"))}
	grace, cancel := context.WithTimeout(ctx, lockGrace)
	defer cancel()
	if _, err := j.lock.TryLockContext(grace, 10*time.Millisecond); errors.Is(err, context.DeadlineExceeded) {
		return nil, ErrAlive
	} else if err != nil {
		return nil, err
	}
	err := s.db.QueryRowContext(ctx, `SELECT n FROM runs WHERE id = ?`, id).Scan(&j.run)
	if err != nil && !errors.Is(err, sql.ErrNoRows) {
		return nil, errors.Join(err, j.Close())
	}
	j.reserve.fill()
	return j, nil
}

// Started reports whether the run's first event has been stored.
func (j *Journal) Started() bool { return j.run != 0 }

// WriteFile replaces a file in the run's folder, whole or not at all, even on a full disk.
func (f *Folder) WriteFile(name string, write func(io.Writer) error) error {
	path := filepath.Join(f.Dir, name)
	var draft *os.File
	if err := f.reserve.spend(func() (err error) { draft, err = os.Create(path + ".part"); return err }); err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	buffer := bufio.NewWriterSize(spender{draft, f.reserve}, 64<<10)
	if err := errors.Join(write(buffer), buffer.Flush(), draft.Sync(), draft.Close()); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return f.reserve.spend(func() error { return os.Rename(draft.Name(), path) })
}

// Close frees the run's reserve, and lets another process take the run.
func (j *Journal) Close() error {
	if j.parent != "" {
		return nil
	}
	return errors.Join(os.RemoveAll(string(j.reserve)), j.lock.Close())
}

// Discard removes all trace of a run that could not start.
func (j *Journal) Discard(ctx context.Context) error {
	err := j.commit(ctx, func(w *writer) {
		w.keep(`DELETE FROM orders WHERE id = ?1 OR id IN (SELECT id FROM lanes WHERE parent = ?1)`, j.ID)
		w.keep(`DELETE FROM lanes WHERE ?1 IN (id, parent)`, j.ID)
		w.keep(`DELETE FROM notes WHERE id = ?`, j.ID)
	})
	return errors.Join(err, j.Close(), os.RemoveAll(j.Dir))
}

// Kept returns a test of whether a file that the record names is in a run's
// folder. A full disk or a kill may have kept it from being written.
func Kept(dir string) func(path string) bool {
	return func(path string) bool {
		_, err := os.Stat(filepath.Join(dir, filepath.FromSlash(path)))
		return err == nil
	}
}
