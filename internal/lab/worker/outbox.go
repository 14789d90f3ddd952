package worker

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"

	_ "modernc.org/sqlite" // the driver

	"midwatch/internal/lab"
)

// An outbox keeps what lanes have to tell, on this host's disk, until the hub has confirmed it.
type outbox struct{ db *sql.DB }

// A berth is a lane's place in the outbox.
type berth struct {
	id       int64 // never used twice
	run, key string
}

// A letter is one of a lane's events, with what must go before and after it.
type letter struct {
	N      int             `json:"-"` // from 1 in each lane, with no gaps
	Event  json.RawMessage `json:"event"`
	Files  []enclosure     `json:"files,omitempty"`
	Settle *settlement     `json:"settle,omitempty"`
}

// A settlement is what becomes of a cycle once the hub has all of an attempt at it.
type settlement struct {
	Lease lab.Lease `json:"lease"`
	Fate  fate      `json:"fate"`
}

type fate string

const (
	done       fate = "done"
	handedBack fate = "handed_back" // the device got nothing from it
	released   fate = "released"    // it was stopped, through no fault of the device
)

// An enclosure is a file of evidence, which stays in the lane's folder until it has been sent.
type enclosure struct {
	Path string `json:"path"` // under that folder, with forward slashes
	Size int64  `json:"size"`
	// Growing marks a log that is still open. Size bytes are sent now, and all of it later.
	Growing bool `json:"growing,omitempty"`
}

const outboxTables = `
CREATE TABLE IF NOT EXISTS lanes (
	id INTEGER PRIMARY KEY AUTOINCREMENT, run TEXT NOT NULL, key TEXT NOT NULL,
	last INTEGER NOT NULL DEFAULT 0, sealed INTEGER NOT NULL DEFAULT 0);
CREATE TABLE IF NOT EXISTS letters (
	lane INTEGER NOT NULL REFERENCES lanes ON DELETE CASCADE, n INTEGER NOT NULL, body BLOB NOT NULL,
	PRIMARY KEY (lane, n));`

func openOutbox(ctx context.Context, dir string) (*outbox, error) {
	// synchronous(FULL) makes each letter survive a power cut; auto_vacuum gives a long outage's space back.
	db, err := sql.Open("sqlite", "file:"+url.PathEscape(filepath.ToSlash(filepath.Join(dir, "outbox.db")))+
		"?_pragma=auto_vacuum(FULL)&_pragma=journal_mode(WAL)&_pragma=journal_size_limit(1048576)&_pragma=synchronous(FULL)&_pragma=foreign_keys(1)")
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1)
	if _, err := db.ExecContext(ctx, outboxTables); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot open the outbox in %s: %w", dir, err), db.Close())
	}
	return &outbox{db}, nil
}

func (o *outbox) close() error { return o.db.Close() }

// add makes room for a new lane.
func (o *outbox) add(ctx context.Context, run, key string) (berth, error) {
	b := berth{run: run, key: key}
	err := o.db.QueryRowContext(ctx, `INSERT INTO lanes (run, key) VALUES (?, ?) RETURNING id`, run, key).Scan(&b.id)
	return b, err
}

// post stores a lane's next letter, and returns its number once the disk has it. Seal says that none will follow.
func (o *outbox) post(ctx context.Context, b berth, l letter, seal bool) (n int, err error) {
	body, err := json.Marshal(l)
	if err != nil {
		return 0, err
	}
	tx, err := o.db.BeginTx(ctx, nil)
	if err != nil {
		return 0, err
	}
	defer tx.Rollback() //nolint:errcheck // it fails after a commit
	if err := tx.QueryRowContext(ctx, `UPDATE lanes SET last = last + 1, sealed = ? WHERE id = ? RETURNING last`, seal, b.id).Scan(&n); err != nil {
		return 0, err
	}
	if _, err := tx.ExecContext(ctx, `INSERT INTO letters (lane, n, body) VALUES (?, ?, ?)`, b.id, n, body); err != nil {
		return 0, err
	}
	return n, tx.Commit()
}

// mostAtOnce bounds the letters that are read, and struck off, together.
const mostAtOnce = 64

// waiting returns the first of a lane's unconfirmed letters past the given number.
func (o *outbox) waiting(ctx context.Context, b berth, after int) (letters []letter, err error) {
	rows, err := o.db.QueryContext(ctx, `SELECT n, body FROM letters WHERE lane = ? AND n > ? ORDER BY n LIMIT ?`, b.id, after, mostAtOnce)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var l letter
		var body []byte
		if err := rows.Scan(&l.N, &body); err != nil {
			return nil, err
		}
		if err := json.Unmarshal(body, &l); err != nil {
			return nil, err
		}
		letters = append(letters, l)
	}
	return letters, rows.Err()
}

// strike forgets a lane's letters up to the one of that number.
func (o *outbox) strike(ctx context.Context, b berth, n int) error {
	_, err := o.db.ExecContext(ctx, `DELETE FROM letters WHERE lane = ? AND n <= ?`, b.id, n)
	return err
}

// remove forgets a lane, with all its letters.
func (o *outbox) remove(ctx context.Context, b berth) error {
	_, err := o.db.ExecContext(ctx, `DELETE FROM lanes WHERE id = ?`, b.id)
	return err
}

// A leftover is a lane of an earlier process.
type leftover struct {
	berth
	last   int
	sealed bool // it had posted its last letter
}

func (o *outbox) leftovers(ctx context.Context) (lanes []leftover, err error) {
	rows, err := o.db.QueryContext(ctx, `SELECT id, run, key, last, sealed FROM lanes ORDER BY id`)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var l leftover
		if err := rows.Scan(&l.id, &l.run, &l.key, &l.last, &l.sealed); err != nil {
			return nil, err
		}
		lanes = append(lanes, l)
	}
	return lanes, rows.Err()
}
