package record

import (
	"context"

	"midwatch/internal/event"
)

// addTime adds ?1 seconds to the times of a summary.
const addTime = `timed = timed + 1, total = total + ?1, squares = squares + ?1 * ?1,
	least = iif(timed = 0, ?1, min(least, ?1)), most = max(most, ?1)`

// Conclude stores what the run came to, for later runs to be compared with.
func (j *Journal) Conclude(ctx context.Context, outcome event.Outcome) error {
	return j.commit(ctx, func(w *writer) { w.keep(`UPDATE summaries SET outcome = ? WHERE run = ?`, outcome, j.run) })
}

// ConcludeLanes stores what each lane came to, by its id.
func (j *Journal) ConcludeLanes(ctx context.Context, outcomes map[string]event.Outcome) error {
	if len(outcomes) == 0 {
		return nil
	}
	return j.commit(ctx, func(w *writer) {
		for id, outcome := range outcomes {
			w.keep(`UPDATE summaries SET outcome = ? WHERE run = (SELECT n FROM runs WHERE id = ?)`, outcome, id)
		}
	})
}

// summarise keeps up what history needs of a run, after each of its events.
func (j *Journal) summarise(w *writer, e event.Event) {
	switch e := e.(type) {
	case event.RunStarted:
		// History is kept by device, so a shared run leaves it to its lanes.
		if e.Mode == event.Regression && (e.Plan.Sharing == "" || j.parent != "") {
			w.keep(`INSERT INTO summaries (run, suite) SELECT ?, document ->> 'Suite' FROM orders WHERE id = ?`, j.run, j.ID)
			w.keep(`INSERT INTO case_summaries (run, case_id) SELECT run, id FROM cases JOIN summaries USING (run) WHERE run = ?`, j.run)
			j.writePast(w, e)
		}
	case event.CycleStarted:
		w.keep(`UPDATE summaries SET cycles = cycles + 1 WHERE run = ?`, j.run)
	case event.CaseEnded:
		j.summariseResult(w, e.Result)
	case event.CaseAmended:
		j.summariseAmendment(w, e)
	case event.CycleEnded:
		if !e.Abandoned {
			w.keep(`UPDATE summaries SET `+addTime+` WHERE run = ?2`, e.Took.Seconds(), j.run)
		}
	case event.Frames:
		w.keep(`UPDATE summaries SET frame_p95_us = max(frame_p95_us, ?), frame_p99_us = max(frame_p99_us, ?) WHERE run = ?`,
			micros(e.P95), micros(e.P99), j.run)
	case event.Sample:
		if e.Moment == event.CycleEnd && e.Memory != nil {
			w.keep(`UPDATE summaries SET memory_growth = ?1 - first_memory, first_memory = coalesce(first_memory, ?1) WHERE run = ?2`, *e.Memory, j.run)
		}
	case event.Pause:
		w.keep(`UPDATE summaries SET outcome = '' WHERE run = ?`, j.run)
	}
}

func (j *Journal) summariseResult(w *writer, r event.Result) {
	v := r.Verdict()
	w.keep(`UPDATE case_summaries SET failed = failed + ?, evidence = evidence + ?, blocked = blocked + ?, skipped = skipped + ?,
			taps = taps + ?, retaps = retaps + ?, fallbacks = fallbacks + ? WHERE run = ? AND case_id = ?`,
		v == event.Fail, v == event.Evidence, v == event.Blocked, v == event.Skip, r.Taps, r.Retaps, r.Fallbacks, j.run, r.Case)
	if v == event.Pass {
		w.keep(`UPDATE case_summaries SET `+addTime+` WHERE run = ?2 AND case_id = ?3`, r.Time.Product.Seconds(), j.run, r.Case)
	}
	if v == event.Fail {
		j.noteFailure(w, r.Case, r.Reason)
	}
}

// summariseAmendment forgets a failure's old reason, unless another cycle had it too.
func (j *Journal) summariseAmendment(w *writer, e event.CaseAmended) {
	if e.Reason.Verdict() != event.Fail {
		return
	}
	w.keep(`DELETE FROM failures WHERE run = ?1 AND case_id = ?2 AND reason NOT IN
		(SELECT reason FROM results WHERE run = ?1 AND case_id = ?2 AND cycle IN (SELECT cycle FROM cycles WHERE run = ?1))`, j.run, e.Case)
	j.noteFailure(w, e.Case, e.Reason)
}

func (j *Journal) noteFailure(w *writer, id string, reason event.Reason) {
	w.keep(`INSERT OR IGNORE INTO failures SELECT run, ?, ? FROM summaries WHERE run = ?`, id, reason, j.run)
}
