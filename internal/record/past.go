package record

import "midwatch/internal/event"

// summarise keeps up what history needs of a run, after each of its events.
func (j *Journal) summarise(*writer, event.Event) {}

func (r *reader) past(*event.Run) {}
