package report

import (
	"fmt"
	"slices"
	"strings"

	"midwatch/internal/event"
	"midwatch/internal/prose"
)

// A todo is one thing to do next, and the section that tells of it.
type todo struct{ Section, Action, Why string }

// Todos lists what the run asks of its reader, gravest first.
func (p *page) Todos() (list []todo) {
	add := func(n int, section, action, one, many, why string) {
		if n > 0 {
			list = append(list, todo{section, fmt.Sprintf(action, prose.Count(n, one, many)), prose.Clip(why, 160)})
		}
	}
	fresh, known := split(p.Game, func(f *finding) bool { return f.Since == nil || f.NewCases > 0 })
	add(len(fresh), "game", "Report %s of the game", "failure", "failures", p.inBrief(fresh))
	add(len(known), "game", "Follow up %s", "earlier failure", "earlier failures", p.inBrief(known))
	for _, k := range capAt(p.PassingBugs(), mostCards).Shown {
		list = append(list, todo{"known", "See whether a known bug is fixed", prose.Clip(k.Sentence(), 240)})
	}
	for _, g := range p.GateRows() {
		if g.Tone == event.Fail && (g.Name != "passes" || len(p.Game)+len(p.Rig)+len(p.Suite) == 0) {
			list = append(list, todo{"gates", "Look into the broken gate " + g.Name, g.Detail})
		} else if g.Tone == event.Blocked {
			list = append(list, todo{"gates", "Give the gate " + g.Name + " something to judge", g.Detail})
		}
	}
	list = append(list, p.deviceTodos()...)
	add(len(p.Rig), "rig", "Mend %s of the rig", "fault", "faults", p.inBrief(p.Rig))
	add(len(p.Suite), "suite", "Look at %s where the suite got stuck", "place", "places", p.inBrief(p.Suite))
	add(len(p.Unreached), "unreached", "Find a route to %s", "widget that was never reachable", "widgets that were never reachable",
		prose.Some(each(p.Unreached, func(s event.Sought) string { return s.Path })))
	if p.End == nil || p.End.Cut != "" {
		list = append(list, todo{"unmeasured", "Finish the run", "it has not reached its planned end"})
	}

	news, _ := split(p.Warnings, func(w event.Warning) bool { return w.Trend == event.New || w.Trend == event.Rising })
	if len(news) > 0 {
		add(len(news), "warnings", "Read %s", "new or rising warning", "new or rising warnings", p.warningInBrief(news[0]))
	} else if grave, _ := split(p.Warnings, func(w event.Warning) bool { return w.Count > 0 && w.Level != event.InfoLevel }); len(grave) > 0 {
		add(len(grave), "warnings", "Read %s in the log", "kind of warning", "kinds of warning", p.warningInBrief(grave[0]))
	}
	for _, g := range p.Gauges {
		if g.Worse {
			list = append(list, todo{"gauges", "See why " + g.Name + " got worse", g.Detail})
		}
	}
	if len(p.Abnormal) > 0 {
		list = append(list, todo{"abnormal", "See why the run was abnormally slow", prose.Clip(p.Abnormal[0].Sentence(), 240)})
	}
	add(len(p.Changed.Shown)+p.Changed.More, "evidence", "Look at %s", "changed screen", "changed screens",
		prose.Some(each(p.Changed.Shown, func(c changedLook) string { return c.Name })))
	add(len(p.CloseToTheirWindow), "unsteady", "Watch %s", "case that nearly ran out of time", "cases that nearly ran out of time",
		prose.Some(each(p.CloseToTheirWindow, func(c closeCall) string { return c.ID })))
	harmless, _ := split(p.Incidents, func(i event.Incident) bool { return i.CasesLost == 0 })
	add(len(harmless), "incidents", "Check %s that cost no case", "incident", "incidents",
		prose.Some(each(byCause(harmless), func(c cause) string { return reasonTitle(c[0].Cause) })))
	// Those that a fault cost come back with its mending.
	untested, _ := split(p.Skips, func(f *finding) bool { return f.Reason != event.StateLost && f.Reason != event.RunCutShort })
	evidence, skips := casesOf(p.Evidence), casesOf(untested)
	add(len(evidence), "evidence", "Judge %s by eye", "case", "cases", prose.Some(evidence))
	add(len(skips), "skips", "Cover %s", "skipped case", "skipped cases", prose.Some(skips))
	uncomparedShots, _ := split(p.Snapshots, func(s event.Snapshot) bool { return s.Uncompared != "" })
	names := distinct(each(uncomparedShots, seriesName))
	add(len(names), "unmeasured", "Approve a reference for %s", "snapshot", "snapshots", "until then, a change in them can go unseen")
	return list
}

func (p *page) UnseenInBrief() string { return prose.Clip(strings.Join(p.Unseen, "; "), 220) }

// inBrief names the first of some findings.
func (p *page) inBrief(list []*finding) string {
	if len(list) == 0 {
		return ""
	}
	f := list[0]
	text := f.Title()
	if len(f.Cases) > 1 {
		text += fmt.Sprintf(" (%d cases)", len(f.Cases))
	} else if len(f.Cases) == 1 {
		text += " (" + f.First.Case + ")"
	}
	if text += ", in " + f.Frequency(p.Run); len(list) > 1 {
		text += fmt.Sprintf("; and %d more", len(list)-1)
	}
	return text
}

func (p *page) warningInBrief(w event.Warning) string {
	return fmt.Sprintf("“%s”, in %d of %s", prose.Clip(w.Template, 90), w.Cycles, prose.Count(p.Attempted(), "cycle", "cycles"))
}

// Attempted counts the cycles whose logs were read.
func (p *page) Attempted() int { return len(p.Cycles) + len(p.Uncounted) }

func casesOf(list []*finding) []string {
	return distinct(slices.Concat(each(list, (*finding).CaseIDs)...))
}
