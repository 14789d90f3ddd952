package fleet

import (
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"midwatch/internal/event"
)

// Lanes of any speed get nothing from some cycles, and some leave. A deadlock fails the bubble.
func TestEveryCycleIsSettledOnceOrGivenUp(t *testing.T) {
	for seed := range uint64(300) {
		synctest.Test(t, func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 0))
			lanes, cycles := 1+random.IntN(6), 1+random.IntN(20)
			d := newDealer(event.Plan{Cycles: cycles}, lanes, true)
			var (
				mu      sync.Mutex
				playing sync.WaitGroup
			)
			tried, settled := map[int][]int{}, map[int]int{}
			for lane := range lanes {
				luck := rand.New(rand.NewPCG(seed, uint64(lane)))
				playing.Go(func() {
					defer d.leave(lane)
					for lane == 0 || luck.IntN(8) > 0 { // the first is sound, and stays
						n, ok := d.deal(t.Context(), lane)
						if !ok {
							return
						}
						time.Sleep(time.Duration(luck.IntN(100)))
						fruitless := lane > 0 && luck.IntN(2) == 0
						mu.Lock()
						if slices.Contains(tried[n], lane) || settled[n] > 0 || n > cycles {
							t.Errorf("seed %d: lane %d got cycle %d, after %v", seed, lane, n, tried[n])
						}
						if tried[n] = append(tried[n], lane); !fruitless {
							settled[n]++
						}
						mu.Unlock()
						d.settle(lane, fruitless)
					}
				})
			}
			playing.Wait()
			for n := 1; n <= cycles; n++ {
				givenUp := slices.Contains(d.stranded(), n)
				if givenUp == (settled[n] == 1) || len(tried[n]) > event.MostAttempts || givenUp && len(tried[n]) < event.MostAttempts {
					t.Errorf("seed %d: cycle %d was tried by %v, settled %d times, given up %v", seed, n, tried[n], settled[n], givenUp)
				}
			}
			<-d.spent
		})
	}
}

func TestChainsGoWhereTheyEndSoonest(t *testing.T) {
	for name, c := range map[string]struct {
		costs [][]float64
		want  []int
	}{
		"equal devices":    {[][]float64{{1, 1, 4, 2}, {1, 1, 4, 2}}, []int{1, 1, 0, 1}},
		"one twice slower": {[][]float64{{2, 2, 2}, {1, 1, 1}}, []int{1, 0, 1}},
	} {
		if got := assign(c.costs); !slices.Equal(got, c.want) {
			t.Errorf("%s: %v, want %v", name, got, c.want)
		}
	}
}
