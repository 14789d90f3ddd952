package event

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
)

// Merge adds a run's lanes to it, and takes them over. Each lane's id must end in its key.
func Merge(run Run, lanes []Run) Run {
	run.Lanes = lanes
	slices.SortFunc(lanes, func(a, b Run) int { return cmp.Compare(a.ID, b.ID) })
	var attempts []Cycle
	cases := map[string]bool{}
	for _, c := range run.Cases {
		cases[c.ID] = true
	}
	for i := range lanes {
		lane := &lanes[i]
		lane.place()
		attempts = append(attempts, lane.Cycles...)
		run.Crashes = append(run.Crashes, lane.Crashes...)
		run.Incidents = append(run.Incidents, lane.Incidents...)
		run.Abnormal = append(run.Abnormal, lane.Abnormal...)
		run.Frames = append(run.Frames, lane.Frames...)
		run.Build, run.Gates.Passes = cmp.Or(run.Build, lane.Build), max(run.Gates.Passes, lane.Gates.Passes)
		for _, c := range lane.Cases {
			if !cases[c.ID] {
				cases[c.ID], run.Cases = true, append(run.Cases, c)
			}
		}
	}
	run.Cycles, run.Uncounted = count(slices.Concat(run.Cycles, attempts))
	run.Snapshots = append(run.Snapshots, mergeSnapshots(lanes)...)
	slices.SortStableFunc(run.Crashes, func(a, b Crash) int { return a.Cycle - b.Cycle })
	slices.SortStableFunc(run.Incidents, func(a, b Incident) int { return a.Cycle - b.Cycle })
	slices.SortStableFunc(run.Frames, func(a, b Frames) int { return a.Cycle - b.Cycle })
	run.Warnings, run.Unreached, run.Past = mergeWarnings(lanes), mergeUnreached(lanes), mergePasts(lanes)
	return run
}

// count picks each number's attempt: the first to arrive whole, or else the last that has results.
func count(attempts []Cycle) (counted, uncounted []Cycle) {
	slices.SortFunc(attempts, func(a, b Cycle) int {
		return cmp.Or(cmp.Compare(a.N, b.N), cmp.Compare(a.Arrival, b.Arrival), cmp.Compare(a.Device, b.Device))
	})
	for len(attempts) > 0 {
		pick, end := -1, 0
		for ; end < len(attempts) && attempts[end].N == attempts[0].N; end++ {
			if len(attempts[end].Results) > 0 && (pick < 0 || !attempts[pick].Whole()) {
				pick = end
			}
		}
		for i, c := range attempts[:end] {
			if i == pick {
				counted = append(counted, c)
			} else {
				uncounted = append(uncounted, c)
			}
		}
		attempts = attempts[end:]
	}
	return counted, uncounted
}

// place names the lane in all that it holds, and makes its paths relative to
// its run's folder. Another host may have written them, so none can lead out of the lane's.
func (r *Run) place() {
	key := r.Key()
	one := func(p string) string {
		if p == "" {
			return ""
		}
		return LaneDir(key) + path.Clean("/"+forwardSlashes.Replace(p))
	}
	all := func(paths []string) {
		for i, p := range paths {
			paths[i] = one(p)
		}
	}
	for i := range r.Cycles {
		r.Cycles[i].Device = key
		for _, result := range r.Cycles[i].Results {
			if all(result.Pictures); result.Trace != nil {
				all(result.Trace.Film)
			}
		}
	}
	for i := range r.Incidents {
		r.Incidents[i].Device = key
		all(r.Incidents[i].Film)
	}
	for i := range r.Snapshots {
		s := &r.Snapshots[i]
		s.Device, s.Picture, s.Marked = key, one(s.Picture), one(s.Marked)
	}
	for i := range r.Crashes {
		r.Crashes[i].Device = key
	}
	for i := range r.Abnormal {
		r.Abnormal[i].Device = key
	}
}

var forwardSlashes = strings.NewReplacer(`\`, "/")

// mergeSnapshots numbers the groups anew, since no lane compared its pictures with another's.
func mergeSnapshots(lanes []Run) (all []Snapshot) {
	groups := map[[2]string]int{}
	for _, lane := range lanes {
		before := maps.Clone(groups)
		for i := range lane.Snapshots {
			s := &lane.Snapshots[i]
			series := [2]string{s.Case, s.Name}
			s.Group += before[series]
			groups[series] = max(groups[series], s.Group)
		}
		all = append(all, lane.Snapshots...)
	}
	slices.SortStableFunc(all, func(a, b Snapshot) int { return a.Cycle - b.Cycle })
	return all
}

// mergeWarnings adds up each kind. It is new only if no device had it before, and gone only if none has it now.
func mergeWarnings(lanes []Run) (all []Warning) {
	index := map[string]int{}
	for _, lane := range lanes {
		for _, w := range lane.Warnings {
			w.First.Run, _ = SplitID(w.First.Run)
			i, known := index[w.ID]
			if !known {
				w.Cases = slices.Clone(w.Cases)
				index[w.ID], all = len(all), append(all, w)
				continue
			}
			sum := &all[i]
			sum.Count, sum.Cycles = sum.Count+w.Count, sum.Cycles+w.Cycles
			for _, c := range w.Cases {
				if !slices.Contains(sum.Cases, c) {
					sum.Cases = append(sum.Cases, c)
				}
			}
			switch older := cmp.Compare(w.First.Run, sum.First.Run); {
			case sum.Trend == Rising || w.Trend == Rising:
				sum.Trend = Rising
			case older == 0 && (sum.Trend == New || w.Trend == New):
				sum.Trend, sum.First.BeforeRecords = New, false // a device with no past cannot gainsay it
			case sum.Trend != w.Trend:
				sum.Trend = ""
			}
			if w.First.Run < sum.First.Run {
				sum.First = w.First
			}
		}
	}
	slices.SortFunc(all, Warning.Compare)
	return all
}

// mergeUnreached lists the widgets that some device never reached.
func mergeUnreached(lanes []Run) (all []Sought) {
	for _, lane := range lanes {
		for _, s := range lane.Unreached {
			if i := slices.IndexFunc(all, func(o Sought) bool { return o.Path == s.Path }); i >= 0 {
				all[i].Looks, all[i].Barrier = all[i].Looks+s.Looks, cmp.Or(all[i].Barrier, s.Barrier)
			} else {
				all = append(all, s)
			}
		}
	}
	return all
}

// mergePasts keeps what is not about one device: since when each failure is known,
// and the oldest of the devices' last good runs, if each that has a past had one.
func mergePasts(lanes []Run) Past {
	past, agreed := Past{Failing: map[Failure]Origin{}}, true
	for _, lane := range lanes {
		past.Runs = max(past.Runs, lane.Past.Runs)
		for f, since := range lane.Past.Failing {
			since.Run, _ = SplitID(since.Run)
			if old, known := past.Failing[f]; !known || since.Run < old.Run {
				past.Failing[f] = since
			}
		}
		if good := lane.Past.LastGood; lane.Past.Runs > 0 {
			agreed = agreed && good != nil
			if agreed && (past.LastGood == nil || good.Run < past.LastGood.Run) {
				id, _ := SplitID(good.Run)
				past.LastGood = &Origin{id, good.Build}
			}
		}
	}
	if !agreed {
		past.LastGood = nil
	}
	return past
}
