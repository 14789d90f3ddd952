package record

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"

	"github.com/gofrs/flock"

	"midwatch/internal/event"
)

// A Journal takes the events of one run.
type Journal struct {
	ID string
	Folder

	db     *sql.DB
	run    int64        // the run's row, once it has started
	lock   *flock.Flock // nil for a lane
	parent string       // the id of a lane's run
}

// Append stores an event whole or not at all.
func (j *Journal) Append(ctx context.Context, e event.Event) error {
	return j.commit(ctx, func(w *writer) { j.store(w, e) })
}

func (j *Journal) store(w *writer, e event.Event) {
	j.write(w, e)
	j.summarise(w, e)
}

// commit runs a transaction, drawing on the reserve if the disk is full.
func (j *Journal) commit(ctx context.Context, write func(*writer)) error {
	err := j.transact(ctx, write)
	retry := func() error {
		// The write-ahead log takes far more space for an event than the database
		// does, and is only reused once it has been copied there.
		if _, err := j.db.ExecContext(ctx, `PRAGMA wal_checkpoint`); err != nil {
			return err
		}
		return j.transact(ctx, write)
	}
	if outOfSpace(err) {
		err = j.reserve.spend(retry)
	}
	if err != nil {
		return fmt.Errorf("cannot write the record: %w", err)
	}
	return nil
}

func (j *Journal) transact(ctx context.Context, write func(*writer)) (err error) {
	tx, err := j.db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	w := writer{ctx: ctx, tx: tx, prepared: map[string]*sql.Stmt{}, started: map[*Journal]int64{}}
	defer func() {
		if err != nil {
			for started, run := range w.started {
				started.run = run // its row is gone, and another run may get the number
			}
		}
	}()
	if write(&w); w.err != nil {
		_ = tx.Rollback() // SQLite has often done so already
		return cmp.Or(ctx.Err(), w.err)
	}
	return tx.Commit()
}

