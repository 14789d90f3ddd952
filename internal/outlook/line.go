package outlook

import (
	"fmt"
	"math"
	"strings"
	"time"

	"midwatch/internal/event"
	"midwatch/internal/forecast"
	"midwatch/internal/prose"
)

// Line words the forecast of a plan that starts now.
func Line(f forecast.Forecast, plan event.Plan, now time.Time) string {
	what, n := "a cycle", 1.0
	if plan.Cycles > 1 && plan.Until.IsZero() {
		what, n = "for "+prose.Count(plan.Cycles, "cycle", "cycles"), float64(plan.Cycles)
	}
	line := fmt.Sprintf("Forecast: about %s %s, and at most %s (95%% bound)", forecast.Length(n*f.Seconds), what, forecast.Length(n*f.Upper))
	if !plan.Until.IsZero() && f.Seconds > 0 {
		line += fmt.Sprintf("; %s can begin before %s, or %d at the bound", prose.Count(CyclesThatFit(f.Seconds, plan, now), "cycle", "cycles"),
			plan.Until.Local().Format("15:04"), CyclesThatFit(f.Upper, plan, now))
	}
	return line + ". Basis: " + strings.TrimSuffix(f.Basis, ".") + "."
}

// CyclesThatFit counts the cycles of a given length that begin from now until a plan's Until.
func CyclesThatFit(seconds float64, plan event.Plan, now time.Time) int {
	n := max(int(math.Ceil(plan.Until.Sub(now).Seconds()/max(seconds, 0.001))), 1)
	if plan.Cycles > 0 {
		return min(n, plan.Cycles)
	}
	return n
}

func inSeconds(seconds float64) time.Duration { return time.Duration(seconds * float64(time.Second)) }
