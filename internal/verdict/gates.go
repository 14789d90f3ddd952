package verdict

import (
	"fmt"
	"slices"
	"strings"

	"midwatch/internal/event"
	"midwatch/internal/prose"
)

// loadGates judges those gates on frames, load times and memory that the suite asks for.
func loadGates(run event.Run) (gates []Gate) {
	if len(run.Gates.Frames) > 0 {
		gates = append(gates, framesGate(run))
	}
	if len(run.Gates.Load) > 0 {
		gates = append(gates, loadGate(run))
	}
	if run.Gates.Memory.Growth > 0 {
		gates = append(gates, memoryGate(run))
	}
	return gates
}

// A standing is how one of a gate's bounds fared. Graver ones are greater.
type standing int

const (
	met standing = iota
	untold
	over
)

// bounds holds a sentence on each of a gate's bounds, by its standing.
type bounds [over + 1][]string

func (b *bounds) add(s standing, format string, args ...any) {
	b[s] = append(b[s], fmt.Sprintf(format, args...))
}

// gate holds only if every bound does. Unless it does, it tells only of those that do not.
func (b *bounds) gate(name string) Gate {
	g := Gate{Name: name, Detail: strings.Join(slices.Concat(b[over], b[untold]), "; ")}
	if len(b[over]) > 0 {
		g.Held = new(false)
	} else if len(b[untold]) == 0 {
		g.Held, g.Detail = new(true), strings.Join(b[met], "; ")
	}
	return g
}

func framesGate(run event.Run) Gate {
	times, share := run.FrameTimes()
	if len(times) == 0 {
		return Gate{Name: "frames", Detail: "the frames gate has no frame times to judge: they come from a phone, or from a bridge that answers `frames`"}
	}
	var all bounds
	for _, b := range run.Gates.Frames {
		// With fewer, no frame lies beyond the percentile.
		switch took, needed := times.Percentile(b.Percentile), 100/(100-b.Percentile); {
		case times.Count() < needed:
			all.add(untold, "frame time p%d needs %d frames", b.Percentile, needed)
		case took > b.Most:
			all.add(over, "frame time p%d is %v, over its bound of %v", b.Percentile, took, b.Most)
		default:
			all.add(met, "frame time p%d is %v, within %v", b.Percentile, took, b.Most)
		}
	}
	g := all.gate("frames")
	g.Detail += " (" + FrameSample(times, share) + ")"
	return g
}

// FrameSample says what a run's frame times rest on.
func FrameSample(times event.Histogram, share float64) string {
	percent := fmt.Sprintf("%.0f%%", 100*share)
	if share < 0.01 {
		percent = "under 1%"
	}
	return fmt.Sprintf("from %s, covering %s of the cycles' time", prose.Count(times.Count(), "frame", "frames"), percent)
}
