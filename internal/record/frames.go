package record

import (
	"database/sql"
	"database/sql/driver"
	"encoding/json"

	"midwatch/internal/event"
)

// writeLoadGates stores the gates on frames, load times and memory.
func (j *Journal) writeLoadGates(w *writer, g event.Gates) {
	for _, b := range g.Frames {
		w.exec(`INSERT INTO frame_gates (run, percentile, most_us) VALUES (?, ?, ?)`, j.run, b.Percentile, micros(b.Most))
	}
	for i, b := range g.Load {
		w.exec(`INSERT INTO load_gates (run, position, case_id, most_us) VALUES (?, ?, ?, ?)`, j.run, i, b.Case, micros(b.Most))
	}
	if g.Memory.Growth > 0 {
		w.exec(`INSERT INTO memory_gates (run, growth, kept) VALUES (?, ?, ?)`, j.run, g.Memory.Growth, g.Memory.Kept)
	}
}

func (j *Journal) writeFrames(w *writer, f event.Frames) {
	w.exec(`INSERT INTO frames (run, cycle, sampled_us, histogram) VALUES (?, ?, ?, ?)`, j.run, f.Cycle, micros(f.Sampled), histogram(f.Times))
}

// frames reads the frame times, and what writeLoadGates stored.
func (r *reader) frames(run *event.Run) {
	var f event.Frames
	r.each(`SELECT cycle, sampled_us, histogram FROM frames WHERE run = ? ORDER BY cycle`,
		func() { run.Frames = append(run.Frames, event.NewFrames(f.Cycle, f.Times, f.Sampled)) },
		&f.Cycle, (*micros)(&f.Sampled), (*histogram)(&f.Times))

	gates := &run.Gates
	var frame event.FrameBound
	r.each(`SELECT percentile, most_us FROM frame_gates WHERE run = ? ORDER BY percentile`,
		func() { gates.Frames = append(gates.Frames, frame) }, &frame.Percentile, (*micros)(&frame.Most))
	var load event.LoadBound
	r.each(`SELECT case_id, most_us FROM load_gates WHERE run = ? ORDER BY position`,
		func() { gates.Load = append(gates.Load, load) }, &load.Case, (*micros)(&load.Most))
	r.each(`SELECT growth, kept FROM memory_gates WHERE run = ?`, func() {}, &gates.Memory.Growth, &gates.Memory.Kept)
}

// A histogram is held as JSON.
type histogram event.Histogram

func (h histogram) Value() (driver.Value, error) {
	text, err := json.Marshal(h)
	return string(text), err
}

func (h *histogram) Scan(src any) error {
	var text sql.NullString
	if err := text.Scan(src); err != nil {
		return err
	}
	*h = nil // the row before keeps its own
	return json.Unmarshal([]byte(text.String), h)
}
