package report

import "midwatch/internal/event"

// A gauge shows a green that is getting worse.
type gauge struct {
	Name   string `json:"name"`
	Detail string `json:"detail"` // tonight's rate beside that of earlier nights
	Worse  bool   `json:"worse"`
}

func gauges(event.Run) []gauge { return []gauge{} }

// suggestedGates is YAML for the suite's gates, worked out from its history, or "".
func suggestedGates(event.Run) string { return "" }
