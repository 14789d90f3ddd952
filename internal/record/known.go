package record

import "midwatch/internal/event"

func (j *Journal) writeKnown(w *writer, known map[string]event.KnownBug) {
	for id, k := range known {
		w.exec(`INSERT INTO known_bugs (run, case_id, bug, reason) VALUES (?, ?, ?, ?)`, j.run, id, k.Bug, k.Reason)
	}
}

func (r *reader) known(run *event.Run) {
	var id string
	var k event.KnownBug
	r.each(`SELECT case_id, bug, reason FROM known_bugs WHERE run = ?`, func() {
		if run.Known == nil {
			run.Known = map[string]event.KnownBug{}
		}
		run.Known[id] = k
	}, &id, &k.Bug, &k.Reason)
}
