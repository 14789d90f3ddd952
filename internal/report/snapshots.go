package report

import (
	"cmp"
	"fmt"
	"slices"

	"midwatch/internal/event"
	"midwatch/internal/prose"
	"midwatch/internal/record"
	"midwatch/internal/verdict"
)

type seriesJSON struct {
	Case   string           `json:"case"`
	Name   string           `json:"name"`
	Groups []lookalikesJSON `json:"groups"`
}

type lookalikesJSON struct {
	Group      int          `json:"group"`
	Count      int          `json:"count"`
	Cycles     []int        `json:"cycles"`
	Size       [2]int       `json:"size"`
	Flags      []event.Flag `json:"flags"`
	Uncompared string       `json:"uncompared"`
	Picture    string       `json:"picture"`
	Marked     string       `json:"marked"`
}

func newSnapshotsJSON(run event.Run, dir string) []seriesJSON {
	return each(run.Series(), func(s event.Series) seriesJSON {
		return seriesJSON{s.Case, s.Name, each(s.Groups, func(g event.Lookalikes) lookalikesJSON {
			shown := g.Shown(record.Kept(dir))
			return lookalikesJSON{
				Group: shown.Group, Count: len(g), Cycles: slices.Compact(each(g, func(s event.Snapshot) int { return s.Cycle })),
				Size: [2]int{shown.Size.X, shown.Size.Y}, Flags: append([]event.Flag{}, shown.Flags...),
				Uncompared: shown.Uncompared, Picture: shown.Picture, Marked: shown.Marked,
			}
		})}
	})
}

// comparedSeries has a series for each device, since no picture is compared with another device's.
func comparedSeries(run event.Run) []event.Series {
	if len(run.Lanes) == 0 {
		return run.Series()
	}
	return slices.Concat(each(run.Lanes, event.Run.Series)...)
}

// A look is a group of snapshots, beside the usual group if there is one.
type look struct{ odd, usual event.Lookalikes }

// oddLooks lists the groups to look at: those that are flagged, and then the
// odd ones out among those with no reference.
func oddLooks(run event.Run) []look {
	var flagged, odd []look
	for _, s := range comparedSeries(run) {
		var usual event.Lookalikes
		if i := slices.IndexFunc(s.Groups, func(g event.Lookalikes) bool { return len(g[0].Flags) == 0 }); i >= 0 {
			usual = s.Groups[i]
		}
		for i, g := range s.Groups {
			if len(g[0].Flags) > 0 {
				flagged = append(flagged, look{g, usual})
			} else if i > 0 && g[0].Uncompared != "" && len(s.Groups[0][0].Flags) == 0 {
				odd = append(odd, look{g, usual})
			}
		}
	}
	return slices.Concat(flagged, odd)
}

func (c summary) snapshots(run event.Run, dir string) {
	all, label := oddLooks(run), c.Paint(event.Evidence, "SNAPSHOT")
	for _, l := range all[:min(len(all), mostGroups)] {
		g := l.odd
		shown := g.Shown(record.Kept(dir))
		c.Print(fmt.Sprintf("%s  %s  %s, %s (group %d, first in cycle %d%s)\n", label, prose.Plain(seriesName(shown)),
			cmp.Or(verdict.Flagged(shown.Flags), "looks unlike its largest group"), prose.Count(len(g), "time", "times"), shown.Group, g[0].Cycle, onDevice(shown.Device)))
		c.lastPicture(dir, cmp.Or(shown.Marked, shown.Picture))
	}
	if more := len(all) - mostGroups; more > 0 {
		c.Print(fmt.Sprintf("%s  %d more are in result.json\n", label, more))
	}
	if len(all) > 0 {
		c.Paragraph(10, "If a look is right, accept it with `midwatch approve --case ID --name NAME --group N`.")
		c.Print("\n")
	}
}

func seriesName(s event.Snapshot) string { return s.Case + "/" + s.Name }

// snapshotCounts says how the run's snapshots came out.
func snapshotCounts(run event.Run) string {
	groups, compared, flagged := 0, 0, 0
	for _, s := range run.Series() {
		groups += len(s.Groups)
	}
	for _, s := range run.Snapshots {
		if s.Uncompared == "" {
			compared++
		}
		flagged += min(len(s.Flags), 1)
	}
	return fmt.Sprintf("%d in %s of look-alikes; %d compared with a reference, %d flagged",
		len(run.Snapshots), prose.Count(groups, "group", "groups"), compared, flagged)
}

// uncompared names the snapshots that no reference was held against, by reason.
func uncompared(run event.Run) (out []string) {
	var reasons []string
	names := map[string][]string{}
	for _, s := range run.Snapshots {
		if why := s.Uncompared; why != "" && !slices.Contains(names[why], seriesName(s)) {
			if names[why] == nil {
				reasons = append(reasons, why)
			}
			names[why] = append(names[why], seriesName(s))
		}
	}
	for _, why := range reasons {
		out = append(out, fmt.Sprintf("drift in %s (%s: see `midwatch approve`)", prose.Some(names[why]), why))
	}
	return out
}
