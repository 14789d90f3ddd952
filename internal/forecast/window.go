package forecast

import (
	"math"
	"slices"
)

const windowSize = 20

// A window holds the latest values of a series, sorted.
type window struct {
	sorted []sample
	count  int // of all values ever added
}

type sample struct {
	value float64
	index int
}

func (w *window) add(value float64) {
	at := len(w.sorted)
	if at < windowSize {
		w.sorted = append(w.sorted, sample{})
	} else {
		for at = 0; w.sorted[at].index != w.count-windowSize; {
			at++
		}
	}
	s := w.sorted
	for ; at > 0 && s[at-1].value > value; at-- {
		s[at] = s[at-1]
	}
	for ; at+1 < len(s) && s[at+1].value < value; at++ {
		s[at] = s[at+1]
	}
	s[at] = sample{value, w.count}
	w.count++
}

// median is 0 for an empty window.
func (w *window) median() float64 {
	n := len(w.sorted)
	if n == 0 {
		return 0
	}
	return (w.sorted[(n-1)/2].value + w.sorted[n/2].value) / 2
}

// deviation is the median distance of the values from their median.
func (w *window) deviation() (distance float64) {
	middle, low, high := w.median(), 0, len(w.sorted)-1
	for range (len(w.sorted) + 1) / 2 {
		below, above := middle-w.sorted[low].value, w.sorted[high].value-middle
		if distance = max(below, above); below > above {
			low++
		} else {
			high--
		}
	}
	return distance
}

// A fading gives each value a weight by its age, and holds their running sums.
type fading struct{ weight, total [windowSize]float64 }

func newFading(halfLife float64) *fading {
	var f fading
	sum := 0.0
	for age := range windowSize {
		f.weight[age] = math.Exp2(-float64(age) / halfLife)
		sum += f.weight[age]
		f.total[age] = sum
	}
	return &f
}

// recent is the median in which old values count for less.
func (w *window) recent(f *fading) float64 {
	left := f.total[len(w.sorted)-1] / 2
	for _, s := range w.sorted {
		if left -= f.weight[w.count-1-s.index]; left <= 0 {
			return s.value
		}
	}
	return 0
}

// median is the lower one of an even number of values, and 0 of none.
func median(values []float64) float64 {
	if len(values) == 0 {
		return 0
	}
	return slices.Sorted(slices.Values(values))[(len(values)-1)/2]
}
