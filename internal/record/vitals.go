package record

import "midwatch/internal/event"

func (j *Journal) writeSample(w *writer, s event.Sample) {
	w.exec(`INSERT INTO samples (run, moment, cycle, taken, percent, mah, plugged, charging, celsius, thermal, memory, storage, missed)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		j.run, s.Moment, s.Cycle, instant(s.At), s.Percent, s.MAh, s.Plugged, s.Charging, s.Celsius, s.Thermal, s.Memory, s.Storage, list[string](s.Missed))
}

func (r *reader) vitals(run *event.Run) {
	var s event.Sample
	r.each(`SELECT moment, cycle, taken, percent, mah, plugged, charging, celsius, thermal, memory, storage, missed FROM samples WHERE run = ? ORDER BY n`,
		func() { run.Samples = append(run.Samples, s) },
		&s.Moment, &s.Cycle, (*instant)(&s.At), &s.Percent, &s.MAh, &s.Plugged, &s.Charging, &s.Celsius, &s.Thermal, &s.Memory, &s.Storage, (*list[string])(&s.Missed))

	var rest event.Rest
	r.each(`SELECT began, coalesce(ended, began), why, recovered FROM rests WHERE run = ? ORDER BY n`,
		func() { run.Rests = append(run.Rests, rest) }, (*instant)(&rest.From), (*instant)(&rest.Until), &rest.Why, &rest.Recovered)
}
