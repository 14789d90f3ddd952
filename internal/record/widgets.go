package record

import "midwatch/internal/event"

func (j *Journal) writeSought(w *writer, e event.WidgetsSought) {
	for _, s := range e.Widgets {
		w.exec(`INSERT INTO widgets (run, path, looks, reached, needed, barrier) VALUES (?, ?, ?, ?, ?, ?)
			ON CONFLICT DO UPDATE SET looks = looks + excluded.looks, reached = reached + excluded.reached,
				needed = needed OR excluded.needed, barrier = coalesce(nullif(excluded.barrier, ''), barrier)`,
			j.run, s.Path, s.Looks, s.Reached, s.Needed, s.Barrier)
	}
}

func (r *reader) unreached(run *event.Run) {
	s := event.Sought{Needed: true}
	r.each(`SELECT path, looks, barrier FROM widgets WHERE run = ? AND needed AND looks > 0 AND reached = 0 ORDER BY barrier = '', path`,
		func() { run.Unreached = append(run.Unreached, s) }, &s.Path, &s.Looks, &s.Barrier)
}
