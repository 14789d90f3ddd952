package lab

import (
	"context"
	"errors"
	"math"
	"time"
)

// Status is a lab at a glance.
type Status struct {
	Workers []WorkerStatus `json:"workers"`
	Runs    []RunStatus    `json:"runs"`
}

// WorkerStatus is a host as it last announced itself.
type WorkerStatus struct {
	Name    string         `json:"name"`
	Version string         `json:"version"`
	Lost    bool           `json:"lost"`
	Silent  float64        `json:"silent_seconds"`
	Devices []DeviceStatus `json:"devices"`
}

// DeviceStatus is a Device, in the form that users' scripts read.
type DeviceStatus struct {
	Name    string            `json:"name"`
	Phone   bool              `json:"phone"`
	Labels  Labels            `json:"labels,omitempty"`
	Battery *int              `json:"battery,omitempty"`
	Run     string            `json:"run,omitempty"`
	Lane    string            `json:"lane,omitempty"`
	Cycle   int               `json:"cycle,omitempty"`
	Case    string            `json:"case,omitempty"`
	Aside   map[string]string `json:"set_aside,omitempty"`
}

// RunStatus is a run and its queue.
type RunStatus struct {
	Run      string    `json:"run"`
	Suite    string    `json:"suite"`
	Platform string    `json:"platform"`
	Labels   Labels    `json:"labels,omitempty"`
	Cycles   int       `json:"cycles,omitempty"`
	Until    time.Time `json:"until,omitzero"`
	Waiting  int       `json:"waiting"`
	Leased   int       `json:"leased"`
	Over     bool      `json:"over"` // it only waits to be collected
}

// Status looks at every worker and every run.
func (c *Conn) Status(ctx context.Context) (Status, error) {
	s := Status{Workers: []WorkerStatus{}, Runs: []RunStatus{}}
	workers, err := c.Workers(ctx)
	if err != nil {
		return s, err
	}
	for _, w := range workers {
		ws := WorkerStatus{Name: w.Name, Version: w.Version, Lost: w.Lost, Silent: math.Round(w.Silent.Seconds()), Devices: []DeviceStatus{}}
		for _, d := range w.Devices {
			ws.Devices = append(ws.Devices, DeviceStatus(d))
		}
		s.Workers = append(s.Workers, ws)
	}
	orders, err := c.Orders(ctx)
	for _, o := range orders {
		b, err := c.Backlog(ctx, o)
		if errors.Is(err, ErrGone) {
			b.Over = true
		} else if err != nil {
			return s, err
		}
		s.Runs = append(s.Runs, RunStatus{
			Run: o.Run, Suite: o.Suite, Platform: o.Platform, Labels: o.Labels, Cycles: o.Plan.Cycles, Until: o.Plan.Until,
			Waiting: b.Waiting, Leased: b.Leased, Over: b.Over,
		})
	}
	return s, err
}
