package cli

import (
	"errors"
	"time"

	"github.com/spf13/cobra"

	"midwatch/internal/event"
)

// planFlags say how long a run goes on.
type planFlags struct {
	cycles int
	until  string
	length time.Duration
}

func (f *planFlags) register(cmd *cobra.Command, cycles int) {
	flags := cmd.Flags()
	flags.IntVar(&f.cycles, "cycles", cycles, "run the cases `N` times; with --until or --for, at most N times")
	flags.StringVar(&f.until, "until", "", "begin cycles until the clock next shows this `TIME`, such as 07:00 or 7am")
	flags.DurationVar(&f.length, "for", 0, "begin cycles for this `LENGTH` of time, such as 10h or 1h30m")
}

// plan returns the plan of a run that starts now. An end from --for keeps now's
// monotonic reading, so that setting the clock does not move it; one from
// --until has none, and follows the clock.
func (f *planFlags) plan(cmd *cobra.Command, now time.Time) (event.Plan, error) {
	given, plan := cmd.Flags().Changed, event.Plan{Cycles: f.cycles}
	switch {
	case f.cycles < 1:
		return plan, errors.New("--cycles must be 1 or more")
	case given("until") && given("for"):
		return plan, errors.New("--until and --for both say when to stop; give one of them")
	case given("until"):
		end, err := parseTimeOfDay(f.until)
		if err != nil {
			return plan, err
		}
		plan.Until = end.after(now)
	case given("for") && f.length <= 0:
		return plan, errors.New("--for must be a length of time above zero, such as 10h")
	case given("for"):
		plan.Until = now.Add(f.length)
	}
	if !plan.Until.IsZero() && !given("cycles") {
		plan.Cycles = 0
	}
	return plan, nil
}

// replan returns a stored plan, whose end is on the same clock as in [planFlags.plan].
func (f *planFlags) replan(stored event.Plan, now time.Time) event.Plan {
	if f.length > 0 {
		stored.Until = now.Add(stored.Until.Sub(now))
	}
	return stored
}
