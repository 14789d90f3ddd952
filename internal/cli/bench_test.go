package cli_test

import (
	"fmt"
	"slices"
	"testing"

	"midwatch/internal/device/desktop"
)

// BenchmarkStep times one tap-and-expect step at 1080p on X11, through the
// whole program. Each step is a case of its own. The harness figures are the
// cases' own, less the press. The wall figure is the whole cycle's, so it also
// holds the game's time, the durable writes, the launch and the stop.
func BenchmarkStep(b *testing.B) {
	const steps = 100
	for name, game := range map[string]string{"still": "", "animated": "; spin"} {
		b.Run(name, func(b *testing.B) {
			s := stage{backEnd: "desktop", size: "1920x1080", cases: "cases:\n", game: "start: show play" + game + `
				tap play: hide play; show next; log <- Step
				tap next: hide next; show play; log <- Step`}
			s.needs(b)
			for i := range steps {
				s.cases += fmt.Sprintf("  - {id: c%d, steps: [{tap: %s}, {expect: {rpc: Step}}]}\n", i, []string{"play", "next"}[i%2])
			}
			dir := s.write(b)
			var harness []float64
			var wall float64
			for b.Loop() {
				c := midwatch(b, dir, "run", "--json").wantStatus(0)
				cycle := c.result().Cycles[0]
				wall += cycle.Seconds
				for _, step := range cycle.Cases {
					harness = append(harness, 1e3*(step.Time.Harness-desktop.Press.Seconds()))
				}
			}
			slices.Sort(harness)
			b.ReportMetric(harness[len(harness)/2], "harness-ms-p50")
			b.ReportMetric(harness[len(harness)*95/100], "harness-ms-p95")
			b.ReportMetric(1e3*(wall/float64(len(harness))-desktop.Press.Seconds()), "wall-ms-beyond-press")
			b.ReportMetric(0, "ns/op")
		})
	}
}
