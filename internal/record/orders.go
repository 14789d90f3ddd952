package record

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"

	"midwatch/internal/event"
)

// Orders are what a run was asked to do, kept so that it can be resumed. They
// are stored before anything is started, and hold no secret.
type Orders struct {
	Suite       string // tells the suites that share a data folder apart
	SuiteHash   string
	Platform    string
	Device      string  // named, or picked for its values; else empty
	Shares      []Share // of a run on several devices of this host
	Plan        event.Plan
	Flags       map[string][]string // those that were given, by name
	Values      map[string]string   // given for the suite's variables
	Rerun       []string            // as in [event.Run]
	Mode        event.Mode          // empty for a regression run, the only kind that is resumed
	Calibration *event.Standing
	Withheld    []string // variables whose values are not kept
}

// A Share is one device's part in a run.
type Share struct {
	Device string
	Cases  []string // its chains, if one cycle is split
}

// ErrNoRun says that the record has no such run.
var ErrNoRun = errors.New("there is no such run")

// Unfinished returns the suite's latest run that [Journal.Finish] has not
// closed, on the given platform or, if that is empty, on any.
func (s *Store) Unfinished(ctx context.Context, suite, platform string) (id string, orders Orders, err error) {
	var document []byte
	err = s.db.QueryRowContext(ctx, `SELECT id, document FROM orders
		WHERE NOT finished AND coalesce(document ->> 'Mode', '') = ''
		AND document ->> 'Suite' = ? AND ? IN ('', document ->> 'Platform') ORDER BY n DESC LIMIT 1`,
		suite, platform).Scan(&id, &document)
	if errors.Is(err, sql.ErrNoRows) {
		return "", orders, ErrNoRun
	}
	if err == nil {
		err = json.Unmarshal(document, &orders)
	}
	if err != nil {
		err = fmt.Errorf("cannot read the record in %s: %w", s.dir, err)
	}
	return id, orders, err
}

// Orders returns what a run was asked to do, or [ErrNoRun].
func (s *Store) Orders(ctx context.Context, id string) (orders Orders, err error) {
	var document []byte
	if err := s.db.QueryRowContext(ctx, `SELECT document FROM orders WHERE id = ?`, id).Scan(&document); errors.Is(err, sql.ErrNoRows) {
		return orders, ErrNoRun
	} else if err != nil {
		return orders, fmt.Errorf("cannot read the record in %s: %w", s.dir, err)
	}
	err = json.Unmarshal(document, &orders)
	return orders, err
}

func (j *Journal) writeOrders(ctx context.Context, orders Orders) error {
	document, err := json.Marshal(orders)
	if err != nil {
		return err
	}
	return j.commit(ctx, func(w *writer) { w.exec(`INSERT INTO orders (id, document) VALUES (?, ?)`, j.ID, string(document)) })
}

// Finish notes that the run has nothing left to do, its report included.
func (j *Journal) Finish(ctx context.Context) error {
	return j.commit(ctx, func(w *writer) { w.exec(`UPDATE orders SET finished = 1 WHERE id = ?`, j.ID) })
}
