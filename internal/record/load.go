package record

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"midwatch/internal/event"
)

// Load reads a run, without its cases' steps, which can be many. A run on
// several devices comes merged; a lane's own id gives that lane, with paths relative to its folder.
func (s *Store) Load(ctx context.Context, id string) (event.Run, error) {
	var run event.Run
	tx, err := s.db.BeginTx(ctx, &sql.TxOptions{ReadOnly: true})
	if err != nil {
		return run, err
	}
	defer func() { _ = tx.Rollback() }()

	if run, err = loadMerged(ctx, tx, id); err != nil {
		return run, fmt.Errorf("cannot read run %s in %s: %w", id, s.dir, err)
	}
	return run, nil
}

// load turns the reader to a run or a lane, and reads it.
func (r *reader) load(id string) (run event.Run) {
	if r.err != nil {
		return run
	}
	var end event.RunEnded
	r.err = r.tx.QueryRowContext(r.ctx, `SELECT n, id, started, mode, suite, suite_hash, build, platform, device,
			plan_cycles, plan_until, gate_passes, gate_battery_floor, gate_battery_asked, gate_fail_rate, device_name, plan_sharing, ended, cut FROM runs WHERE id = ?`, id).
		Scan(&r.run, &run.ID, (*instant)(&run.At), &run.Mode, &run.Suite, &run.SuiteHash, &run.Build, &run.Platform, &run.Device,
			&run.Plan.Cycles, (*instant)(&run.Plan.Until), &run.Gates.Passes, &run.Gates.Battery.Floor, &run.Gates.Battery.Asked,
			&run.Gates.FailRate, &run.DeviceName, &run.Plan.Sharing, (*instant)(&end.At), &end.Cut)
	if !end.At.IsZero() {
		run.End = &end
	}

	var c event.Case
	r.each(`SELECT id, title FROM cases WHERE run = ? ORDER BY position`,
		func() { run.Cases = append(run.Cases, c) }, &c.ID, &c.Title)

	var cycle event.Cycle
	index := map[int]int{}
	r.each(`SELECT cycle, started, took_us, setup_us, mend_us, abandoned, NOT ended, open_case, bridge_calls, bridge_us, coalesce(arrivals.n, 0)
		FROM cycles LEFT JOIN arrivals USING (run, cycle) WHERE run = ? ORDER BY cycle`,
		func() {
			cycle.Results = make([]event.Result, 0, len(run.Cases))
			index[cycle.N] = len(run.Cycles)
			run.Cycles = append(run.Cycles, cycle)
		}, &cycle.N, (*instant)(&cycle.Started), (*micros)(&cycle.Took), (*micros)(&cycle.Setup), (*micros)(&cycle.Recovery), &cycle.Abandoned,
		&cycle.Unfinished, &cycle.OpenCase, &cycle.Bridge.Calls, (*micros)(&cycle.Bridge.Took), &cycle.Arrival)

	var (
		n      int
		result event.Result
		trace  event.Trace
	)
	// Taking the numbers first spares SQLite the sorting of whole rows.
	r.each(`SELECT cycle, case_id, reason, detail, proof, product_us, waits_us, harness_us, recovery_us,
			taps, retaps, fallbacks, popups, pictures, capture_us, search_us, input_us, bridge_us, resolution_us, margin, film, log, astray, clue
		FROM results WHERE n IN (SELECT n FROM results WHERE run = ?) ORDER BY n`,
		func() {
			if result.Trace = nil; trace.Film != nil || trace.Log != nil {
				result.Trace = new(trace)
			}
			in := &run.Cycles[index[n]]
			in.Results = append(in.Results, result)
		}, &n, &result.Case, &result.Reason, &result.Detail, &result.Proof,
		(*micros)(&result.Time.Product), (*micros)(&result.Time.Waits), (*micros)(&result.Time.Harness), (*micros)(&result.Time.Recovery),
		&result.Taps, &result.Retaps, &result.Fallbacks, &result.Popups, (*list[string])(&result.Pictures),
		(*micros)(&result.Harness.Capture), (*micros)(&result.Harness.Search), (*micros)(&result.Harness.Input), (*micros)(&result.Harness.Bridge),
		(*micros)(&result.Resolution), &result.Margin, (*list[string])(&trace.Film), (*list[string])(&trace.Log), &result.Astray, (*clue)(&result.Clue))

	var incident event.Incident
	r.each(`SELECT cycle, case_id, cause, detail, rungs, worked, cases_lost, cycles_lost, took_us, film FROM incidents WHERE run = ? ORDER BY n`,
		func() { run.Incidents = append(run.Incidents, incident) },
		&incident.Cycle, &incident.Case, &incident.Cause, &incident.Detail, (*list[event.Rung])(&incident.Rungs), &incident.Worked,
		&incident.CasesLost, &incident.CyclesLost, (*micros)(&incident.Took), (*list[string])(&incident.Film))

	var crash event.Crash
	r.each(`SELECT cycle, froze, detail FROM crashes WHERE run = ? ORDER BY n`,
		func() { run.Crashes = append(run.Crashes, crash) }, &crash.Cycle, &crash.Froze, &crash.Detail)

	var pause event.Pause
	var word string
	r.each(`SELECT stopped, resumed FROM pauses WHERE run = ? ORDER BY n`,
		func() { run.Pauses = append(run.Pauses, pause) }, (*instant)(&pause.From), (*instant)(&pause.Until))
	r.each(`SELECT value FROM runs JOIN orders USING (id), json_each(document, '$.Rerun') WHERE runs.n = ? AND value IS NOT NULL`,
		func() { run.Rerun = append(run.Rerun, word) }, &word)
	r.known(&run)
	r.vitals(&run)
	r.snapshots(&run)
	r.warnings(&run)
	r.frames(&run)
	r.unreached(&run)
	r.abnormalities(&run)
	r.past(&run)
	r.calibration(&run)
	return run
}

// A reader runs queries about one run, up to the first error.
type reader struct {
	ctx context.Context
	tx  *sql.Tx
	run int64
	err error
}

// each scans each row into the columns' destinations, and then calls row.
func (r *reader) each(query string, row func(), columns ...any) {
	if r.err != nil {
		return
	}
	var rows *sql.Rows
	if rows, r.err = r.tx.QueryContext(r.ctx, query, r.run); r.err != nil {
		return
	}
	for r.err == nil && rows.Next() {
		if r.err = rows.Scan(columns...); r.err == nil {
			row()
		}
	}
	r.err = errors.Join(r.err, rows.Err(), rows.Close())
}
