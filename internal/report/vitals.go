package report

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"midwatch/internal/event"
	"midwatch/internal/prose"
	"midwatch/internal/verdict"
)

type vitalsJSON struct {
	Drain   *drainJSON   `json:"drain"`
	Rests   []restJSON   `json:"rests"`
	Samples []sampleJSON `json:"samples"`
}

type drainJSON struct {
	Rate       float64  `json:"percent_per_hour"`
	Doubt      float64  `json:"uncertainty"`
	MAh        *float64 `json:"mah"`
	Seconds    float64  `json:"seconds"`
	LeastHours float64  `json:"hours_left_least"`
	MostHours  *float64 `json:"hours_left_most"`
}

type restJSON struct {
	At        time.Time `json:"at"`
	Seconds   float64   `json:"seconds"`
	Why       string    `json:"why"`
	Recovered bool      `json:"recovered"`
}

type sampleJSON struct {
	Moment event.Moment `json:"moment"`
	Cycle  int          `json:"cycle,omitempty"`
	At     time.Time    `json:"at"`
	readingJSON
}

type readingJSON struct {
	Percent  *float64        `json:"percent,omitempty"`
	MAh      *float64        `json:"mah,omitempty"`
	Plugged  *bool           `json:"plugged,omitempty"`
	Charging *event.Charging `json:"charging,omitempty"`
	Celsius  *float64        `json:"celsius,omitempty"`
	Thermal  *event.Thermal  `json:"thermal,omitempty"`
	Memory   *int64          `json:"memory_bytes,omitempty"`
	Storage  *int64          `json:"free_bytes,omitempty"`
	Missed   []string        `json:"missed,omitempty"`
}

func newVitalsJSON(run event.Run) vitalsJSON {
	v := vitalsJSON{
		Rests:   each(run.Rests, func(r event.Rest) restJSON { return restJSON{r.From, seconds(r.Until.Sub(r.From)), r.Why, r.Recovered} }),
		Samples: each(run.Samples, func(s event.Sample) sampleJSON { return sampleJSON{s.Moment, s.Cycle, s.At, readingJSON(s.Vitals)} }),
	}
	d, _ := verdict.MeasureDrain(run.Samples)
	if rate, doubt, known := d.Rate(); known {
		least, most := d.Endurance(run.Gates.Battery.Floor)
		if v.Drain = (&drainJSON{rate, doubt, d.MAh, seconds(d.Over), least, nil}); !math.IsInf(most, 1) {
			v.Drain.MostHours = &most
		}
	}
	return v
}

// readings lists one of the vitals, wherever it was measured.
func readings[T any](run event.Run, of func(event.Sample) *T) (values []T) {
	for _, s := range run.Samples {
		if v := of(s); v != nil {
			values = append(values, *v)
		}
	}
	return values
}

func percent(s event.Sample) *float64       { return s.Percent }
func celsius(s event.Sample) *float64       { return s.Celsius }
func thermal(s event.Sample) *event.Thermal { return s.Thermal }
func memory(s event.Sample) *int64          { return s.Memory }
func storage(s event.Sample) *int64         { return s.Storage }

// vitals prints those that were measured.
func (c summary) vitals(run event.Run) {
	if d, measured := verdict.MeasureDrain(run.Samples); measured {
		text := d.String()
		if run.Gates.Battery.Floor > 0 {
			if g := verdict.BatteryGate(run); g.Held != nil && *g.Held { // else the headline has it
				text = strings.TrimPrefix(g.Detail, "the battery ")
			}
		}
		c.fact("Battery", text)
	}
	var heat []string
	if v := readings(run, celsius); v != nil {
		heat = append(heat, fmt.Sprintf("battery up to %.1f °C", slices.Max(v)))
	}
	if v := readings(run, thermal); v != nil {
		heat = append(heat, fmt.Sprintf("worst thermal status %v", slices.Max(v)))
	}
	if heat != nil {
		c.fact("Heat", strings.Join(heat, "; "))
	}
	if v := readings(run, memory); len(v) == 1 {
		c.fact("Memory", size(v[0]))
	} else if v != nil {
		c.fact("Memory", fmt.Sprintf("%s at first, %s at last, %s at most", size(v[0]), size(v[len(v)-1]), size(slices.Max(v))))
	}
	if v := readings(run, storage); v != nil {
		c.fact("Storage", fmt.Sprintf("%s free at first, %s at last", size(v[0]), size(v[len(v)-1])))
	}
	if n := len(run.Rests); n > 0 {
		var total time.Duration
		for _, r := range run.Rests {
			total += r.Until.Sub(r.From)
		}
		c.fact("Paused", fmt.Sprintf("%s, for %v; first because %s", prose.Count(n, "time", "times"), rounded(total), run.Rests[0].Why))
	}
}

func size(bytes int64) string {
	if bytes >= 1e9 {
		return fmt.Sprintf("%.1f GB", float64(bytes)/1e9)
	}
	return fmt.Sprintf("%.0f MB", float64(bytes)/1e6)
}

// missedVitals names the readings that failed, and a default gate that went unjudged.
func missedVitals(run event.Run) (out []string) {
	var order []string
	count := map[string]int{}
	for _, s := range run.Samples {
		for _, why := range s.Missed {
			if count[why]++; count[why] == 1 {
				order = append(order, why)
			}
		}
	}
	for _, why := range order[:min(len(order), mostGroups)] {
		out = append(out, fmt.Sprintf("in %d of %s, %s", count[why], prose.Count(len(run.Samples), "reading", "readings"), why))
	}
	if run.Gates.Battery.Floor > 0 {
		if g := verdict.BatteryGate(run); g.Held == nil {
			out = append(out, "the battery gate: "+g.Detail)
		}
	}
	return out
}

// neverRead names the vitals of which the run has no reading at all.
func neverRead(run event.Run) (names []string) {
	for _, vital := range []struct {
		name string
		read bool
	}{
		{"frame times", len(run.Frames) > 0},
		{"memory", readings(run, memory) != nil},
		{"free storage", readings(run, storage) != nil},
		{"battery", readings(run, percent) != nil},
		{"temperature", readings(run, celsius) != nil},
		{"thermal status", readings(run, thermal) != nil},
	} {
		if !vital.read {
			names = append(names, vital.name)
		}
	}
	return names
}