func (j *Journal) write(w *writer, e event.Event) {
	switch e := e.(type) {
	case event.RunStarted:
		if j.parent != "" {
			e.ID = j.ID
		}
		if _, again := w.started[j]; !again {
			w.started[j] = j.run
		}
		j.run = w.exec(`INSERT INTO runs (id, started, mode, suite, suite_hash, build, platform, device, plan_cycles, plan_until, gate_passes,
				gate_battery_floor, gate_battery_asked, gate_fail_rate, device_name, plan_sharing)
			VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
			e.ID, e.At.UnixMicro(), e.Mode, e.Suite, e.SuiteHash, e.Build, e.Platform, e.Device, e.Plan.Cycles, instant(e.Plan.Until), e.Gates.Passes,
			e.Gates.Battery.Floor, e.Gates.Battery.Asked, e.Gates.FailRate, e.DeviceName, e.Plan.Sharing)
		j.writeKnown(w, e.Known)
		j.writeLoadGates(w, e.Gates)
		for i, c := range e.Cases {
			w.exec(`INSERT INTO cases (run, id, position, title) VALUES (?, ?, ?, ?)`, j.run, c.ID, i, c.Title)
		}
	case event.CycleStarted:
		w.exec(`INSERT INTO cycles (run, cycle, started) VALUES (?, ?, ?)`, j.run, e.Cycle, e.At.UnixMicro())
		j.arrive(w, e.Cycle)
	case event.CaseStarted:
		w.exec(`UPDATE cycles SET open_case = ? WHERE run = ? AND cycle = ?`, e.Case, j.run, e.Cycle)
	case event.Incident:
		w.exec(`INSERT INTO incidents (run, cycle, case_id, cause, detail, rungs, worked, cases_lost, cycles_lost, took_us, film)
			VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
			j.run, e.Cycle, e.Case, e.Cause, e.Detail, list[event.Rung](e.Rungs), e.Worked, e.CasesLost, e.CyclesLost, micros(e.Took), list[string](e.Film))
	case event.CaseEnded:
		w.exec(`UPDATE cycles SET open_case = '' WHERE run = ? AND cycle = ?`, j.run, e.Cycle)
		j.writeResult(w, e.Cycle, e.Result)
	case event.CaseAmended:
		w.exec(`UPDATE results SET reason = ?, detail = ?, clue = ? WHERE run = ? AND cycle = ? AND case_id = ?`,
			e.Reason, e.Detail, clue(e.Clue), j.run, e.Cycle, e.Case)
	case event.Crash:
		w.exec(`INSERT INTO crashes (run, cycle, froze, detail) VALUES (?, ?, ?, ?)`, j.run, e.Cycle, e.Froze, e.Detail)
	case event.CycleEnded:
		w.exec(`UPDATE cycles SET took_us = ?, setup_us = ?, mend_us = ?, abandoned = ?, bridge_calls = ?, bridge_us = ?, ended = 1 WHERE run = ? AND cycle = ?`,
			micros(e.Took), micros(e.Setup), micros(e.Recovery), e.Abandoned, e.Bridge.Calls, micros(e.Bridge.Took), j.run, e.Cycle)
		j.arrive(w, e.Cycle)
	case event.Note:
		j.writeNote(w, e)
	case event.Sample:
		j.writeSample(w, e)
	case event.Warned:
		j.writeWarned(w, e)
	case event.Frames:
		j.writeFrames(w, e)
	case event.WidgetsSought:
		j.writeSought(w, e)
	case event.Timed:
		j.writeTimed(w, e)
	case event.Abnormal:
		j.writeAbnormal(w, e)
	case event.Snapshot:
		j.writeSnapshot(w, e)
	case event.RestStarted:
		w.exec(`INSERT INTO rests (run, began, why) VALUES (?, ?, ?)`, j.run, instant(e.At), e.Why)
	case event.RestEnded:
		w.exec(`UPDATE rests SET ended = ?, recovered = ? WHERE n = (SELECT max(n) FROM rests WHERE run = ?)`, instant(e.At), e.Recovered, j.run)
	case event.Pause:
		w.exec(`INSERT INTO pauses (run, stopped, resumed) VALUES (?, ?, ?)`, j.run, instant(e.From), instant(e.Until))
		w.exec(`UPDATE runs SET ended = NULL, cut = '' WHERE n = ?`, j.run)
	case event.RunEnded:
		w.exec(`UPDATE runs SET ended = ?, cut = ? WHERE n = ?`, e.At.UnixMicro(), e.Cut, j.run)
	default:
		w.err = fmt.Errorf("no table for %T", e)
	}
}

func (j *Journal) writeResult(w *writer, cycle int, r event.Result) {
	trace := *cmp.Or(r.Trace, &event.Trace{})
	row := w.exec(`INSERT INTO results (run, cycle, case_id, reason, detail, proof,
			product_us, waits_us, harness_us, recovery_us, taps, retaps, fallbacks, popups, pictures,
			capture_us, search_us, input_us, bridge_us, resolution_us, margin, film, log, astray, clue)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		j.run, cycle, r.Case, r.Reason, r.Detail, r.Proof,
		micros(r.Time.Product), micros(r.Time.Waits), micros(r.Time.Harness), micros(r.Time.Recovery),
		r.Taps, r.Retaps, r.Fallbacks, r.Popups, list[string](r.Pictures),
		micros(r.Harness.Capture), micros(r.Harness.Search), micros(r.Harness.Input), micros(r.Harness.Bridge),
		micros(r.Resolution), r.Margin, list[string](trace.Film), list[string](trace.Log), r.Astray, clue(r.Clue))
	for i, s := range r.Steps {
		w.exec(`INSERT INTO steps (result, position, verb, place, product_us, waits_us, harness_us, recovery_us)
			VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
			row, i, s.Verb, s.Place, micros(s.Time.Product), micros(s.Time.Waits), micros(s.Time.Harness), micros(s.Time.Recovery))
	}
}
