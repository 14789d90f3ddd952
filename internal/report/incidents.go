package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"midwatch/internal/event"
	"midwatch/internal/prose"
)

// A cause is the incidents that share one.
type cause []event.Incident

// byCause groups incidents, those that lost the most cases first.
func byCause(incidents []event.Incident) []cause {
	var causes []cause
	for _, incident := range incidents {
		i := slices.IndexFunc(causes, func(c cause) bool { return c[0].Cause == incident.Cause })
		if i < 0 {
			i, causes = len(causes), append(causes, nil)
		}
		causes[i] = append(causes[i], incident)
	}
	slices.SortStableFunc(causes, func(a, b cause) int { return cmp.Compare(b.total().CasesLost, a.total().CasesLost) })
	return causes
}

func (c cause) total() (sum event.Incident) {
	for _, i := range c {
		sum.CasesLost, sum.CyclesLost, sum.Took = sum.CasesLost+i.CasesLost, sum.CyclesLost+i.CyclesLost, sum.Took+i.Took
	}
	return sum
}

func (c cause) cost() string {
	sum := c.total()
	return fmt.Sprintf("lost %s, %s and %v", prose.Count(sum.CasesLost, "case", "cases"), prose.Count(sum.CyclesLost, "cycle", "cycles"), rounded(sum.Took))
}

// remedies says which rungs were tried, and how often each worked.
func (c cause) remedies() string {
	var order []event.Rung
	tried, worked := map[event.Rung]int{}, map[event.Rung]int{}
	for _, i := range c {
		worked[i.Worked]++
		for _, rung := range i.Rungs {
			if tried[rung]++; tried[rung] == 1 {
				order = append(order, rung)
			}
		}
	}
	parts := each(order, func(r event.Rung) string { return fmt.Sprintf("%s worked %d of %d", r, worked[r], tried[r]) })
	switch unmended := worked[""]; {
	case len(parts) == 0:
		return "nothing was tried"
	case unmended > 0:
		parts = append(parts, "nothing worked "+prose.Count(unmended, "time", "times"))
	}
	return strings.Join(parts, ", ")
}

// place says where an incident began.
func place(i event.Incident) string {
	if i.Case == "" {
		return fmt.Sprintf("cycle %d%s", i.Cycle, onDevice(i.Device))
	}
	return fmt.Sprintf("cycle %d%s, at %s", i.Cycle, onDevice(i.Device), prose.Plain(i.Case))
}

// incidents lists a run's incidents by cause. Its files are in dir.
func (c summary) incidents(run event.Run, dir string) {
	for _, group := range byCause(run.Incidents) {
		first := group[0]
		c.Print(fmt.Sprintf("%s  %s, %s (first in %s)\n", c.Paint(event.Skip, "INCIDENT"), first.Cause, prose.Count(len(group), "time", "times"), place(first)))
		c.Paragraph(10, group.remedies()+"; "+group.cost())
		if first.CasesLost == 0 { // then no result tells of it
			c.Paragraph(10, first.Detail)
		}
		c.lastPicture(dir, first.Film...)
	}
	if len(run.Incidents) > 0 {
		c.Print("\n")
	}
}

// incident shows one as it happens.
func (p *Progress) incident(i event.Incident) {
	ladder := "nothing was tried"
	if len(i.Rungs) > 0 {
		tried := strings.Join(each(i.Rungs, func(r event.Rung) string { return string(r) }), ", ")
		ladder = fmt.Sprintf("tried %s; %s worked", tried, cmp.Or(i.Worked, "nothing"))
	}
	p.Print(fmt.Sprintf("%scycle %d  %s  %s  %s\n", p.prefix(), i.Cycle, p.Paint(event.Skip, "INCIDENT"), cmp.Or(prose.Plain(i.Case), "-"), i.Cause))
	p.detail(ladder + "; " + cause{i}.cost())
}
