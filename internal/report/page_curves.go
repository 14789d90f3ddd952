package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"midwatch/internal/event"
)

// A curve is a line chart in a box of 1000 by 100, which spans at least
// a quarter of its highest value, so that noise does not look like a trend.
type curve struct{ Name, Path, Low, High, First, Last, From, To string }

type plotted struct{ x, y float64 }

// newCurve returns nil for fewer than two points. A long series keeps the lowest and the highest of each stretch.
func newCurve(name, unit string, points []plotted, label func(x float64) string) *curve {
	if len(points) < 2 {
		return nil
	}
	byHeight := func(a, b plotted) int { return cmp.Compare(a.y, b.y) }
	first, last, low, high := points[0], points[len(points)-1], slices.MinFunc(points, byHeight).y, slices.MaxFunc(points, byHeight).y
	var steps []string
	for stretch := range slices.Chunk(points, len(points)/mostColumns+1) {
		ends := []plotted{slices.MinFunc(stretch, byHeight), slices.MaxFunc(stretch, byHeight)}
		slices.SortFunc(ends, func(a, b plotted) int { return cmp.Compare(a.x, b.x) })
		for _, p := range slices.Compact(ends) {
			y := 50 - 90*(p.y-(low+high)/2)/cmp.Or(max(high-low, high/4), 1)
			steps = append(steps, fmt.Sprintf("%.0f %.0f", 1000*(p.x-first.x)/cmp.Or(last.x-first.x, 1), y))
		}
	}
	show := func(v float64) string { return fmt.Sprintf(unit, v) }
	return &curve{name, "M" + strings.Join(steps, "L"), show(low), show(high), show(first.y), show(last.y), label(first.x), label(last.x)}
}

func vitalCurves(run event.Run) (curves []curve) {
	for _, vital := range []struct {
		name, unit string
		read       func(event.Sample) *float64
	}{
		{"Battery", "%.0f%%", percent},
		{"Battery temperature", "%.1f °C", celsius},
		{"Thermal status", "%.0f", func(s event.Sample) *float64 { return scaled(s.Thermal, 1) }},
		{"Memory", "%.0f MB", func(s event.Sample) *float64 { return scaled(s.Memory, 1e6) }},
	} {
		var points []plotted
		for _, s := range run.Samples {
			if v := vital.read(s); v != nil {
				points = append(points, plotted{s.At.Sub(run.At).Seconds(), *v})
			}
		}
		clock := func(x float64) string { return run.At.Add(time.Duration(x) * time.Second).Format(time.TimeOnly) }
		if c := newCurve(vital.name, vital.unit, points, clock); c != nil {
			curves = append(curves, *c)
		}
	}
	return curves
}

func scaled[T ~int | ~int64](v *T, by float64) *float64 {
	if v == nil {
		return nil
	}
	return new(float64(*v) / by)
}
