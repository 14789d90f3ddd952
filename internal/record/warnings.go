package record

import "midwatch/internal/event"

// writeWarned stores a cycle's warnings.
func (j *Journal) writeWarned(*writer, event.Warned) {}

func (r *reader) warnings(*event.Run) {}
