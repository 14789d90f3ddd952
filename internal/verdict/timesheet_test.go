package verdict

import (
	"math/rand/v2"
	"testing"
	"time"

	"midwatch/internal/event"
)

func TestEachInstantIsBookedOnce(t *testing.T) {
	const length = 40
	at := func(second int) time.Time { return time.Unix(int64(second), 0) }
	random := rand.New(rand.NewPCG(1, 0))
	for range 2000 {
		var (
			sheet Timesheet
			owner [length]Account
		)
		for range random.IntN(8) {
			account, from, to := Account(1+random.IntN(int(Recovery))), random.IntN(length), random.IntN(length+1)
			sheet.Book(account, at(from), at(to))
			for s := from; s < to; s++ {
				owner[s] = max(owner[s], account)
			}
		}
		bounds := []int{5, 5 + random.IntN(30), 35}
		for i, got := range sheet.Split(at(bounds[0]), at(bounds[1]), at(bounds[2])) {
			var sums [Recovery + 1]time.Duration
			for _, account := range owner[bounds[i]:bounds[i+1]] {
				sums[account] += time.Second
			}
			chores := event.Chores{Capture: sums[Capture], Search: sums[Search], Input: sums[Input], Bridge: sums[Bridge]}
			if got := sheet.Chores(at(bounds[i]), at(bounds[i+1])); got != chores {
				t.Fatalf("owners %v, bounds %v: got %+v, want %+v", owner, bounds, got, chores)
			}
			harness := sums[0] + chores.Capture + chores.Search + chores.Input + chores.Bridge
			if want := (event.Split{Harness: harness, Waits: sums[Waits], Product: sums[Product], Recovery: sums[Recovery]}); got != want {
				t.Fatalf("owners %v, bounds %v: got %+v, want %+v", owner, bounds, got, want)
			}
		}
	}
}
