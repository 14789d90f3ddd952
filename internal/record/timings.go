package record

import (
	"bytes"
	"context"
	"encoding/gob"
	"fmt"
	"slices"

	"midwatch/internal/event"
)

// mostTimedRuns is a year of nights. Older ones say little of the next.
const mostTimedRuns = 365

// A PartSum adds up a step or a stage over the cycles in which it ran.
type PartSum struct {
	Key, Verb string
	Cycles    int
	Seconds   float64
}

// A TimedRun is what a forecast needs of a run.
type TimedRun struct {
	ID    string
	Parts []PartSum
}

// Timings returns a suite's latest regression runs on one platform and device,
// oldest first. An empty device means that of the latest run.
func (s *Store) Timings(ctx context.Context, suite, platform, device string) ([]TimedRun, error) {
	runs, err := s.timings(ctx, suite, platform, device)
	if err != nil {
		return nil, fmt.Errorf("cannot read the record in %s: %w", s.dir, err)
	}
	slices.Reverse(runs)
	return runs, nil
}

func (s *Store) timings(ctx context.Context, suite, platform, device string) (runs []TimedRun, err error) {
	rows, err := s.db.QueryContext(ctx, `WITH timed AS (
			SELECT n, id, device FROM runs JOIN summaries ON run = n JOIN timings USING (run) WHERE summaries.suite = ?1 AND platform = ?2)
		SELECT id, document FROM timed JOIN timings ON run = n
		WHERE device = coalesce(nullif(?3, ''), (SELECT device FROM timed ORDER BY n DESC LIMIT 1)) ORDER BY n DESC LIMIT ?4`,
		suite, platform, device, mostTimedRuns)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var run TimedRun
		if err := rows.Scan(&run.ID, (*partSums)(&run.Parts)); err != nil {
			return nil, err
		}
		runs = append(runs, run)
	}
	return runs, rows.Err()
}

func (j *Journal) writeTimed(w *writer, e event.Timed) {
	var sums partSums
	r := reader{ctx: w.ctx, tx: w.tx, run: j.run, err: w.err}
	r.each(`SELECT document FROM timings WHERE run = ?`, func() {}, &sums)
	if w.err = r.err; w.err != nil {
		return
	}
	index := map[string]int{}
	for i, sum := range sums {
		index[sum.Key] = i
	}
	for _, p := range e.Parts {
		i, known := index[p.Key]
		if !known {
			i, sums = len(sums), append(sums, PartSum{Key: p.Key, Verb: p.Verb})
		}
		sums[i].Cycles++
		sums[i].Seconds += p.Took.Seconds()
	}
	var document bytes.Buffer
	w.err = gob.NewEncoder(&document).Encode(sums)
	w.keep(`INSERT OR REPLACE INTO timings SELECT run, ? FROM summaries WHERE run = ?`, document.Bytes(), j.run)
}

func (j *Journal) writeAbnormal(w *writer, e event.Abnormal) {
	w.exec(`INSERT INTO abnormalities (run, cycle, why, steps) VALUES (?, ?, ?, ?)`, j.run, e.Cycle, e.Why, list[string](e.Steps))
}

func (r *reader) abnormalities(run *event.Run) {
	var a event.Abnormal
	r.each(`SELECT cycle, why, steps FROM abnormalities WHERE run = ? ORDER BY n`,
		func() { run.Abnormal = append(run.Abnormal, a) }, &a.Cycle, &a.Why, (*list[string])(&a.Steps))
}

// partSums are held as gob.
type partSums []PartSum

func (p *partSums) Scan(src any) error {
	document, _ := src.([]byte) // anything else fails to decode
	return gob.NewDecoder(bytes.NewReader(document)).Decode(p)
}
