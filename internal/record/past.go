package record

import (
	"bytes"
	"encoding/gob"
	"maps"
	"slices"
	"time"

	"midwatch/internal/event"
)

// recent is how many nights a run's rates and peaks are compared with.
const recent = 30

// writePast stores what the run will be compared with, so that its report never changes.
func (j *Journal) writePast(w *writer, start event.RunStarted) {
	r := reader{ctx: w.ctx, tx: w.tx, run: j.run, err: w.err}
	earlier := r.nights(`SELECT run FROM summaries JOIN runs ON n = run WHERE run < ?1 AND id NOT IN (` + siblings + `) AND (summaries.suite, platform, device) =
		(SELECT summaries.suite, platform, device FROM summaries JOIN runs ON n = run WHERE run = ?1)`)
	if w.err = r.err; w.err != nil || len(earlier) == 0 {
		return
	}
	var document bytes.Buffer
	w.err = gob.NewEncoder(&document).Encode(lookBack(earlier, start.Cases))
	w.exec(`INSERT INTO pasts (run, document) VALUES (?, ?)`, j.run, document.Bytes())
}

func (r *reader) past(run *event.Run) {
	var document []byte
	r.each(`SELECT document FROM pasts WHERE run = ?`,
		func() { r.err = gob.NewDecoder(bytes.NewReader(document)).Decode(&run.Past) }, &document)
}

// lookBack works out what earlier nights say of the given cases.
func lookBack(nights []event.Night, cases []event.Case) event.Past {
	past := event.Past{Failing: map[event.Failure]event.Origin{}}
	selected, known := map[string]bool{}, map[string]bool{}
	for _, c := range cases {
		selected[c.ID] = true
	}
	for _, night := range nights {
		var taps event.Taps
		peaks, ran, covered := night.Peaks, map[string]bool{}, 0
		peaks.Load = map[string]time.Duration{}
		for _, c := range night.Cases {
			if !selected[c.Case] {
				continue
			}
			covered++
			known[c.Case], ran[c.Case] = true, c.Product.N+c.Evidence > 0
			taps.Add(c.Taps)
			if c.Product.Most > 0 {
				peaks.Load[c.Case] = time.Duration(c.Product.Most * float64(time.Second))
			}
		}
		if len(night.Failures) > 0 || slices.ContainsFunc(night.Cases, func(c event.CaseSummary) bool { return ran[c.Case] }) {
			past.Runs++ // one that judged nothing makes no failure new
		}
		good := night.Outcome == event.Passed
		maps.DeleteFunc(past.Failing, func(f event.Failure, _ event.Origin) bool { return good && ran[f.Case] })
		for _, f := range night.Failures {
			if _, old := past.Failing[f]; !old && selected[f.Case] {
				past.Failing[f] = night.Origin
			}
		}
		if covered == 0 || covered < len(known) {
			continue
		}
		if taps.Made > 0 {
			past.Taps = append(past.Taps, taps)
		}
		if good {
			past.LastGood, past.Good = &night.Origin, append(past.Good, peaks)
		}
	}
	past.Taps, past.Good = latest(past.Taps), latest(past.Good)
	return past
}

func latest[T any](nights []T) []T { return nights[max(0, len(nights)-recent):] }
