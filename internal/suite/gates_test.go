package suite

import (
	"strings"
	"testing"
	"time"

	"midwatch/internal/event"
)

func TestTheBatteryGateIsOnForAPhoneUnlessSet(t *testing.T) {
	const both = "platforms: {phone: {android: {package: a.b}}, pc: {desktop: {command: [./game]}}}\ncases: [{id: a}]\n"
	for gates, want := range map[string][2]event.BatteryGate{
		"{passes: 1}":            {{Floor: 20}, {}},
		"{battery: false}":       {},
		"{battery: true}":        {{Floor: 20, Asked: true}, {Floor: 20, Asked: true}},
		"{battery: {floor: 35}}": {{Floor: 35, Asked: true}, {Floor: 35, Asked: true}},
	} {
		s := load(t, files{"suite.yaml": both + "gates: " + gates})
		same(t, want, [2]event.BatteryGate{s.GatesOn("phone").Battery, s.GatesOn("pc").Battery})
	}
	for gate, want := range map[string]string{"20": "{floor: 20}", "{floor: 0}": "from 1 to 99", "{flor: 5}": "floor"} {
		if got := problems(t, files{"suite.yaml": both + "gates: {battery: " + gate + "}"}); !strings.Contains(got.Error(), want) {
			t.Errorf("%s: %v", gate, got)
		}
	}
}

func TestGatesOnFramesLoadAndMemory(t *testing.T) {
	with := func(gates string) files {
		return files{
			"suite.yaml":      "platforms: {pc: {desktop: {command: [./game]}}}\ncases: [{id: a}]\nreset: keep\ngates: " + gates,
			"cases/more.yaml": "- {id: enter-world}",
		}
	}
	s := load(t, with("{frames: {p99: 40ms, p50: 17ms}, load: {enter-world: 5s, a: 1s}, memory: {growth: 50MB}}"))
	same(t, event.Gates{
		Passes: 1,
		Frames: []event.FrameBound{{Percentile: 50, Most: 17 * time.Millisecond}, {Percentile: 99, Most: 40 * time.Millisecond}},
		Load:   []event.LoadBound{{Case: "enter-world", Most: 5 * time.Second}, {Case: "a", Most: time.Second}},
		Memory: event.MemoryGate{Growth: 50e6, Kept: true},
	}, s.GatesOn("pc"))
	for gate, want := range map[string]string{
		"frames: {p96: 20ms}":    "p50, p90, p95, p99",
		"frames: {p95: 20}":      "with a unit",
		"frames: {}":             "bounds nothing",
		"frames: 20ms":           "a mapping",
		"load: {enter-wrld: 5s}": `Did you mean "enter-world"?`,
		"load: ":                 "bounds nothing",
		"load: 5s":               "CASE-ID: 5s",
		"memory: {growth: 50}":   "50MB",
		"memory: {}":             `needs the key "growth"`,
	} {
		if got := problems(t, with("{"+gate+"}")).Error(); !strings.Contains(got, want) || !strings.Contains(got, "suite.yaml:4") {
			t.Errorf("%s: %v", gate, got)
		}
	}
}
