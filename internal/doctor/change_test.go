package doctor

import "testing"

// Student's own example, the extra hours of sleep from two drugs, has the interval 0.70 to 2.46.
func TestTheIntervalIsStudentsForPairs(t *testing.T) {
	s := series{
		unwatched: []float64{0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0, 2},
		watched:   []float64{1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4},
	}
	if got, want := s.change(), (Change{Unwatched: 0.75, Watched: 2.33, By: 1.58, Low: 0.7, High: 2.46}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
