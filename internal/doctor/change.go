package doctor

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"midwatch/internal/device"
)

const confidence = 0.95

// A Change is one measure's mean without and with watching, and the interval of their difference.
type Change struct {
	Unwatched float64 `json:"unwatched"`
	Watched   float64 `json:"watched"`
	By        float64 `json:"change"`
	Low       float64 `json:"low"`
	High      float64 `json:"high"`
}

// A series is one measure in each period, pair by pair.
type series struct {
	unwatched, watched []float64
	err                error // the first
}

func (s *series) add(watched bool, value float64, err error) {
	if s.err == nil {
		s.err = err
	}
	if watched {
		s.watched = append(s.watched, value)
	} else {
		s.unwatched = append(s.unwatched, value)
	}
}

// change gives Student's interval for the mean difference within a pair. It needs two pairs.
func (s series) change() Change {
	differences := make([]float64, len(s.watched))
	for i := range differences {
		differences[i] = s.watched[i] - s.unwatched[i]
	}
	n := float64(len(differences))
	by, deviation := stat.MeanStdDev(differences, nil)
	margin := distuv.StudentsT{Sigma: 1, Nu: n - 1}.Quantile((1+confidence)/2) * stat.StdErr(deviation, n)
	return Change{
		Unwatched: hundredths(stat.Mean(s.unwatched, nil)), Watched: hundredths(stat.Mean(s.watched, nil)),
		By: hundredths(by), Low: hundredths(by - margin), High: hundredths(by + margin),
	}
}

// hundredths rounds, and never to a zero with a minus sign.
func hundredths(x float64) float64 { return float64(int64(math.Round(100*x))) / 100 }

// change tells of a measure, and returns it unless it could not be taken.
func (fs *Findings) change(name, unit string, s series) *Change {
	if s.err != nil {
		fs.add(name, device.Unchecked, s.err.Error(), "")
		return nil
	}
	c := s.change()
	seen := fmt.Sprintf("%+.2f%s when watched, from %.2f to %.2f (%.0f%% interval %+.2f to %+.2f)", c.By, unit, c.Unwatched, c.Watched, 100*confidence, c.Low, c.High)
	if c.Low <= 0 && 0 <= c.High {
		seen += ", which may be no change"
	}
	fs.ok(name, "%s", seen)
	return &c
}
