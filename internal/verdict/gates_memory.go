package verdict

import (
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"

	"midwatch/internal/event"
)

// steadyReadings is how many it takes to tell an odd one from a trend.
const steadyReadings = 4

func memoryGate(run event.Run) Gate {
	var readings []int64
	var cycles []int
	for _, s := range run.Samples {
		if s.Moment == event.CycleEnd && s.Memory != nil {
			readings, cycles = append(readings, *s.Memory), append(cycles, s.Cycle)
		}
	}
	g, asked := Gate{Name: "memory"}, run.Gates.Memory
	if needed := max(2, len(run.Cycles)/2); len(readings) < needed {
		g.Detail = fmt.Sprintf("memory growth needs readings at the ends of %d cycles, and has %d", needed, len(readings))
	} else {
		first := firstLevel(readings)
		slices.Reverse(readings)
		growth := firstLevel(readings) - first
		g.Held = new(growth <= asked.Growth)
		change, standing := "grew", "within"
		if growth < 0 {
			change = "fell"
		} else if !*g.Held {
			standing = "over"
		}
		g.Detail = fmt.Sprintf("the game's memory %s by %s from the end of cycle %d to that of cycle %d, %s its bound of %s", change,
			humanize.Bytes(uint64(max(growth, -growth))), cycles[0], cycles[len(cycles)-1], standing, humanize.Bytes(uint64(asked.Growth)))
	}
	if !asked.Kept {
		g.Detail += " (each cycle had a new process; this shows leaks only with `reset: keep`)"
		if g.Held != nil && *g.Held {
			g.Held = nil
		}
	} else if len(run.Incidents)+len(run.Pauses)+len(run.Rests) > 0 {
		g.Detail += " (an incident or a pause restarted the game, which can hide a leak)"
	}
	return g
}

// firstLevel is the first reading, unless that is out of line with the next
// three. This is Tukey's end-point rule, which leaves a steady trend as it is.
func firstLevel(r []int64) int64 {
	if len(r) < steadyReadings {
		return r[0]
	}
	second, third := middle(r[0], r[1], r[2]), middle(r[1], r[2], r[3])
	return middle(r[0], second, 3*second-2*third)
}

func middle(a, b, c int64) int64 { return max(min(a, b), min(max(a, b), c)) }
