package record

import "midwatch/internal/event"

// writeLoadGates stores the gates on frames, load times and memory.
func (j *Journal) writeLoadGates(*writer, event.Gates) {}

func (j *Journal) writeFrames(*writer, event.Frames) {}

func (r *reader) frames(*event.Run) {}
