package record

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"midwatch/internal/event"
)

func (j *Journal) writeSnapshot(w *writer, s event.Snapshot) {
	w.exec(`INSERT INTO snapshots (run, cycle, case_id, name, width, height, lookalikes, flags, uncompared, picture, marked)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		j.run, s.Cycle, s.Case, s.Name, s.Size.X, s.Size.Y, s.Group, list[event.Flag](s.Flags), s.Uncompared, s.Picture, s.Marked)
}

func (r *reader) snapshots(run *event.Run) {
	var s event.Snapshot
	r.each(`SELECT cycle, case_id, name, width, height, lookalikes, flags, uncompared, picture, marked FROM snapshots WHERE run = ? ORDER BY n`,
		func() { run.Snapshots = append(run.Snapshots, s) },
		&s.Cycle, &s.Case, &s.Name, &s.Size.X, &s.Size.Y, &s.Group, (*list[event.Flag])(&s.Flags), &s.Uncompared, &s.Picture, &s.Marked)
}

// Latest returns the id of the suite's latest run or, given an id, that one.
// An empty suite means any. The id is empty if there is no such run.
func (s *Store) Latest(ctx context.Context, suite, id string) (found string, err error) {
	err = s.db.QueryRowContext(ctx, `SELECT id FROM runs LEFT JOIN orders USING (id)
		WHERE id = ?2 OR ?2 = '' AND id NOT IN (SELECT id FROM lanes) AND ?1 IN ('', document ->> 'Suite') ORDER BY runs.n DESC LIMIT 1`, suite, id).Scan(&found)
	if err != nil && !errors.Is(err, sql.ErrNoRows) {
		return "", fmt.Errorf("cannot read the record in %s: %w", s.dir, err)
	}
	return found, nil
}
