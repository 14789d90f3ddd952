package report

import (
	"fmt"

	"midwatch/internal/event"
	"midwatch/internal/prose"
)

type bridgeJSON struct {
	Calls   int     `json:"calls"`
	Seconds float64 `json:"seconds"`
}

func traffic(run event.Run) (sum event.Traffic) {
	for _, c := range run.Cycles {
		sum.Calls, sum.Took = sum.Calls+c.Bridge.Calls, sum.Took+c.Bridge.Took
	}
	return sum
}

func newBridgeJSON(run event.Run) bridgeJSON {
	sum := traffic(run)
	return bridgeJSON{sum.Calls, seconds(sum.Took)}
}

// bridgeShare says what the bridge cost, or nothing if it was never asked.
func bridgeShare(run event.Run) string {
	sum := traffic(run)
	if sum.Calls == 0 {
		return ""
	}
	return fmt.Sprintf("%s to the bridge took %v, %.1f%% of the run.", prose.Count(sum.Calls, "round trip", "round trips"),
		prose.Brief(sum.Took), 100*float64(sum.Took)/float64(max(sum.Took, length(run), 1)))
}
