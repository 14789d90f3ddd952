// Package record keeps every run's events in one SQLite file. An event is on
// the disk when Append returns, and every report is a view of what Load gives.
package record

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"github.com/pressly/goose/v3"
	_ "modernc.org/sqlite" // the driver
)

//go:embed migrations
var migrations embed.FS

// A Store is a data folder: the record, and a folder for each run.
type Store struct {
	dir string
	db  *sql.DB
}

// Open opens the data folder, making it or bringing it up to date as needed.
func Open(ctx context.Context, dir string) (*Store, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(RunsDir(dir), 0o750); err != nil {
		return nil, fmt.Errorf("%w; choose another data folder with --data", err)
	}
	// synchronous(FULL) makes each commit survive a power cut. Several runs may
	// share a folder, so writers take the lock up front and wait their turn.
	file := url.PathEscape(filepath.ToSlash(filepath.Join(dir, fileName)))
	db, err := sql.Open("sqlite", "file:"+file+
		"?_txlock=immediate&_pragma=busy_timeout(20000)&_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)&_pragma=foreign_keys(1)")
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1)
	s := &Store{dir: dir, db: db}
	if err := s.migrate(ctx); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot open the record in %s: %w", dir, err), db.Close())
	}
	return s, nil
}

func (s *Store) migrate(ctx context.Context) error {
	// Two runs that start together must not both create the tables.
	lock := flock.New(filepath.Join(s.dir, "migrate.lock"))
	if _, err := lock.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		return err
	}
	defer lock.Close()

	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(goose.DialectSQLite3, s.db, files)
	if err != nil {
		return err
	}
	stored, known, err := provider.GetVersions(ctx)
	if err != nil {
		return err
	}
	if stored > known {
		return fmt.Errorf("a newer midwatch wrote it (format %d; this one knows %d): upgrade, or choose another folder with --data", stored, known)
	}
	_, err = provider.Up(ctx)
	return err
}

// Close closes the record.
func (s *Store) Close() error { return s.db.Close() }

const fileName = "midwatch.db"

// Exists reports whether a data folder has a record, which [Open] would otherwise create.
func Exists(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, fileName))
	return !errors.Is(err, os.ErrNotExist)
}
