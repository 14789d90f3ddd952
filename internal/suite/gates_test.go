package suite

import (
	"strings"
	"testing"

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
