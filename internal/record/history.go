package record

import (
	"context"
	"database/sql"
	"fmt"

	"midwatch/internal/event"
)

// Nights returns the summaries of a suite's regression runs, oldest first.
func (s *Store) Nights(ctx context.Context, suite string) ([]event.Night, error) {
	tx, err := s.db.BeginTx(ctx, &sql.TxOptions{ReadOnly: true})
	if err != nil {
		return nil, err
	}
	defer func() { _ = tx.Rollback() }()

	r := reader{ctx: ctx, tx: tx}
	r.err = tx.QueryRowContext(ctx, `SELECT coalesce(max(run), 0) FROM summaries WHERE suite = ?`, suite).Scan(&r.run)
	nights := r.nights(`SELECT run FROM summaries WHERE suite = (SELECT suite FROM summaries WHERE run = ?1)`)
	if r.err != nil {
		return nil, fmt.Errorf("cannot read the history in %s: %w", s.dir, r.err)
	}
	return nights, nil
}

// nights reads the summaries of the runs that a query selects, oldest first.
func (r *reader) nights(runs string) (nights []event.Night) {
	var (
		run    int64
		index  = map[int64]int{}
		n      event.Night
		growth sql.NullInt64
	)
	r.each(`SELECT run, id, build, started, platform, device, outcome, cycles, frame_p95_us, frame_p99_us, memory_growth,
			timed, total, squares, least, most FROM summaries JOIN runs ON n = run WHERE run IN (`+runs+`) ORDER BY run`,
		func() {
			n.Peaks.Growth, n.Peaks.HasGrowth = growth.Int64, growth.Valid
			index[run] = len(nights)
			nights = append(nights, n)
		}, &run, &n.Run, &n.Build, (*instant)(&n.Started), &n.Platform, &n.Device, &n.Outcome,
		&n.Peaks.Cycles, (*micros)(&n.Peaks.FrameP95), (*micros)(&n.Peaks.FrameP99), &growth,
		&n.CycleTimes.N, &n.CycleTimes.Total, &n.CycleTimes.Squares, &n.CycleTimes.Least, &n.CycleTimes.Most)

	var c event.CaseSummary
	r.each(`SELECT run, case_id, failed, evidence, blocked, skipped, taps, retaps, fallbacks, timed, total, squares, least, most
			FROM case_summaries WHERE run IN (`+runs+`) ORDER BY run, case_id`,
		func() { nights[index[run]].Cases = append(nights[index[run]].Cases, c) },
		&run, &c.Case, &c.Failed, &c.Evidence, &c.Blocked, &c.Skipped, &c.Taps.Made, &c.Taps.Repeats, &c.Taps.Fallbacks,
		&c.Product.N, &c.Product.Total, &c.Product.Squares, &c.Product.Least, &c.Product.Most)

	var f event.Failure
	r.each(`SELECT run, case_id, reason FROM failures WHERE run IN (`+runs+`)`,
		func() { nights[index[run]].Failures = append(nights[index[run]].Failures, f) }, &run, &f.Case, &f.Reason)
	return nights
}
