package report

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"midwatch/internal/event"
	"midwatch/internal/prose"
	"midwatch/internal/record"
	"midwatch/internal/report/console"
	"midwatch/internal/verdict"
)

// mostGroups keeps the summary to about a screen for each verdict.
const mostGroups = 12

// A summary prints the parts of what a run came to.
type summary struct{ console.Console }

// Summary prints what a run came to, for a person. Its files are in dir.
func Summary(w io.Writer, run event.Run, dir string) {
	c, conclusion, tally := summary{console.New(w)}, verdict.Conclude(run), run.Tally()
	c.Print("\n")
	c.attention(run, dir)
	for _, crash := range run.Crashes[:min(len(run.Crashes), mostGroups)] {
		c.Print(fmt.Sprintf("%s  outside any case, in cycle %d%s\n", c.Paint(event.Fail, fmt.Sprintf("%-8s", strings.ToUpper(crash.Word()))), crash.Cycle, onDevice(crash.Device)))
		c.Paragraph(10, crash.Detail)
		c.Print("\n")
	}
	c.incidents(run, dir)
	c.snapshots(run, dir)
	c.warnings(run)
	c.devices(run, dir)

	tone := map[event.Outcome]event.Verdict{event.Passed: event.Pass, event.Failed: event.Fail, event.Inconclusive: event.Blocked}
	headline := c.Paint(tone[conclusion.Outcome], strings.ToUpper(string(conclusion.Outcome)))
	if len(conclusion.Why) > 0 {
		headline += ": " + prose.Plain(strings.Join(conclusion.Why, "; "))
	}
	c.Print(headline + "\n" + c.Counts(tally) + "\n\n")

	total := 0
	for _, n := range tally {
		total += n
	}
	c.fact("Judged", fmt.Sprintf("%d of %s by machine, in %s and %v", tally.Judged(),
		prose.Count(total-tally[event.NA], "result", "results"), prose.Count(len(run.Cycles), "cycle", "cycles"), rounded(length(run))))
	c.fact("Time", timeSpent(run))
	c.fact("Taps", taps(run))
	if n := len(run.Incidents); n > 0 {
		c.fact("Incidents", fmt.Sprintf("%d, which %s", n, cause(run.Incidents).cost()))
	}
	if len(run.Snapshots) > 0 {
		c.fact("Snapshots", snapshotCounts(run))
	}
	for _, g := range gauges(run) {
		if g.Worse {
			c.fact("Worse", g.Detail)
		}
	}
	for _, a := range run.Abnormal {
		c.fact("Abnormal"+onDevice(a.Device), a.Sentence())
	}
	if frames := frameTimes(run); frames != "" {
		c.fact("Frames", frames)
	}
	for _, k := range knownBugs(run) {
		c.fact("Known bug", k.Sentence())
	}
	c.widgets(run)
	c.vitals(run)
	if text := calibration(run); text != "" {
		c.fact("Calibration", text)
	}
	c.fact("Not measured", cmp.Or(strings.Join(unmeasured(run, conclusion.Gates), "; "), "no gap that midwatch can name"))
	c.fact("Report", filepath.Join(dir, PageName))
}

func (c summary) fact(name, value string) {
	c.Print(fmt.Sprintf("%-13s %s\n", name, prose.Plain(value)))
}

// lastPicture names the last of some pictures in dir.
func (c summary) lastPicture(dir string, pictures ...string) {
	if n := len(pictures); n > 0 && pictures[n-1] != "" && record.Kept(dir)(pictures[n-1]) {
		c.Print(strings.Repeat(" ", 10) + prose.Plain(filepath.Join(dir, pictures[n-1])) + "\n")
	} else if n > 0 {
		c.Paragraph(10, "No picture of it was kept.")
	}
}

// A group is the results of one case that have one reason. Cases that one cause
// struck alike share a group.
type group struct {
	cases []string
	first event.Result
	cycle int // of the first
	count int
	on    []string // the devices, if there are several
}

// attention lists all that is neither PASS nor NA, gravest first.
func (c summary) attention(run event.Run, dir string) {
	groups, table := groupResults(run), newCrossTable(run)
	for _, v := range []event.Verdict{event.Fail, event.Blocked, event.Evidence, event.Skip} {
		for _, g := range groups[v][:min(len(groups[v]), mostGroups)] {
			c.Print(fmt.Sprintf("%s  %s  %s, in %s", c.Label(v), prose.Plain(prose.Some(g.cases)), g.first.Reason, ofCycles(run, g.count)))
			if g.count < len(run.Cycles) && run.Plan.Sharing != event.SplitChains {
				c.Print(fmt.Sprintf(" (first in cycle %d)", g.cycle))
			}
			if spread := table.spread(g.on, g.cases...); spread != "" {
				c.Print(", " + prose.Plain(spread))
			}
			c.Print("\n")
			c.Paragraph(10, g.first.Detail)
			c.lastPicture(dir, g.first.Pictures...)
		}
		if more := len(groups[v]) - mostGroups; more > 0 {
			c.Print(fmt.Sprintf("%s  %d more are in result.json\n", c.Label(v), more))
		}
		if len(groups[v]) > 0 {
			c.Print("\n")
		}
	}
}

// groupResults groups by verdict, most frequent first.
func groupResults(run event.Run) map[event.Verdict][]*group {
	type key struct {
		id     string
		reason event.Reason
	}
	var all []*group
	index := map[key]*group{}
	for _, cycle := range run.Cycles {
		for _, r := range cycle.Results {
			k := key{r.Case, r.Reason}
			if index[k] == nil {
				index[k] = &group{cases: []string{r.Case}, first: r, cycle: cycle.N}
				all = append(all, index[k])
			}
			if index[k].count++; cycle.Device != "" && r.Verdict() != event.Pass {
				index[k].on = append(index[k].on, cycle.Device)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b *group) int { return cmp.Compare(b.count, a.count) })

	type likeness struct {
		detail, on   string
		cycle, count int
	}
	alike, groups := map[likeness]*group{}, map[event.Verdict][]*group{}
	for _, g := range all {
		k := likeness{g.first.Detail, strings.Join(g.on, " "), g.cycle, g.count}
		if first := alike[k]; first != nil {
			first.cases = append(first.cases, g.first.Case)
			continue
		}
		alike[k], groups[g.first.Verdict()] = g, append(groups[g.first.Verdict()], g)
	}
	return groups
}

func timeSpent(run event.Run) string {
	var whole, parts []string
	for _, a := range accounts(run) {
		if text := fmt.Sprintf("%s %v", strings.ToLower(a.Name), rounded(a.Took)); !a.Part {
			whole = append(whole, text)
		} else if rounded(a.Took) > 0 {
			parts = append(parts, text)
		}
	}
	if len(parts) > 0 {
		return strings.Join(whole, ", ") + "; of the harness: " + strings.Join(parts, ", ")
	}
	return strings.Join(whole, ", ")
}

func taps(run event.Run) string {
	var taps, retaps, fallbacks, popups int
	for _, cycle := range run.Cycles {
		for _, r := range cycle.Results {
			taps, retaps, fallbacks, popups = taps+r.Taps, retaps+r.Retaps, fallbacks+r.Fallbacks, popups+r.Popups
		}
	}
	return fmt.Sprintf("%d, with %s and %s to a point; %s closed", taps,
		prose.Count(retaps, "repeat", "repeats"), prose.Count(fallbacks, "fallback", "fallbacks"), prose.Count(popups, "popup", "popups"))
}
