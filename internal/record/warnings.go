package record

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"midwatch/internal/event"
)

// writeWarned adds a cycle's warnings to the run's.
func (j *Journal) writeWarned(w *writer, e event.Warned) {
	w.exec(`INSERT INTO tallies (run, suite, cycles) VALUES (?, coalesce((SELECT document ->> 'Suite' FROM orders WHERE id = ?), ''), 1)
		ON CONFLICT DO UPDATE SET cycles = cycles + 1`, j.run, j.ID)
	for _, k := range e.Kinds {
		w.exec(`INSERT INTO warnings (run, id, count, cycles, level, template, example) VALUES (?, ?, ?, 1, ?, ?, ?)
			ON CONFLICT DO UPDATE SET count = count + excluded.count, cycles = cycles + 1`, j.run, k.ID, k.Count, k.Level, k.Template, k.Example)
		for _, c := range k.Cases {
			w.exec(`INSERT OR REPLACE INTO warning_cases (run, id, case_id) VALUES (?, ?, ?)`, j.run, k.ID, c)
		}
	}
}

// A tally is a run whose logs were counted, with the number of its cycles.
type tally struct {
	run    int64
	cycles int
}

// recentTallies is how many runs a kind's frequency is compared with.
const recentTallies = 7

// earlierTallies returns the runs that a run's warnings are compared with, oldest first.
// One whose cases never got to play has seen too little. A lane is compared with its own device, in other runs.
func (r *reader) earlierTallies(lane bool) (all []tally) {
	var t tally
	query := `SELECT t.run, t.cycles FROM runs me CROSS JOIN runs r CROSS JOIN tallies t ON t.run = r.n
		WHERE me.n = ?1 AND r.n < ?1 AND r.platform = me.platform AND r.mode = 'regression' AND t.suite = (SELECT suite FROM tallies WHERE run = ?1)
			AND NOT (EXISTS (SELECT 1 FROM results WHERE run = t.run)
				AND NOT EXISTS (SELECT 1 FROM results WHERE run = t.run AND harness_us > 0))`
	if lane {
		query += ` AND r.device = me.device AND r.id NOT IN (` + siblings + `)`
	}
	r.each(query+` ORDER BY t.run`, func() { all = append(all, t) }, &t.run, &t.cycles)
	return all
}

// runList writes the runs' numbers as a list for SQL.
func runList(tallies ...tally) string {
	numbers := make([]string, len(tallies))
	for i, t := range tallies {
		numbers[i] = strconv.FormatInt(t.run, 10)
	}
	return "(" + strings.Join(numbers, ", ") + ")"
}

// A frequency is how often a kind showed in some cycles.
type frequency struct{ count, cycles, of int }

func (r *reader) warnings(run *event.Run) {
	var cycles, recentCycles int
	r.each(`SELECT cycles FROM tallies WHERE run = ?`, func() {}, &cycles)
	lane, this := run.Key() != "", tally{r.run, cycles}
	earlier, oldest, last := r.earlierTallies(lane), r.run, this
	if len(earlier) > 0 {
		oldest, last = earlier[0].run, earlier[len(earlier)-1]
	}
	recent, pair := earlier[max(0, len(earlier)-recentTallies):], runList(last, this)
	for _, t := range recent {
		recentCycles += t.cycles
	}

	type key struct {
		run int64
		id  string
	}
	var (
		k      key
		caseID string
		cases  = map[key][]string{}
	)
	r.each(`SELECT w.run, w.id, case_id FROM warning_cases w JOIN cases c ON c.run = w.run AND c.id = case_id
		WHERE w.run IN `+pair+` ORDER BY position`, func() { cases[k] = append(cases[k], caseID) }, &k.run, &k.id, &caseID)

	var (
		w      event.Warning
		first  int64
		before = frequency{of: recentCycles}
		played = playedCases(run)
	)
	// The plus makes SQLite walk a kind's runs from the oldest, and stop at the first that counts.
	// Most of those are other devices' if this is a lane, which therefore looks its own up.
	counts := "+run IN "
	if lane {
		counts = "run IN "
	}
	r.each(`SELECT w.run, w.id, level, template, example, count, cycles, f.n, f.id, f.build,
			(SELECT coalesce(sum(count), 0) FROM warnings WHERE id = w.id AND run IN `+runList(recent...)+`),
			(SELECT coalesce(sum(cycles), 0) FROM warnings WHERE id = w.id AND run IN `+runList(recent...)+`)
		FROM warnings w CROSS JOIN runs f ON f.n = coalesce(
			(SELECT run FROM warnings WHERE id = w.id AND `+counts+runList(earlier...)+` ORDER BY run LIMIT 1), ?1)
		WHERE w.run IN `+pair+` AND (w.run = ?1 OR w.id NOT IN (SELECT id FROM warnings WHERE run = ?1))`,
		func() {
			w.ID, w.Cases, w.First.BeforeRecords, w.Trend = k.id, cases[k], first == oldest, ""
			switch {
			case k.run != r.run:
				lookedFor := len(played) > 0 && (w.Cases == nil || slices.ContainsFunc(w.Cases, func(c string) bool { return played[c] }))
				if !lookedFor || !missed(frequency{w.Count, w.Cycles, last.cycles}, cycles) {
					return
				}
				w.Count, w.Cycles, w.Trend = 0, 0, event.Gone
			case first == r.run && first != oldest:
				w.Trend = event.New
			case rising(before, frequency{w.Count, w.Cycles, cycles}):
				w.Trend = event.Rising
			}
			run.Warnings = append(run.Warnings, w)
		}, &k.run, &k.id, &w.Level, &w.Template, &w.Example, &w.Count, &w.Cycles, &first, &w.First.Run, &w.First.Build, &before.count, &before.cycles)

	if slices.ContainsFunc(run.Warnings, func(w event.Warning) bool { return w.Overflow() && w.Count > 0 }) {
		// What seems to have gone may be among the kinds that were not told apart.
		run.Warnings = slices.DeleteFunc(run.Warnings, func(w event.Warning) bool { return w.Trend == event.Gone })
	}
	slices.SortFunc(run.Warnings, event.Warning.Compare)
}

// playedCases returns the cases that ran to their end at least once.
func playedCases(run *event.Run) map[string]bool {
	played := map[string]bool{}
	for _, c := range run.Cycles {
		for i := range c.Results {
			if v := c.Results[i].Verdict(); v == event.Pass || v == event.Evidence {
				played[c.Results[i].Case] = true
			}
		}
	}
	return played
}

// missed reports whether a kind would, 19 times in 20, have shown in so many cycles.
func missed(before frequency, cycles int) bool {
	return math.Pow(1-float64(before.cycles)/float64(before.of), float64(cycles)) < 0.05
}

// rising reports whether a kind shows in more of the cycles, or more often within them.
func rising(before, now frequency) bool {
	return before.of > 0 && (grew(before.cycles, before.of, now.cycles, now.of) ||
		before.cycles > 0 && grew(before.count, before.cycles, now.count, now.cycles))
}

// grew reports whether the rate b/n is half as high again as a/m, and beyond chance:
// a likelihood-ratio test at three standard deviations, which holds for small counts too.
func grew(a, m, b, n int) bool {
	was, is, pooled := float64(a)/float64(m), float64(b)/float64(n), float64(a+b)/float64(m+n)
	surprise := float64(b) * math.Log(is/pooled)
	if a > 0 {
		surprise += float64(a) * math.Log(was/pooled)
	}
	return is >= 1.5*was && 2*surprise > 3*3
}
