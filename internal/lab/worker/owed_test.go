package worker

import (
	"slices"
	"testing"

	"midwatch/internal/fleet"
	"midwatch/internal/suite"
)

func TestALaneInheritsWhatItsDeviceOwesThatSuite(t *testing.T) {
	dir := t.TempDir()
	lane := func(device, name string, want ...string) func([]string) {
		t.Helper()
		var plan fleet.Lane
		plan.Config.Suite = &suite.Suite{Name: name}
		plan.Order.Platform = suite.Platform{Actions: map[string][]string{"online": {"true"}}}
		w := &worker{Config: Config{Dir: dir, Warn: func(err error) { t.Error(err) }}}
		if w.carryOwed(&station{device: device}, &plan); !slices.Equal(plan.Config.Owed, want) {
			t.Errorf("%s owes %s %q, want %q", device, name, plan.Config.Owed, want)
		}
		return plan.Config.Owing
	}
	lane("a", "shop")([]string{"online", "removed"})
	lane("b", "shop")
	lane("a", "arena")
	lane("a", "shop", "online")(nil)
	lane("a", "shop")
}
