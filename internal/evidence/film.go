package evidence

import (
	"image"
	"time"
)

// See offers a frame to the film of the last ten seconds.
func (l *Locker) See(at time.Time, frame *image.RGBA) {}

// Film keeps the frames of the last ten seconds, and returns their paths under the run's folder.
func (l *Locker) Film(cycle int, label string) []string { return nil }

// A Worth ranks evidence for the disk budget.
type Worth int

// What is routine gives way to what shows trouble.
const (
	Routine Worth = iota
	Trouble
)
