package audit

import (
	"fmt"
	"strings"

	"midwatch/internal/demo/fault"
	"midwatch/internal/event"
)

// A Night is the cycles of a run, in order.
type Night []Cycle

// Figures sum a night up. A fault's cost is the cases of its cycle that did not pass.
type Figures struct {
	Faults, Cost, Worst  int
	Costly               int // faults that cost anything
	FalsePass, FalseFail int
	Spilt                int // faults whose next cycle had none, and still lost a case
	Unprovoked           int // cases lost in cycles with no fault
	Twice                int
}

// Figures sums up the night.
func (n Night) Figures() (f Figures) {
	for i, c := range n {
		f.FalsePass += len(c.FalsePass)
		f.FalseFail += len(c.FalseFail)
		if c.Fault.Kind == fault.None {
			f.Unprovoked += len(c.Lost)
			if len(c.Lost) > 0 && i > 0 && n[i-1].Fault.Kind != fault.None {
				f.Spilt++
			}
			continue
		}
		f.Faults++
		f.Cost += len(c.Lost)
		f.Costly += min(len(c.Lost), 1)
		f.Worst = max(f.Worst, len(c.Lost))
		if c.Twice {
			f.Twice++
		}
	}
	return f
}

// Mean is the cost of the average fault.
func (f Figures) Mean() float64 { return float64(f.Cost) / float64(max(f.Faults, 1)) }

func (f Figures) String() string {
	return fmt.Sprintf("faults %d  false PASS %d  false FAIL %d  cases lost to a fault: mean %.2f, worst %d",
		f.Faults, f.FalsePass, f.FalseFail, f.Mean(), f.Worst)
}

// String gives a line for each cycle in which a fault struck or anything was
// amiss, and one of figures.
func (n Night) String() string {
	var text strings.Builder
	for _, c := range n {
		if c.Fault.Kind != fault.None || len(c.Lost)+len(c.FalsePass) > 0 {
			fmt.Fprintf(&text, "  %s\n", c)
		}
	}
	fmt.Fprintf(&text, "  %s\n", n.Figures())
	return text.String()
}

// String tells in a line what struck and what came of it.
func (c Cycle) String() string {
	what, cost := "no fault", "no case lost"
	if c.Fault.Kind != fault.None {
		what = fmt.Sprintf("%s at %s", c.Fault.Kind, c.Fault.At)
	}
	if len(c.Lost) > 0 {
		cost = list(c.Lost)
	}
	line := fmt.Sprintf("cycle %d, %s: %s", c.N, what, cost)
	if c.Twice {
		line += "; the tap acted twice"
	}
	if len(c.FalsePass) > 0 {
		line += "; FALSE PASS: " + list(c.FalsePass)
	}
	if len(c.FalseFail) > 0 {
		line += "; FALSE FAIL: " + list(c.FalseFail)
	}
	return line
}

func list(results []event.Result) string {
	const most = 3
	var parts []string
	for _, r := range results[:min(len(results), most)] {
		parts = append(parts, fmt.Sprintf("%s %s %s", r.Case, r.Verdict(), r.Reason))
	}
	if len(results) > most {
		parts = append(parts, fmt.Sprintf("and %d more", len(results)-most))
	}
	return strings.Join(parts, ", ")
}
